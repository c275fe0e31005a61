"""Changes a campaign's house rules."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from campaigns.access import require_referee
from campaigns.answers import in_words
from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound
from rules.engine.explain import Line
from rules.interface.amending import amend_house_rules
from rules.interface.reference import HouseForm

HOUSE_RULES_ENTRY = EntryKind("house_rules", LogFilter.CAMPAIGN, final=True)  # put right on its own page


def access_house_form(campaign: Campaign, section: str, key: str) -> HouseForm:
    """Return the rule set's form for one part of its rules, or raise `NotFound`."""
    form = campaign.ruleset.reference.house_form(campaign.rules, section, key)
    if form is None:
        raise NotFound
    return form


def amend_rules(by: Member, request_key: UUID, section: str, key: str, answers: Mapping[str, Any]) -> list[Entry]:
    """Save the answers to a house form, and record what changed.

    Fields that `answers` leaves out keep what they hold.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        campaign = member.campaign
        form = access_house_form(campaign, section, key)
        values = {field.name: answers.get(field.name, field.default) for field in form.fields}
        house_rules = amend_house_rules(campaign.ruleset, campaign.house_rules, section, key, form, values)
        lines = [Line("House rule: {title}", values={"title": values.get("name", form.title)})]
        for field in form.fields:
            old, new = in_words(field, field.default), in_words(field, values[field.name])
            if old != new:
                lines.append(Line("{label}, {old} → {new}", values={"label": field.label, "old": old, "new": new}))
        if len(lines) > 1:
            story = Story(tuple(lines))
            changes = column_changes(campaign, house_rules=house_rules)
            yield Outcome(HOUSE_RULES_ENTRY, story.secret() if form.is_secret(values) else story, changes)

    return record(by, request_key, decide)

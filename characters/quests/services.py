"""Ticking a quest's steps, closing it, and setting and giving its reward."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any
from uuid import UUID

from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.journal.access import access_page
from campaigns.journal.models import JournalPage, Kind
from campaigns.journal.services import Version, decide_edit
from campaigns.journal.steps import with_step_added, with_step_ticked
from campaigns.log.changes import Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound
from characters.access import parties_for
from characters.advancement.services import AWARD_ENTRY, access_earners, earnings
from characters.goods import holders, kits
from characters.goods.holders import Holder, line
from characters.models import Party
from characters.quests.models import Quest
from rules.engine.explain import Line, listed
from rules.refusal import Refusal

QUEST_ENTRY = EntryKind("quest", LogFilter.CAMPAIGN)

ALREADY_GIVEN = "That reward has already been given."
HEADLINES = {
    Quest.State.OPEN: "The quest {title} is open again",
    Quest.State.DONE: "The quest {title} is done",
    Quest.State.ABANDONED: "The quest {title} is abandoned",
}


def access_quest(member: Member, page_id: UUID) -> JournalPage:
    """Return a quest's page, or raise `NotFound`."""
    page = access_page(member, page_id)
    if page.kind != Kind.QUEST or page.deleted:
        raise NotFound
    return page


def quest_of(page: JournalPage) -> Quest:
    """Return a page's quest, which is unsaved if nothing has been said of it."""
    return page.quest if hasattr(page, "quest") else Quest(page=page)


def describe_reward(campaign: Campaign, quest: Quest) -> str:
    """Return the reward in words."""
    ruleset, parts = campaign.ruleset, []
    if quest.experience and ruleset.advancement:
        parts.append(f"{ruleset.advancement.in_words(quest.experience)} each")
    if quest.coins:
        parts.append(ruleset.money(quest.coins))
    parts += [ruleset.trade.some(name, count) for name, count in quest.items.items()]
    if quest.favour:
        parts.append(quest.favour)
    return listed(parts)


def tick(by: Member, key: UUID, page_id: UUID, step_key: str, *, done: bool) -> list[Entry]:
    """Tick or untick a step. It is an edit of the page, so anyone who can read the step may."""

    def decide(member: Member) -> Iterator[Outcome]:
        page = access_quest(member, page_id)
        version = Version.of(page).read_by(member)
        text, _ = with_step_ticked(version.text, step_key, done=done)
        headline = "{by} ticks a step of {title}" if done else "{by} unticks a step of {title}"
        yield from decide_edit(member, page, replace(version, text=text), headline)

    return record(by, key, decide)


def add_step(by: Member, key: UUID, page_id: UUID, words: str) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        page = access_quest(member, page_id)
        version = Version.of(page).read_by(member)
        version = replace(version, text=with_step_added(version.text, words))
        yield from decide_edit(member, page, version, "{by} adds a step to {title}")

    return record(by, key, decide)


def set_state(by: Member, key: UUID, page_id: UUID, state: Quest.State) -> list[Entry]:
    """Close a quest with no reward, or open it again."""

    def decide(member: Member) -> Iterator[Outcome]:
        page, quest = _quest_to_change(member, page_id)
        if changes := column_changes(quest, state=state):
            story = plain_story(HEADLINES[state], title=page.title)
            yield Outcome(QUEST_ENTRY, story if _is_public(page) else story.secret(), changes)

    return record(by, key, decide)


def set_reward(by: Member, key: UUID, page_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of `experience`, `coins`, `items`, `favour` and `reward_known`."""

    def decide(member: Member) -> Iterator[Outcome]:
        page, quest = _quest_to_change(member, page_id)
        if quest.rewarded:
            raise Refusal(ALREADY_GIVEN)
        if changes := column_changes(quest, **values):
            story = plain_story("{by} sets the reward for {title}", by=member, title=page.title)
            yield Outcome(QUEST_ENTRY, story.secret(), changes)

    return record(by, key, decide)


def give_reward(
    by: Member, key: UUID, page_id: UUID, earner_ids: Collection[UUID], party_id: UUID | None = None
) -> list[Entry]:
    """Give the reward, once, and close the quest. Coins and goods go to the party's pool, by default the players'."""

    def decide(member: Member) -> Iterator[Outcome]:
        campaign = member.campaign
        page, quest = _quest_to_change(member, page_id)
        if quest.rewarded:
            raise Refusal(ALREADY_GIVEN)
        if not quest.has_reward:
            raise Refusal("This quest has no reward. Set one first.")
        changes: list[Change] = [*column_changes(quest, rewarded=True, state=Quest.State.DONE)]
        takers: list[Holder] = []
        lines: list[Line] = []
        if quest.experience:
            earners = access_earners(member, earner_ids)
            earned, lines = earnings(campaign, earners, quest.experience)
            takers += earners
            changes += earned
        if quest.coins or quest.items:
            party = _party_to_pay(member, party_id)
            takers.append(party)
            changes += kits.changes_to_add(campaign, party, quest.items)
            if quest.coins:
                changes.append(holders.credit(party, quest.coins))
            goods = Quest(coins=quest.coins, items=quest.items)
            lines.append(line("{who} gets {what}", who=party, what=describe_reward(campaign, goods)))
        text = (
            "The quest {title} is done, and earns {what}" if _is_public(page) else "A quest is done, and earns {what}"
        )
        is_unseen = not any(each.is_public for each in takers) if takers else not _is_public(page)
        title = {"title": page.title} if _is_public(page) else {}
        headline = line(text, what=describe_reward(campaign, quest), secret=is_unseen, **title)
        if not title:
            lines.append(line("The quest is {title}", title=page.title, secret=True))
        yield holders.outcome(AWARD_ENTRY, takers, [headline, *lines], changes)

    return record(by, key, decide)


def _party_to_pay(member: Member, party_id: UUID | None) -> Party:
    parties = parties_for(member)
    party = (parties.filter(pk=party_id) if party_id else parties.filter(open_to_players=True)).first()
    if party is None:
        raise Refusal("There is no such party to take the coins and goods. Form one under Characters.", "party")
    return party


def _quest_to_change(member: Member, page_id: UUID) -> tuple[JournalPage, Quest]:
    require_referee(member)
    page = access_quest(member, page_id)
    return page, Quest.objects.get_or_create(page=page)[0]


def _is_public(page: JournalPage) -> bool:
    """Return whether every player may read the page."""
    return not page.secret and not page.readers

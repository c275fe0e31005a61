"""From the rows of plans to the tasks that the rules work on."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID, uuid5

import msgspec

from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, column_changes, json_changes
from campaigns.models import Campaign
from campaigns.travel.access import is_on_the_road, party_location
from characters.models import Character
from characters.plans.models import Plan
from rules.engine.scene import AnyFigure
from rules.interface.plans import Activity, Amenities, Terms
from rules.plans.queue import Task


def activity_of(campaign: Campaign, plan: Plan) -> Activity:
    return msgspec.convert(plan.answers, campaign.ruleset.plans.activities[plan.kind])


def task_of(campaign: Campaign, plan: Plan) -> Task:
    """Return an open plan as a task."""
    return Task(
        id=str(plan.pk),
        activity=activity_of(campaign, plan),
        name=plan.name,
        state="begun" if plan.state == Plan.State.BEGUN and plan.terms else "waiting",
        approved=plan.approved,
        terms=msgspec.convert(plan.terms, Terms | None),
        done=plan.done,
        credited=plan.credited,
        face=plan.face,
        answer=plan.answer,
    )


def open_plans(
    campaign: Campaign, characters: Collection[Character], figures: Mapping[str, AnyFigure]
) -> dict[UUID, list[Plan]]:
    """Return by id the queue of each character that has one, in one query.

    What a character has inherited from version 0.2.0 comes first, as a row that is unsaved until it is adopted.
    """
    by_id = {each.pk: each for each in characters}
    queues: dict[UUID, list[Plan]] = defaultdict(list)
    for character in characters:
        if plan := _inherited_plan(campaign, character, figures[str(character.pk)]):
            queues[character.pk].append(plan)
    for plan in Plan.objects.filter(character__in=by_id, state__in=Plan.OPEN):
        plan.character = by_id[plan.character_id]
        queues[plan.character_id].append(plan)
    return dict(queues)


def _inherited_plan(campaign: Campaign, character: Character, figure: AnyFigure) -> Plan | None:
    old = campaign.ruleset.plans.inherited(figure, campaign.rules)
    if old is None:
        return None
    return Plan(
        id=uuid5(character.pk, f"{old.activity!r} since {old.since}"),
        character=character,
        kind=old.activity.key,
        answers=as_json(old.activity),
        name=old.name,
        position=-1,
        state=Plan.State.BEGUN,
        approved=True,
        terms=as_json(old.terms),
        done=min(max(campaign.hour - old.since, 0), old.terms.hours),
    )


def is_inherited(plan: Plan) -> bool:
    return plan._state.adding


def store_inherited(plan: Plan) -> list[Change]:
    """Give an inherited plan a row, and return the changes that bring it in. The caller clears the status."""
    fixed = {name: getattr(plan, name) for name in ("character", "kind", "answers", "name", "position", "approved")}
    row, _ = Plan.objects.get_or_create(pk=plan.pk, defaults=fixed)  # an undo may have left it
    plan._state.adding = False
    return [*column_changes(row, state=plan.state, terms=plan.terms, done=plan.done, position=plan.position)]


def changes_to_adopt(campaign: Campaign, plan: Plan, figure: AnyFigure) -> list[Change]:
    """Return the changes that must come before any other to a plan: none, unless it is inherited."""
    old = campaign.ruleset.plans.inherited(figure, campaign.rules) if is_inherited(plan) else None
    return [*store_inherited(plan), *json_changes(plan.character, "status", old.status)] if old else []


def amenities_of(campaign: Campaign) -> Amenities:
    place = party_location(campaign)
    return Amenities(place.has_beds, place.has_healer) if place else Amenities()


def is_away(campaign: Campaign, character: Character) -> bool:
    """Return whether the character is in an encounter or between places, even if at ease or halted."""
    return character.engaged_in is not None or (character.is_public and is_on_the_road(campaign))

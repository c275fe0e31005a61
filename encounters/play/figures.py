"""Adding, changing and removing an encounter's sides and figures."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal
from uuid import UUID

from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from campaigns.not_found import get_or_not_found
from characters.access import characters_for, parties_for
from characters.cards.services import Newcomer, create_characters
from characters.models import Character
from encounters.access import new_side
from encounters.models import Presence, Side
from encounters.state.arrangement import Arrangement, arrange, open_arrangement
from encounters.state.table import Table
from rules.refusal import Refusal

MAX_SIDES = 12

# What one button can do to a figure.
Step = Literal["hide", "show", "reveal_card", "conceal_card", "lead", "remove", "rejoin"]


def add_figures(
    by: Member,
    key: UUID,
    encounter_id: UUID,
    side_id: UUID,
    who: str,
    count: int = 1,
    *,
    hidden: bool = False,
    revealed: bool = False,
) -> list[Entry]:
    """Add a party, a character or `count` extras to a side.

    `who` is `party:ID`, `character:ID` (which may be a type's) or `ready:NAME`. A ready-made card is first brought into
    the campaign as a type.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        arrangement = open_arrangement(member, encounter_id)
        side = arrangement.side(side_id)
        kind, _, which = who.partition(":")
        characters = characters_for(member).filter(archived=False).prefetch_related("items")
        if kind == "party":
            chosen = list(characters.filter(party=get_or_not_found(parties_for(member), pk=which)))
        elif kind == "character":
            chosen = [get_or_not_found(characters.exclude(role=Character.Role.EXTRA), pk=which)]
        else:
            own_copy = characters.filter(role=Character.Role.TYPE, name=which)
            if not own_copy.exists():
                ready = next(each for each in member.campaign.ruleset.cards.ready_made() if each.name == which)
                newcomer = Newcomer(ready.name, ready.card, ready.kit, is_type=True, coins=ready.coins)
                [(_, outcome)] = create_characters(member, [newcomer])
                yield outcome
            chosen = list(own_copy[:1])
        if chosen and chosen[0].role == Character.Role.TYPE:
            arrangement.add_extras(chosen[0], count, side, hidden=hidden, revealed=revealed)
        elif count != 1:
            raise Refusal("Only a type comes in numbers. A character or a party is added once.", "count")
        else:
            arrangement.add_characters(chosen, side, hidden=hidden, revealed=revealed)
        yield arrangement.outcome()

    return record(by, key, decide)


def change_figure(by: Member, key: UUID, encounter_id: UUID, figure_id: UUID, step: Step) -> list[Entry]:
    """Take a step, such as hiding, with one figure."""
    return arrange(by, key, encounter_id, lambda arrangement: _take_step(arrangement, figure_id, step))


def change_figures(
    by: Member, key: UUID, encounter_id: UUID, choose: Callable[[Table], Iterable[str]], step: Step
) -> list[Entry]:
    """Take a step with each figure that `choose` picks from the table, once that is loaded under the lock."""

    def change(arrangement: Arrangement) -> None:
        for figure_id in choose(arrangement.table):
            _take_step(arrangement, figure_id, step)

    return arrange(by, key, encounter_id, change)


def change_side_figures(by: Member, key: UUID, encounter_id: UUID, side_id: UUID, step: Step) -> list[Entry]:
    """Take a step with each figure of a side."""

    def change(arrangement: Arrangement) -> None:
        side = arrangement.side(side_id)
        for figure_id, row in arrangement.table.figures.items():
            betrays = step == "show" and arrangement.is_out_of_sight(row)  # it would show a whole dungeon at once
            if row.side_id == side.pk and not betrays:
                _take_step(arrangement, figure_id, step)

    return arrange(by, key, encounter_id, change)


def _take_step(arrangement: Arrangement, figure_id: object, step: Step) -> None:
    """Make one step's changes. A step that has been taken already does nothing."""
    row, draft, table = arrangement.figure(figure_id), arrangement.draft, arrangement.table
    match step:
        case "hide" if not table.is_concealed(row):
            arrangement.hide(row)
        case "show" if table.is_concealed(row) or arrangement.is_out_of_sight(row):
            arrangement.show(row)
        case "reveal_card" if not row.revealed:
            draft.set(row, revealed=True)
            arrangement.say("{who}'s card is turned face up", row)
        case "conceal_card" if row.revealed:
            draft.set(row, revealed=False)
            arrangement.say("{who}'s card is turned face down", row)
        case "lead":
            side = arrangement.side(row.side_id)
            draft.set(side, leader_id=row.character_id)
            arrangement.say("{who} now leads {side}", row, side, secret=True)
        case "remove":
            arrangement.remove(row)
        case "rejoin" if row.presence == Presence.LEFT:
            arrangement.enter(row, arrangement.side(row.side_id), hidden=table.is_concealed(row), revealed=row.revealed)


def edit_figure(by: Member, key: UUID, encounter_id: UUID, figure_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of `name`, for an extra, and `side`."""

    def change(arrangement: Arrangement) -> None:
        row = arrangement.figure(figure_id)
        if "name" in values and row.character.role == Character.Role.EXTRA:
            arrangement.rename(row, values["name"])
        if "side" in values:
            side = arrangement.side(values["side"])
            arrangement.draft.set(row, side_id=side.pk)
            arrangement.say("{who} changes sides", row)

    return arrange(by, key, encounter_id, change)


def save_side(
    by: Member, key: UUID, encounter_id: UUID, side_id: UUID | None, values: Mapping[str, Any]
) -> list[Entry]:
    """Add a side, or set any of its `name`, `leader`, `allies` and `neutral`."""

    def change(arrangement: Arrangement) -> None:
        sides, draft, encounter = arrangement.table.sides, arrangement.draft, arrangement.encounter
        if side_id:
            side = arrangement.side(side_id)
        elif len(sides) >= MAX_SIDES or arrangement.table.between_fights:
            raise Refusal(f"An encounter has no more than {MAX_SIDES} sides.", "name")
        else:
            name = values.get("name", _unused_side_name(sides.values()))
            side = new_side(encounter, name, encounter.sides.count())
            side.removed = True  # until the change below, so that adding it can be undone
            side.save()
            sides[str(side.pk)] = side
        draft.set(side, removed=False, name=values.get("name", side.name), neutral=values.get("neutral", side.neutral))
        if "leader" in values:
            leader_id = arrangement.figure(values["leader"]).character_id if values["leader"] else None
            draft.set(side, leader_id=leader_id)
        if "allies" in values:
            _set_allies(arrangement, side, values["allies"])
        arrangement.say("The side {side} is changed" if side_id else "The side {side} is added", side=side, secret=True)

    return arrange(by, key, encounter_id, change)


def _unused_side_name(sides: Iterable[Side]) -> str:
    taken = {side.name for side in sides}
    names = ("Other foes" if number == 1 else f"Other foes {number}" for number in itertools.count(1))
    return next(name for name in names if name not in taken)


def _set_allies(arrangement: Arrangement, side: Side, ally_ids: Iterable[str]) -> None:
    """Set a side's allies, and keep each alliance mutual."""
    arrangement.draft.set(side, allies=sorted(ally_ids))
    for other_id, other in arrangement.table.sides.items():
        if other is side:
            continue
        allies = set(other.allies) - {str(side.pk)}
        if other_id in side.allies:
            allies.add(str(side.pk))
        arrangement.draft.set(other, allies=sorted(allies))


def remove_side(by: Member, key: UUID, encounter_id: UUID, side_id: UUID) -> list[Entry]:
    """Remove a side, unless it has figures."""

    def change(arrangement: Arrangement) -> None:
        side = arrangement.side(side_id)
        if any(row.side_id == side.pk and row.presence != Presence.ABSENT for row in arrangement.table.rows.values()):
            raise Refusal(f"Move or remove the figures of {side} first.")
        arrangement.draft.set(side, removed=True)
        arrangement.say("The side {side} is removed", side=side, secret=True)

    return arrange(by, key, encounter_id, change)

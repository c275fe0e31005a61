"""Taking figures from one of an adventure's boards to another."""

from collections.abc import Collection, Iterator, Sequence
from math import dist
from typing import NamedTuple
from uuid import UUID

import msgspec
from msgspec.structs import replace

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import reader_of
from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import linked
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from encounters.access import campaign_places
from encounters.models import Figure, Place, Presence, Side, State
from encounters.play.services import table_in_play
from encounters.play.starting import begin, light_torches
from encounters.state.arrangement import Arrangement
from encounters.state.places import is_at, party_figures, places_of
from encounters.state.progress import progress_of, set_progress
from encounters.state.table import Table
from rules.adventure.figures import is_drawn, party_of
from rules.adventure.placing import put_at
from rules.dice.sources import TypedDice
from rules.engine.explain import Line, listed
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure
from rules.refusal import Refusal

EXIT_ENTRY = EntryKind("exit", LogFilter.BOARD)
IN_COMPANY = 12.0  # inches from an exit within which a player takes the rest of the party along


class Traveller(NamedTuple):
    """A figure on its way to another board."""

    row: Figure  # on the board that it leaves
    concealed: bool
    side: Side | None  # unless it is of the party


def is_known(viewer: Member, table: Table, place: Place) -> bool:
    """Return whether the viewer has seen a place's ground."""
    knowledge, middle = table.shown_sight.knowledge_of(reader_of(viewer)), place.site.middle
    if knowledge and middle:
        return knowledge.explored.contains(middle)
    return viewer.is_referee or table.scene.progress.here == str(place.pk)


def exits_for(viewer: Member, table: Table) -> list[Place]:
    """Return the exits that the viewer knows of."""
    exits = (each for each in places_of(table) if each.leads_to_id and (each.exit_name or viewer.is_referee))
    return [each for each in exits if is_known(viewer, table, each)]


def own_figures_at(member: Member, table: Table, way: Place) -> list[AnyFigure]:
    """Return those of the party that stand at an exit, and are the member's to move."""
    own = table.controlled_by(member)
    return [each for each in party_figures(table) if each.id in own and is_at(table, each, way)]


def take(by: Member, key: UUID, encounter_id: UUID, place_id: UUID, who: str = "") -> list[Entry]:
    """Take one figure through an exit, or without `who` the whole party."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        way = next((each for each in exits_for(member, table) if each.pk == place_id), None)
        if way is None:
            raise NotFound
        assert way.leads_to_id
        beyond = campaign_places(member.campaign).filter(pk=way.leads_to_id).first()
        if beyond is None:
            raise Refusal("That way leads nowhere now.")
        going = _who_goes(member, table, way, who)
        yield from cross(member, table, [each.id for each in going], beyond, key.hex, way.exit_name)

    return record(by, key, decide)


def _who_goes(member: Member, table: Table, way: Place, who: str) -> list[AnyFigure]:
    """Return the figures that take an exit. The referee may send any. A player's must be there, and free to move."""
    party = party_figures(table)
    if member.is_referee:
        going = [each for each in party if who in ("", each.id)]
        if not going:
            raise Refusal("None of those is on this board now.")
        return going
    there = [each for each in own_figures_at(member, table, way) if who in ("", each.id)]
    if not there:
        raise Refusal("Move up to it first.")
    reasons = [_why_held_back(table, each) for each in there]
    if all(reasons):
        raise Refusal(reasons[0])
    if who:
        return there
    if not table.at_ease:
        raise Refusal("Moves are being counted, so each must get there and go alone.")
    return [each for each in party if not (each.at and there[0].at) or dist(each.at, there[0].at) <= IN_COMPANY]


def _why_held_back(table: Table, figure: AnyFigure) -> str:
    if table.ruleset.play.gate.in_melee(figure):
        return f"{figure.name} is in melee, and must break off first."
    return table.ruleset.board.step.why_not(table.scene, figure)


def cross(
    member: Member, table: Table, figure_ids: Collection[str], place: Place, link: str, way: str = ""
) -> Iterator[Outcome]:
    """Yield the outcomes that take figures, with their steeds, to a place on any of the adventure's boards.

    A board that the party reaches for the first time is started. All that share the `link` are undone together.
    """
    companions = table.ruleset.board.step.companions
    steeds = [steed for each in figure_ids for steed in companions(table.scene, table.scene[each])]
    rows = [table.figures[each] for each in dict.fromkeys([*figure_ids, *steeds])]
    party = party_of(table.scene)
    travellers = [
        Traveller(
            row, table.is_concealed(row), None if str(row.character_id) in party else table.sides[str(row.side_id)]
        )
        for row in rows
    ]
    leaving = Arrangement(table)
    goes = _line(rows, "leaves", "leave", "by “{way}”", way=way) if way else _line(rows, "is", "are", "gone from here")
    if place.encounter_id == table.encounter.pk:
        leaving.lines = [goes]
        _put_down(leaving, [str(row.character_id) for row in rows], place)
        yield linked(leaving.outcome(EXIT_ENTRY), link)
        return
    board = table.campaign.encounters.get(pk=place.encounter_id)
    if board.adventure_id != table.encounter.adventure_id or board.state in (State.FINISHED, State.DELETED):
        raise Refusal("That way leads nowhere now.")
    for row in rows:
        leaving.remove(row)
    leaving.lines = [goes]
    yield linked(leaving.outcome(EXIT_ENTRY), link)
    if board.state == State.PREPARING and any(each.side is None for each in travellers):
        yield linked(begin(Arrangement(Table(board)), reached=True), link)
    yield linked(_arrival(Table(table.campaign.encounters.get(pk=board.pk)), travellers, place), link)


def _arrival(table: Table, travellers: Sequence[Traveller], place: Place) -> Outcome:
    """Return the outcome that brings figures in, standing as they did on the board that they have left."""
    arrangement, rows = Arrangement(table), [each.row for each in travellers]
    for was, hidden, old_side in travellers:
        side = _side_like(table, old_side) if old_side else party_side(table)
        arrangement.add_characters([was.character], side, hidden=hidden, revealed=was.revealed)
        row = table.rows[str(was.character_id)]
        arrangement.draft.set(row, at=None, series=was.series, number=was.number)
        arrangement.draft.rewrite(row, "stance", msgspec.convert(was.stance, table.ruleset.stored.stance))
    figure_ids = [str(row.character_id) for row in rows]
    _put_down(arrangement, figure_ids, place)
    light_torches(arrangement, figure_ids)
    arrangement.lines = [_line(rows, "reaches", "reach", "{board}", board=table.encounter.name)]
    return arrangement.outcome(EXIT_ENTRY)


def party_side(table: Table) -> Side:
    """Return the side that the party is on, or has been on. On a new board it is the first."""
    ours = (row for row in table.rows.values() if row.character.is_public and row.presence != Presence.ABSENT)
    return table.sides[next((str(row.side_id) for row in ours), next(iter(table.sides)))]


def _side_like(table: Table, old: Side) -> Side:
    """Return the side for someone who is not of the party: one with the same name, or else with the same neutrality."""
    ours = party_side(table)
    others = [side for side in table.sides.values() if side != ours]
    if not others:
        raise Refusal(f"{table.encounter} has no side for {old}.")
    return max(others, key=lambda side: (side.name == old.name, side.neutral == old.neutral))


def _put_down(arrangement: Arrangement, figure_ids: Sequence[str], place: Place) -> None:
    """Set figures out about a place. If the board does not show it, the referee must place them."""
    table, draft = arrangement.table, arrangement.draft
    table.read_again(figure_ids)
    if not is_drawn(table.scene, place.site):
        if not set(figure_ids).isdisjoint(party_of(table.scene)):
            say_party_is_at(arrangement, str(place.pk))
        return
    play: AnyPlay = Play(table.scene, TypedDice())
    for figure_id in figure_ids:
        put_at(play, table.ruleset, figure_id, place.site)
    for figure_id in play.touched:
        draft.set(table.rows[figure_id], at=play[figure_id].at)
        draft.rewrite(table.rows[figure_id], "stance", play[figure_id].stance)
    table.read_again(play.touched)


def say_party_is_at(arrangement: Arrangement, place_id: str) -> None:
    """Note the place that the party is at, for want of a board or a pin that would show it."""
    encounter = arrangement.encounter
    set_progress(arrangement.draft, encounter, replace(progress_of(encounter), here=place_id))


def _line(rows: Sequence[Figure], one_does: str, several_do: str, rest: str, **values: str) -> Line:
    who = {f"who{index}": str(row.character_id) for index, row in enumerate(rows)}
    names = listed([f"{{{slot}}}" for slot in who])
    return Line(f"{names} {one_does if len(rows) == 1 else several_do} {rest}", who, values)

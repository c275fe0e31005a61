"""Giving figures orders, forming squads, and setting how aware they are. Players learn of none of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal
from uuid import UUID

from msgspec.structs import replace

from campaigns.models import Entry, Member
from characters.standing_orders import ESCORTING
from encounters.play.offers import ID_SEPARATOR, names_of
from encounters.state.arrangement import Arrangement, arrange
from encounters.state.table import Table
from rules.board.geometry import Point, rounded
from rules.dice.sources import TypedDice
from rules.engine.briefs import MAX_PLACES, Brief, Mind
from rules.engine.explain import Line
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure
from rules.refusal import Refusal
from rules.tactics.wording import in_words

Rousing = Literal["wake", "alert", "calm"]

WITH_PLACES = ("guard", "patrol", "advance", "withdraw")
ROUSED = {"wake": "Woken", "alert": "Alerted", "calm": "Calmed"}


def groups_of(table: Table) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each side and each squad that has figures: how a page names it, its label, and its figures."""
    for side in table.scene.sides.values():
        members = table.scene.members(side.id)
        if members:
            yield f"side:{side.id}", f"All of {side.name}", [each.id for each in members]
        for squad in sorted({each.brief.squad for each in members} - {""}):
            yield (
                f"squad:{side.id}:{squad}",
                f"Squad: {squad}",
                [each.id for each in members if each.brief.squad == squad],
            )


def figures_named(table: Table, who: str) -> list[str]:
    """Return the figures that are present of a group from `groups_of`, or of a list of ids."""
    named = next((ids for key, _, ids in groups_of(table) if key == who), None) or who.split(ID_SEPARATOR)
    return [each for each in table.scene.figures if each in named]


def give_orders(by: Member, key: UUID, encounter_id: UUID, who: str, values: Mapping[str, Any]) -> list[Entry]:
    """Set some fields of some figures' briefs, and with `leader` say which of them leads their squad.

    A new `duty` comes with any `places` or `whom`, and takes the place of those that the figures had.
    """

    def change(arrangement: Arrangement) -> None:
        table = arrangement.table
        figures = _figures(table, who)
        fields = {name: value for name, value in values.items() if name not in ("leader", "places", "whom")}
        if "duty" in values:
            fields |= {"places": _places(table, figures, values), "whom": _whom(table, figures, values)}
        briefs = {each.id: replace(each.brief, **fields) for each in figures}
        if "squad" in values or "leader" in values:
            briefs |= _with_one_leader(table, briefs, values.get("leader", ""))
        for figure_id, brief in briefs.items():
            if brief != table.scene[figure_id].brief:
                arrangement.give_orders(table.figures[figure_id], brief)
        names = {each.id: each.name for each in table.scene.figures.values()}
        words = {in_words(briefs[each.id], names) or "none" for each in figures}
        _tell(arrangement, "Orders for {names}: {what}", figures, words.pop() if len(words) == 1 else "changed")

    return arrange(by, key, encounter_id, change)


def rouse(by: Member, key: UUID, encounter_id: UUID, who: str, how: Rousing) -> list[Entry]:
    """Wake figures, put them on their guard, or have them forget their foes."""

    def change(arrangement: Arrangement) -> None:
        table = arrangement.table
        figures = _figures(table, who)
        play: AnyPlay = Play(table.scene, TypedDice())
        if how == "alert" and table.ruleset.autopilot:
            table.ruleset.autopilot.alert(play, [each.id for each in figures], None)
        for figure_id in play.minded:
            arrangement.draft.rewrite(table.figures[figure_id], "mind", play[figure_id].mind)
        for figure in figures:
            if how == "calm":
                arrangement.draft.rewrite(table.figures[figure.id], "mind", _calmed(figure.mind))
            elif how == "wake" and figure.asleep:
                arrangement.give_orders(table.figures[figure.id], replace(figure.brief, duty="guard"))
        _tell(arrangement, "{what}: {names}", figures, ROUSED[how])

    return arrange(by, key, encounter_id, change)


def _figures(table: Table, who: str) -> list[AnyFigure]:
    if table.between_fights or table.ruleset.autopilot is None:
        raise Refusal("Figures take no orders here.")
    if not (named := figures_named(table, who)):
        raise Refusal("Choose who is to get the orders.")
    return [table.scene[each] for each in named]


def _places(table: Table, figures: Sequence[AnyFigure], values: Mapping[str, Any]) -> tuple[Point, ...]:
    """Return the places that go with a duty. A patrol to one place goes there from where its first figure stands."""
    duty, board = values["duty"], table.board
    places = [rounded(board.clamp(each)) for each in values.get("places", ())] if duty in WITH_PLACES else []
    if (places or duty == "patrol") and not board.laid:
        raise Refusal("Places and paths need a board. Set one up first.")
    if len(places) > MAX_PLACES:
        raise Refusal(f"A path has no more than {MAX_PLACES} corners.")
    if duty == "patrol" and len(places) == 1:
        places[:0] = [each.at for each in figures if each.at][:1]
    if duty == "patrol" and len(set(places)) < 2:
        raise Refusal("Pick the corners of the patrol's path on the board.")
    return tuple(places[-1:] if duty in ("guard", "withdraw") else places)


def _whom(table: Table, figures: Sequence[AnyFigure], values: Mapping[str, Any]) -> str:
    if values["duty"] not in ESCORTING:
        return ""
    whom: str = values.get("whom", "")
    if whom not in table.scene.figures:
        raise Refusal(f"Choose whom to {values['duty']}.")
    if any(each.id == whom for each in figures):
        raise Refusal(f"{table.scene[whom].name} is among those who get this order. Choose someone else.")
    return whom


def _with_one_leader(table: Table, briefs: Mapping[str, Brief], leader: str) -> dict[str, Brief]:
    """Return the briefs of these figures and of all in their squads, with one leader in each squad."""
    squads: dict[tuple[str, str], dict[str, Brief]] = {}
    for figure in table.scene.figures.values():
        brief = briefs.get(figure.id, figure.brief)
        if brief.squad != figure.brief.squad:
            brief = replace(brief, leads=False)
        squads.setdefault((figure.side, brief.squad), {})[figure.id] = brief
    if leader and not briefs[leader].squad:
        raise Refusal("Give the squad a name.", "squad")
    found: dict[str, Brief] = {}
    for (_, name), members in squads.items():
        leads = leader if leader in members else max(members, key=lambda each: members[each].leads)
        found |= {each: replace(brief, leads=bool(name) and each == leads) for each, brief in members.items()}
    return found


def _calmed(mind: Mind) -> Mind:
    return Mind(post=mind.post, leg=mind.leg, locked_doors=mind.locked_doors, furtive=mind.furtive, left=mind.left)


def _tell(arrangement: Arrangement, text: str, figures: Sequence[AnyFigure], what: str) -> None:
    names = names_of(arrangement.table, [each.id for each in figures])
    arrangement.lines.append(Line(text, values={"names": names, "what": what}, secret=True))

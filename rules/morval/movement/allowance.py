"""How far a figure may go in one move."""

from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Literal

from msgspec import Struct

from rules.engine.explain import Modifier, signed
from rules.morval.figure.condition import conditions, penalties
from rules.morval.figure.gate import GATE
from rules.morval.figure.mount import plain_mount
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure

Gait = Literal["walk", "run", "cautious", "furtive", "searching"]

INCHES_MARK = "inches:"  # begins the mark that holds how far a spell lets a figure go
FLEEING = frozenset(["routed", "fled", "stampeding", "carried_off"])


class Going(Struct, frozen=True):
    """How a figure moves, and over what."""

    gait: Gait = "walk"
    surface: str = "good"
    slope: bool = False
    ford: float = 0  # inches in the way
    deep: float = 0  # the same, of deep ford or marsh


class Allowance(Struct, frozen=True):
    """How far a figure may go in a move, with the steps of the sum in words."""

    inches: float
    working: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.inches:g}″ ({', '.join(self.working)})"


class _Legs(Struct, frozen=True):
    """All about a figure, and its steed, that bears on its allowance."""

    move: int
    mounted: bool = False
    flees: bool = False
    terrified_steed: bool = False
    penalties: tuple[Modifier, ...] = ()
    paces: tuple[Modifier, ...] = ()  # per cent more or less
    spells: tuple[Modifier, ...] = ()


def is_fleeing(figure: Figure) -> bool:
    return not FLEEING.isdisjoint(conditions(figure))


def moving_spells(figure: Figure, rules: Rulebook) -> list[Modifier]:
    """Return what is added to the D10 that decides the distance, for each spell that calls for that throw."""
    return [rules.modifier("spell_moves", key) for key in conditions(figure) if key in rules.tables["spell_moves"].rows]


def allowance(figure: Figure, rules: Rulebook, going: Going, *, steed: Figure | None = None) -> Allowance:
    """Work out how far a figure may go in one move.

    A rider goes at the rate of `steed` or, given none, of a steed with no card.
    """
    mover = steed or (plain_mount(figure, rules) if figure.status.mounted else figure)
    if not (conditions(figure) or figure.status.mounted or steed):
        return _allowance(_Legs(figure.card.move), going, rules)
    if GATE.forbidden(mover, rules, "move") or GATE.forbidden(figure, rules, "move"):
        return Allowance(0, ("cannot move",))
    legs = _Legs(
        mover.card.move,
        mounted=figure.status.mounted,
        flees=is_fleeing(figure) or is_fleeing(mover),
        terrified_steed=mover.card.nature == "steed" and "terrified" in conditions(mover),
        penalties=tuple(penalties(mover, rules, "move")),
        paces=tuple(penalties(mover, rules, "pace")),
        spells=tuple(moving_spells(steed or figure, rules)),
    )
    return _allowance(legs, going, rules)


@lru_cache(1024)
def _allowance(legs: _Legs, going: Going, rules: Rulebook) -> Allowance:
    surface = rules.modifier("surfaces", going.surface)
    working = [f"steed’s Mo {legs.move}" if legs.mounted else f"Mo {legs.move}"]
    if surface.value:
        working.append(f"{surface.label} {signed(surface.value)}")
    inches = _at_gait(Fraction(max(legs.move + surface.value, 0)), "run" if legs.flees else going.gait, rules, working)
    if legs.terrified_steed and not legs.flees:
        inches = _take_per_cent(inches, rules.number("movement", "terrified_steed"), "terrified", working)
    for pace in legs.paces:
        inches = _take_per_cent(inches, max(100 + pace.value, 0), pace.label, working)
    for penalty in legs.penalties:
        inches += penalty.value
        working.append(f"{penalty.label} {signed(penalty.value)}")
    if going.slope:
        slope = rules.number("movement", "slope")
        inches += slope
        working.append(f"steep slope {signed(slope)}")
    if going.gait == "searching" and not legs.flees:
        inches = _limit(inches, rules.number("movement", "searching"), "searching", working)
    for spell in legs.spells:
        inches = _limit(inches, 9 + spell.value, f"{spell.label} D10 {signed(spell.value)},", working)
    return Allowance(_round_down(_wade(max(inches, Fraction(0)), going, rules, working)), tuple(working))


def _at_gait(rate: Fraction, gait: Gait, rules: Rulebook, working: list[str]) -> Fraction:
    """Return the rate at this gait. Like the helpers below, it adds its step of the sum to `working`."""
    if gait == "run":
        times = rules.number("movement", "run")
        working.append(f"running × {times}")
        return rate * times
    if gait == "cautious":
        slower = rules.number("movement", "cautious")
        working.append(f"cautious {signed(slower)}")
        return rate + slower
    if gait == "furtive":
        return _take_per_cent(rate, rules.number("movement", "furtive"), "furtive", working)
    return rate


def _take_per_cent(inches: Fraction, per_cent: int, why: str, working: list[str]) -> Fraction:
    working.append(f"{why} {per_cent}%")
    return inches * per_cent / 100


def _limit(inches: Fraction, most: int, why: str, working: list[str]) -> Fraction:
    working.append(f"{why} at most {max(most, 0)}")
    return min(inches, Fraction(most))


def wading_tolls(rules: Rulebook) -> dict[str, Fraction]:
    """Return what each inch of deep water, and of a ford, takes off a move."""
    return {row: Fraction(max(-rules.number("movement", row), 0), per) for row, per in (("deep", 1), ("ford", 2))}


def _wade(inches: Fraction, going: Going, rules: Rulebook, working: list[str]) -> Fraction:
    """Take off what fords and marshes cost.

    Only the water that the move reaches is paid for, so a wide ford slows a figure and never stops it.
    """
    left, tolls = inches, wading_tolls(rules)
    for label, width, toll in (("deep wading", going.deep, tolls["deep"]), ("ford", going.ford, tolls["ford"])):
        waded = min(Fraction(round(width * 100), 100), left / (1 + toll))
        if waded > 0 and toll:
            left -= waded * (1 + toll)
            inches -= waded * toll
            working.append(f"{label} −{round(float(waded * toll), 2):g}")
    return inches


def _round_down(inches: Fraction) -> float:
    return floor(inches * 100) / 100


def inches_thrown(figure: Figure) -> int | None:
    """Return how far a spell lets the figure go on the board in this move, once that is known."""
    for mark in figure.stance.move_marks:
        if mark.startswith(INCHES_MARK):
            return int(mark.removeprefix(INCHES_MARK))
    return None

"""A figure's deeds with their odds, as one viewer may know them."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.state.table import Table
from encounters.table.deeds import deeds_of, guard_of
from encounters.table.outlook import Chances, odds_for, odds_known_to, show_chances
from rules.engine.explain import percent
from rules.engine.secrecy import reads_all
from rules.interface.deeds import Deed
from rules.refusal import Refusal

# For each kind of deed and foe: the foe that the chances were worked out for, those, and whether they are a guess.
KnownOdds = dict[Hashable, tuple[str, Chances, bool]]


def show_deeds(viewer: Member, table: Table, figure_id: str, door: str = "") -> list[dict[str, Any]]:
    """Return a figure's deeds on the foes in view, or on one door or other thing."""
    known: KnownOdds = {}
    found = deeds_of(viewer, table, figure_id, door=door) if table.in_play else []
    return [_show_deed(viewer, table, each, known) for each in found]


def _show_deed(viewer: Member, table: Table, deed: Deed, known: KnownOdds) -> dict[str, Any]:
    chances, is_guess = _chances_of(viewer, table, deed, known)
    hoped = sum((chance for verdict, chance in chances.items() if verdict.success), Fraction())
    is_one_throw = sum(chances.values()) == 1
    command = deed.command
    shown = show_chances(chances, table.shown_cast, reader_of(viewer))
    return {
        "key": deed.key,
        "target": deed.target,
        "door": deed.door,
        "words": deed.words,
        "verb": command.verb if command else deed.key.capitalize() if deed.door else "Go",
        "action": command.key if command else "",
        "throws": bool(command and command.throws),
        "path": deed.step.path(table.scene) if deed.step and not deed.why_not else (),
        "circumstances": deed.circumstances,
        "why_not": deed.why_not,
        "guard": "" if deed.why_not else guard_of(deed),
        "odds": [{"text": each.text, "percent": each.percent, "success": each.success} for each in shown],
        "chance": percent(hoped) if is_one_throw else "",
        "brief": _in_brief(deed, chances, hoped) if is_one_throw else "",
        "guess": is_guess,
    }


def _in_brief(deed: Deed, chances: Chances, hoped: Fraction) -> str:
    """Word the chance of success, and of any harm to the figure itself."""
    assert deed.attack
    own = (
        chance for verdict, chance in chances.items() if verdict.who == deed.attack.actor and verdict.key != "unhurt"
    )
    feared = sum(own, Fraction())
    return f"{deed.hoped} {percent(hoped)}" + (f" · is hurt {percent(feared)}" if feared else "")


def _chances_of(viewer: Member, table: Table, deed: Deed, known: KnownOdds) -> tuple[Chances, bool]:
    """Return the chances that the viewer may know, and whether they are a guess. Alike foes' are worked out once."""
    attack, scene = deed.attack, deed.scene
    if attack is None or scene is None or deed.why_not:
        return {}, False
    is_read = reads_all(reader_of(viewer), table.shown_cast, [deed.target])
    key = deed.key, deed.target if deed.alike is None else deed.alike, is_read
    if key not in known:
        try:
            odds, is_guess = odds_known_to(viewer, table, attack, scene, odds_for(table.campaign, attack, scene))
        except Refusal:
            odds, is_guess = None, False
        known[key] = deed.target, odds.chances if odds else {}, is_guess
    first, chances, is_guess = known[key]
    return {
        replace(each, who=deed.target) if each.who == first else each: chance for each, chance in chances.items()
    }, is_guess

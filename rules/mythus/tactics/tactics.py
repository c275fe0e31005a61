"""Mythus's tactics, as a rehearsal sees them."""

from collections.abc import Iterator

from rules.interface.tactics import Ignored, Tactics
from rules.mythus.fight.matchup import is_useful_hold
from rules.mythus.figure.condition import conditions
from rules.mythus.rulebook import as_printed
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tactics.fighting import FIGHTING
from rules.mythus.turn.moves import moves
from rules.tactics.fighting import IN_THE_FIGHT

HABITS = (
    "Figures follow their orders, and know only what they have seen or heard. Nobody parleys.",
    "Each CT, a figure plans what is worth most by the odds against its foe's armour, and moves and acts in its own "
    "segments. A plan that was declared by hand in an earlier CT is not repeated.",
    "It goes for whoever does most harm and would fall soonest, and joins a comrade's fight. One who cannot reach a "
    "foe lets it come on, and throws a weapon that it can spare.",
    "It grabs where its blows would do little, and goes on to a sleeper, a choke or a pin. When held it tries its "
    "likeliest escape, and it picks up a weapon that it misses.",
    "It parries as How to defend says, and spends Joss only as that says. Only the cautious keep an attack to parry.",
    "One that is badly hurt may yield or flee, as its temper decides. A player's persona never does, and judges its "
    "foes by their looks.",
    "The helpless, the unconscious and the fleeing are spared. A side is beaten when none of its figures fights on.",
)


def _put_out_by(figure: Figure) -> str:
    """Return the printed condition that leaves the figure helpless, if any. A campaign's own is not counted as harm."""
    printed = as_printed().conditions
    return next((key for key in conditions(figure) if key in printed and printed[key].helpless), "")


def _harm_level(before: Figure, after: Figure) -> int:
    """Return the worst that befell a figure: 0 for nothing, 1 hurt, 2 helpless, 3 dying."""
    was, now = _put_out_by(before), _put_out_by(after)
    if now in ("dying", "dead") and was not in ("dying", "dead"):
        return 3
    if now and not was:
        return 2
    return 1 if after.status.damage > before.status.damage else 0


def _unused(figure: Figure, scene: Scene) -> Iterator[str]:
    """Yield the abilities that the figure's habits leave unused."""
    for move in moves(figure, scene.rules).values():
        if move.kind == "sticky" or (move.kind == "hold" and not is_useful_hold(move)):
            yield move.name
    if figure.card.heka:
        yield "Heka"


def _ignored(scene: Scene) -> list[Ignored]:
    return [Ignored(figure.id, what) for figure in scene.figures.values() if (what := tuple(_unused(figure, scene)))]


TACTICS = Tactics(
    harms=("hurt", "helpless", "dying"),
    turn="CT",
    max_turns=60,
    unit="yards",
    distance=4,
    habits=HABITS,
    can_fight=lambda scene, figure: FIGHTING.footing(scene, figure) in IN_THE_FIGHT,
    harm=_harm_level,
    ignored=_ignored,
)

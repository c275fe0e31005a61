"""Mythus's tactics, as a rehearsal sees them."""

from collections.abc import Iterator

from rules.interface.tactics import Ignored, Tactics
from rules.mythus.figure.condition import out_of_fight
from rules.mythus.rulebook import as_printed
from rules.mythus.state.status import Figure, Scene
from rules.mythus.tactics.fighting import FIGHTING
from rules.mythus.turn.moves import moves
from rules.tactics.fighting import IN_THE_FIGHT

HABITS = (
    "Figures follow their orders, and know only what they have seen or heard. Nobody parleys or spends Joss to attack.",
    "Each CT, a figure plans the attacks that are worth most by the odds, and moves and acts in its own segments.",
    "It parries as How to defend says. When held it tries its likeliest escape, and it picks up a lost weapon.",
    "One that is badly hurt may yield or flee, as its temper decides. A player's persona never does.",
    "The helpless and the unconscious are spared. A side is beaten when none of its figures fights on.",
)
UNUSED = {"sticky": "Sticky Hands"}


def _harm_level(before: Figure, after: Figure) -> int:
    """Return the worst that befell a figure: 0 for nothing, 1 hurt, 2 helpless, 3 dying."""
    was, now = (
        out_of_fight(before, as_printed()),
        out_of_fight(after, as_printed()),
    )  # no house rule changes who is helpless
    if now in ("dying", "dead") and was not in ("dying", "dead"):
        return 3
    if now and not was:
        return 2
    return 1 if after.status.damage > before.status.damage else 0


def _unused(figure: Figure, scene: Scene) -> Iterator[str]:
    """Yield the abilities that the figure's habits leave unused."""
    kinds = {move.kind for move in moves(figure, scene.rules).values()}
    yield from (words for kind, words in UNUSED.items() if kind in kinds)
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

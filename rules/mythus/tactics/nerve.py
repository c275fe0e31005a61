"""When a figure yields or runs. Mythus has no morale, so all of this is our own."""

from collections.abc import Sequence
from math import inf

from rules.engine.briefs import Temper
from rules.mythus.fight.distance import is_at_arms_length
from rules.mythus.fight.giving_up import GiveUp
from rules.mythus.fight.suggesting import can_hope_to_escape, sized_up
from rules.mythus.figure.condition import is_immune
from rules.mythus.state.status import Figure
from rules.tactics.fighting import Option
from rules.tactics.view import View

NEARBY = 12.0  # inches within which it counts friends and foes
# The odds against it, to one, at which it gives up when badly hurt and when dazed. The reckless never do.
BREAKING_ODDS: dict[Temper, tuple[float, float]] = {"cautious": (1.5, 0), "steady": (3, 1.5), "beast": (3, 0)}


def is_badly_hurt(figure: Figure) -> bool:
    """Return whether a figure is halfway to being dazed."""
    return figure.status.damage * 2 >= figure.card.wl


def is_dazed(figure: Figure) -> bool:
    return figure.status.damage >= figure.card.wl


def strength_left(figure: Figure) -> int:
    """Return the damage that would make a figure helpless."""
    return max(figure.card.cl - figure.status.damage, 1)


def loss_of_nerve(view: View, figure: Figure, foes: Sequence[Figure], temper: Temper) -> Option | None:
    """Return giving up, if the figure's temper calls for it. That is never done for a player."""
    if figure.played or temper not in BREAKING_ODDS or is_immune(figure, view.rules, "nerve"):
        return None
    is_held = figure.stance.held is not None
    if is_held and temper == "beast":
        return None
    if is_held and not can_hope_to_escape(view.scene, figure):
        return Option("stand", inf, "yields, having no hope of getting free", GiveUp(actor=figure.id))
    if not is_badly_hurt(figure):
        return None
    limit = BREAKING_ODDS[temper][is_dazed(figure)]
    if limit and _odds_against(view, figure, foes) < limit:
        return None
    flee = temper == "beast" or not (is_held or is_at_arms_length(figure, foes[0]))
    why = f"being {'dazed' if is_dazed(figure) else 'badly hurt'}{' and outmatched' if limit else ''}"
    return Option("stand", inf, f"{'takes flight' if flee else 'yields'}, {why}", GiveUp(actor=figure.id, flee=flee))


def _odds_against(view: View, figure: Figure, foes: Sequence[Figure]) -> float:
    """Return how many times stronger its foes are than its friends. Among equals, that goes by their numbers."""
    scene = view.scene
    about = view.near(figure.at, NEARBY) if scene.board and figure.at else scene.figures.values()
    able = [each for each in about if view.footing(each) == "able"]
    friends = [each for each in able if view.is_friend(each)]
    against = [each for each in able if scene.are_foes(figure.side, each.side)]

    def might(side: Sequence[Figure], target: Figure) -> float:
        damage = sum(sized_up(scene, each, target).damage_in_a_ct for each in side)
        return damage * sum(map(strength_left, side))

    return float((might(against, figure) / max(might(friends, foes[0]), 1)) ** 0.5)

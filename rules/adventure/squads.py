"""The effects that alert figures and give them orders."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rules.adventure.effects import GiveOrder
from rules.adventure.sites import Site
from rules.board.geometry import Point
from rules.engine.briefs import DUTIES, mind_under
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure
from rules.interface.ruleset import RuleSet

ORDERS: dict[str, str] = {duty: label.lower() for duty, label in DUTIES.items()}
NEED_A_PLACE = ("hold", "guard", "patrol", "advance", "shoot", "withdraw")
NEED_A_FIGURE = ("follow", "protect")


def alert(play: AnyPlay, ruleset: RuleSet, figures: Sequence[AnyFigure], lead: Point | None) -> None:
    """Wake figures as a noise would, and draw those under orders to `lead`."""
    if ruleset.autopilot:
        ruleset.autopilot.alert(play, [each.id for each in figures], lead)
    for figure in figures:
        play.say("{who} is alerted", who=figure, unnoticed=True, minor=True)


def give_order(play: AnyPlay, figures: Sequence[AnyFigure], effect: GiveOrder, sites: Mapping[str, Site]) -> None:
    """Give figures a new duty. They keep their squad, their temper and their limits."""
    site, other = sites.get(effect.place), play.scene.figures.get(effect.figure)
    if effect.order not in ORDERS or (effect.place and site is None) or (effect.figure and other is None):
        play.say("An order names something that is no longer there", unnoticed=True, minor=True)
        return
    places = (site.middle,) if site and site.middle else ()
    words = order_words(effect.order, site.name if site else other.name if other else "")
    for figure in figures:
        brief = replace(figure.brief, duty=effect.order, places=places, whom=effect.figure)
        play.set_brief(figure.id, brief, mind_under(brief, figure.brief, figure.mind, played=figure.played))
        if brief.duty == "ambush" and not figure.played:
            play.conceal(figure.id)
        play.say("{who} is ordered to {what}", who=figure, what=words, unnoticed=True, minor=True)


def order_words(order: str, about: str) -> str:
    """Return an order as what follows "to", with the name of any place or figure that it is about."""
    words = ORDERS.get(order, "do something that these rules do not have")
    return f"{words} ({about})" if about else words

"""What is in a figure's hands. Parrying, shooting, disarming, deep water and torches all ask here.

A status's `holding` is WEAPON, the name of a bow or sling, the name of a light, or blank for what is usual: the weapon
and shield, or the card's bow if there is no shield or two-handed weapon. Using a thing takes it in hand, at no cost.
"""

from rules.engine.explain import listed
from rules.interface.lights import free_the_hand
from rules.morval.figure.arms import in_hand, lose_weapon
from rules.morval.figure.carrying import carried_items, carries, has_lost, lose_finest
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.missiles import missile_on, missiles_to_hand
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Effect
from rules.morval.tables import Missile
from rules.morval.terms import Figure, Play

WEAPON = "weapon"  # with the shield, if there is one
SHIELD = "Shield"
LIGHTS = ("Torch", "Candle", "Oil lantern")
DROPPED = "dropped_weapon"


def has_shield(figure: Figure) -> bool:
    """Whether the card's shield is still with the figure, in hand or slung."""
    return figure.card.has_shield and not has_lost(figure, SHIELD)


def launchers(figure: Figure, rules: Rulebook) -> dict[str, Missile]:
    """Return the figure's bows, crossbows and slings by name. Unlike what is thrown, they stay in the hand."""
    return {
        missile.name: missile
        for missile in missiles_to_hand(figure, rules).values()
        if missile.name != missile.ammunition
    }


def thing_made_ready(figure: Figure, rules: Rulebook) -> str:
    """Return what the figure has made ready: WEAPON, or the name of a launcher or a light."""
    chosen = figure.status.holding
    if chosen in LIGHTS and carries(figure, chosen):
        both_hands_fight = figure.stance.foes and in_hand(figure, rules).weapon.two_handed
        return WEAPON if both_hands_fight else chosen
    if chosen == WEAPON or figure.stance.foes:
        return WEAPON
    own = None if chosen else missile_on(figure.card, rules)
    if own and not (has_shield(figure) or in_hand(figure, rules).weapon.two_handed):
        chosen = own.name
    return chosen if chosen and chosen in launchers(figure, rules) else WEAPON


def things_held(figure: Figure, rules: Rulebook) -> tuple[str, ...]:
    """Return the names of the things in the figure's hands, with that in the fighting hand first."""
    ready, weapon = thing_made_ready(figure, rules), in_hand(figure, rules).weapon
    arms = [] if weapon.natural else [weapon.name]
    shield = [SHIELD] if has_shield(figure) else []
    if ready == WEAPON:
        things = arms if weapon.two_handed else arms + shield
    elif ready in LIGHTS:
        things = [ready] if weapon.two_handed else [*arms, ready]
    else:
        things = [ready] if launchers(figure, rules)[ready].two_handed else [ready, *shield]
    if on_the_ground := things_dropped(figure, rules):
        things = [each for each in things if each not in on_the_ground]
    return tuple(things)


def things_dropped(figure: Figure, rules: Rulebook) -> tuple[str, ...]:
    """Return what the figure has dropped and has yet to pick up. Where nothing is named, it is the weapon."""
    for effect in figure.status.effects:
        if effect.condition == DROPPED:
            return effect.things or (in_hand(figure, rules).weapon.name,)
    return ()


def light_in_hand(figure: Figure) -> str:
    """Return the kit's name for the light that the figure holds, or "". A light in hand is always burning."""
    items = carried_items(figure, figure.status.holding) if figure.status.holding in LIGHTS else []
    return items[0] if items else ""


def take_in_hand(play: Play, figure_id: str, what: str) -> None:
    """Make ready WEAPON, a launcher or a light."""
    if thing_made_ready(play[figure_id], play.rules) != what or play[figure_id].status.holding not in ("", what):
        _change_hands(play, figure_id, what)


def _change_hands(play: Play, figure_id: str, what: str) -> None:
    if what != play[figure_id].status.holding and (light := light_in_hand(play[figure_id])):
        free_the_hand(play, figure_id, light)
    play.set_status(figure_id, holding=what)


def draw_for_melee(play: Play, figure_id: str) -> None:
    """Put away a bow, or a light that leaves no hand for the weapon, so that it stays away after the melee."""
    figure = play[figure_id]
    has_other_things = figure.status.holding or (figure.card.missile and not has_shield(figure))
    if has_other_things and figure.status.holding != WEAPON and thing_made_ready(figure, play.rules) == WEAPON:
        _change_hands(play, figure_id, WEAPON)


def drop(play: Play, figure_id: str, things: tuple[str, ...]) -> None:
    """Let things fall. They are picked up in the next round fought, or in a whole move out of melee."""
    figure = play[figure_id]
    on_the_ground = tuple(dict.fromkeys((*things_dropped(figure, play.rules), *things)))
    CLOCK.give(play, figure_id, Effect(DROPPED, "rounds", 1, things=on_the_ground))
    play.say("{who} drops the {things}", who=figure, things=listed([each.lower() for each in things]), outward=True)


def lose_what_is_held(play: Play, figure_id: str) -> None:
    """Take everything in the figure's hands out of its kit for good."""
    figure = play[figure_id]
    things = things_held(figure, play.rules)
    for thing in things:
        if thing == in_hand(figure, play.rules).weapon.name:
            lose_weapon(play, figure_id)
            continue
        lose_finest(play, figure_id, thing)
        if thing not in LIGHTS and thing not in figure.status.lost_arms:
            play.set_status(figure_id, lost_arms=(*play[figure_id].status.lost_arms, thing))
    if things:
        play.set_status(figure_id, holding=WEAPON if figure.status.holding else "")
        spare = in_hand(play[figure_id], play.rules).weapon.name.lower()
        names = listed([each.lower() for each in things])
        play.say("{who} loses the {things}, leaving {spare}", who=figure, things=names, spare=spare)

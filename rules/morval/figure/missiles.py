"""The missile weapons that a figure has. The card's printed values rule for the card's own."""

from collections.abc import Mapping

from msgspec.structs import replace

from rules.morval.figure.arms import in_hand, lose_weapon
from rules.morval.figure.carrying import cached_by_equipment, carries, has_lost, how_many, use_up
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.fatigue import fatigue_words, tire
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import UNLISTED, Card
from rules.morval.state.effect import Effect
from rules.morval.tables import Missile
from rules.morval.terms import Figure, Play, Scene


def missile_on(card: Card, rules: Rulebook) -> Missile | None:
    """Return the card's missile weapon, with the card's own ranges and strike where it gives them."""
    if card.missile == UNLISTED:
        ammunition = card.missile_ammunition or card.missile_name
        return Missile(card.missile_name, card.missile_bands, card.missile_strike or 0, ammunition)
    if (own := rules.missiles.get(card.missile)) is None:
        return None
    strike = own.strike if card.missile_strike is None else card.missile_strike
    return replace(own, bands=card.missile_bands or own.bands, strike=strike)


@cached_by_equipment
def missiles_to_hand(figure: Figure, rules: Rulebook) -> Mapping[str, Missile]:
    """Return the figure's missile weapons by key, the card's own first. Bands run from nearest to furthest."""
    card, found = figure.card, {}
    if (own := missile_on(card, rules)) and not has_lost(figure, own.name):
        found[card.missile] = own
    for key, missile in rules.missiles.items():
        if rules.in_use("missiles", key) and (
            carries(figure, missile.name) or _is_weapon_in_hand(figure, rules, missile)
        ):
            found.setdefault(key, missile)
    return {
        key: replace(missile, bands=tuple(sorted(missile.bands, key=lambda band: band.inches)))
        for key, missile in found.items()
    }


def hits_on(missile: Missile, inches: float) -> int | None:
    """Return the throw that hits at this range, or None beyond the last band."""
    return next((band.hits_on for band in missile.bands if inches <= band.inches), None)


def shots_left(figure: Figure, rules: Rulebook, missile: Missile) -> int:
    """Count the figure's ammunition for a missile weapon.

    The weapon in hand can be thrown even if the kit does not list it.
    """
    if in_kit := how_many(figure, missile.ammunition):
        return in_kit
    return 1 if _is_weapon_in_hand(figure, rules, missile) else 0


def why_not_ready(scene: Scene, figure: Figure, missile: Missile) -> str:
    """Say why the figure cannot shoot this now: it has no ammunition, or is reloading."""
    if not shots_left(figure, scene.rules, missile):
        return f"{figure.name} has no {missile.ammunition.lower()} in the kit."
    return why_not_loaded(scene, figure, missile)


def why_not_loaded(scene: Scene, figure: Figure, missile: Missile) -> str:
    if _must_reload(scene, missile) and any(effect.condition == "reloading" for effect in figure.status.effects):
        return f"{figure.name} is reloading."
    return ""


def spend_missile(play: Play, figure_id: str, missile: Missile) -> None:
    """Take what was shot or thrown out of the kit."""
    figure = play[figure_id]
    left = shots_left(figure, play.rules, missile) - 1
    if not left and _is_weapon_in_hand(figure, play.rules, missile):
        spare = lose_weapon(play, figure_id)
        play.say("{who} is left with {spare}", who=figure, spare=spare.name.lower())
    else:
        use_up(play, figure_id, missile.ammunition)
        play.say("{who}: {item}, {left} left", who=figure, item=missile.ammunition, left=left, gives_away=[figure_id])


def spend_effort(play: Play, figure_id: str, missile: Missile) -> None:
    """Take the time to reload and the fatigue that a shot costs."""
    figure = play[figure_id]
    if _must_reload(play.scene, missile):  # the move of the shot is spent, so the count starts with the next
        CLOCK.give(play, figure_id, Effect("reloading", "moves", missile.every - 1))
    if missile.shots_per_fatigue:
        shots = figure.status.bow_shots + 1
        tiring = shots >= missile.shots_per_fatigue
        play.set_status(figure_id, bow_shots=0 if tiring else shots)
        if tiring:
            tire(play, figure_id, 1)
            play.say("{who}: {numbers}", who=figure, numbers=fatigue_words(play[figure_id]), gives_away=[figure_id])


def _must_reload(scene: Scene, missile: Missile) -> bool:
    """Whether a shot is followed by moves of reloading.

    Between fights nobody counts moves, so there is always time to reload.
    """
    return missile.every > 1 and scene.in_encounter


def _is_weapon_in_hand(figure: Figure, rules: Rulebook, missile: Missile) -> bool:
    """Whether the missile is the melee weapon in hand, as a spear can be."""
    return missile.name == missile.ammunition == in_hand(figure, rules).weapon.name

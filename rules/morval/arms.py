"""The weapon in a figure's hand, and the mount under it. The card's printed values rule for the card's own weapon."""

from msgspec import Struct

from rules.morval.carrying import carried, carries
from rules.morval.condition import add_effect
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Effect
from rules.morval.tables import Weapon
from rules.morval.terms import Figure, Play

BARE_HANDS = "bare_hands"
CHARGES = ("foot_charge", "mounted_charge")


class InHand(Struct, frozen=True):
    key: str
    weapon: Weapon
    melee: int  # the whole Me, with the figure's own rating
    strike: int
    stun: int | None


def in_hand(figure: Figure, rules: Rulebook) -> InHand:
    card = figure.card
    key = figure.status.wielding or card.weapon
    weapon = rules.weapons[key]
    if key == card.weapon:
        return InHand(key, weapon, card.melee, card.strike, card.stun)
    return InHand(key, weapon, card.melee - card.weapon_melee + weapon.melee, weapon.strike, weapon.stun)


def weapons_to_hand(figure: Figure, rules: Rulebook) -> list[str]:
    """What the figure could fight with: the card's weapon first, then spares from best to worst, then bare hands."""
    own = figure.card.weapon
    found = [
        key
        for key, weapon in rules.weapons.items()
        if carries(figure, weapon.name) or (weapon.natural and key == own)
        if key != BARE_HANDS and (key == own or rules.in_use("weapons", key))
    ]
    found.sort(key=lambda key: (key != own, -rules.weapons[key].melee - rules.weapons[key].strike))
    return [*found, BARE_HANDS]


def wield(play: Play, figure_id: str, key: str) -> None:
    play.set_status(figure_id, wielding="" if key == play[figure_id].card.weapon else key)
    # Stunning with a blade takes the referee's leave, which a change of weapon must not get round.
    if play[figure_id].stance.aim == "stun" and in_hand(play[figure_id], play.rules).stun is None:
        play.set_stance(figure_id, aim="strike")


def lose_weapon(play: Play, figure_id: str) -> Weapon:
    """The weapon in hand is gone for good. Returns what the figure fights on with."""
    name = in_hand(play[figure_id], play.rules).weapon.name
    for item in carried(play[figure_id], name)[-1:]:
        play.change_kit(figure_id, item, -1)
    spare = weapons_to_hand(play[figure_id], play.rules)[0]
    wield(play, figure_id, spare)
    return play.rules.weapons[spare]


def drop_weapon(play: Play, figure_id: str) -> None:
    """It is back in hand after a round."""
    figure = play[figure_id]
    add_effect(play, figure_id, Effect("dropped_weapon", "rounds", 1))
    play.say("{who} drops the {weapon}", who=figure, weapon=in_hand(figure, play.rules).weapon.name.lower())


def set_mounted(play: Play, figure_id: str, mounted: bool) -> None:
    """A charge that was declared does not outlast the change."""
    figure = play[figure_id]
    if mounted != figure.status.mounted:
        play.set_status(figure_id, mounted=mounted)
        play.set_stance(
            figure_id, circumstances=tuple(key for key in figure.stance.circumstances if key not in CHARGES)
        )

"""The weapon that a figure fights with, and its saddle. The card's printed values rule for its own weapons."""

from functools import lru_cache

from msgspec import Struct

from rules.morval.figure.carrying import carries, lose_finest
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import UNLISTED, Card, CardWeapon, weapon_key
from rules.morval.tables import Weapon
from rules.morval.terms import Figure, Play

BARE_HANDS = "bare_hands"
CHARGES = ("foot_charge", "mounted_charge")


class InHand(Struct, frozen=True):
    """A melee weapon, with the numbers that one figure has when it fights with it."""

    key: str
    weapon: Weapon  # its name and what kind of thing it is
    melee: int  # the whole Me, with the figure's own rating
    strike: int
    stun: int | None
    breach: int | None


def weapon_row(line: Card | CardWeapon, rules: Rulebook) -> Weapon:
    """Return the table's row for a card's weapon. For one that the table lacks, the row is made from the card."""
    if line.weapon != UNLISTED:
        return rules.weapons[line.weapon]
    return Weapon(
        name=line.weapon_name,
        melee=line.weapon_melee,
        strike=line.strike,
        first_round=line.first_round,
        stun=line.stun,
        breach=line.breach,
        foe_parry=line.foe_parry,
        two_handed=line.two_handed,
        natural=line.natural,
    )


@lru_cache(1024)
def weapon_for(card: Card, key: str, rules: Rulebook) -> InHand:
    """Return the weapon with this key: by the card's numbers if the card has it, and else by the table's."""
    lines: tuple[Card | CardWeapon, ...] = (card, *card.other_weapons)
    for line in lines:
        if weapon_key(line) == key:
            return InHand(key, weapon_row(line, rules), line.melee, line.strike, line.stun, line.breach)
    if key.startswith(f"{UNLISTED}:"):  # it was edited off the card while in hand
        return weapon_for(card, weapon_key(card), rules)
    row = rules.weapons[key]
    return InHand(key, row, card.melee - card.weapon_melee + row.melee, row.strike, row.stun, row.breach)


def in_hand(figure: Figure, rules: Rulebook) -> InHand:
    """Return the melee weapon that the figure now fights with."""
    return weapon_for(figure.card, figure.status.wielding or weapon_key(figure.card), rules)


def known_weapons(card: Card, rules: Rulebook) -> dict[str, Weapon]:
    """Return by key every weapon that this card could be given: its own in order, then the table's."""
    own = {line.key: weapon_row(line, rules) for line in card.weapons}
    names = {weapon.name.casefold() for weapon in own.values()}
    return own | {
        key: weapon
        for key, weapon in rules.weapons.items()
        if weapon.name.casefold() not in names and rules.in_use("weapons", key)
    }


def weapons_to_hand(figure: Figure, rules: Rulebook) -> list[str]:
    """Return the keys of what the figure could fight with: the card's weapons, spares by merit, bare hands."""
    known, own = known_weapons(figure.card, rules), [line.key for line in figure.card.weapons]
    printed = [key for key in own if known[key].natural or carries(figure, known[key].name)]
    spares = [key for key, weapon in known.items() if key not in own and carries(figure, weapon.name)]
    spares.sort(key=lambda key: -known[key].melee - known[key].strike)
    return [*(key for key in (*printed, *spares) if key != BARE_HANDS), BARE_HANDS]


def wield(play: Play, figure_id: str, key: str) -> None:
    """Make this the weapon that the figure fights with."""
    play.set_status(figure_id, wielding="" if key == weapon_key(play[figure_id].card) else key)
    # Stunning with a blade takes the referee's leave, which a change of weapon must not get round.
    if play[figure_id].stance.aim == "stun" and in_hand(play[figure_id], play.rules).stun is None:
        play.set_stance(figure_id, aim="strike")


def lose_weapon(play: Play, figure_id: str) -> Weapon:
    """Take the weapon in hand out of the kit for good, and return what the figure fights on with."""
    name = in_hand(play[figure_id], play.rules).weapon.name
    lose_finest(play, figure_id, name)
    spare = weapons_to_hand(play[figure_id], play.rules)[0]
    wield(play, figure_id, spare)
    return in_hand(play[figure_id], play.rules).weapon


def set_mounted(play: Play, figure_id: str, mounted: bool) -> None:
    """Mount or dismount. A charge that was declared does not outlast the change."""
    figure = play[figure_id]
    if mounted != figure.status.mounted:
        play.set_status(figure_id, mounted=mounted)
        play.set_stance(
            figure_id, circumstances=tuple(key for key in figure.stance.circumstances if key not in CHARGES)
        )

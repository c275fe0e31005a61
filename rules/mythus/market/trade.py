"""Prices in BUCs, and how the kit and the card keep up with each other."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.engine.explain import count
from rules.engine.needs import Needs
from rules.interface.market import Listing, Refit, Trade
from rules.mythus.cards.editing import arms_values
from rules.mythus.cards.rows import read_weapon
from rules.mythus.figure import armour
from rules.mythus.figure.arms import weapon_bac, weapon_bonus
from rules.mythus.figure.gate import GATE
from rules.mythus.figure.items import is_stocked, own_name, piece_named, price, price_list, row_named, weapon_named
from rules.mythus.figure.quality import scale_down
from rules.mythus.rulebook import Rulebook, total
from rules.mythus.state.card import MAX_ROWS, Card, WeaponRow
from rules.mythus.state.status import BARE_HANDS, Figure, Scene, Stance
from rules.mythus.tables import LOCATIONS, Piece, Weapon
from rules.mythus.turn.hands import in_hand, is_two_handed, light_in_hand, wieldable
from rules.refusal import Refusal

SECTIONS = {"weapons": "Weapons", "armour": "Armour"}
DEALING = Needs(("work", "speak"))


def _weapon_note(weapon: Weapon, rules: Rulebook) -> str:
    if weapon.damage:
        return f"{weapon.damage} damage, +{weapon.wp} to hit, takes {count(weapon.sf, 'segment')}"
    return f"for the martial style {rules.techniques[weapon.style].name}" if weapon.style else "for parrying"


def _piece_note(piece: Piece, rules: Rulebook) -> str:
    stops = max(armour.average(armour.cells([piece], location)) for location in LOCATIONS)
    notes = [f"stops about {stops}", f"lasts {armour.damage_rating(piece.name, rules)} full blows"]
    if piece.sfp:
        notes.append(f"slows by {count(piece.sfp, 'segment')}")
    return ", ".join(notes)


def _listings(rules: Rulebook) -> list[Listing]:
    found = []
    for item, cost in price_list(rules).items():
        weapon, piece = weapon_named(item, Card(), rules), piece_named(item, Card(), rules)
        note = ""
        if weapon:
            note = _weapon_note(weapon, rules)
        elif piece:
            note = _piece_note(piece, rules)
        ask = cost if is_stocked(item, rules) else None
        bid = scale_down(cost, rules.number("trade", "bid"))
        found.append(Listing(item, "weapons" if weapon else "armour", ask or None, bid or None, note=note))
    return found


def _rows_missing_from_card(figure: Figure, rules: Rulebook) -> Iterator[WeaponRow]:
    """Yield a row for each weapon in the kit that the card lacks."""
    for item in sorted(figure.kit):
        weapon = weapon_named(item, Card(), rules)
        if figure.kit[item] and weapon and weapon.damage and not row_named(figure.card, item):
            yield read_weapon(item, (), rules)


def as_armed(figure: Figure, rules: Rulebook) -> Card:
    """Return the card with a row for every weapon in the kit, since those bought or looted can be used too."""
    card = figure.card

    def as_used(row: WeaponRow) -> WeaponRow:
        """Apply the card's own row for this kind of weapon, which rules every grade of it."""
        weapon = weapon_named(row.name, card, rules)
        assert weapon
        bonus, bac = total(weapon_bonus(card, weapon, rules)), total(weapon_bac(card, weapon, rules))
        return replace(row, wp=weapon.wp, sf=weapon.sf, harms=weapon.harms, damage=weapon.damage, bonus=bonus, bac=bac)

    return replace(card, weapons=(*card.weapons, *map(as_used, _rows_missing_from_card(figure, rules))))


def _changed_cards(figure: Figure, rules: Rulebook) -> Iterator[tuple[str, str, Card]]:
    """Yield each way to bring the card into line with the kit, as its item, its verb and the new card."""
    card = figure.card
    for item in card.armour:
        yield item, "Take off", armour.dressed(card, tuple(other for other in card.armour if other != item))
    for row in card.weapons:
        if not figure.kit.get(row.name):
            yield row.name, "Strike off", replace(card, weapons=tuple(other for other in card.weapons if other != row))
    outfit = armour.pieces(card.armour, card, rules)
    for item in (item for item in sorted(figure.kit) if figure.kit[item] and item not in card.armour):
        if piece := piece_named(item, card, rules):
            kept = (each.name for each in outfit if not armour.clash(each, piece, card, rules))
            yield item, "Wear", armour.dressed(card, (*kept, item))
    if len(card.weapons) < MAX_ROWS:
        for row in _rows_missing_from_card(figure, rules):
            yield row.name, "Write down", replace(card, weapons=(*card.weapons, row))


def _refits(figure: Figure, rules: Rulebook) -> list[Refit]:
    now, found = arms_values(figure.card, rules), []
    for item, verb, card in _changed_cards(figure, rules):
        values = {name: value for name, value in arms_values(card, rules).items() if value != now[name]}
        found.append(Refit(item, verb, values, overdue=not figure.kit.get(item)))
    return [*_changes_of_hand(figure, rules), *found]


def _changes_of_hand(figure: Figure, rules: Rulebook) -> Iterator[Refit]:
    """Yield a refit for each other thing that the figure could fight with. None of them changes the card."""
    held = in_hand(figure, rules) or BARE_HANDS
    if GATE.forbidden(figure, rules, "hands"):
        return
    for item, name in wieldable(figure, rules).items():
        if item != held and (item == BARE_HANDS or not light_in_hand(figure) or not is_two_handed(figure, item, rules)):
            yield Refit(
                name, "Fight with" if item == BARE_HANDS else "Wield", {}, replace(figure.status, wielding=item)
            )


def _lifetime(item: str, rules: Rulebook) -> int | None:
    return armour.damage_rating(item, rules) if piece_named(item, Card(), rules) else None


def _dealing(scene: Scene, figure: Figure) -> Stance:
    """Refuse a figure that cannot deal now. A deal leaves its stance unchanged."""
    if reason := GATE.why_not(DEALING, scene, figure):
        raise Refusal(reason)
    return figure.stance


TRADE = Trade(
    sections=SECTIONS,
    shops={"Weaponsmith": ("weapons",), "Armourer": ("armour",)},
    listings=_listings,
    dealing=_dealing,
    is_dead=lambda figure: figure.status.fate == "dead",
    in_use=lambda figure, rules: {piece.name: "worn" for piece in armour.worn(figure, rules)},
    refits=_refits,
    own_name=own_name,
    wear=lambda status: status.wear,
    with_wear=lambda status, wear: replace(status, wear=wear),
    lifetime=_lifetime,
    worth=price,
)

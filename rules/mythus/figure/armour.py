"""Armour as the sum of its pieces, and its wearing out."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec.structs import asdict, replace

from rules.interface.wear import split_wear, with_wear
from rules.mythus.figure.items import kind_of, piece_named, split_grade
from rules.mythus.figure.memo import cached_by_arms
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Play
from rules.mythus.tables import AVERAGED_HARMS, HARMS, LOCATIONS, Piece
from rules.refusal import Refusal


def pieces(items: Iterable[str], card: Card, rules: Rulebook) -> list[Piece]:
    """Return those of the items that are armour, as pieces."""
    return [piece for item in items if (piece := piece_named(item, card, rules))]


@cached_by_arms
def worn(figure: Figure, rules: Rulebook) -> list[Piece]:
    """Return the pieces that the card lists and the kit still holds."""
    return pieces((item for item in figure.card.armour if figure.kit.get(item)), figure.card, rules)


def clash(one: Piece, other: Piece, card: Card, rules: Rulebook) -> bool:
    """Return whether two pieces cannot be worn together. A card's own table is its whole armour."""
    alike = kind_of(one.name, rules) == kind_of(other.name, rules)
    return alike or (one.suit and other.suit) or card.own_armour in (one, other)


def check_outfit(outfit: Sequence[Piece], card: Card, rules: Rulebook, field: str) -> None:
    """Refuse pieces that cannot be worn together."""
    for one, other in combinations(outfit, 2):
        if clash(one, other, card, rules):
            raise Refusal(f"{one.name} and {other.name} cannot be worn together.", field)


def dressed(card: Card, items: tuple[str, ...]) -> Card:
    """Return the card in this armour, without what it said of its old armour as a whole."""
    return replace(card, armour=items, averaged_armour=None, printed_averages=())


def dress(play: Play, figure_id: str, items: tuple[str, ...]) -> None:
    play.set_card(figure_id, **asdict(dressed(play[figure_id].card, items)))


def protection(outfit: Sequence[Piece], location: str, harm: str) -> int:
    return sum([piece.against(location, harm) for piece in outfit])


def cells(outfit: Sequence[Piece], location: str) -> tuple[int, ...]:
    """Return the outfit's protection at one location, for each type of damage."""
    return tuple(protection(outfit, location, harm) for harm in HARMS)


def average(row: Sequence[int]) -> int:
    return sum(row[:AVERAGED_HARMS]) // AVERAGED_HARMS


def sf_penalty(outfit: Sequence[Piece]) -> int:
    return sum(piece.sfp for piece in outfit)


def averaged(outfit: Sequence[Piece], card: Card) -> int:
    """Return the one number that hampers martial arts. The card's own counts only in the card's own armour."""
    if card.averaged_armour is not None and {piece.name for piece in outfit} == set(card.armour):
        return card.averaged_armour
    mundane = [piece for piece in outfit if not piece.magical]
    unrated = [piece for piece in mundane if piece.averaged is None]
    mean = sum(average(cells(unrated, location)) for location in LOCATIONS) // len(LOCATIONS)
    return max(0, mean + sum(piece.averaged or 0 for piece in mundane))


@cached_by_arms
def encumbrance(figure: Figure, rules: Rulebook) -> int:
    """Return the averaged armour of what the figure is wearing."""
    return averaged(worn(figure, rules), figure.card)


def damage_rating(item: str, rules: Rulebook) -> int:
    """Return how many full blows a piece absorbs before it is destroyed."""
    return split_grade(item, rules)[1].damage_rating


def wear_on(figure: Figure, item: str) -> int:
    """Return the blows that an item has taken, counting any in its name."""
    return split_wear(item)[1] + figure.status.wear.get(item, 0)


def set_wear(play: Play, figure_id: str, item: str, blows: int) -> None:
    """Set the blows that an item has taken. One that has its wear in its name is renamed."""
    figure, (sound, named) = play[figure_id], split_wear(item)
    wear = figure.status.wear | {item: 0 if named else blows}
    play.set_status(figure_id, wear={each: count for each, count in wear.items() if count})
    if named and figure.kit.get(item):
        new = with_wear(sound, blows)
        play.change_kit(figure_id, item, -1)
        play.change_kit(figure_id, new, 1)
        play.set_card(figure_id, armour=tuple(new if other == item else other for other in figure.card.armour))


def wear_down(play: Play, figure_id: str, location: str, harm: str, damage: int) -> None:
    """Count a blow against each piece that it hit, if it was all that the armour there could absorb."""
    outfit = worn(play[figure_id], play.rules)
    if not 0 < protection(outfit, location, harm) <= damage:
        return
    figure = play[figure_id]
    wear = dict(figure.status.wear)
    for item in (piece.name for piece in outfit if piece.against(location, harm) > 0):
        wear[item] = wear.get(item, 0) + 1
        if split_wear(item)[1] + wear[item] >= damage_rating(item, play.rules):
            del wear[item]
            play.change_kit(figure_id, item, -1)
            # A spare in the kit does not leap into its place.
            dress(play, figure_id, tuple(other for other in play[figure_id].card.armour if other != item))
            play.say("{who}'s armour gives way: {item} is destroyed", who=figure, item=item, outward=True)
    play.set_status(figure_id, wear=wear)

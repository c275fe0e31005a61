"""Armour as the sum of its pieces, and its wearing out."""

from collections.abc import Iterable, Sequence

from rules.mythus.card import Card
from rules.mythus.items import piece_named, split_grade
from rules.mythus.rulebook import Rulebook
from rules.mythus.state import Figure, Play
from rules.mythus.tables import AVERAGED_HARMS, HARMS, LOCATIONS, Piece
from rules.refusal import Refusal


def pieces(items: Iterable[str], card: Card, rules: Rulebook) -> list[Piece]:
    return [piece for item in items if (piece := piece_named(item, card, rules))]


def meant_to_wear(figure: Figure) -> tuple[str, ...]:
    return figure.card.armour if figure.status.wearing is None else figure.status.wearing


def worn(figure: Figure, rules: Rulebook) -> list[Piece]:
    return pieces((item for item in meant_to_wear(figure) if figure.kit.get(item)), figure.card, rules)


def check_outfit(outfit: Sequence[Piece], rules: Rulebook, field: str) -> None:
    for index, piece in enumerate(outfit):
        for other in outfit[:index]:
            if (piece.suit and other.suit) or split_grade(piece.name, rules)[0] == split_grade(other.name, rules)[0]:
                raise Refusal(f"{other.name} and {piece.name} cannot be worn together.", field)


def cells(outfit: Sequence[Piece], location: str) -> tuple[int, ...]:
    return tuple(sum(piece.against(location, harm) for piece in outfit) for harm in HARMS)


def average(row: Sequence[int]) -> int:
    return sum(row[:AVERAGED_HARMS]) // AVERAGED_HARMS


def sf_penalty(outfit: Sequence[Piece]) -> int:
    return sum(piece.sfp for piece in outfit)


def averaged(outfit: Sequence[Piece], card: Card) -> int:
    """The one number that hampers martial arts. The card's own counts only in the card's own armour."""
    if card.averaged_armour is not None and {piece.name for piece in outfit} == set(card.armour):
        return card.averaged_armour
    mundane = [piece for piece in outfit if not piece.magical]
    unrated = [piece for piece in mundane if piece.averaged is None]
    mean = sum(average(cells(unrated, location)) for location in LOCATIONS) // len(LOCATIONS)
    return max(0, mean + sum(piece.averaged or 0 for piece in mundane))


def damage_rating(item: str, rules: Rulebook) -> int:
    return split_grade(item, rules)[1].damage_rating


def batter(play: Play, figure_id: str, location: str, harm: str, damage: int) -> None:
    """Count a blow against each piece that it hit, if it was all that the armour there could absorb."""
    outfit = worn(play[figure_id], play.rules)
    if not 0 < sum(piece.against(location, harm) for piece in outfit) <= damage:
        return
    figure = play[figure_id]
    wear = dict(figure.status.wear)
    for item in (piece.name for piece in outfit if piece.against(location, harm) > 0):
        wear[item] = wear.get(item, 0) + 1
        if wear[item] >= damage_rating(item, play.rules):
            del wear[item]
            play.change_kit(figure_id, item, -1)
            # A spare in the kit does not leap into its place.
            play.set_status(figure_id, wearing=tuple(each for each in meant_to_wear(play[figure_id]) if each != item))
            play.say("{who}'s armour gives way: {item} is destroyed", who=figure, item=item)
    play.set_status(figure_id, wear=wear)

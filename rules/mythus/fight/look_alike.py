"""A typical persona that looks like a given one, for guessing the odds against a card that is face down."""

from functools import lru_cache

from msgspec.structs import replace

from rules.board.identity import cached_by_identity
from rules.mythus.figure.armour import pieces, worn
from rules.mythus.figure.condition import thresholds, wound_state
from rules.mythus.figure.items import kind_of
from rules.mythus.figure.memo import cached_by_arms
from rules.mythus.figure.skills import LETHAL, WEAPONS
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import ATTRIBUTES, Card, Skill
from rules.mythus.state.status import BARE_HANDS, Figure, Stance, Status
from rules.mythus.turn.hands import in_hand, things_in_hand

# About those of a city guard.
TYPICAL = Card(attributes=(14,) * len(ATTRIBUTES), skills=(Skill(WEAPONS, 40), Skill(LETHAL, 25)))


@cached_by_identity(256)
def look_alike(figure: Figure, rules: Rulebook) -> Figure:
    """Return a typical fighter with plain arms of the same kinds, and the same outward state."""
    status, stance = figure.status, figure.stance
    card = _typical_card(figure, rules)
    held = [_plain(item, rules) for item in things_in_hand(figure, rules)]
    wound = wound_state(figure.card, status.damage)
    shown = (each.condition for each in status.effects if not rules.conditions[each.condition].unseen)
    state = Status(
        damage=thresholds(card)[wound] if wound else card.wl // 2 * bool(status.damage),
        fate=status.fate,
        asleep=min(status.asleep, 1),
        conditions=(*status.conditions, *shown),
        wielding=held[0] if in_hand(figure, rules) else BARE_HANDS,
    )
    outward = Stance(
        start=None if stance.start is None else 0,
        fumbled=stance.fumbled,
        delay=min(stance.delay, 1),
        held=stance.held,
        sticking=stance.sticking,
    )
    return replace(
        figure, card=card, status=state, stance=outward, kit=dict.fromkeys((*card.armour, *held), 1), natures={}
    )


@cached_by_arms
def _typical_card(figure: Figure, rules: Rulebook) -> Card:
    names = (_plain(name, rules) for piece in worn(figure, rules) for name in piece.name.split(", "))
    return _dressed(tuple(piece.name for piece in pieces(names, TYPICAL, rules)))


@lru_cache(256)
def _dressed(armour: tuple[str, ...]) -> Card:
    """Return the one typical card for each outfit, so that what is worked out for it is shared."""
    return replace(TYPICAL, armour=armour)


@lru_cache(512)
def _plain(item: str, rules: Rulebook) -> str:
    """Return the tables' name for an item, without its grade or any name of its own."""
    kind = kind_of(item, rules)
    row = rules.weapons.get(kind) or rules.armour.get(kind)
    return row.name if row else kind

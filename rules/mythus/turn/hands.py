"""What is in a figure's hands. Attacks, parries, disarming, grabs and picking up all ask here.

One hand has the weapon that the status says it is `wielding`. The stance's `other_hand` says what the other is doing,
and only a free one has the shield. Using a thing takes it in hand, at no cost but the switch.
"""

from rules.board.geometry import Point
from rules.interface.lights import free_the_hand
from rules.mythus.figure import arms
from rules.mythus.figure.items import kind_of
from rules.mythus.figure.memo import cached_by_arms
from rules.mythus.rulebook import Rulebook, total
from rules.mythus.state.status import BARE_HANDS, Figure, OtherHand, Play
from rules.mythus.tables import Weapon
from rules.mythus.turn.moves import BLOWS, Move, carried, moves


def is_kept_unarmed(figure: Figure, rules: Rulebook) -> bool:
    """Return whether the referee has given the figure a condition in which it can take up no weapon."""
    effects = figure.status.effects
    return bool(effects) and any(rules.conditions[effect.condition].keeps_unarmed for effect in effects)


def in_hand(figure: Figure, rules: Rulebook) -> str:
    """Return the name of the weapon in hand, or "" for bare hands."""
    item, stance = figure.status.wielding, figure.stance
    if item == BARE_HANDS or stance.empty_handed or is_kept_unarmed(figure, rules):
        return ""
    if not figure.kit.get(item):
        item = _best_weapon(figure, rules)
    if arms.at_hand(figure, item) < 1 or (stance.other_hand == "grip" and is_two_handed(figure, item, rules)):
        return ""
    return item


def wieldable(figure: Figure, rules: Rulebook) -> dict[str, str]:
    """Return what the figure could take in hand, with its name. A hand that grips a foe bars two-handed weapons."""
    weapons = [] if is_kept_unarmed(figure, rules) else carried(figure, rules)
    if figure.stance.other_hand == "grip":
        weapons = [weapon for weapon in weapons if not weapon.two_handed]
    return {BARE_HANDS: "Bare hands"} | {weapon.name: weapon.name for weapon in weapons if not weapon.shield}


def shield_in_hand(figure: Figure, rules: Rulebook) -> Weapon | None:
    """Return the best shield in the kit, if a hand is free for it."""
    shields = [weapon for weapon in carried(figure, rules) if weapon.shield]
    if not shields or light_in_hand(figure) or _other_hand(figure, rules) != "free":
        return None
    return max(shields, key=lambda each: total(arms.weapon_bac(figure.card, each, rules)))


def light_in_hand(figure: Figure) -> str:
    """Return the name of the light that the figure holds, or ""."""
    return figure.status.light if figure.kit.get(figure.status.light) else ""


def things_in_hand(figure: Figure, rules: Rulebook) -> list[str]:
    """Return the names of the things in the figure's hands, with that in the fighting hand first."""
    item, shield = in_hand(figure, rules), shield_in_hand(figure, rules)
    things = [item] if item else []
    if _other_hand(figure, rules) == "pair":
        things.append(_partner(figure, item, rules))
    if shield and shield.name != item:
        things.append(shield.name)
    return things


def take_in_hand(play: Play, figure_id: str, item: str, other_hand: OtherHand = "free") -> None:
    """Make ready a weapon or BARE_HANDS. A hand that grips a foe goes on doing so, unless the weapon needs it."""
    figure = play[figure_id]
    if other_hand == "free" and figure.stance.other_hand == "grip":
        other_hand = "grip"
    light = light_in_hand(figure)
    if light and (other_hand in ("weapon", "pair") or is_two_handed(figure, item, play.rules)):
        free_the_hand(play, figure_id, light)
        play.set_status(figure_id, light="")
    if figure.status.wielding != item:
        play.set_status(figure_id, wielding=item)
    if figure.stance.empty_handed or figure.stance.other_hand != other_hand:
        play.set_stance(figure_id, empty_handed=False, other_hand=other_hand)


def lose_weapon(play: Play, figure_id: str, item: str) -> None:
    """Tear a weapon from the figure's hand. It is left with the other of a pair, or with nothing."""
    figure = play[figure_id]
    partner = _partner(figure, item, play.rules) if _other_hand(figure, play.rules) == "pair" else ""
    drop(play, figure_id, item, figure.at)
    if partner:
        take_in_hand(play, figure_id, partner)
    else:
        play.set_stance(figure_id, empty_handed=True)


def drop(play: Play, figure_id: str, item: str, place: Point | None) -> None:
    """Leave a weapon on the ground, at a place on the board if there is one."""
    _set_on_the_ground(play, figure_id, [*on_the_ground(play[figure_id]), (item, place)])


def pick_up(play: Play, figure_id: str, index: int) -> None:
    """Take back one of the things on the ground. It goes into an empty hand, or else is put away."""
    figure = play[figure_id]
    lying = on_the_ground(figure)
    item, _ = lying.pop(index)
    _set_on_the_ground(play, figure_id, lying)
    if not in_hand(figure, play.rules) and figure.status.wielding != BARE_HANDS:
        take_in_hand(play, figure_id, item)
    play.tell("{who} picks up {item}", who=figure, item=item)


def on_the_ground(figure: Figure) -> list[tuple[str, Point | None]]:
    """Return each weapon that the figure has dropped or thrown, and where it lies, if that is known."""
    items, places = figure.stance.dropped, figure.stance.dropped_at
    return [(item, places[index] if index < len(places) else None) for index, item in enumerate(items)]


def _set_on_the_ground(play: Play, figure_id: str, lying: list[tuple[str, Point | None]]) -> None:
    play.set_stance(figure_id, dropped=tuple(item for item, _ in lying), dropped_at=tuple(at for _, at in lying))


def _other_hand(figure: Figure, rules: Rulebook) -> OtherHand:
    """Return what the other hand is doing: what the stance says, if the weapon in hand bears it out."""
    item, use = in_hand(figure, rules), figure.stance.other_hand
    if use == "grip":
        return use
    if item and is_two_handed(figure, item, rules):
        return "weapon"
    if not item or (use == "pair" and not _partner(figure, item, rules)):
        return "free"
    return use


def is_two_handed(figure: Figure, item: str, rules: Rulebook) -> bool:
    return any(weapon.two_handed for weapon in carried(figure, rules) if weapon.name == item)


def _partner(figure: Figure, item: str, rules: Rulebook) -> str:
    """Return a second weapon of the same kind that is to hand, if there is one."""
    if arms.at_hand(figure, item) > 1:
        return item
    others = (weapon.name for weapon in carried(figure, rules) if weapon.name != item)
    return next((other for other in others if kind_of(other, rules) == kind_of(item, rules)), "")


@cached_by_arms
def _best_weapon(figure: Figure, rules: Rulebook) -> str:
    """Return the weapon of the figure's best blow, or "" if that is a bare-handed one."""
    blows: list[Move] = [move for move in moves(figure, rules).values() if move.kind in BLOWS]
    return max(blows, key=lambda move: move.worth).step.item if blows else ""

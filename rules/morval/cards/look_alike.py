"""A typical figure that looks like a given one, for guessing the odds against a card that is face down."""

from msgspec.structs import replace

from rules.morval.cards import formulas
from rules.morval.figure.arms import in_hand
from rules.morval.figure.condition import conditions
from rules.morval.figure.hands import DROPPED, SHIELD, things_dropped, things_held
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import UNLISTED, Card
from rules.morval.state.effect import Effect
from rules.morval.state.status import Stance, Status
from rules.morval.terms import Figure

CUBITS_A_POINT = 3  # a beast is taken to be a point fiercer, and tougher, for each so many of its size


def look_alike(figure: Figure, rules: Rulebook) -> Figure:
    """Return a figure with the same kind, armour, weapon and outward state, and the formulas' numbers for them."""
    status, stance = figure.status, figure.stance
    secret = {effect.condition for effect in status.effects if effect.secret}
    shown = (key for key in conditions(figure) if not (rules.conditions[key].unseen or key in secret))
    effects = tuple(Effect(key, things=things_dropped(figure, rules) if key == DROPPED else ()) for key in shown)
    outward = Stance(
        foes=stance.foes,
        fresh=stance.fresh,
        aim="dodge" if stance.aim == "dodge" else "strike",
        recent_foes=stance.recent_foes,
        rounds=stance.rounds,
        moved=stance.moved,
        straight_run=stance.straight_run,
    )
    state = Status(harm=status.harm, mounted=status.mounted, effects=effects)
    return replace(figure, card=_typical_card(figure, rules), status=state, stance=outward, kit={}, natures={})


def _typical_card(figure: Figure, rules: Rulebook) -> Card:
    card = Card(nature=figure.card.nature, size=figure.card.size, armour=figure.card.armour)
    fierce = card.size // CUBITS_A_POINT if card.nature == "beast" else 0
    tough = 0 if formulas.is_person(card) else max(card.size - 2, 0) // CUBITS_A_POINT
    wounded, crippled, dead = (margin + tough for margin in formulas.margins(card, rules))
    basic, wielded = formulas.basic_melee(card, rules) + fierce, in_hand(figure, rules)
    row = rules.weapons.get(wielded.key)  # the card's own numbers for it are hidden
    parry = formulas.parry(rules) if SHIELD in things_held(figure, rules) else None
    return replace(
        card,
        tr=formulas.tr(card, rules),
        wounded=wounded,
        crippled=crippled,
        dead=dead,
        weapon=wielded.key if row else UNLISTED,
        weapon_name="" if row else wielded.weapon.name,
        basic_melee=basic,
        weapon_melee=row.melee if row else 0,
        melee=basic + (row.melee if row else 0),
        strike=row.strike if row else 0,
        parry_melee=parry,
        parry_missile=parry,
    )

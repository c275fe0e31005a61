"""Morval Earth's downtime, as the rest of the product sees it."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.interface.plans import Job, PlanRules
from rules.morval.cards.formulas import is_person
from rules.morval.coins import FLORIN
from rules.morval.figure.arms import weapon_row
from rules.morval.plans.crafting import Craft
from rules.morval.plans.spells import LearnSpell
from rules.morval.rulebook import Rulebook
from rules.morval.state.status import Stance
from rules.morval.tables import Price
from rules.morval.terms import Figure
from rules.plans.activities import Project, Rest, Train, Work, outlasting_a_night

# Rows of the price list, and ready-made cards that its hirelings have.
ONLY_FOR = {"unskilled_man": "man", "skilled_man": "man", "unskilled_woman": "woman", "skilled_woman": "woman"}
SKILLED = ("skilled_man", "skilled_woman")
SOLDIER, SERGEANT, KNIGHT = "Spearman", "Sergeant", "Knight errant"
BED = "shared_room"


def jobs(figure: Figure, rules: Rulebook) -> Iterator[Job]:
    """Yield a job for each hireling in the price list."""
    card = figure.card
    nature = card.nature if is_person(card) else "man"
    for key, price in rules.prices.items():
        is_listed = price.section == "hirelings" and rules.in_use("prices", key)
        if is_listed and price.sells and ONLY_FOR.get(key, nature) == nature:
            name = price.name[:1].lower() + price.name[1:]
            doing = f"as {'an' if name[0] in 'aeiou' else 'a'} {name}"
            yield Job(key, price.name, doing, price.sells * FLORIN.value, _why_not_hired(figure, key, price, rules))


def _why_not_hired(figure: Figure, key: str, price: Price, rules: Rulebook) -> str:
    card = figure.card
    if key in SKILLED and not (card.skills or card.reads or card.magic_level):
        return "It takes a skill, letters or magic."
    if price.card not in (SOLDIER, SERGEANT, KNIGHT):
        return ""
    if not card.missile and all(weapon_row(line, rules).natural for line in card.weapons):
        return "It takes a weapon."
    if price.card != SOLDIER and card.rank not in ("officer", "leader"):
        return "It takes an officer."
    if price.card == KNIGHT and not card.heavily_armoured:
        return "It takes heavy armour."
    return "It takes a mount." if price.mounted and not figure.status.mounted else ""


def _rested(figure: Figure, rules: Rulebook) -> Figure:
    status = replace(figure.status, fatigue=0, doses=(), effects=outlasting_a_night(figure.status.effects))
    return replace(figure, status=status, stance=Stance())


PLANS = PlanRules(
    activities={each.key: each for each in (Rest, Work, Train, Craft, LearnSpell, Project)},
    coin=FLORIN.value,
    jobs=jobs,
    bed_price=lambda rules: (rules.prices[BED].sells or 0) * FLORIN.value,
    rested=_rested,
)

"""Haggling over a price. The throw is D6 + own Haggling Ability − the other's."""

import re
from collections import Counter
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from rules.dice.sources import Dice, Die, TypedDice
from rules.engine.explain import Line, Modifier, Throw, Verdict
from rules.interface.market import Haggler, Haggling, Round
from rules.morval.dealings.traits import read_traits
from rules.morval.figure.condition import penalties
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card

D6 = Die(6, 1, "haggling")
_VERDICTS = {
    "gains": Verdict("gains", "{who} wins a better price", success=True),
    "stands": Verdict("stands", "{who} gains nothing, and may go on"),
    "forced": Verdict("forced", "{who} must accept the price"),
}
_CALLINGS = {
    "knight": ("knight",),
    "merchant": ("merchant", "trader"),
    "expert": ("housewife",),
    "inexperienced": ("soldier", "sergeant", "hobilar"),
}


def abilities(rules: Rulebook) -> dict[str, int]:
    """Return the Haggling Ability of each calling, by its label."""
    return {row.label.capitalize(): row.value for row in rules.tables["haggling_ability"].rows.values()}


def ability(card: Card, rules: Rulebook) -> int:
    """Return a card's Haggling Ability: its skill if it has one, or else what its description suggests."""
    for skill in read_traits(card.skills):
        if re.match(r"haggl|ha\b", skill.name.casefold()):
            return skill.modifier
    words = set(re.findall(r"\w+", card.description.casefold()))
    calling = next((key for key, names in _CALLINGS.items() if words.intersection(names)), "adventurer")
    return rules.number("haggling_ability", calling)


def max_steps(rules: Rulebook) -> int:
    """Return how many steps a price can move either way."""
    return max(rules.number("haggling_steps", "most"), 0)


def price(start: int, steps: int, rules: Rulebook) -> int:
    """Return a price moved by so many steps. Part of a pfenni is never won, and nothing is haggled down to nothing."""
    moved = start * abs(steps) * max(rules.number("haggling_steps", "step"), 0) // 100
    return max(start + moved if steps > 0 else start - moved, 1)


def _throw(who: Haggler, other: Haggler, dice: Dice, rules: Rulebook) -> tuple[Throw, Verdict]:
    face = dice.roll(replace(D6, by=who.id))
    modifiers = Modifier("own ability", who.ability), Modifier("the other's", -other.ability), *who.modifiers
    total = face.value + sum(each.value for each in modifiers)
    result = rules.result("haggling", total)
    note = rules.tables["haggling"].rows[result].label
    return Throw(D6.purpose, who.id, (face,), modifiers, total, note), replace(_VERDICTS[result], who=who.id)


def odds(who: Haggler, other: Haggler, rules: Rulebook) -> dict[Verdict, Fraction]:
    """Return the chance of each verdict of one throw."""
    ways = Counter(_throw(who, other, TypedDice(value), rules)[1] for value in reversed(D6.faces))
    return {verdict: Fraction(count, D6.sides) for verdict, count in ways.items()}


def merchant_replies(rules: Rulebook) -> bool:
    """Whether the merchant also throws, which is an optional rule."""
    return rules.option("haggling") == "both"


def haggle_once(customer: Haggler, merchant: Haggler, steps: int, dice: Dice, reply: Dice, rules: Rulebook) -> Round:
    """Play one round of haggling. `steps` is how far the price has already moved in the customer's favour."""
    turns = [(customer, merchant, dice, 1)]
    if merchant_replies(rules):
        turns.append((merchant, customer, reply, -1))
    details: list[Line | Throw] = []
    for who, other, its_dice, favour in turns:
        throw, verdict = _throw(who, other, its_dice, rules)
        gains = verdict.key == "gains"
        at_limit = gains and steps * favour >= max_steps(rules)
        text = "{who} argues well, but the price can move no further" if at_limit else verdict.text
        details += [throw, Line(text, {"who": who.id})]
        if verdict.key == "forced":
            return Round(steps, "forced" if who is customer else "firm", tuple(details))
        if gains and not at_limit:
            steps += favour
    return Round(steps, "", tuple(details))


HAGGLING = Haggling(
    "haggling",
    abilities,
    ability,
    price,
    max_steps,
    odds,
    merchant_replies,
    haggle_once,
    partial(penalties, to="haggling"),
)

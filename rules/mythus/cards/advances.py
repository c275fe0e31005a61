"""What Accomplishment Points (AP) buy outright. Martial Arts takes them only through training."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.interface.advancement import Advance, Advancement
from rules.mythus.cards import rows
from rules.mythus.figure.skills import is_martial
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import ATTRIBUTES, MAX_STEEP, Card, spelt_out
from rules.text.folding import alphanumeric

AT_LIMIT = "AP take it no higher."
ONLY_BY_TRAINING = "It takes weeks of training, which are planned in Camp."


def advances(card: Card, rules: Rulebook) -> list[Advance]:
    """Return the next point in each K/S area and attribute, and of Joss, where the house table has a price."""
    return [each for each in (*_skills(card, rules), *_attributes(card, rules), *_joss(card, rules)) if each.cost > 0]


def _skills(card: Card, rules: Rulebook) -> Iterator[Advance]:
    for skill in card.skills:
        parts = (each if each.steep is None else replace(each, steep=each.steep + 1) for each in skill.sub_areas)
        raised = replace(skill, steep=skill.steep + 1, sub_areas=tuple(parts))
        grown = replace(card, skills=tuple(raised if each is skill else each for each in card.skills))
        why_not = AT_LIMIT if skill.steep >= min(rules.number("advances", "most_steep"), MAX_STEEP) else ""
        yield Advance(
            f"steep:{alphanumeric(skill.name)[:60]}",
            skill.name,
            f"{skill.steep} → {raised.steep}",
            rules.number("skills", "ap"),
            _with_weapons_following(card, grown, rules),
            ONLY_BY_TRAINING if is_martial(skill.name) else why_not,
            "STEEP",
        )


def _attributes(card: Card, rules: Rulebook) -> Iterator[Advance]:
    for name in ATTRIBUTES:
        now, capacity = card[name], f"{name[:2]}Cap"
        grown = replace(card, attributes=tuple(card[each] + (each == name) for each in ATTRIBUTES))
        why_not = ""
        if now >= rules.number("advances", "most_attribute"):
            why_not = AT_LIMIT
        elif name != capacity and now >= card[capacity]:
            why_not = f"It cannot pass {capacity}. Raise that first."
        cost = rules.number("advances", "capacity" if name == capacity else "attribute")
        grown = _with_weapons_following(card, grown, rules)
        yield Advance(name, spelt_out(name), f"{now} → {now + 1}", cost, grown, why_not, "Attributes")


def _joss(card: Card, rules: Rulebook) -> Iterator[Advance]:
    if not card.joss_dice:
        why_not = AT_LIMIT if card.joss >= rules.number("advances", "most_joss") else ""
        change, grown = f"{card.joss} → {card.joss + 1}", replace(card, joss=card.joss + 1)
        yield Advance("joss", "Joss", change, rules.number("advances", "joss"), grown, why_not, "Luck")


def _with_weapons_following(old: Card, new: Card, rules: Rulebook) -> Card:
    """Move each bonus and BAC that the card prints for itself by as much as its formula has moved."""
    weapons = []
    for row in new.weapons:
        bonus, bac = row.bonus, row.bac
        if bonus is not None or bac is not None:
            (old_bonus, old_bac), (new_bonus, new_bac) = (rows.by_formula(each, row, rules) for each in (old, new))
            bonus = None if bonus is None else bonus + new_bonus - old_bonus
            bac = None if bac is None else bac + new_bac - old_bac
        weapons.append(replace(row, bonus=bonus, bac=bac))
    return replace(new, weapons=tuple(weapons))


ADVANCEMENT = Advancement("AP", "ap", advances, "advancement")

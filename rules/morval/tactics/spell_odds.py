"""What a spell is good for in a fight, and its odds. Spells are known by what they do, so a campaign's own count."""

from functools import lru_cache
from typing import Literal

from rules.morval.figure.condition import is_immune, net_penalty
from rules.morval.figure.hands import DROPPED
from rules.morval.figure.harm import stun_result
from rules.morval.rulebook import Rulebook
from rules.morval.spell import Spell
from rules.morval.tactics.chances import FACES, Fighter, Hurt, chance_of, hurt_by
from rules.morval.terms import Figure

Use = Literal["", "harm", "hinder", "silence", "help", "screen", "counter", "breach"]

# What each result of a terror test costs its side, where a figure out of the fight is worth 1.
FRIGHTS = {"demoralised": 0.2, "terrified": 0.5, "paralysed": 0.7, "prostrate": 0.8, "fainted": 1.0}


@lru_cache(1024)
def use_of(spell: Spell, rules: Rulebook) -> Use:
    """Return what a spell is for in a fight, or "" if it is for nothing there."""
    if spell.unit or any(key and key not in rules.conditions for key in (spell.condition, spell.backfire)):
        return ""
    condition = rules.conditions.get(spell.condition)
    if spell.effect == "counter":
        return "counter"
    if spell.effect == "breach":
        return "breach" if spell.power_on_figures is None else "harm"
    if spell.obscures and spell.across and spell.target == "thing":
        return "screen"
    if spell.target in ("thing", "obstacle"):
        return ""
    if spell.helpful or spell.target == "caster":
        helps = condition and max(condition.adds_to("melee"), condition.adds_to("missile"), condition.eases_wounds) > 0
        return "help" if helps else ""
    if spell.effect in ("stun", "fire", "quake"):
        return "harm"
    if spell.effect in ("blast", "disarm") or spell.terror:
        return "hinder"
    if condition is None:
        return ""
    worst = min(condition.adds_to("melee"), condition.adds_to("missile"), condition.strike, condition.toughness)
    if condition.prevents("attack") or condition.prevents("shoot") or worst < 0:
        return "hinder"
    return "silence" if condition.prevents("speak") or condition.prevents("cast") else ""


@lru_cache(4096)
def harm_odds(spell: Spell, heavily_armoured: bool, target: Fighter, rules: Rulebook) -> Hurt:
    """Return what a spell that has worked does to a figure. One who is stunned counts as felled."""
    if spell.effect == "fire":
        power = spell.power + (rules.number("fire_factors", "full_armour") if heavily_armoured else 0)
        results = [rules.result("fire", face + power) for face in FACES]
        return Hurt(sum(each in ("crippled", "dead") for each in results) / 10, results.count("wounded") / 10)
    if spell.effect == "quake":
        return hurt_by([(face + rules.number("spell_effects", "in_the_open"), 0.1) for face in FACES], target)
    if spell.effect not in ("stun", "breach"):
        return Hurt()
    power = spell.power if spell.effect == "stun" else spell.power_on_figures or 0
    limit = rules.number("spell_effects", "stun_kills")
    return Hurt(sum(stun_result(face + power - target.wounded_by, limit) != "unhurt" for face in FACES) / 10)


def fright(spell: Spell, figure: Figure, rules: Rulebook) -> float:
    """Return what a spell's terror is likely to cost a figure's side."""
    card = figure.card
    if not spell.terror or (spell.undead_only and card.nature != "undead") or is_immune(figure, rules, "terror"):
        return 0
    nerve = card.sr + net_penalty(figure, rules, "terror") + net_penalty(figure, rules, "resistance")
    return sum(FRIGHTS.get(rules.result("terror", face + nerve - spell.terror), 0) for face in FACES) / 10


@lru_cache(4096)
def under_spell(spell: Spell, size: int, is_armed: bool, target: Fighter, rules: Rulebook) -> Fighter:
    """Return a figure's numbers once a spell has worked on it. What may or may not follow counts by its chance."""
    conditions, opening = rules.conditions, 0.0
    if spell.effect == "disarm" and is_armed:
        opening = conditions[DROPPED].melee
    elif spell.effect == "blast":
        drops = 1 - chance_of(rules.number("spell_effects", "drops") + 1) if is_armed else 0
        falls = 1 - chance_of(rules.number("spell_effects", "blown_over") + 1 - size)
        opening = drops * conditions[DROPPED].melee + falls * conditions["blown_over"].melee
    target = target._replace(opening=target.opening + round(opening))
    if condition := conditions.get(spell.condition):
        return target._replace(
            bonus=target.bonus + condition.adds_to("melee") + condition.eases_wounds,
            aim=-9
            if condition.prevents("shoot") or condition.prevents("see")
            else target.aim + condition.adds_to("missile"),
            strike=target.strike + condition.strike,
            wounded_by=target.wounded_by + condition.toughness,
            felled_by=target.felled_by + condition.toughness,
            dodges=target.dodges or condition.must_dodge,
            helpless=target.helpless or condition.helpless,
        )
    return target

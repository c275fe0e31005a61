"""What each figure has to fight with."""

from msgspec import Struct

from rules.morval.figure.missiles import missiles_to_hand
from rules.morval.magic.actions import Cast
from rules.morval.magic.repertoire import artefacts, repertoire
from rules.morval.rulebook import Rulebook
from rules.morval.spell import Spell
from rules.morval.tables import Missile
from rules.morval.terms import Figure, Scene

HARMFUL = ("stun", "fire")


class CombatSpell(Struct, frozen=True):
    """A spell that a figure would use in a fight, with what it costs that figure."""

    key: str
    spell: Spell
    cost: int | None  # None from an artefact
    silences: bool  # and does nothing else, so it is worth casting only on a magician


def combat_missiles(figure: Figure, rules: Rulebook) -> dict[str, Missile]:
    """Return the missile weapons that the figure would use.

    Nobody throws away what could serve in melee, unless the card names it as a missile.
    """
    for_melee = {weapon.name for weapon in rules.weapons.values()}
    return {
        key: missile
        for key, missile in missiles_to_hand(figure, rules).items()
        if key == figure.card.missile or missile.name not in for_melee
    }


def combat_spells(scene: Scene, figure: Figure) -> list[CombatSpell]:
    """Return the combat spells that the figure can afford, best first.

    They are known by what they do, so a campaign's own count too.
    """
    rules, found = scene.rules, []
    items = artefacts(figure, rules)
    for key in repertoire(figure, rules):
        spell = rules.spells[key]
        cost = None if key in items else Cast(actor=figure.id, spell=key, off_board=True).cost(scene)
        if is_for_combat(spell, rules) and (cost or 0) <= figure.card.mpu_max:
            found.append(CombatSpell(key, spell, cost, not any(_worth(spell, rules))))
    found.sort(key=lambda combat: (combat.spell.effect in HARMFUL, combat.silences, _worth(combat.spell, rules)))
    return found[::-1]


def is_for_combat(spell: Spell, rules: Rulebook) -> bool:
    """Whether a spell harms, hinders or silences a foe. An earthquake depends too much on the ground to count."""
    if spell.helpful or spell.target not in ("figure", "figures", "either") or spell.effect == "quake":
        return False
    if any(key and key not in rules.conditions for key in (spell.condition, spell.backfire)):
        return False
    forbids = rules.conditions[spell.condition].forbids if spell.condition else ()
    return any(_worth(spell, rules)) or "speak" in forbids or "cast" in forbids


def _worth(spell: Spell, rules: Rulebook) -> tuple[int, ...]:
    """Return a key to sort by, all 0 for a spell that neither harms nor hinders a fighter."""
    if spell.effect in HARMFUL:
        return True, spell.effect == "stun", spell.power
    condition = rules.conditions.get(spell.condition)
    disables = condition is not None and (condition.helpless or bool({"attack", "shoot"} & set(condition.forbids)))
    hinders = max(-condition.melee, -condition.missile, 0) if condition else 0
    terror = 0 if spell.undead_only else spell.terror
    return bool(condition and condition.helpless), max(hinders, terror), disables, spell.effect in ("blast", "disarm")

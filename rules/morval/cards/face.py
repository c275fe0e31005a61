"""The front of the 5" × 3" card."""

from collections.abc import Iterator

from rules.engine.briefs import TEMPER_HELP
from rules.engine.display import CardFace, Stat
from rules.engine.explain import capital, signed
from rules.morval.cards.names import in_a_sentence
from rules.morval.figure.arms import weapon_row
from rules.morval.figure.missiles import missile_on
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card, CardWeapon, write_bands

_ARMOUR = {"none": "no armour", "light": "lightly clad", "medium": "medium armour", "heavy": "heavy armour"}


def card_face(card: Card, rules: Rulebook) -> CardFace:
    stats = (
        Stat("Mo", f'{card.move}"', "Move: inches covered in a move over good ground."),
        Stat("Fa", f"{card.tired}/{card.collapsed}", "Fatigue: points spent before being tired, and before collapse."),
        Stat("TR", signed(card.tr), "Terror Resistance: added to throws against terror and for morale."),
        Stat("SR", signed(card.sr), "Spell Resistance: taken off a caster's throw, and added against magic terror."),
        Stat("W/C/D", f"{card.wounded}/{card.crippled}/{card.dead}", "The strike that wounds, cripples and kills."),
        Stat("Ob", f"{card.ob:g}", "Obstacle: inches of a gap that are jumped without a throw."),
    )
    alignment = f"Align {card.align}" if card.align else ""
    corner = " · ".join(filter(None, [card.rank.capitalize(), alignment]))
    return CardFace(_subtitle(card), corner, stats, tuple(_rows(card, rules)), card.notes)


def card_numbers(card: Card, rules: Rulebook) -> dict[str, int]:
    """Return the card's numbers that are added to throws. Me and Strike are the first weapon's."""
    numbers = {"TR": card.tr, "SR": card.sr, "CI": card.ci, "TC": card.tc, "Terror": card.terror}
    for weapon in card.weapons[:1]:
        numbers |= {"Me": weapon.melee, "Strike": weapon.strike}
    return numbers


def _subtitle(card: Card) -> str:
    """Return what the figure looks like: its description, kind, size and dress."""
    looks = [card.description] if card.description else []
    if card.nature not in card.description.lower().split():
        looks.append(card.nature)
    if card.size != Card().size:
        looks.append("1 cubit" if card.size == 1 else f"{card.size} cubits")
    if card.armour != "none" or card.nature not in ("beast", "steed"):
        looks.append(_ARMOUR.get(card.armour, card.armour))
    if card.long_gown:
        looks.append("long gown")
    return capital(", ".join(looks))


def _melee_text(line: CardWeapon, rules: Rulebook) -> str:
    modifier = signed(line.weapon_melee) if line.weapon_melee else "+0"
    parts = [
        f"{signed(line.basic_melee)} {modifier} = {signed(line.melee)}",
        in_a_sentence(weapon_row(line, rules).name),
        f"strike {signed(line.strike)}",
    ]
    if line.stun is not None:
        parts.append(f"stun {line.stun}")
    if line.breach is not None:
        parts.append(f"breach {signed(line.breach)}")
    if line.first_round:
        parts.append(f"first round {signed(line.first_round)}")
    if line.foe_parry:
        parts.append(f"shield parries {signed(line.foe_parry)}")
    if line.two_handed:
        parts.append("two-handed")
    return ", ".join(parts)


def _rows(card: Card, rules: Rulebook) -> Iterator[Stat]:
    """Yield the lines below the stats: weapons, shield, magic, presence and lists."""
    for line in card.weapons:
        about = "Melee: the basic rating and the weapon's, added to the D10 in each round."
        yield Stat("Me", _melee_text(line, rules), about)
    if card.has_shield:
        parries = {"blows": card.parry_melee, "missiles": card.parry_missile}
        needs = ", ".join(f"{what} {number}+" for what, number in parries.items() if number is not None)
        yield Stat("Shield", f"parries {needs}, strength {card.shield_strength}")
    if missile := missile_on(card, rules):
        rested = f", {signed(missile.rested)} if rested" if missile.rested else ""
        yield Stat(missile.name, f"{write_bands(missile.bands)}, strike {signed(missile.strike)}{rested}")
    if card.magic_level or card.mpu_max or card.mpu_per_move:
        power = f"level {card.magic_level}, {card.mpu_per_move} a move, up to {card.mpu_max}"
        yield Stat("MPU", power, "Magic Power Units: what a magician gathers each move and spends on spells.")
    if card.spells:
        yield Stat("Spells", ", ".join(rules.spells[key].name for key in card.spells))
    if card.ci:
        yield Stat("CI", str(card.ci), "Charm Influence: skill at winning people over.")
    if card.tc:
        yield Stat("TC", str(card.tc), "Terror Coercion: skill at frightening people into obeying.")
    if card.terror:
        terror = f"{card.terror}, magical" if card.magic_terror else str(card.terror)
        yield Stat("Terror", terror, "Terror Infliction: taken off the throw of anyone who comes near.")
    if card.neuserk:
        yield Stat("Neuserk", f'{card.neuserk}"', "The distance at which a beast attacks.")
    if card.temper:
        yield Stat("Temper", card.temper, TEMPER_HELP)
    if card.dark_sight:
        yield Stat("Dark sight", f'{card.dark_sight}"', "How far it sees on a board with no light.")
    for label, words, separator in (
        ("Speaks", card.speaks, ", "),
        ("Reads", card.reads, ", "),
        ("Skills", card.skills, "; "),
        ("Weakness", card.weaknesses, "; "),
    ):
        if words:
            yield Stat(label, separator.join(words))

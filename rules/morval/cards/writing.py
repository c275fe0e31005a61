"""Writing a card in the rulebook's own notation, so that it reads back the same."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from msgspec.structs import replace

from rules.interface.cards import ReadCard
from rules.morval.cards.formulas import is_person
from rules.morval.cards.kit import starting_kit
from rules.morval.cards.names import in_a_sentence, plural
from rules.morval.cards.notation.heading import implied_nature
from rules.morval.cards.notation.source import QUOTE_MARKS
from rules.morval.cards.reading import read_cards, read_weapon
from rules.morval.figure.arms import weapon_row
from rules.morval.figure.missiles import missile_on
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import UNLISTED, Card, CardWeapon
from rules.refusal import Refusal


def write_card(name: str, card: Card, kit: Mapping[str, int], rules: Rulebook) -> str:
    """Return the card as text, with no final line break.

    People's own words go in quotes only if they would be misread without.
    """
    kit = {item: count for item, count in kit.items() if count > 0}
    plain = _Writer(name, card, kit, rules, quoting=False).text()
    try:
        found = read_cards(plain, rules)
        if UNLISTED in (card.missile, *(line.weapon for line in card.weapons)):
            found = [replace(each, remarks=()) for each in found]  # the reader always points these out
        if found == [ReadCard(name, card, kit)]:
            return plain
    except Refusal:
        pass
    return _Writer(name, card, kit, rules, quoting=True).text()


def write_weapon(line: CardWeapon, card: Card, rules: Rulebook) -> str:
    """Return one Me line of this card, which `read_weapon` reads back the same."""
    plain = _Writer("", card, {}, rules, quoting=False).weapon(line)
    try:
        if read_weapon(plain, card, rules) == line:
            return plain
    except Refusal:
        pass
    return _Writer("", card, {}, rules, quoting=True).weapon(line)


def _signed(value: int) -> str:
    return f"{value:+d}" if value else "0"


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


class _Writer:
    """Writes one card, a line to a method. With `quoting`, people's own words go in quotes."""

    def __init__(self, name: str, card: Card, kit: dict[str, int], rules: Rulebook, *, quoting: bool) -> None:
        self.name, self.card, self.kit, self.rules, self.quoting = name, card, kit, rules, quoting
        self.missile = missile_on(card, rules)

    def text(self) -> str:
        melee = (self._melee(), *map(self.weapon, self.card.other_weapons))
        lines = (self._heading(), self._stats(), *melee, self._shield(), self._shooting(), self._magic())
        return "\n".join(filter(None, (*lines, *self._lists())))

    def _quote(self, words: str) -> str:
        """Return someone's own words, in quotes if this writer uses them."""
        if not self.quoting:
            return words
        return '"' + re.sub(f"[{QUOTE_MARKS}]", r"\g<0>\g<0>", " ".join(words.splitlines())) + '"'

    def _heading(self) -> str:
        card = self.card
        parts = [self._quote(self.name)]
        if card.description:
            parts.append(self._quote(card.description))
        if card.armour != "none":
            parts.append(card.armour.capitalize())
        elif is_person(card):
            parts.append("Unarmoured")
        if card.long_gown:
            parts.append("long gown")
        implied = implied_nature(self.name, card.description) or ("woman" if card.long_gown else "man")
        if self.quoting or implied != card.nature:
            parts.append(card.nature)
        if card.size != self.rules.number("card_basics", "size") or not is_person(card):
            parts.append(f"{card.size} cubit size")
        if card.magic_terror:
            parts.append(f"Magic Terror Infliction {card.terror}")
        elif card.terror:
            parts.append(f"Terror Infliction {card.terror}")
        return _joined(*parts)

    def _stats(self) -> str:
        card = self.card
        rank = card.rank[:3].capitalize()
        if not rank and is_person(card):
            rank = "No rank"
        return _joined(
            rank,
            f'Mo {card.move}", Fa {card.tired}/{card.collapsed}, TR {_signed(card.tr)}, SR {_signed(card.sr)}',
            f"D-{card.dead}, C-{card.crippled}, W-{card.wounded}, Ob {Decimal(str(card.ob)):f}",
        )

    def weapon(self, line: CardWeapon) -> str:
        row = weapon_row(line, self.rules)
        name = f", Weapon: {self._quote(row.name)}," if self.quoting else f" {in_a_sentence(row.name)}"
        rating = f"{_signed(line.basic_melee)} {line.weapon_melee:+d} = {_signed(line.melee)}"
        parts = [f"Me {rating}{name} strike {_signed(line.strike)}"]
        if line.stun is not None:
            parts.append(f"stun {line.stun}")
        elif row.stun is not None:
            parts.append("stun none")
        if line.breach is not None:
            parts.append(f"breach {_signed(line.breach)}")
        elif row.breach is not None:
            parts.append("breach none")
        if line.first_round:
            parts.append(f"1st round {_signed(line.first_round)}")
        if line.foe_parry:
            parts.append(f"shield parries {_signed(line.foe_parry)}")
        if line.two_handed:
            parts.append("two-handed")
        if line.natural:
            parts.append("natural weapon")
        return _joined(*parts)

    def _melee(self) -> str:
        card = self.card
        parts = [self.weapon(card.weapons[0])]
        if card.align:
            label = "Align:" if self.quoting else "Align"
            parts.append(f"{label} {self._quote(card.align)}")
        if card.tc:
            parts.append(f"TC {card.tc}")
        if card.ci:
            parts.append(f"CI {card.ci}")
        if card.neuserk:
            parts.append(f'Neuserk {card.neuserk}"')
        if card.dark_sight:
            parts.append(f'Dark sight {card.dark_sight}"')
        if card.temper:
            parts.append(f"Temper {card.temper}")
        return _joined(*parts)

    def _shield(self) -> str:
        card = self.card
        if not card.has_shield and card.shield_strength == Card().shield_strength:
            return ""
        melee, missile = ("none" if needs is None else f"{needs}+" for needs in (card.parry_melee, card.parry_missile))
        return f"Shield Parry Melee {melee}, Missile {missile} strength {card.shield_strength}"

    def _shooting(self) -> str:
        card, missile = self.card, self.missile
        bands, strike, name = card.missile_bands, card.missile_strike, "No missile weapon"
        if missile is None and not bands and strike is None:
            return ""
        fixed_bands = fixed_strike = False
        if missile:
            if table := self.rules.missiles.get(card.missile):
                fixed_bands, fixed_strike = bands == table.bands, strike == table.strike
            bands, strike = missile.bands, missile.strike
            name = self._missile_name(missile.name, missile.ammunition)
        ranges = _joined(*(f'{band.inches}" {band.hits_on}+' for band in bands))
        parts = [name, f"fixed {ranges}" if fixed_bands else ranges]
        if strike is not None:
            label = "fixed strike" if fixed_strike else "strike"
            parts.append(f"{label} {_signed(strike)}")
        return _joined(*parts)

    def _missile_name(self, weapon: str, ammunition: str) -> str:
        """Return "Long bow & 12 long bow arrows", or for a thrown weapon only "3 javelins"."""
        if self.quoting:
            parts = [f"Missile weapon: {self._quote(weapon)}"]
            if self.card.missile_ammunition:
                parts.append(f"Ammunition: {self._quote(self.card.missile_ammunition)}")
            return _joined(*parts)
        count = self.kit.get(ammunition, 0)
        shots = f"{count} {(ammunition if count == 1 else plural(ammunition)).lower()}"
        return shots if ammunition == weapon else f"{weapon} & {shots}"

    def _magic(self) -> str:
        card, level = self.card, self.card.magic_level
        if not (level or card.mpu_per_move or card.mpu_max):
            return ""
        ending = "th" if level in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(level % 10, "th")
        return f"{level}{ending} level Magic, {card.mpu_per_move}MPU per move, maximum {card.mpu_max}"

    def _lists(self) -> Iterator[str]:
        card, spells = self.card, self.rules.spells
        yield self._list("Spells", (self._quote(spells[key].name if key in spells else key) for key in card.spells))
        yield self._list("Kit", self._items())
        yield self._list("Speaks", map(self._quote, card.speaks))
        yield self._list("Reads", map(self._quote, card.reads))
        yield from (f"Skill: {self._quote(skill)}" for skill in card.skills)
        yield from (f"Weakness: {self._quote(weakness)}" for weakness in card.weaknesses)
        if card.notes:
            yield from (f"Note: {self._quote(line)}" for line in card.notes.split("\n"))

    def _list(self, label: str, entries: Iterable[str]) -> str:
        text = ", ".join(entries)
        return f"{label}: {text}" if text else ""

    def _items(self) -> Iterator[str]:
        """Yield the kit that the lines above do not already say or imply."""
        implied = starting_kit(self.card, self.rules)
        ammunition = self.missile.ammunition if self.missile else None
        for item in {**implied, **self.kit}:
            count = self.kit.get(item, 0)
            # Unless it is in quotes, the missile weapon's line has counted its ammunition.
            is_unsaid = self.quoting if item == ammunition else count != implied.get(item)
            if is_unsaid:
                yield self._quote(item) + (f" x{count}" if count != 1 or item in implied else "")

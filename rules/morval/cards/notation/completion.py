"""From what a card says to a whole card: what it leaves out is filled in, and pointed out."""

from typing import Any

from msgspec.structs import replace

from rules.cards import ReadCard
from rules.explain import signed
from rules.morval.arms import BARE_HANDS
from rules.morval.cards import formulas
from rules.morval.cards.kit import starting_kit, tidied
from rules.morval.cards.names import Names, folded, plural
from rules.morval.cards.notation import limits, terms
from rules.morval.cards.notation.draft import Draft, label, least
from rules.morval.cards.notation.heading import implied_nature
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card, Nature

_MARGINS = ("wounded", "crippled", "dead")
_SIGNED = ("tr", "sr", "melee", "strike", "breach")
_EVERY = {"alternate": 2, "everythird": 3}


class Completion:
    def __init__(self, draft: Draft, stat_line: int, rules: Rulebook, names: Names) -> None:
        self.draft, self.stat_line, self.rules, self.names = draft, stat_line, rules, names
        self.given = draft.values
        self.card = Card(**{field: value for field, value in self.given.items() if field in Card.__struct_fields__})

    def read_card(self) -> ReadCard[Card]:
        for step in (self._identity, self._shield, self._magic, self._stats, self._margins, self._melee, self._missile):
            step()
        self._check_glosses()
        kit = self._kit()
        lists = {field: tuple(entries) for field, entries in self.draft.lists.items()}
        lists["spells"] = tuple(dict.fromkeys(lists["spells"]))
        self._put(notes="\n".join(self.draft.notes), **lists)
        remarks = tuple(sorted(self.draft.remarks, key=lambda remark: remark.line))
        return ReadCard(self.draft.name, self.card, kit, remarks)

    def _put(self, **values: Any) -> None:
        self.card = replace(self.card, **values)

    def _fill(self, field: str, value: Any, near: str = "", shown: str = "") -> None:
        if field in self.given:
            return
        value = max(min(value, limits.NUMBER), least(field)) if isinstance(value, int | float) else value
        self._put(**{field: value})
        shown = shown or (signed(value) if field in _SIGNED else str(value))
        position = self.draft.where.get(near, self.stat_line)
        self.draft.remark(position, f"{tidied(label(field))} is not given, so it is taken as {shown}.")

    def _identity(self) -> None:
        self._put(nature=self.given.get("nature") or self._nature())
        size = formulas.size(self.rules)
        if formulas.is_person(self.card):
            self._fill("armour", "light", "description")
            self._fill("rank", "follower")
        else:
            self._put(armour=self.given.get("armour", "none"), rank=self.given.get("rank", ""))
        if self.card.nature in ("beast", "steed"):
            self._fill("size", size, "description", f"{size} cubits")
        elif "size" not in self.given:
            self._put(size=size)

    def _nature(self) -> Nature:
        if implied := implied_nature(self.draft.name, self.card.description):
            return implied
        bestial = self.card.neuserk or self.card.weapon in ("teeth", "claws") or "size" in self.given
        if bestial and not self.given.keys() & {"rank", "armour"}:
            return "beast"
        return "woman" if self.card.long_gown else "man"

    def _shield(self) -> None:
        if "shield" not in self.given:
            return
        for field in ("parry_melee", "parry_missile"):
            if "parry" in self.given:
                self._put(**{field: self.given.get(field, self.given["parry"])})
            else:
                needs = formulas.parry(self.rules)
                self._fill(field, needs, "shield", f"{needs}+")
        self._fill("shield_strength", formulas.shield_strength(self.rules), "shield")

    def _magic(self) -> None:
        if self.card.magic_level:
            self._fill("mpu_per_move", formulas.mpu_per_move(self.card, self.rules), "magic_level")
            self._fill("mpu_max", formulas.mpu_max(self.card, self.rules), "magic_level")

    def _stats(self) -> None:
        rules = self.rules
        self._fill("move", formulas.move(self.card, rules))
        self._fill("tired", formulas.tired(self.card, rules))
        self._fill("collapsed", formulas.collapsed(self.card.tired, rules))
        self._fill("tr", formulas.tr(self.card, rules))
        self._fill("sr", formulas.sr(self.card))
        self._fill("ob", formulas.ob(self.card, rules))
        if self.card.tired > self.card.collapsed:
            cause = f"Fa {self.card.tired}/{self.card.collapsed} is out of order: a figure tires before it collapses."
            raise self.draft.source.refusal(self.draft.where["tired"], cause)

    def _margins(self) -> None:
        printed = {step: self.given[field] for step, field in enumerate(_MARGINS) if field in self.given}
        if list(printed.values()) != sorted(printed.values()):
            shown = ", ".join(f"{label(_MARGINS[step])}-{value}" for step, value in reversed(printed.items()))
            cause = f"the margins {shown} are out of order: W cannot be above C, nor C above D."
            raise self.draft.source.refusal(self.draft.where[_MARGINS[min(printed)]], cause)
        for step, usual in enumerate(formulas.margins(self.card, self.rules)):
            if printed:
                nearest = min(printed, key=lambda other: abs(other - step))
                ceiling = min((value for other, value in printed.items() if other > step), default=limits.NUMBER)
                usual = min(max(printed[nearest] + step - nearest, 1), ceiling)
            self._fill(_MARGINS[step], usual)

    def _melee(self) -> None:
        given = self.given
        if "weapon" not in given:
            self._guess_weapon()
        weapon = self.rules.weapons[self.card.weapon]
        modifier = given.get("weapon_melee", weapon.melee)
        basic = given["melee"] - modifier if "melee" in given else formulas.basic_melee(self.card, self.rules)
        self._put(basic_melee=given.get("basic_melee", basic), weapon_melee=modifier)
        if "basic_melee" in given:
            self._put(melee=given.get("melee", given["basic_melee"] + modifier))
        else:
            self._fill("melee", basic + modifier)
        for field in ("melee", "basic_melee"):
            self.draft.number(field, str(getattr(self.card, field)), self.draft.where.get("melee", self.stat_line))
        for field in ("strike", "stun", "breach"):
            if (usual := getattr(weapon, field)) is not None and "weapon" in given:
                self._fill(field, usual, "weapon")
            elif field == "strike":
                self._fill(field, usual, "melee")
            elif field not in given:
                self._put(**{field: usual})

    def _guess_weapon(self) -> None:
        """The one whose numbers the card prints."""
        weapons, beast = self.rules.weapons, self.card.nature in ("beast", "steed")
        printed = {"melee": self.given.get("weapon_melee"), "strike": self.given.get("strike")}
        known = {field: value for field, value in printed.items() if value is not None}
        order = ("claws",) if beast else (BARE_HANDS, "sword", *(key for key in weapons if not weapons[key].natural))
        fits = [key for key in order if all(getattr(weapons[key], field) == known[field] for field in known)]
        if beast and fits and len(known) == len(printed):
            self._put(weapon=fits[0])
        else:
            key = fits[0] if fits else "claws" if beast else "sword"
            self._fill("weapon", key, "melee", weapons[key].name.lower())

    def _missile(self) -> None:
        draft, missiles = self.draft, self.rules.missiles
        bands, strike = tuple(draft.bands), self.card.missile_strike
        if draft.missile_word or (bands and "missile" not in self.given):
            kinds = ("self_bow", "long_bow") if draft.missile_word == "bow" else ("latch_crossbow", "heavy_crossbow")
            fits = [key for key in (kinds if draft.missile_word else missiles) if missiles[key].bands == bands]
            key = next((key for key in fits if missiles[key].strike == strike), fits[0] if fits else "")
            if not key or not draft.missile_word:
                key = key or self.card.missile or "self_bow"
                position = draft.where.get("missile", draft.where.get("missile_bands", 0))
                name = missiles[key].name.lower()
                draft.remark(position, f"The kind of missile weapon is not clear, so it is taken as a {name}.")
            self._put(missile=key)
        table = missiles.get(self.card.missile)
        if not table or bands != table.bands or "missile_bands" in draft.fixed:
            self._put(missile_bands=bands)
        if table and strike == table.strike and "missile_strike" not in draft.fixed:
            self._put(missile_strike=None)

    def _check_glosses(self) -> None:
        weapon, missile = self.rules.weapons[self.card.weapon], self.rules.missiles.get(self.card.missile)
        for found in self.draft.glosses:
            ((field, text),) = terms.given(found).items()
            value = _EVERY.get(folded(text)) or self.draft.number(field, text, found.start())
            if value != getattr(weapon, field, getattr(missile, field, None)):
                self.draft.not_understood(*found.span(), "differs from the weapon tables, so it has no effect")

    def _kit(self) -> dict[str, int]:
        draft, missile = self.draft, self.rules.missiles.get(self.card.missile)
        kit = starting_kit(self.card, self.rules)
        stated: dict[str, int] = {}
        for item in draft.items:
            name = item.name if item.exact else self._item_name(item.name)
            draft.check_length("an item's name", name, limits.ENTRY, item.position)
            if item.count is None:
                kit.setdefault(name, 1)
            elif item.count > limits.COUNT:
                raise draft.source.refusal(item.position, f"a kit can hold {limits.COUNT:,} of one thing, and no more.")
            elif stated.setdefault(name, item.count) != item.count:
                raise draft.source.refusal(item.position, f"“{name}” is counted twice, with different numbers.")
        if missile and missile.ammunition not in stated:
            shots = f"The number of {plural(missile.ammunition.lower())} is not given"
            position = draft.where.get("missile", draft.where.get("missile_bands", 0))
            draft.remark(position, f"{shots}, so it is taken as {kit[missile.ammunition]}.")
        return {name: count for name, count in (kit | stated).items() if count}

    def _item_name(self, typed: str) -> str:
        """Plain "arrows" or "stones" are whichever kind the card's own weapon shoots."""
        missile = self.rules.missiles.get(self.card.missile)
        if missile and folded(missile.ammunition.rpartition(" ")[2]) == folded(typed).removesuffix("s"):
            return missile.ammunition
        return self.names.items.get(folded(typed)) or tidied(typed)

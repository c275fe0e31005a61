"""Reads weapons, shield and missiles. "Strike" is said of two weapons, so what came just before it matters."""

import re

from rules.morval.cards.kit import tidy_name
from rules.morval.cards.names import SHIELD, lookup_key, singular
from rules.morval.cards.notation import limits, terms
from rules.morval.cards.notation.draft import Draft, Item, MeLine
from rules.morval.cards.notation.naming import MissileName, NameFinder
from rules.morval.cards.notation.phrases import Named, Phrases
from rules.morval.cards.notation.source import QUOTED
from rules.morval.cards.notation.terms import Found
from rules.morval.state.card import UNLISTED, Band

_EITHER_KIND = ("crossbow", "bow")
_BARE_NAME = re.compile(r"(?!(?i:or|on foot|(?:dis)?mounted|weapons?|melee)\b)[^\W\d_][\w ,'-]*+")


class ArmsReader:
    """Puts what a card says of its arms into the draft, and remembers which weapon is being spoken of."""

    def __init__(self, draft: Draft, phrases: Phrases, end: int) -> None:
        self.draft, self.phrases, self.names = draft, phrases, phrases.names
        self.text, self.naming = draft.source.text, NameFinder(phrases, end)
        self.subject = "weapon"  # or "missile", or "spare" for a weapon that has no Me line
        self.melee_end: int | None = None  # of the latest Me, with any mounted value that follows it
        self.strike_end: int | None = None
        self.unknown_line: tuple[int, int] | None = None  # the latest line of which nothing was understood

    @property
    def line(self) -> MeLine:
        """The Me line that is being read."""
        return self.draft.me_lines[-1]

    def awaits_weapon(self, position: int) -> bool:
        """Return whether this is the place, straight after Me, where the weapon is named."""
        return self._follows(self.melee_end, position) and not self.line.values.keys() & {"weapon", "strike"}

    def awaits_strike(self, position: int) -> bool:
        """Return whether this is on a Me line that has yet to give its strike."""
        return self._is_on_me_line(position) and "strike" not in self.line.values

    def _follows(self, end: int | None, position: int) -> bool:
        """Return whether only punctuation stands between `end` and `position`."""
        return end is not None and self.draft.source.skip_punctuation(end, position) == position

    def _is_on_me_line(self, position: int) -> bool:
        return self.melee_end is not None and position <= self.draft.source.line_end(self.melee_end)

    def note_skipped(self, start: int, end: int) -> None:
        """Take note of words that were not understood."""
        source = self.draft.source
        if self._is_on_me_line(start):
            self.line.has_unknown_words = True
        if start == source.line_start(start) and end >= source.line_end(start):
            self.unknown_line = start, end

    def read_name(self, position: int) -> int | None:
        """Take the name of a weapon if its place says that it is one, and return where it ends."""
        if self.melee_end is not None and self.awaits_weapon(position):
            name = self.naming.after_me(self.melee_end, position)
        elif self.strike_end and self._follows(self.strike_end, position) and "weapon" not in self.line.values:
            name = self.naming.after_strike(self.strike_end, position)
        else:
            name = None
        if not name:
            name = self.naming.before_me(position)
            if name and self.line.values:
                self._begin_line(position)
        if name and not terms.BAND.match(self.text, self.draft.source.skip_punctuation(name.stop, len(self.text))):
            self.name_weapon(*name.words)
            return name.stop
        if "missile" not in self.draft.values and (missile := self.naming.missile(position)):
            self._take_unlisted_missile(missile)
            return missile.stop
        return None

    def name_weapon(self, start: int, end: int) -> None:
        """Take these words as a melee weapon's name, whether or not the tables have it."""
        name = self._read_name(start, end)
        if "weapon" in self.line.values:
            self._begin_line(start)
        if key := self.names.weapons.get(lookup_key(name)):
            self._set_weapon(key, start)
        else:
            self._set_weapon(UNLISTED, start)
            self.draft.set("weapon_name", name, start)
            self.line.exact = self.text[start] == QUOTED

    def name_missile(self, start: int, end: int) -> None:
        """Take these words as the missile weapon's name, whether or not the tables have it."""
        name = self._read_name(start, end)
        if key := self.names.missiles.get(lookup_key(name)):
            self._set_missile(key, start)
        else:
            self._set_missile(UNLISTED, start)
            self.draft.set("missile_name", name, start)
            self.draft.missile_exact = self.text[start] == QUOTED

    def name_ammunition(self, start: int, end: int) -> None:
        if self.draft.values.get("missile") == UNLISTED:
            self.draft.set("missile_ammunition", self._read_name(start, end), start)
        else:
            self.draft.keep_in_notes(start, end, "is ammunition, which goes by the tables")

    def _read_name(self, start: int, end: int) -> str:
        """Return a weapon's name as it was written, and refuse one that is missing or too long."""
        words = self.draft.source.words(start, end)
        self.draft.check_length("a weapon's name", words, limits.MAX_NAME_LENGTH, start)
        if not words.strip():
            raise self.draft.source.refusal(start, "a weapon's name is missing.")
        return words if self.text[start] == QUOTED else tidy_name(words)

    def _take_unlisted_missile(self, found: MissileName) -> None:
        draft, start = self.draft, found.words[0]
        name = self._item_name(
            found.words, several=found.shots != 1 and not found.ammunition and found.shots is not None
        )
        self._set_missile(UNLISTED, start)
        draft.set("missile_name", name, start)
        if found.ammunition:
            draft.set("missile_ammunition", self._item_name(found.ammunition, several=found.shots != 1), start)
        if found.shots is not None:
            draft.items.append(Item(draft.values.get("missile_ammunition", name), found.shots, start, exact=True))
        draft.remark(start, f"“{name}” is not in the missile tables, so it keeps its name and this line's numbers.")

    def _item_name(self, words: tuple[int, int], *, several: bool) -> str:
        name = self._read_name(*words)
        return self.names.items.get(lookup_key(name)) or (singular(name) if several else name)

    def take(self, found: Found) -> bool:
        """Put a term about arms into the draft. Return False if it is about something else."""
        draft, start = self.draft, found.start()
        if found.re is terms.MELEE:
            self._take_me(found)
        elif found.re is terms.MOUNTED:
            self.line.glosses.append(found)
            if self.awaits_weapon(start):
                self.melee_end = found.end()
        elif found.re is terms.SHIELD:
            draft.take(found)
            draft.set("shield", True, start)
        elif found.re is terms.NO_MISSILE:
            self._set_missile("", start)
        elif found.re not in (terms.STRIKE, terms.STUN, terms.BREACH, terms.BAND, *terms.GLOSSES):
            return False
        elif self.subject == "spare":
            draft.keep_in_notes(*found.span(), "is about a spare weapon, which goes by the tables")
        elif found.re is terms.BAND:
            self._take_band(found)
        elif found.re is terms.STRIKE:
            field = "missile_strike" if self.subject == "missile" else "strike"
            draft.set(field, draft.read_number(field, found["strike"], start), start)
            if found["fixed"]:
                draft.kept_as_printed.add(field)
            if field == "strike" and self.line.has_me:
                self.strike_end = found.end()
        elif found.re in terms.MISSILE_GLOSSES:
            draft.glosses.append(found)
        elif found.re in terms.WEAPON_GLOSSES and self.line.values.get("weapon") != UNLISTED:
            self.line.glosses.append(found)
        else:
            draft.take(found)
        return True

    def _take_me(self, found: Found) -> None:
        start = found.start()
        if self.line.has_me or ("weapon" in self.line.values and self.naming.is_named_after_me(found.end())):
            self._begin_line(start)
        self.draft.take(found)
        self.line.has_me, self.line.positions["melee"] = True, start
        self.subject, self.melee_end = "weapon", found.end()

    def _begin_line(self, position: int) -> None:
        """Start another Me line.

        Refuse it under a name that stands alone, which is likelier a card that has lost its stat line.
        """
        source, above = self.draft.source, self.unknown_line
        if self.line.has_me and above and above[1] + 1 == position and _BARE_NAME.fullmatch(self.text, *above):
            cause = f"Me is given again for {self.draft.name}, under {source.excerpt(*above)}."
            raise source.refusal(position, f"{cause} If another card begins there, it needs a stat line of its own.")
        self.draft.begin_me_line(position)
        self.melee_end = self.strike_end = None

    def take_thing(self, named: Named) -> None:
        """Take something that the tables know as the card's weapon, its missile weapon or an item of its kit."""
        draft, name = self.draft, named.name
        following = draft.source.skip_punctuation(named.stop, len(self.text))
        ranged = terms.BAND.match(self.text, following)
        carried = terms.HAS.match(self.text, named.start) or named.count is not None
        weapon, missile = self.names.weapons.get(name), self.names.missiles.get(name)
        shoots = (missile or name in _EITHER_KIND) and (ranged or (named.count != 0 and not weapon))
        unarmed = "weapon" not in self.line.values and (not carried or terms.STRIKE.match(self.text, following))
        if weapon and not ranged and unarmed:
            self._set_weapon(weapon, named.start)
            return
        if shoots and "missile" not in draft.values:
            self._set_missile(missile or self.names.missiles["selfbow"], named.start)
            draft.missile_word = name if name in _EITHER_KIND else ""
            if named.count is None:
                return
        elif weapon and name not in self.names.items:
            draft.keep_in_notes(named.start, named.stop, "is a second natural weapon")
            self.subject = "spare"
            return
        elif (weapon or shoots) and missile != draft.values.get("missile", ""):
            self.subject = "spare"
        elif self.names.items.get(name) == SHIELD and named.count != 0:
            draft.set("shield", True, named.start)
        draft.items.append(Item(draft.source.words(*named.words), named.count, named.start))

    def _set_weapon(self, key: str, position: int) -> None:
        self.draft.set("weapon", key, position)
        self.subject = "weapon"

    def _set_missile(self, key: str, position: int) -> None:
        self.draft.set("missile", key, position)
        self.subject = "missile"

    def _take_band(self, found: Found) -> None:
        draft, start = self.draft, found.start()
        band = Band(*(draft.read_number(field, found[field], start) for field in ("inches", "hits_on")))
        if draft.bands and band.inches <= draft.bands[-1].inches:
            cause = f'ranges must grow, but {band.inches}" follows {draft.bands[-1].inches}".'
            raise draft.source.refusal(start, cause)
        draft.bands.append(band)
        draft.positions.setdefault("missile_bands", start)
        if found["fixed"]:
            draft.kept_as_printed.add("missile_bands")
        self.subject = "missile"

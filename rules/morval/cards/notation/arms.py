"""Weapons, shield and missiles. "Strike" is said of two weapons, so what came just before it matters."""

from rules.morval.cards.names import SHIELD
from rules.morval.cards.notation import terms
from rules.morval.cards.notation.draft import Draft, Item
from rules.morval.cards.notation.phrases import Named, Phrases
from rules.morval.cards.notation.terms import Found
from rules.morval.state.card import Band

_EITHER_KIND = ("crossbow", "bow")


class Arms:
    def __init__(self, draft: Draft, phrases: Phrases) -> None:
        self.draft, self.phrases, self.names = draft, phrases, phrases.names
        self.text = draft.source.text
        self.subject = "weapon"  # or "missile", or "spare" for a weapon that the card has no room for
        self.melee_end: int | None = None

    def awaits_weapon(self, position: int) -> bool:
        """Whether this is the place, straight after Me, where the weapon is named."""
        if self.melee_end is None or "weapon" in self.draft.values:
            return False
        return self.draft.source.skip(self.melee_end, position) == position and "strike" not in self.draft.values

    def take(self, found: Found) -> bool:
        """False if the term is not about arms."""
        draft, start = self.draft, found.start()
        if found.re is terms.MELEE:
            if self.melee_end is not None:
                raise draft.twice("melee", start)
            draft.take(found)
            draft.where["melee"] = start
            self.subject, self.melee_end = "weapon", found.end()
        elif found.re is terms.SHIELD:
            draft.take(found)
            draft.set("shield", True, start)
        elif found.re is terms.NO_MISSILE:
            self.missile("", start)
        elif found.re not in (terms.STRIKE, terms.STUN, terms.BREACH, terms.BAND, *terms.GLOSSES):
            return False
        elif self.subject == "spare":
            draft.not_understood(*found.span(), "is about a spare weapon, which goes by the tables")
        elif found.re is terms.BAND:
            self._band(found)
        elif found.re is terms.STRIKE:
            field = "missile_strike" if self.subject == "missile" else "strike"
            draft.set(field, draft.number(field, found["strike"], start), start)
            draft.fixed.update([field] if found["fixed"] else [])
        elif found.re in terms.GLOSSES:
            draft.glosses.append(found)
        else:
            draft.take(found)
        return True

    def thing(self, named: Named) -> None:
        draft, name = self.draft, named.name
        following = draft.source.skip(named.stop, len(self.text))
        ranged = terms.BAND.match(self.text, following)
        carried = terms.HAS.match(self.text, named.start) or named.count is not None
        weapon, missile = self.names.weapons.get(name), self.names.missiles.get(name)
        shoots = named.count != 0 and (missile or name in _EITHER_KIND) and (ranged or not weapon)
        unarmed = "weapon" not in draft.values and (not carried or terms.STRIKE.match(self.text, following))
        if weapon and not ranged and unarmed:
            self.weapon(weapon, named.start)
            return
        if shoots and "missile" not in draft.values:
            self.missile(missile or self.names.missiles["selfbow"], named.start)
            draft.missile_word = name if name in _EITHER_KIND else ""
            if named.count is None:
                return
        elif weapon and name not in self.names.items:
            draft.not_understood(named.start, named.stop, "is a second natural weapon")
            self.subject = "spare"
            return
        elif (weapon or shoots) and missile != draft.values.get("missile", ""):
            self.subject = "spare"
        elif self.names.items.get(name) == SHIELD and named.count != 0:
            draft.set("shield", True, named.start)
        draft.items.append(Item(draft.source.words(*named.words), named.count, named.start))

    def weapon(self, key: str, position: int) -> None:
        self.draft.set("weapon", key, position)
        self.subject = "weapon"

    def missile(self, key: str, position: int) -> None:
        self.draft.set("missile", key, position)
        self.subject = "missile"

    def _band(self, found: Found) -> None:
        draft, start = self.draft, found.start()
        band = Band(*(draft.number(field, found[field], start) for field in ("inches", "hits_on")))
        if draft.bands and band.inches <= draft.bands[-1].inches:
            cause = f'ranges must grow, but {band.inches}" follows {draft.bands[-1].inches}".'
            raise draft.source.refusal(start, cause)
        draft.bands.append(band)
        draft.where.setdefault("missile_bands", start)
        draft.fixed.update(["missile_bands"] if found["fixed"] else [])
        self.subject = "missile"

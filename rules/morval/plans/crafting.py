"""Making something that is in the price lists."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Meta

from rules.dice.sources import Die
from rules.engine.explain import Modifier, percent
from rules.engine.fields import Field, Number, Option, Pick, Values
from rules.engine.needs import Ability
from rules.interface.market import Listing
from rules.interface.plans import Activity, Approval, Setting, Terms
from rules.morval.dealings.traits import read_traits
from rules.morval.terms import Figure, Play, d10
from rules.plans.activities import making
from rules.plans.trades import ANY_TRADE, LEATHER, METAL, WOOD, has_word
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

MAX_MADE = 99
TRADES = {"arms": METAL | WOOD, "armour": METAL | LEATHER}  # by price list


def _goods(setting: Setting) -> dict[str, Listing]:
    listings = setting.ruleset.trade.listings(setting.rules)
    return {each.name: each for each in listings if each.kind == "goods" and each.ask}


def _skill(setting: Setting, figure: Figure, listing: Listing) -> Modifier:
    """Return the card's best trade for making a thing, or the deduction for having none."""
    trades = TRADES.get(listing.section, ANY_TRADE)
    fitting = [each for each in read_traits(figure.card.skills) if has_word(each.name, trades)]
    if best := max(fitting, key=lambda each: each.modifier, default=None):
        return Modifier(best.name, best.modifier)
    no_trade: Modifier = setting.rules.modifier("crafting", "no_trade")
    return no_trade


class Craft(Activity, frozen=True, kw_only=True):
    """Days at a bench, and then one throw for the whole batch."""

    key: ClassVar[str] = "craft"
    label: ClassVar[str] = "Craft"
    about: ClassVar[str] = "Make arms or gear from bought materials"
    abilities: ClassVar[tuple[Ability, ...]] = ("work", "hands")

    item: str
    number: Annotated[int, Meta(ge=1, le=MAX_MADE)] = 1

    @classmethod
    def fields(cls, setting: Setting, figure: Figure, values: Values) -> Iterator[Field]:
        names = sorted(_goods(setting), key=alphabetical)
        yield Pick("item", "Item", None, options=tuple(Option(name, name) for name in names))
        yield Number("number", "How many", 1, low=1, high=MAX_MADE)

    @property
    def approval(self) -> Approval:
        return "gain"

    @property
    def die(self) -> Die:
        return d10("crafting", None)

    def _listing(self, setting: Setting) -> Listing:
        if listing := _goods(setting).get(self.item):
            return listing
        raise Refusal(f"“{self.item}” has no price, so there is no telling what it takes to make.", "item")

    def _product(self, listing: Listing) -> tuple[str, int]:
        return listing.item or listing.name, self.number * listing.lot

    def name(self, setting: Setting, figure: Figure) -> str:
        return f"making {setting.ruleset.trade.some(*self._product(self._listing(setting)))}"

    def terms(self, setting: Setting, figure: Figure) -> Terms:
        listing, faces = self._listing(setting), self.die.faces
        skill, needs = _skill(setting, figure, listing), setting.rules.number("crafting", "needs")
        chance = Fraction(sum(face + skill.value >= needs for face in faces), len(faces))
        if not chance:
            raise Refusal(f"{figure.name} could not make that, whatever the die.", "item")
        what = setting.ruleset.trade.some(*self._product(listing))
        return making(
            setting, (listing.ask or 0) * self.number, f"{what}, at a chance of {percent(chance)} ({skill.label})"
        )

    def gain(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        figure, listing, needs = play[figure_id], self._listing(setting), play.rules.number("crafting", "needs")
        item, number = self._product(listing)
        is_made = play.throw(d10("crafting", figure_id), _skill(setting, figure, listing), needs=needs) >= needs
        text = "{who} makes {what}" if is_made else "{who} fails to make {what}, and the materials are wasted"
        play.say(text, who=figure, what=setting.ruleset.trade.some(item, number))
        return {item: number} if is_made else {}

    def foresee(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        play.say("The dice decide what {who} makes", who=play[figure_id])
        return {}

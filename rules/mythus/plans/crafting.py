"""The days and the materials that go into a crafted thing."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import asdict, replace

from rules.dice.sources import Die
from rules.engine.explain import percent
from rules.engine.fields import Field, Number, Option, Pick, Text, Values
from rules.engine.needs import Ability
from rules.engine.resolve import odds
from rules.interface.plans import Activity, Approval, Setting, Terms
from rules.mythus.checks.actions import number_options, steeps
from rules.mythus.checks.joss import spend_joss
from rules.mythus.figure.condition import joss_left
from rules.mythus.figure.items import AVERAGE, price
from rules.mythus.figure.quality import scale_up
from rules.mythus.market.crafting import OTHER, Craft
from rules.mythus.plans.resting import rested
from rules.mythus.state.status import Figure, Play
from rules.plans.activities import making
from rules.text.sorting import alphabetical

MAX_STEPS = 5  # from the easiest rating to the hardest
Steps = Annotated[int, Meta(ge=0, le=MAX_STEPS)]


class CraftItem(Activity, frozen=True, kw_only=True):
    """Days of work, and then the roll of `Craft`, whose questions it asks."""

    key: ClassVar[str] = "craft"
    label: ClassVar[str] = "Craft"
    about: ClassVar[str] = "Make a thing to a chosen quality"
    rule: ClassVar[str] = "crafting"
    abilities: ClassVar[tuple[Ability, ...]] = ("work", "hands")

    item: str
    other_skill: str = ""
    grade: str = AVERAGE
    other: str = ""
    material: Steps = 0
    uses: str = ""
    joss: Steps = 0

    @classmethod
    def why_not(cls, setting: Setting, figure: Figure) -> str:
        return "" if figure.card.skills else f"{figure.name} has no K/S area."

    @classmethod
    def fields(cls, setting: Setting, figure: Figure, values: Values) -> Iterator[Field]:
        """No question's options depend on another's answer, so that changing one never undoes the rest."""
        rules = setting.rules
        names = sorted((each.name for each in (*rules.weapons.values(), *rules.armour.values())), key=alphabetical)
        yield Pick("item", "Item", options=(*(Option(name, name) for name in names), Option(OTHER, "Something else")))
        if values["item"] == OTHER:
            yield Text("other", "What it is", "", limit=60)
        grades = tuple(
            Option(key, grade.name, hint=rules.difficulties[grade.difficulty].name)
            for key, grade in rules.grades.items()
        )
        yield Pick("grade", "Quality", AVERAGE, options=grades)
        if joss := joss_left(figure):
            help_text = f"Each point makes the roll one rating easier. {joss} left."
            yield Number("joss", "Joss to spend", 0, help_text, required=False, low=0, high=min(joss, MAX_STEPS))
        help_text = "0 for iron, wood or leather; more for such as adamant."
        yield Number("material", "Steps harder", 0, help_text, required=False, low=0, high=MAX_STEPS)
        kit = tuple(Option(item, item) for item in sorted(figure.kit, key=alphabetical) if figure.kit[item])
        help_text = "In place of buying them. One is used up by a success, or ruined by a Special Failure."
        yield Pick("uses", "Materials from the kit", "", help_text, required=False, options=kit)
        known = (Option("", "The best that fits"), *number_options(steeps(figure, rules)))
        yield Pick("other_skill", "K/S area", "", referee_only=True, required=False, options=known)

    @property
    def approval(self) -> Approval:
        return "gain"

    @property
    def die(self) -> Die:
        return Die(100, 1, "crafting")

    def _roll(self, setting: Setting, figure: Figure) -> Craft:
        roll = Craft(actor=figure.id, **asdict(self))
        return replace(roll, skill=roll.best_skill(figure, setting.rules))

    def name(self, setting: Setting, figure: Figure) -> str:
        return f"making {self._roll(setting, figure).products(setting.rules)['success']}"

    def terms(self, setting: Setting, figure: Figure) -> Terms:
        rules, roll = setting.rules, self._roll(setting, figure)
        found = odds(roll, replace(setting.scene, figures={figure.id: rested(figure, rules)})).chances
        chance = percent(sum((each for verdict, each in found.items() if verdict.success), Fraction()))
        item = roll.products(rules)["success"]
        made_of = f" out of {self.uses}" if self.uses else ""
        gives = f"{item}{made_of}, at a chance of {chance} ({roll.other_skill or roll.skill})"
        if worth := price(item, rules):
            gives += f". It is worth {setting.ruleset.money(worth)}"
        else:
            worth = scale_up(setting.number("unpriced"), rules.grades[self.grade].price)
        return making(setting, worth, gives, buys_materials=not self.uses)

    def why_stop(self, setting: Setting, figure: Figure) -> str:
        return f"{self.uses} is no longer in the kit." if self.uses and not figure.kit.get(self.uses) else ""

    def gain(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        figure = play[figure_id]
        item = replace(self._roll(setting, figure), joss=min(self.joss, joss_left(figure))).make(play)
        return {item: 1} if item else {}

    def foresee(self, setting: Setting, play: Play, figure_id: str) -> Mapping[str, int]:
        spend_joss(play, figure_id, min(self.joss, joss_left(play[figure_id])))
        if self.uses:
            play.change_kit(figure_id, self.uses, -1)
        play.say("The dice decide what {who} makes", who=play[figure_id])
        return {}

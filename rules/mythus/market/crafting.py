"""Making a thing to a chosen grade of quality."""

from typing import ClassVar

from rules.engine.explain import Modifier, Verdict
from rules.engine.needs import Needs
from rules.mythus.action import FigureAction
from rules.mythus.checks.actions import settled_roll, steeps
from rules.mythus.checks.joss import check_joss, spend_joss
from rules.mythus.figure.armour import set_wear
from rules.mythus.figure.items import AVERAGE, graded_name, item_name, split_grade
from rules.mythus.figure.rolls import Result, at_difficulty
from rules.mythus.market.crafts import can_make
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.tables import Grade
from rules.refusal import Refusal

OTHER = "other"


def _next_grade(grade: Grade, rules: Rulebook) -> Grade:
    grades = list(rules.grades.values())
    return grades[min(grades.index(grade) + 1, len(grades) - 1)]


class Craft(FigureAction, frozen=True, kw_only=True):
    """Roll to make an item. A Special Success makes it one grade better.

    No table offers it, since it ends the plan `CraftItem`. It is an action so that the entries of version 0.2.0, in
    which it stood alone, can still be imported and overruled.
    """

    key: ClassVar[str] = "craft"
    label: ClassVar[str] = "Craft an item"
    rule: ClassVar[str] = "crafting"
    group: ClassVar[str] = "Luck and craft"
    requires: ClassVar[Needs] = Needs(("hands", "work"))

    item: str
    skill: str = ""
    other_skill: str = ""  # one that the referee rules to serve
    grade: str = AVERAGE
    other: str = ""
    material: int = 0
    uses: str = ""
    joss: int = 0

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return False

    def best_skill(self, actor: Figure, rules: Rulebook) -> str:
        """Return the highest of the figure's K/S areas that serve to make the item, or "" if none does."""
        item, skills = self.products(rules)["success"], steeps(actor, rules)
        return max((each for each in skills if can_make(each, item, rules)), key=skills.__getitem__, default="")

    def products(self, rules: Rulebook) -> dict[Result, str]:
        """Return the name of the item that each kind of success makes."""
        base, _ = split_grade(item_name(self.other if self.item == OTHER else self.item, rules), rules)
        if not base:
            raise Refusal("Say what is to be made.", "other")
        if self.grade not in rules.grades:
            raise Refusal("Choose a quality.", "grade")
        grade = rules.grades[self.grade]
        return {
            "special": graded_name(base, _next_grade(grade, rules), rules),
            "success": graded_name(base, grade, rules),
        }

    def resolve(self, play: Play) -> None:
        if item := self.make(play):
            play.change_kit(self.actor, item, 1)

    def make(self, play: Play) -> str:
        """Roll, use up the materials and tell what came of it. Return what is made, which is not yet in the kit."""
        actor, rules = play[self.actor], play.rules
        made, skills = self.products(rules), steeps(actor, rules)
        grade = rules.grades[self.grade]
        skill = self.other_skill or self.skill
        if skill and skill not in skills:
            raise Refusal(f"{actor.name} has no such K/S area.", "skill")
        if not (self.other_skill or can_make(skill, made["success"], rules)):
            advice = "such as Smithing for arms. The referee can make this plan with another"
            raise Refusal(f"To make {made['success']} takes a fitting K/S area, {advice}.", "item")
        step = rules.step(grade.difficulty) + self.material
        if step >= len(rules.difficulties):
            raise Refusal("In that material it is harder than Extreme.", "grade")
        if self.uses and not actor.kit.get(self.uses):
            raise Refusal("That is no longer in the kit.", "uses")
        check_joss(actor, self.joss, step)
        spend_joss(play, self.actor, self.joss)
        verdicts: dict[Result, Verdict] = {
            "special": Verdict("special", f"Special Success: {_next_grade(grade, rules).name}", success=True),
            "success": Verdict("success", grade.name, success=True),
            "failure": Verdict("failure", "Nothing is made"),
            "fumble": Verdict("fumble", "The materials are ruined"),
        }
        terms = at_difficulty((Modifier(skill, skills[skill]),), step - self.joss, rules) + self.free
        result = settled_roll(play, self.actor, "crafting", terms, verdicts)
        if self.uses and result != "failure":
            play.change_kit(self.actor, self.uses, -1)
            if not play[self.actor].kit[self.uses]:
                set_wear(play, self.actor, self.uses, 0)
        headlines = {
            "special": "{who} has a Special Success, and makes {item}",
            "success": "{who} makes {item}",
            "failure": "{who} fails to make {item}",
            "fumble": "{who} fails to make {item}, and ruins the materials",
        }
        play.tell(headlines[result], who=actor, item=made.get(result, made["success"]))
        return made.get(result, "")

"""Spending STEEP on techniques."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from rules.engine.fields import Field, Option, Pick, Values
from rules.engine.needs import Needs
from rules.mythus.action import STUDYING, FigureAction, why_not_at_leisure
from rules.mythus.figure import schooling
from rules.mythus.figure.condition import out_of_fight
from rules.mythus.figure.skills import martial_arts
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.tables import AREAS, Technique
from rules.refusal import Refusal

GROUP = "Martial arts"


def masters(scene: Scene, pupil: Figure) -> list[Figure]:
    """Return the other figures who could teach the pupil."""
    others = (
        figure for figure in scene.figures.values() if figure.id != pupil.id and not out_of_fight(figure, scene.rules)
    )
    return [other for other in others if schooling.is_master(other.card, scene.rules)]


class Lesson(Struct, frozen=True):
    """One thing to learn, and the pupil's card once it is learnt."""

    name: str
    technique: Technique
    card: Card

    def why_not(self, scene: Scene) -> str:
        reason = schooling.why_not_learn(self.card, scene.rules, self.technique.area)
        short = -schooling.budgets(self.card, scene.rules)[self.technique.area].left
        return f"It needs {short} more STEEP, which comes of training." if reason and short > 0 else reason


def _lessons(scene: Scene, pupil: Figure) -> dict[str, Lesson]:
    """Return the techniques, Katas and friendly masters' designs that are open to the pupil, by key."""
    rules, card = scene.rules, pupil.card
    known, found = schooling.repertoire(card, rules), {}
    for key, technique in rules.techniques.items():
        if key not in known and technique.filled_in and technique.kind not in ("kata", "block"):
            found[key] = Lesson(technique.name, technique, schooling.with_technique(card, key, rules))
    for key, weapon in rules.weapons.items():
        if weapon.style in known and key not in card.katas:
            schooled = replace(card, katas=tuple(each for each in rules.weapons if each in (key, *card.katas)))
            found[f"kata:{key}"] = Lesson(f"Kata with {weapon.name}", rules.techniques[schooling.KATA], schooled)
    for master in (master for master in masters(scene, pupil) if master.side == pupil.side and not master.hidden):
        for design in master.card.designs:
            if (key := schooling.design_key(design)) not in known:
                found[key] = Lesson(design.name, design, replace(card, designs=(*card.designs, design)))
    return {key: each for key, each in found.items() if schooling.area_steep(card, each.technique.area, rules)}


class Learn(FigureAction, frozen=True, kw_only=True):
    """Spend a sub-area's spare STEEP on a technique."""

    key: ClassVar[str] = "learn"
    label: ClassVar[str] = "Learn a technique"
    rule: ClassVar[str] = "training"
    group: ClassVar[str] = GROUP
    verb: ClassVar[str] = "Learn"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = STUDYING

    technique: str

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return martial_arts(actor.card) is not None

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return why_not_at_leisure(scene)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        budgets = schooling.budgets(actor.card, scene.rules).values()
        left = "; ".join(f"{AREAS[budget.area]} {budget.left}" for budget in budgets if budget.steep)
        options = tuple(
            Option(key, lesson.name, lesson.why_not(scene), hint=f"costs {lesson.technique.cost}")
            for key, lesson in _lessons(scene, actor).items()
        )
        yield Pick("technique", "Technique", None, f"Left to spend: {left}.", options=options)

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        lesson = _lessons(play.scene, actor).get(self.technique)
        if lesson is None:
            raise Refusal(f"That is nothing that {actor.name} can learn.", "technique")
        if reason := lesson.why_not(play.scene):
            raise Refusal(reason, "technique")
        play.set_card(self.actor, **asdict(lesson.card))
        play.tell("{who} learns a technique", who=actor)
        play.say("{who} now knows {name}", who=actor, name=lesson.name, gives_away=[self.actor])

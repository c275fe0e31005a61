"""Rolls outside a fight's sequence: K/S areas and Kata."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.explain import Modifier, Verdict, capital, count
from rules.engine.fields import Field, Number, Option, Pick, Values
from rules.engine.needs import Needs
from rules.mythus.action import FigureAction
from rules.mythus.checks.joss import check_joss, joss_field, spend_joss
from rules.mythus.figure.arms import perception
from rules.mythus.figure.condition import terms_for
from rules.mythus.figure.items import kind_of
from rules.mythus.figure.rolls import RESULTS, SUCCESSES, Result, at_difficulty, percentile
from rules.mythus.figure.schooling import KATA, area_steep
from rules.mythus.figure.skills import is_martial, sub_area_steep
from rules.mythus.rulebook import Rulebook, modifiers
from rules.mythus.state.card import ATTRIBUTES, CATEGORIES, TRAITS, spelt_out
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.tables import AREAS, STYLES
from rules.mythus.turn.hands import is_kept_unarmed
from rules.mythus.turn.moves import carried
from rules.refusal import Refusal

VERDICTS = {key: Verdict(key, capital(words), success=key in SUCCESSES) for key, words in RESULTS.items()}
MAX_BTS = 20


def steeps(figure: Figure, rules: Rulebook) -> dict[str, int]:
    """Return the STEEP of each K/S area and sub-area, by the name under which it is offered."""
    card, found = figure.card, {}
    areas = {name: area for area, name in AREAS.items()}
    for skill in card.skills:
        found[skill.name] = skill.steep
        for name in (sub_area.name for sub_area in skill.sub_areas):
            martial = is_martial(skill.name) and name in areas
            steep = area_steep(card, areas[name], rules) if martial else sub_area_steep(skill, name, rules)
            found[f"{skill.name}: {name}"] = steep
    return found


def number_options(numbers: dict[str, int]) -> tuple[Option, ...]:
    return tuple(Option(name, f"{spelt_out(name)} ({number})") for name, number in numbers.items())


def settled_roll(
    play: Play,
    by: str,
    purpose: str,
    terms: tuple[Modifier, ...],
    verdicts: dict[Result, Verdict] = VERDICTS,
    *,
    kind: str = "skill",
) -> Result:
    """Make the percentile roll that decides an action, and return its result, or the referee's overrule.

    Whatever the figure's conditions add to this `kind` of roll is added here.
    """
    terms += terms_for(play[by], play.rules, kind)
    verdict = play.settle(verdicts[percentile(play, by, purpose, terms)], verdicts.values)
    return next(result for result, candidate in verdicts.items() if candidate == verdict)


def _rollable(figure: Figure, rules: Rulebook) -> dict[str, int]:
    return {**steeps(figure, rules), **{name: figure.card[name] for name in (*TRAITS, *CATEGORIES, *ATTRIBUTES)}}


class Check(FigureAction, frozen=True, kw_only=True):
    """Roll against a K/S area or an attribute."""

    key: ClassVar[str] = "check"
    label: ClassVar[str] = "K/S roll"
    rule: ClassVar[str] = "rolls"
    requires: ClassVar[Needs] = Needs(("act",))

    skill: str
    difficulty: str = "hard"
    joss: int = 0

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules, numbers = scene.rules, _rollable(actor, scene.rules)
        yield Pick("skill", "K/S area or attribute", next(iter(numbers)), options=number_options(numbers))
        ratings = tuple(
            Option(key, rating.name, hint=f"×{rating.hundredths / 100:g}") for key, rating in rules.difficulties.items()
        )
        yield Pick("difficulty", "Difficulty Rating", "hard", options=ratings)
        if values["difficulty"]:
            yield from joss_field(actor, rules.step(values["difficulty"]))

    def resolve(self, play: Play) -> None:
        actor, rules = play[self.actor], play.rules
        numbers = _rollable(actor, rules)
        if self.skill not in numbers:
            raise Refusal(f"{actor.name} has no such K/S area.", "skill")
        if self.difficulty not in rules.difficulties:
            raise Refusal("Choose a Difficulty Rating.", "difficulty")
        step = rules.step(self.difficulty)
        check_joss(actor, self.joss, step)
        spend_joss(play, self.actor, self.joss)
        terms = at_difficulty((Modifier(self.skill, numbers[self.skill]),), step - self.joss, rules) + self.free
        result = settled_roll(play, self.actor, "K/S roll", terms)
        play.tell("{who} tries {skill}: {result}", who=actor, skill=self.skill, result=RESULTS[result])


def _kata_weapons(figure: Figure, rules: Rulebook) -> list[str]:
    if is_kept_unarmed(figure, rules):
        return []
    katas, names = figure.card.katas, (weapon.name for weapon in carried(figure, rules))
    return [name for name in names if kind_of(name, rules) in katas]


class Kata(FigureAction, frozen=True, kw_only=True):
    """Perform a display with a weapon. It has no effect on a fight."""

    key: ClassVar[str] = "kata"
    label: ClassVar[str] = "Perform a Kata"
    rule: ClassVar[str] = "styles"
    group: ClassVar[str] = "Martial arts"
    requires: ClassVar[Needs] = Needs(("hands", "work"))

    weapon: str
    bts: int = 1
    joss: int = 0

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(actor.card.katas)

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if _kata_weapons(actor, scene.rules) else "Its weapon is not to hand."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        weapons = tuple(Option(name, name) for name in _kata_weapons(actor, scene.rules))
        yield Pick("weapon", "With", weapons[0].value if weapons else None, options=weapons)
        yield Number("bts", "Battle Turns performed", 1, low=1, high=MAX_BTS)
        yield from joss_field(actor, scene.rules.step("hard"), "More")

    def resolve(self, play: Play) -> None:
        actor, rules = play[self.actor], play.rules
        if self.weapon not in _kata_weapons(actor, rules):
            raise Refusal(f"{actor.name} knows no Kata for that.", "weapon")
        if not 1 <= self.bts <= MAX_BTS:
            raise Refusal(f"A Kata lasts from 1 to {MAX_BTS} BTs.", "bts")
        check_joss(actor, self.joss, rules.step("hard"))
        spend_joss(play, self.actor, self.joss)
        steep = (Modifier("STEEP", area_steep(actor.card, STYLES, rules)),)
        length = modifiers((count(self.bts, "BT"), (rules.techniques[KATA].bac or 0) * self.bts))
        terms = (
            at_difficulty(steep, rules.step("hard") - self.joss, rules) + length + perception(actor.card) + self.free
        )
        result = settled_roll(play, self.actor, "Kata", terms)
        play.tell("{who} performs a Kata with {item}: {result}", who=actor, item=self.weapon, result=RESULTS[result])

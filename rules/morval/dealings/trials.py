"""Throws for a skill, for a weakness, or for anything else that the referee calls for."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.explain import Modifier, Verdict, count
from rules.engine.fields import Field, Number, Option, Pick, Text, Values, options
from rules.engine.needs import NOTHING, Needs
from rules.morval.action import FigureAction
from rules.morval.dealings.traits import Trait, read_traits
from rules.morval.figure.condition import penalties
from rules.morval.figure.effects import CLOCK
from rules.morval.state.effect import Effect
from rules.morval.terms import Figure, Play, Scene, numbered_die
from rules.refusal import Refusal

DICE = {"10": "D10", "6": "D6"}


class Trial(FigureAction, frozen=True, kw_only=True):
    """The base of the throws against a number. `die` and `needs` fill in whatever the trait leaves unsaid."""

    rule: ClassVar[str] = "skills"
    group: ClassVar[str] = "People"
    purpose: ClassVar[str]

    die: str = "10"
    needs: int | None = None

    @staticmethod
    def missing_fields(trait: Trait) -> Iterator[Field]:
        """Ask for the die and the total needed, where the trait does not give them."""
        if trait.sides is None:
            yield Pick("die", "Die", "10", options=options(DICE))
        if trait.needs is None and trait.clock is None:
            yield Number("needs", "Total needed", help="The least that succeeds.")

    def fill_in(self, trait: Trait) -> Trait:
        """Return the trait with this command's answers in its gaps, refusing any that is still missing."""
        if self.die not in DICE:
            raise Refusal("Choose a D10 or a D6.", "die")
        needs = self.needs if trait.needs is None else trait.needs
        if needs is None and trait.clock is None:
            raise Refusal("Give the total that is needed.", "needs")
        return replace(trait, sides=trait.sides or int(self.die), needs=None if trait.clock else needs)

    def throw(self, play: Play, trait: Trait) -> int:
        """Throw the trait's dice, show the sum and return it."""
        die = numbered_die(trait.sides or 10, self.purpose, self.actor)
        own = [Modifier(trait.name, trait.modifier)] if trait.modifier else []
        own += penalties(play[self.actor], play.rules, "skill", low_wins=bool(trait.or_less or trait.clock))
        note = trait.clock or trait.needs_words
        return play.show(self.purpose, self.actor, play.roll_all([die] * trait.dice), *own, *self.free, note=note)

    def judge(self, play: Play, passed: bool, good: str = "succeeds", bad: str = "fails") -> bool:
        """Settle the verdict, and return whether it stands as a success."""
        succeeds = Verdict("succeeds", "{who} " + good, self.actor, success=True)
        fails = Verdict("fails", "{who} " + bad, self.actor)
        return play.settle(succeeds if passed else fails, lambda: (succeeds, fails)).success


def _is_success(total: int, trait: Trait) -> bool:
    needs = trait.needs or 0
    return total <= needs if trait.or_less else total >= needs


class CardTrial(Trial, frozen=True, kw_only=True):
    """A throw for one of the skills or weaknesses that are written on the actor's card."""

    trait: str  # in words, so that a command made before the card was edited is refused

    @classmethod
    def lines(cls, actor: Figure) -> tuple[str, ...]:
        """Return the card's lines from which this action reads its traits."""
        raise NotImplementedError

    @classmethod
    def traits(cls, actor: Figure) -> dict[str, Trait]:
        return {str(each): each for each in read_traits(cls.lines(actor))}

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(cls.traits(actor))

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        traits = cls.traits(actor)
        shown = tuple(Option(words, words) for words in traits)
        yield Pick("trait", cls.purpose.capitalize(), next(iter(traits), None), options=shown)
        if values["trait"] in traits:
            yield from cls.missing_fields(traits[values["trait"]])

    def chosen_trait(self, scene: Scene) -> Trait:
        traits = self.traits(scene[self.actor])
        if self.trait not in traits:
            raise Refusal(f"The card has no such {self.purpose}.", "trait")
        return self.fill_in(traits[self.trait])

    def summary(self, scene: Scene) -> str:
        return f"The card says: {self.chosen_trait(scene).line}"


class UseSkill(CardTrial, frozen=True, kw_only=True):
    """Throw for a skill: to succeed, or for how long the task takes."""

    key: ClassVar[str] = "skill"
    label: ClassVar[str] = "Use a skill"
    requires: ClassVar[Needs] = Needs(("work",))
    purpose: ClassVar[str] = "skill"

    @classmethod
    def lines(cls, actor: Figure) -> tuple[str, ...]:
        return actor.card.skills

    def resolve(self, play: Play) -> None:
        trait = self.chosen_trait(play.scene)
        total = self.throw(play, trait)
        passed = self.judge(play, bool(trait.clock) or _is_success(total, trait))
        text = "{who} succeeds with {skill}" if passed else "{who} fails with {skill}"
        play.tell(text, who=play[self.actor], skill=trait.name)
        if passed and trait.clock:
            play.say("{who} takes {time}", who=play[self.actor], time=count(max(total, 0), trait.clock[:-1]))


class FaceWeakness(CardTrial, frozen=True, kw_only=True):
    """Throw for a weakness: to hold out against it, or for how long it is indulged."""

    key: ClassVar[str] = "weakness"
    label: ClassVar[str] = "Throw for a weakness"
    purpose: ClassVar[str] = "weakness"

    @classmethod
    def lines(cls, actor: Figure) -> tuple[str, ...]:
        return actor.card.weaknesses

    def resolve(self, play: Play) -> None:
        actor, trait = play[self.actor], self.chosen_trait(play.scene)
        total = self.throw(play, trait)
        if self.judge(play, total < 1 if trait.clock else _is_success(total, trait), "holds out", "gives way"):
            play.tell("{who} masters a weakness", who=actor)
            return
        play.tell("{who} gives way to {weakness}", who=actor, weakness=trait.name)
        if trait.clock:
            time = max(total, 1)
            CLOCK.give(play, actor.id, Effect("indulging", trait.clock, time))
            play.say("{who} is at it for {time}", who=actor, time=count(time, trait.clock[:-1]))


class PlainThrow(Trial, frozen=True, kw_only=True):
    """A throw that the referee calls for, against any number."""

    key: ClassVar[str] = "plain_throw"
    label: ClassVar[str] = "Throw against a number"
    group: ClassVar[str] = "Referee"
    purpose: ClassVar[str] = "test"
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING

    task: str = ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Text("task", "At what", "", "Such as picking the lock.", required=False)
        yield from cls.missing_fields(Trait("", ""))

    def resolve(self, play: Play) -> None:
        trait = self.fill_in(Trait("", ""))
        passed = self.judge(play, _is_success(self.throw(play, trait), trait))
        text = "{who} succeeds" if passed else "{who} fails"
        if self.task:
            text += " at {task}"
        play.tell(text, who=play[self.actor], task=self.task)

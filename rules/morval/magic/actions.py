"""Casting a spell, from learning or from an artefact."""

from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.explain import listed
from rules.engine.fields import Field, Option, Pick, Toggle, Values
from rules.engine.needs import Aim
from rules.engine.secrecy import countable
from rules.morval.magic import detection, outcome
from rules.morval.magic.attempt import Attempt
from rules.morval.magic.command import CastCommand
from rules.morval.magic.counter import aims_of_counter, counter
from rules.morval.magic.last_spell import remember_last_spell
from rules.morval.magic.questions import Questions
from rules.morval.magic.repertoire import artefacts, mpu_left, repertoire, why_cannot_cast_unaided
from rules.morval.measuring.areas import figures_caught
from rules.morval.spell import Kind
from rules.morval.terms import Figure, Play, Scene

_OWN_COURSE: dict[Kind, Callable[[Attempt], None]] = {
    "counter": counter,
    "detect_magic": detection.detect_magic,
    "sense_life": detection.sense_life,
    "detect_lie": detection.detect_lie,
}


class Cast(CastCommand, frozen=True, kw_only=True):
    """Cast a spell that the figure has learnt, or that an artefact in its kit gives."""

    key: ClassVar[str] = "cast"
    label: ClassVar[str] = "Cast"
    shown_as: ClassVar[str] = "spell"

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return cls.lends_artefact or bool(repertoire(actor, scene.rules))

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules = scene.rules
        if cls.lends_artefact:
            keys = [key for key in rules.spells if rules.in_use("spells", key)]
            items: Mapping[str, str] = dict.fromkeys(keys, "")
        else:
            keys, items = repertoire(actor, rules), artefacts(actor, rules)
        shown = tuple(_spell_option(scene, actor, key, items) for key in keys)
        yield Pick("spell", "Spell", next((each.value for each in shown if not each.why_not), None), options=shown)
        if (key := values["spell"]) not in rules.spells:
            return
        from_artefact = key in items
        if items.get(key) and not why_cannot_cast_unaided(actor, rules, key):
            yield Toggle("own_mpu", "Cast it with MPU, not the artefact", False, section="More")
            from_artefact = not values["own_mpu"]
        yield from Questions(scene, actor, key, values, from_artefact=from_artefact)

    def aims(self, scene: Scene) -> Iterator[Aim]:
        if self.chosen_spell(scene).effect == "counter":
            return aims_of_counter(scene, self)
        return super().aims(scene)

    def summary(self, scene: Scene) -> str:
        spell, cost = self.chosen_spell(scene), self.cost(scene)
        price = "No MPU" if self.artefact(scene) else f"{cost} of {mpu_left(scene[self.actor])} MPU"
        measured = f'{gap:g}" of ' if scene.board and (gap := self.range(scene)) else ""
        return f"{price}, range {measured}{spell.reach}. {spell.text}{self._catch_words(scene)}".strip()

    def _catch_words(self, scene: Scene) -> str:
        """Say whom a spell's area would catch, of those in sight."""
        spell, aim = self.chosen_spell(scene), self.aim_point(scene)
        if aim is None or spell.target != "figures" or not spell.across:
            return ""
        inside = countable(figures_caught(scene, spell, scene[self.actor], aim, spell.across))
        names = [each.name for each in inside if not (spell.spares_warned and each.id in self.warned)]
        return f" It would catch {listed(names) or 'nobody in sight'}."

    def resolve(self, play: Play) -> None:
        attempt = Attempt(play, self)
        before = replace(play.scene, figures=play.scene.figures.copy())
        course = outcome.reverse if self.reverse else _OWN_COURSE.get(attempt.spell.effect, outcome.cast)
        course(attempt)
        if attempt.worked and attempt.spell.effect != "counter":
            remember_last_spell(play, attempt.casting(), before)


class UseArtefact(Cast, frozen=True, kw_only=True):
    """The referee's casting of any spell for a figure, as from an artefact that need not be in the kit."""

    key: ClassVar[str] = "use_artefact"
    label: ClassVar[str] = "Use an artefact's spell"
    group: ClassVar[str] = "Magic"
    referee_only: ClassVar[bool] = True
    lends_artefact: ClassVar[bool] = True


def _spell_option(scene: Scene, actor: Figure, key: str, items: Mapping[str, str]) -> Option:
    spell = scene.rules.spells[key]
    if key in items:
        return Option(key, spell.name, hint=items[key])
    price = f"{spell.cost} MPU{' or more' if spell.by_amount else ''}"
    return Option(key, spell.name, why_cannot_cast_unaided(actor, scene.rules, key), hint=f"{price}, {spell.reach}")

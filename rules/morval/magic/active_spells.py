"""Spells that are still at work, on figures or on the ground."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.conditions import time_words
from rules.engine.display import Sign
from rules.engine.fields import Option
from rules.engine.secrecy import UNKNOWN_CAUSE
from rules.morval.figure.effects import CLOCK
from rules.morval.spell import Spell
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.terms import Play, Scene

EffectOrArea = TypeVar("EffectOrArea", Effect, Area)


class ActiveSpell(Struct, frozen=True):
    """A spell that is still at work: all that is left of one casting."""

    casting: Casting
    spell: Spell
    effects: tuple[tuple[str, Effect], ...]  # with their bearers, those in sight first
    area: Area | None

    @property
    def key(self) -> str:
        """What a command calls this spell. It reaches players, so it never holds the id of a caster, who may hide."""
        return self.area.id if self.area else f"{self.bearers[0]}:{self.effect.condition}:{self.effect.clock}"

    @property
    def bearers(self) -> tuple[str, ...]:
        return tuple(bearer for bearer, _ in self.effects)

    @property
    def effect(self) -> Effect:
        return self.effects[0][1]

    def is_unseen(self, scene: Scene) -> bool:
        """Whether the spell is on a figure and has no outward sign."""
        return not self.area and scene.rules.conditions[self.effect.condition].unseen

    def thrower(self, scene: Scene) -> str | None:
        """Return the figure that throws for the spell's lasting: its bearer, or the caster of an area."""
        if not self.area:
            return self.bearers[0]
        return self.casting.caster if self.casting.caster in scene.figures else None

    @property
    def unexplained(self) -> bool:
        """Whether no player saw it cast."""
        if self.area:
            return self.area.unexplained
        return any(effect.unexplained or effect.secret for _, effect in self.effects)

    def cause(self, scene: Scene) -> str:
        """Return the `caused_by` fact to give with any words that name the spell."""
        return UNKNOWN_CAUSE if self.unexplained else _caster(scene, self.casting)

    def option(self, scene: Scene) -> Option:
        """Return the spell as an option in a form, with other words for those who did not see it cast."""
        if not self.area:
            bearer = scene[self.bearers[0]]
            state = scene.rules.conditions[self.effect.condition].label
            outward = f"A spell on {bearer.name}" if self.effect.secret else f"What leaves {bearer.name} {state}"
            sign = Sign(self.cause(scene), outward)
            return Option(self.key, f"{self.spell.name} on {bearer.name}", about=bearer.id, sign=sign)
        label = self.area.label
        if self.area.clock != "lasting":
            label += f", {time_words(self.area.left, self.area.clock)} left"
        return Option(self.key, label, sign=sign_of(scene, self.area))


def _caster(scene: Scene, casting: Casting | None) -> str:
    return casting.caster if casting and casting.caster in scene.figures else ""


def sign_of(scene: Scene, area: Area) -> Sign:
    """Return what an onlooker sees of a spell on the ground.

    A cloud is there for anyone to see, whoever made it. Other spells on the ground do not show.
    """
    spell = _spell(scene, area.casting) if area.casting else None
    if area.obscures or (spell and spell.obscures):
        outward = "A cloud of smoke"
    elif spell and spell.effect == "stun":
        outward = "A cloud of gas"
    else:
        outward = "A cloud" if area.at else ""
    return Sign(UNKNOWN_CAUSE if area.unexplained else _caster(scene, area.casting), outward, area.at, area.across)


def active_spells(scene: Scene) -> list[ActiveSpell]:
    """Return every spell that is still at work, on living figures or on the ground."""
    borne: defaultdict[Casting, list[tuple[str, Effect]]] = defaultdict(list)
    for figure in sorted(scene.figures.values(), key=lambda figure: figure.hidden):
        for effect in figure.status.effects:
            if effect.casting and figure.status.harm != "dead":
                borne[effect.casting].append((figure.id, effect))
    areas = {area.casting: area for area in scene.ground.areas if area.casting}
    return [
        ActiveSpell(casting, _spell(scene, casting), tuple(borne.get(casting, ())), areas.get(casting))
        for casting in dict.fromkeys([*borne, *areas])
    ]


def _spell(scene: Scene, casting: Casting) -> Spell:
    """Return a casting's spell, or a blank one if it has outlived its entry in the house rules."""
    return scene.rules.spells.get(casting.spell) or Spell("A forgotten spell", 0)


def castings(scene: Scene) -> list[Casting]:
    """Return the castings of the spells that are still at work, and of those cast in this move."""
    just_cast = (each.stance.last_spell for each in scene.figures.values())
    return [*(each.casting for each in active_spells(scene)), *(each.casting for each in just_cast if each)]


def next_serial(scene: Scene) -> int:
    return 1 + max((each.serial for each in castings(scene)), default=0)


def add_area(play: Play, area: Area) -> None:
    """Lay a spell on the ground, unless it has no time to run."""
    if area.clock == "lasting" or area.left > 0:
        play.set_ground(areas=(*play.scene.ground.areas, area))


def alter_area(play: Play, area: Area, to: Area | None) -> None:
    """Replace a spell on the ground or, with None, remove it."""
    areas = (to if each.id == area.id else each for each in play.scene.ground.areas)
    play.set_ground(areas=tuple(each for each in areas if each))


def set_held(play: Play, active: ActiveSpell, held: bool) -> None:
    casting = replace(active.casting, held=held)
    _rewrite_effects(play, active, lambda effect: replace(effect, casting=casting))
    if active.area:
        alter_area(play, active.area, replace(active.area, casting=casting))


def give_back_a_move(play: Play, active: ActiveSpell) -> None:
    """Add the move that is about to be counted off, so that a held spell does not run down."""
    _rewrite_effects(play, active, _a_move_longer)
    if active.area:
        alter_area(play, active.area, _a_move_longer(active.area))


def _a_move_longer(part: EffectOrArea) -> EffectOrArea:
    return replace(part, left=part.left + 1) if part.clock == "moves" else part


def end_spell(play: Play, active: ActiveSpell) -> None:
    """End a spell wherever it is at work, and say so."""
    _rewrite_effects(play, active, lambda _: None)
    for bearer, effect in active.effects:
        CLOCK.say_it_ended(play, bearer, effect)
    if active.area:
        alter_area(play, active.area, None)
        say_of_area(play, active.area, "ends", "clears")


def _rewrite_effects(play: Play, active: ActiveSpell, change: Callable[[Effect], Effect | None]) -> None:
    """Apply `change` to each of the spell's effects, removing those for which it returns None."""
    for bearer in active.bearers:
        effects = (
            change(effect) if effect.casting == active.casting else effect for effect in play[bearer].status.effects
        )
        play.set_status(bearer, effects=tuple(each for each in effects if each))


def say_of_area(play: Play, area: Area, what: str, cloud_does: str = "") -> None:
    """Say what a spell on the ground does. If it is a cloud, those who did not see it cast read `cloud_does`."""
    sign = sign_of(play.scene, area)
    outward = f"{sign.outward} {cloud_does}" if sign.outward and cloud_does else ""
    facts = {"caused_by": sign.cause, "outward": outward, "at": sign.at}
    caster = play.scene.figures.get(area.casting.caster) if area.casting else None
    if caster:
        play.say("{who}'s {area} {what}", who=caster, area=area.label, what=what, **facts)
    else:
        play.say("{area} {what}", area=area.label, what=what, **facts)

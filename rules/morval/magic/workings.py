"""Spells that are still at work, on figures or on the ground."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.calendar import HOURS_A_DAY
from rules.explain import count
from rules.fields import Option
from rules.morval.condition import say_it_ended
from rules.morval.magic.spell import Spell
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.terms import Play, Scene

Part = TypeVar("Part", Effect, Area)


class Working(Struct, frozen=True):
    """All that is left of one casting."""

    casting: Casting
    spell: Spell
    effects: tuple[tuple[str, Effect], ...]  # with their bearers, those in sight first
    area: Area | None

    @property
    def key(self) -> str:
        """Reaches players, so it never holds the id of the caster, who may be hidden."""
        return self.area.id if self.area else f"{self.bearers[0]}:{self.effect.condition}:{self.effect.clock}"

    @property
    def bearers(self) -> tuple[str, ...]:
        return tuple(bearer for bearer, _ in self.effects)

    @property
    def effect(self) -> Effect:
        return self.effects[0][1]

    def unseen(self, scene: Scene) -> bool:
        return not self.area and scene.rules.conditions[self.effect.condition].unseen

    def seen_with(self, scene: Scene) -> str | None:
        """The figure that someone must be able to see in order to know of the spell."""
        if not self.area:
            return self.bearers[0]
        return self.casting.caster if self.casting.caster in scene.figures else None

    def option(self, scene: Scene) -> Option:
        if not self.area:
            label = f"{self.spell.name} on {scene[self.bearers[0]].name}"
        elif self.area.clock == "lasting":
            label = self.area.label
        else:
            label = f"{self.area.label}, {time_words(self.area.left, self.area.clock)} left"
        return Option(self.key, label, about=self.seen_with(scene))


def time_words(left: int, clock: str) -> str:
    if clock == "hours" and left % HOURS_A_DAY == 0:
        return count(left // HOURS_A_DAY, "day")
    return count(left, clock.removesuffix("s"))


def workings(scene: Scene) -> list[Working]:
    borne: defaultdict[Casting, list[tuple[str, Effect]]] = defaultdict(list)
    for figure in sorted(scene.figures.values(), key=lambda figure: figure.hidden):
        for effect in figure.status.effects:
            if effect.casting and figure.status.harm != "dead":
                borne[effect.casting].append((figure.id, effect))
    areas = {area.casting: area for area in scene.ground.areas if area.casting}
    return [
        Working(casting, _spell(scene, casting), tuple(borne.get(casting, ())), areas.get(casting))
        for casting in dict.fromkeys([*borne, *areas])
    ]


def _spell(scene: Scene, casting: Casting) -> Spell:
    """A spell can outlive its entry in the house rules."""
    return scene.rules.spells.get(casting.spell) or Spell("A forgotten spell", 0)


def next_serial(scene: Scene) -> int:
    return 1 + max((each.casting.serial for each in workings(scene)), default=0)


def add_area(play: Play, area: Area) -> None:
    if area.clock == "lasting" or area.left > 0:
        play.set_ground(areas=(*play.scene.ground.areas, area))


def alter_area(play: Play, area: Area, to: Area | None) -> None:
    areas = (to if each.id == area.id else each for each in play.scene.ground.areas)
    play.set_ground(areas=tuple(each for each in areas if each))


def set_held(play: Play, working: Working, held: bool) -> None:
    casting = replace(working.casting, held=held)
    _rewrite(play, working, lambda effect: replace(effect, casting=casting))
    if working.area:
        alter_area(play, working.area, replace(working.area, casting=casting))


def give_back_a_move(play: Play, working: Working) -> None:
    _rewrite(play, working, _a_move_longer)
    if working.area:
        alter_area(play, working.area, _a_move_longer(working.area))


def _a_move_longer(part: Part) -> Part:
    return replace(part, left=part.left + 1) if part.clock == "moves" else part


def end(play: Play, working: Working) -> None:
    _rewrite(play, working, lambda _: None)
    for bearer, effect in working.effects:
        say_it_ended(play, bearer, effect)
    if working.area:
        alter_area(play, working.area, None)
        say_of_area(play, working.area, "ends")


def _rewrite(play: Play, working: Working, change: Callable[[Effect], Effect | None]) -> None:
    for bearer in working.bearers:
        effects = (change(each) if each.casting == working.casting else each for each in play[bearer].status.effects)
        play.set_status(bearer, effects=tuple(each for each in effects if each))


def say_of_area(play: Play, area: Area, what: str) -> None:
    """Naming the caster withholds the line from those who cannot see the area."""
    caster = play.scene.figures.get(area.casting.caster) if area.casting else None
    if caster:
        play.say("{who}'s {area} {what}", who=caster, area=area.label, what=what)
    else:
        play.say("{area} {what}", area=area.label, what=what)

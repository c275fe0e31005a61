"""Keeping a spell going and letting it go: Hold, lapsing, rot, and a caster ending their own spell."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.explain import Verdict, count
from rules.engine.fields import Field, Pick, Values
from rules.engine.needs import Needs
from rules.morval.action import FigureAction
from rules.morval.figure.gate import GATE
from rules.morval.hazards.obstacles import find_obstacle, obstacle_with_id, weaken
from rules.morval.magic.active_spells import (
    ActiveSpell,
    active_spells,
    alter_area,
    end_spell,
    give_back_a_move,
    say_of_area,
    set_held,
)
from rules.morval.magic.repertoire import mpu_left, spend_mpu
from rules.morval.state.effect import Area
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

LASTS = Verdict("lasts", "the spell lasts", success=True)
LAPSES = Verdict("lapses", "the spell lapses")


class OwnSpell(FigureAction, frozen=True, kw_only=True):
    """Something done to one of the actor's spells. It does not take the move's action."""

    rule: ClassVar[str] = "magic"
    group: ClassVar[str] = "Magic"
    throws: ClassVar[bool] = False

    which: str

    @classmethod
    def applies_to(cls, active: ActiveSpell) -> bool:
        """Whether this action can be done to that spell."""
        raise NotImplementedError

    @classmethod
    def candidates(cls, scene: Scene, actor: Figure) -> list[ActiveSpell]:
        return [
            active for active in active_spells(scene) if active.casting.caster == actor.id and cls.applies_to(active)
        ]

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(cls.candidates(scene, actor))

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        shown = tuple(each.option(scene) for each in cls.candidates(scene, actor))
        yield Pick("which", "Spell", shown[0].value if len(shown) == 1 else None, options=shown)

    def chosen_spell(self, play: Play) -> ActiveSpell:
        for active in self.candidates(play.scene, play[self.actor]):
            if active.key == self.which:
                return active
        raise Refusal("Choose one of the spells listed.", "which")

    def tell(self, play: Play, verb: str, active: ActiveSpell) -> None:
        text, nameless = f"{{who}} {verb} {{spell}}", f"{{who}} {verb} a spell"
        play.tell(
            text, who=play[self.actor], spell=active.spell.name, caused_by=active.cause(play.scene), outward=nameless
        )


class Hold(OwnSpell, frozen=True, kw_only=True):
    """Begin to pay MPU in each move, so that a spell neither lapses nor runs down."""

    key: ClassVar[str] = "hold_spell"
    label: ClassVar[str] = "Hold a spell"
    verb: ClassVar[str] = "Hold"
    requires: ClassVar[Needs] = Needs(("cast",))
    routine: ClassVar[bool] = True

    @classmethod
    def applies_to(cls, active: ActiveSpell) -> bool:
        return active.spell.holdable and not active.casting.held

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if not actor.card.mpu_max:
            return f"{actor.name} has no MPU with which to hold a spell."
        return ""

    def summary(self, scene: Scene) -> str:
        return f"{_hold_cost(scene)} MPU at the end of each move."

    def resolve(self, play: Play) -> None:
        active = self.chosen_spell(play)
        set_held(play, active, True)
        self.tell(play, "holds", active)


class Release(OwnSpell, frozen=True, kw_only=True):
    """Stop paying to hold a spell, which then runs its course."""

    key: ClassVar[str] = "release_spell"
    label: ClassVar[str] = "Stop holding a spell"
    verb: ClassVar[str] = "Release"

    @classmethod
    def applies_to(cls, active: ActiveSpell) -> bool:
        return active.casting.held

    def resolve(self, play: Play) -> None:
        active = self.chosen_spell(play)
        set_held(play, active, False)
        self.tell(play, "stops holding", active)


class EndSpell(OwnSpell, frozen=True, kw_only=True):
    """End one of the actor's own spells at once."""

    key: ClassVar[str] = "end_spell"
    label: ClassVar[str] = "End a spell"
    verb: ClassVar[str] = "End it"

    @classmethod
    def applies_to(cls, active: ActiveSpell) -> bool:
        """Whether the spell can be ended at will. One with a set time cannot, or nobody would pay to reverse it."""
        return active.spell.holdable or (active.area or active.effect).clock == "lasting"

    def resolve(self, play: Play) -> None:
        active = self.chosen_spell(play)
        end_spell(play, active)
        self.tell(play, "ends", active)


def keep_spells(play: Play) -> None:
    """At the end of a move, let wood rot, charge for held spells, and throw for those that can lapse."""
    for active in active_spells(play.scene):
        if active.area and active.area.obstacle:
            _rot(play, active.area, active.casting.margin)
        elif active.casting.held and _pay_to_hold(play, active):
            give_back_a_move(play, active)
        elif active.spell.lapses_on is not None and _lapses(play, active, active.spell.lapses_on):
            end_spell(play, active)
        elif active.casting.held:
            set_held(play, active, False)


def _hold_cost(scene: Scene) -> int:
    return max(scene.rules.number("casting", "hold"), 0)


def _pay_to_hold(play: Play, active: ActiveSpell) -> bool:
    """Charge the caster for holding a spell, and return whether it is still held."""
    caster, cost, name = play.scene.figures.get(active.casting.caster), _hold_cost(play.scene), active.spell.name
    if caster is None:
        return False
    cause = active.cause(play.scene)
    if GATE.forbidden(caster, play.rules, "cast") or mpu_left(caster) < cost or not active.spell.holdable:
        play.say("{who} can no longer hold {spell}", who=caster, spell=name, gives_away=[caster.id], caused_by=cause)
        return False
    spend_mpu(play, caster.id, cost)
    play.say(
        "{who} pays {mpu} MPU to hold {spell}",
        who=caster,
        mpu=cost,
        spell=name,
        gives_away=[caster.id],
        caused_by=cause,
    )
    return True


def _lapses(play: Play, active: ActiveSpell, on: int) -> bool:
    """Throw and settle whether a spell lapses in this move."""
    die = d10(f"{active.spell.name} lasting", active.thrower(play.scene))
    unnoticed = active.is_unseen(play.scene) or active.unexplained
    total = play.throw(die, needs=on + 1, unnoticed=unnoticed, caused_by=active.cause(play.scene))
    return play.settle(LAPSES if total <= on else LASTS, lambda: (LASTS, LAPSES), more=True) == LAPSES


def _rot(play: Play, area: Area, margin: int) -> None:
    """Weaken a rotting obstacle by half the margin a move, with odd halves carried over."""
    if (was := obstacle_with_id(play.scene, area.obstacle)) is None or was.breached:
        alter_area(play, area, None)
        return
    points = margin * (area.age + 1) // 2 - margin * area.age // 2
    weaken(play, area.obstacle, points)
    obstacle = find_obstacle(play.scene, area.obstacle, even_breached=True)
    alter_area(play, area, None if obstacle.breached else replace(area, age=area.age + 1))
    if obstacle.breached:
        say_of_area(play, area, f"turns {obstacle.name} to dust")
    elif points:
        say_of_area(play, area, f"takes {count(points, 'point')} off {obstacle.name}, leaving {obstacle.strength}")

"""Throws that a spell calls for after it is cast: moving while levitating or giddy, and walking into gas."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.actions import Choice, Due
from rules.engine.explain import Verdict
from rules.engine.fields import Field, Pick, Values
from rules.engine.needs import NOTHING, Needs
from rules.morval.action import FigureAction
from rules.morval.chapter import DueOrder
from rules.morval.figure.condition import penalties
from rules.morval.figure.effort import mark_move
from rules.morval.figure.harm import VERBS
from rules.morval.figure.owed_throws import clear_owed_throw
from rules.morval.magic.active_spells import ActiveSpell, active_spells
from rules.morval.magic.effects import stunning_blow
from rules.morval.movement.actions import MOVING
from rules.morval.movement.allowance import INCHES_MARK
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

THROWN_MARK = "spell_move"
GOES = Verdict("goes", "can move", success=True)
STAYS = Verdict("stays", "cannot move")


def _moving_spell(scene: Scene, figure: Figure) -> str:
    """Return the condition that decides how far the figure moves, if one does."""
    keys = [effect.condition for effect in figure.status.effects]
    return next((key for key in scene.rules.tables["spell_moves"].rows if key in keys), "")


class SpellMove(FigureAction, frozen=True, kw_only=True):
    """Throw for how far a levitating or giddy figure may go in this move."""

    key: ClassVar[str] = "spell_move"
    label: ClassVar[str] = "Move under a spell"
    rule: ClassVar[str] = "magic"
    group: ClassVar[str] = "Magic"
    requires: ClassVar[Needs] = MOVING

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(_moving_spell(scene, actor))

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if not _moving_spell(scene, actor):
            return f"No spell decides how far {actor.name} moves."
        if scene.in_encounter and THROWN_MARK in actor.stance.move_marks:
            return f"{actor.name} has thrown for this move's distance."
        return ""

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        key = _moving_spell(play.scene, actor)
        modifiers = play.rules.modifier("spell_moves", key), *penalties(actor, play.rules, "every")
        inches = play.throw(d10("inches moved", actor.id), *modifiers, *self.free, needs=1)
        goes = play.settle(GOES if inches > 0 else STAYS, lambda: (GOES, STAYS)) == GOES
        play.set_stance(actor.id, moved=actor.stance.moved or goes)
        mark_move(play, actor.id, THROWN_MARK)
        if play.scene.board:
            mark_move(play, actor.id, f"{INCHES_MARK}{max(inches, 1) if goes else 0}")
        if not goes:
            play.tell("{who} gets nowhere this move", who=actor)
        elif key == "levitating":
            play.tell('{who} floats up to {inches}"', who=actor, inches=max(inches, 1))
            play.say('Each 1" that {who} rises uses 1" of it, and each 2" dropped adds 1"', who=actor)
        else:
            play.tell('{who} staggers up to {inches}"', who=actor, inches=max(inches, 1))


def spell_moves_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw for distance for each figure that moves under a spell."""
    if not scene.in_encounter:
        return
    for figure in scene.figures.values():
        if figure.status.effects and not SpellMove.why_not(scene, figure):
            state = scene.rules.conditions[_moving_spell(scene, figure)].label
            yield Due(
                f"spell_move:{figure.id}",
                f"{figure.name} is {state}, and throws for distance",
                (figure.id,),
                (Choice("Throw", SpellMove(actor=figure.id)),),
                owners=(figure.id,),
                order=DueOrder.MOVEMENT,
            )


def gas_clouds(scene: Scene) -> list[ActiveSpell]:
    """Return the clouds of gas: the stunning spells that lie on the ground."""
    if not scene.ground.areas:
        return []
    return [active for active in active_spells(scene) if active.area and active.spell.effect == "stun"]


class BreatheGas(FigureAction, frozen=True, kw_only=True):
    """Throw for a figure that is caught in a cloud of gas."""

    key: ClassVar[str] = "breathe_gas"
    label: ClassVar[str] = "Caught in a cloud of gas"
    rule: ClassVar[str] = "magic"
    group: ClassVar[str] = "Magic"
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING

    cloud: str

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return actor.status.harm != "dead" and bool(gas_clouds(scene))

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return f"{actor.name} is dead." if actor.status.harm == "dead" else ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        shown = tuple(each.option(scene) for each in gas_clouds(scene))
        yield Pick("cloud", "Cloud", shown[0].value if shown else None, options=shown)

    def resolve(self, play: Play) -> None:
        actor = play[self.actor]
        cloud = next((each for each in gas_clouds(play.scene) if each.key == self.cloud), None)
        if cloud is None:
            raise Refusal("That cloud has gone.", "cloud")
        verdict = stunning_blow(play, actor, actor.id, cloud.spell.power, None, *self.free)
        if play.scene.board:
            mark_move(play, actor.id, f"gas:{cloud.key}")
            clear_owed_throw(play, actor.id, "gas", cloud.key)
        play.tell(f"The gas {VERBS.get(verdict.key, 'does not harm')} {{who}}", who=actor)

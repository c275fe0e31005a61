"""Moving, resting and hard work."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.fields import Field, Number, Option, Pick, Text, Toggle, Values
from rules.engine.needs import NOTHING, Needs
from rules.engine.progress import Event
from rules.morval.action import FigureAction
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.condition import conditions
from rules.morval.figure.effort import exert
from rules.morval.figure.fatigue import exertion_cost, tire_mount
from rules.morval.figure.mount import set_mount, why_mount_cannot_move
from rules.morval.movement.allowance import Allowance, Gait, Going, allowance, is_fleeing, moving_spells
from rules.morval.movement.riding import ridden_steed, steed_field
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal

MOVING = Needs(("move",), out_of_melee=True)
LOST = "lost"  # among the ground that a move has covered: what a jump has cost

GAITS: dict[Gait, tuple[str, str]] = {
    "walk": ("Walk", "moves"),
    "run": ("Run", "runs"),
    "cautious": ("Cautious", "moves cautiously"),
    "furtive": ("Furtive", "moves furtively"),
    "searching": ("Searching", "moves slowly, searching"),
}


def gait_taken(figure: Figure) -> Gait | None:
    """Return how the figure has moved in this move, if it has."""
    marks = figure.stance.move_marks
    return next((gait for gait in GAITS if f"gait:{gait}" in marks), None) if marks else None


def take_gait(play: Play, figure_id: str, gait: Gait) -> None:
    """Record the gait at which the figure moves in this move."""
    marks, taken = play[figure_id].stance.move_marks, f"gait:{gait}"
    if gait == "searching":
        play.events.append(Event("searches", figure_id))
    if taken not in marks:
        play.set_stance(figure_id, move_marks=(*[mark for mark in marks if not mark.startswith("gait:")], taken))


def travel(play: Play, figure: Figure, steed: Figure | None, *, running: bool) -> None:
    """Record that a figure has moved.

    Neither rider nor steed rests in this move, and the one whose legs ran pays for it.
    """
    for mover in filter(None, (figure, steed)):
        play.set_stance(mover.id, moved=True)
    if not running:
        return
    if steed or not figure.status.mounted:
        exert(play, (steed or figure).id)
    elif play.scene.in_encounter:
        set_mount(play, figure.id, ran=True)
    else:
        tire_mount(play, figure.id, exertion_cost(play.rules))


class Move(FigureAction, frozen=True, kw_only=True):
    """Declare a move at some gait, and be told how far it may go."""

    key: ClassVar[str] = "move"
    label: ClassVar[str] = "Move"
    rule: ClassVar[str] = "movement"
    group: ClassVar[str] = "Getting about"
    verb: ClassVar[str] = "Move"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = MOVING
    routine: ClassVar[bool] = True

    gait: Gait = "walk"
    surface: str = "good"
    slope: bool = False
    ford: float | None = None
    steed: str = ""

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if spells := moving_spells(actor, scene.rules):
            return f"{actor.name} is {spells[0].label}, and throws for distance: see Move under a spell."
        if scene.in_encounter and gait_taken(actor):
            return f"{actor.name} has already moved this move."
        return why_mount_cannot_move(actor, scene.rules)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        gaits = tuple(Option(gait, label, why_not_gait(actor, gait)) for gait, (label, _) in GAITS.items())
        yield Pick("gait", "Gait", "run" if is_fleeing(actor) else "walk", options=gaits)
        if scene.board and actor.at:  # this declares the gait, and the ground is measured as the figure is dragged
            return
        yield Pick("surface", "Ground", "good", options=row_options(scene.rules, "surfaces"))
        yield from steed_field(scene, actor)
        yield Toggle("slope", "On a steep slope", False, section="More")
        yield Number("ford", "Inches of shallow ford", section="More", required=False, low=0, decimals=1)

    def allowance(self, scene: Scene) -> Allowance:
        """Work out how far the figure may go, less whatever a jump has cost it in this move."""
        actor = scene[self.actor]
        chosen_rows(scene.rules, "surfaces", [self.surface], "surface")
        if self.gait == "furtive" and (reason := why_not_gait(actor, self.gait)):
            raise Refusal(reason, "gait")
        going = Going(self.gait, self.surface, self.slope, self.ford or 0)
        allowed = allowance(actor, scene.rules, going, steed=ridden_steed(scene, actor, self.steed))
        if lost := dict(actor.stance.covered).get(LOST, 0) // 100:
            return Allowance(max(allowed.inches - lost, 0), (*allowed.working, f"lost in a jump −{lost}"))
        return allowed

    def summary(self, scene: Scene) -> str:
        cost = ", for a fatigue point" if self._runs(scene) else ""
        away = ", away from the foe" if self.gate.forbidden(scene[self.actor], scene.rules, "advance") else ""
        return f"Up to {self.allowance(scene)}{away}{cost}"

    def resolve(self, play: Play) -> None:
        actor, allowed = play[self.actor], self.allowance(play.scene)
        steed = ridden_steed(play.scene, actor, self.steed)
        gait: Gait = "run" if self._runs(play.scene) else self.gait
        take_gait(play, actor.id, gait)
        travel(play, actor, steed, running=gait == "run" and allowed.inches > 0)
        play.tell(f"{{who}} {GAITS[gait][1] if allowed.inches else 'makes no headway'}", who=actor)
        cards = [actor.id, steed.id] if steed else [actor.id]
        play.say("{who} may go up to {inches}", who=actor, inches=allowed, gives_away=cards)

    def _runs(self, scene: Scene) -> bool:
        return self.gait == "run" or any(is_fleeing(scene[each]) for each in (self.actor, self.steed) if each)


def why_not_gait(figure: Figure, gait: Gait) -> str:
    """Say why the figure cannot use this gait, if it cannot."""
    if gait != "run" and is_fleeing(figure):
        return f"{figure.name} is fleeing, and can only run."
    if gait == "furtive" and figure.card.heavily_armoured:
        return "Nobody moves furtively in heavy or plate armour."
    return ""


class Rest(FigureAction, frozen=True, kw_only=True):
    """Declare a rest. It changes nothing: the end of the move gives a point back to anyone who stayed idle."""

    key: ClassVar[str] = "rest"
    label: ClassVar[str] = "Rest"
    rule: ClassVar[str] = "fatigue"
    group: ClassVar[str] = "Getting about"
    verb: ClassVar[str] = "Rest"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = NOTHING  # even the helpless rest

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        stance = actor.stance
        if actor.status.harm == "dead" or "floundering" in conditions(actor):
            return cls.gate.forbidden(actor, scene.rules, "act")
        if stance.foes or is_fleeing(actor):
            return f"{actor.name} is {'in melee' if stance.foes else 'fleeing'}."
        if scene.in_encounter and (stance.acted or stance.moved or stance.exerted):
            return f"{actor.name} has already {stance.acted or 'moved'} this move."
        return "" if actor.status.fatigue else f"{actor.name} has spent no fatigue points."

    def summary(self, scene: Scene) -> str:
        return "A fatigue point comes back at the end of each move in which the figure does nothing"

    def resolve(self, play: Play) -> None:
        play.tell("{who} rests", who=play[self.actor])


class Toil(FigureAction, frozen=True, kw_only=True):
    """Spend the move on strenuous work, for a fatigue point."""

    key: ClassVar[str] = "toil"
    label: ClassVar[str] = "Do strenuous work"
    rule: ClassVar[str] = "fatigue"
    group: ClassVar[str] = "Getting about"
    verb: ClassVar[str] = "Work"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("work",), action="worked", strenuous=True, out_of_melee=True)
    routine: ClassVar[bool] = True

    work: str = ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Text("work", "At what", "", "Such as rowing or digging.", required=False)

    def summary(self, scene: Scene) -> str:
        return "Takes the move, and costs a fatigue point"

    def resolve(self, play: Play) -> None:
        play.tell("{who} works hard" + (" at {work}" if self.work else ""), who=play[self.actor], work=self.work)

"""Declaring a CT's actions, and throwing initiative for them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, ClassVar

from rules.engine.explain import count, listed
from rules.engine.fields import Field, Number, Option, Pick, Values
from rules.engine.needs import ANYWHERE, Needs
from rules.mythus.action import DECIDING, FigureAction, TableAction
from rules.mythus.fight.questions import NUMBERS_HELP, checked_move, move_options, target_field
from rules.mythus.fight.suggesting import likely_foe, likely_plan
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.turn.allowed import step_for, why_not_move
from rules.mythus.turn.moves import Move, moves
from rules.mythus.turn.sequence import segments_taken
from rules.mythus.turn.timeline import awaiting_initiative, catch_up, fighting_unseen, roll_initiative
from rules.refusal import Refusal

SLOTS = ("first", "second", "third", "fourth", "fifth", "sixth")
ROOM_HELP = "A Critical Turn (CT) has room for as many segments as PNSpd, which is Neural Speed."
DEFEND = Option("", "Only defend", hint="Every attack is kept for parrying.")


def describe_plan(plan: Sequence[Move]) -> str:
    """Describe a plan, as in "Jab ×2, Cross"."""
    runs = ((name, len(list(run))) for name, run in groupby(move.name for move in plan))
    return ", ".join(f"{name} ×{times}" if times > 1 else name for name, times in runs) or "only defend"


def _declare(play: Play, figure_id: str, plan: Sequence[Move], target_id: str) -> None:
    figure = play[figure_id]
    steps = tuple(step_for(figure, move, target_id) for move in plan)
    play.set_stance(figure_id, plan=steps, foe=target_id if plan else figure.stance.foe)
    play.say("{who}'s plan: {plan}", who=figure, plan=describe_plan(plan), gives_away=[figure_id])


class Plan(FigureAction, frozen=True, kw_only=True):
    """Declare a CT's actions and throw initiative. After that throw, it changes only what is still to be done."""

    key: ClassVar[str] = "plan"
    label: ClassVar[str] = "Plan the CT"
    rule: ClassVar[str] = "sequence"
    routine: ClassVar[bool] = True
    verb: ClassVar[str] = "Declare"
    has_odds: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(DECIDING.abilities, reach=ANYWHERE)  # each step is measured as it is carried out

    target: str = ""
    first: str = ""
    second: str = ""
    third: str = ""
    fourth: str = ""
    fifth: str = ""
    sixth: str = ""
    circumstances: int = 0
    habit: bool = True  # whether it is offered again in later CTs

    @classmethod
    def of(cls, actor_id: str, target_id: str, keys: Sequence[str], **more: Any) -> "Plan":
        """Build the command from a list of moves' keys."""
        slots: dict[str, Any] = dict(zip(SLOTS, keys, strict=False))
        return cls(actor=actor_id, target=target_id, **slots, **more)

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return scene.in_encounter

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if scene.in_encounter else "Between fights nobody waits for a turn."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from target_field(scene, actor)
        known, target = moves(actor, scene.rules), values["target"] or ""
        likely = _likely_keys(scene, actor, known, target)
        plan: list[Move] = []
        for slot in SLOTS:
            options = move_options(scene, actor, known, target, plan)
            possible = [option.value for option in options if not option.why_not]
            if plan and not possible:
                break
            on_course = [move.key for move in plan] == likely[: len(plan)]
            default = likely[len(plan)] if on_course and len(likely) > len(plan) else ""
            if default not in possible:
                default = ""
            if plan:
                later = (Option("", "Nothing more"), *(Option(key, known[key].name) for key in possible))
                help_text = f"What comes before takes {_time_taken(scene, actor, plan)}"
                yield Pick(slot, "Then", default, help_text, required=False, options=later)
            else:
                ranked = sorted((*options, DEFEND), key=lambda each: each.value != default)
                yield Pick(slot, "First", default, f"{NUMBERS_HELP} {ROOM_HELP}", required=False, options=tuple(ranked))
            if values[slot] not in possible:
                break
            plan.append(known[values[slot]])
        help_text = "For surprise, footing, range and the like. It lasts until the CT ends."
        now = actor.stance.circumstances
        yield Number("circumstances", "Added to FAC", now, help_text, "More", required=False)

    def _moves(self, scene: Scene) -> list[Move]:
        """Return the planned moves, refusing any that cannot follow those before it."""
        actor, plan = scene[self.actor], list[Move]()
        known = moves(actor, scene.rules)
        for slot in SLOTS:
            if key := getattr(self, slot):
                plan.append(checked_move(scene, actor, known, key, self.target, slot, plan))
        return plan

    def summary(self, scene: Scene) -> str:
        plan = self._moves(scene)
        return f"{describe_plan(plan)}: {_time_taken(scene, scene[self.actor], plan)}" if plan else DEFEND.hint

    def resolve(self, play: Play) -> None:
        plan, actor = self._moves(play.scene), play[self.actor]
        _declare(play, self.actor, plan, self.target)
        if actor.stance.circumstances != self.circumstances:
            play.set_stance(self.actor, circumstances=self.circumstances)
        if plan and self.habit:
            play.set_stance(self.actor, usual=tuple(move.key for move in plan))
        if actor.stance.start is None:
            roll_initiative(play, self.actor, *self.free)
        catch_up(play, self.actor)
        play.tell("{who} throws for initiative" if actor.stance.start is None else "{who} changes plan", who=actor)


def _likely_keys(scene: Scene, actor: Figure, known: dict[str, Move], target_id: str) -> list[str]:
    """Return the plan as it stands or, if it can no longer begin, the likeliest, such as an escape."""
    keys = [step.move for step in actor.stance.plan]
    if keys and keys[0] in known and not why_not_move(scene, actor, known[keys[0]], target_id):
        return keys
    return [move.key for move in likely_plan(scene, actor, target_id)]


def _time_taken(scene: Scene, actor: Figure, plan: Sequence[Move]) -> str:
    stance = actor.stance
    used = segments_taken([*stance.done, *(move.step for move in plan)], scene.rules) + stance.lost + stance.delay
    return f"{count(used, 'segment')}, and PNSpd is {actor.card['PNSpd']}."


def waiting_on_referee(scene: Scene) -> list[Figure]:
    """Return the referee's figures that have yet to throw initiative. Those out of sight throw theirs apart."""
    return [figure for figure in awaiting_initiative(scene) if not figure.played] or fighting_unseen(scene)


class Initiative(TableAction, frozen=True, kw_only=True):
    """Give each of the referee's figures that has no plan its likeliest, and throw its initiative."""

    key: ClassVar[str] = "initiative"
    label: ClassVar[str] = "Initiative for the referee's figures"
    rule: ClassVar[str] = "sequence"
    routine: ClassVar[bool] = True
    group: ClassVar[str] = "Time"
    throws: ClassVar[bool] = False

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return bool(waiting_on_referee(scene))

    def resolve(self, play: Play) -> None:
        waiting = waiting_on_referee(play.scene)
        if not waiting:
            raise Refusal("Every one of the referee's figures has its initiative.")
        for figure in waiting:
            target = likely_foe(play.scene, figure)
            _declare(play, figure.id, likely_plan(play.scene, figure, target), target)
            roll_initiative(play, figure.id)
            catch_up(play, figure.id)
        slots = {f"who{index}": figure for index, figure in enumerate(waiting)}
        named = (
            listed([f"{{{slot}}}" for slot in slots])
            if len(slots) <= 3 or waiting[0].hidden
            else "the referee's figures"
        )
        play.tell(f"Initiative is thrown for {named}", **slots)


class Forgo(FigureAction, frozen=True, kw_only=True):
    """Drop the rest of the plan, keeping its attacks for parrying."""

    key: ClassVar[str] = "forgo"
    label: ClassVar[str] = "Hold back"
    rule: ClassVar[str] = "sequence"
    routine: ClassVar[bool] = True
    group: ClassVar[str] = "Fighting"
    verb: ClassVar[str] = "Hold back"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = DECIDING

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(actor.stance.plan)

    def summary(self, scene: Scene) -> str:
        return "The rest of the plan is dropped, and its attacks are kept for parrying."

    def resolve(self, play: Play) -> None:
        play.set_stance(self.actor, plan=())
        play.tell("{who} holds back", who=play[self.actor])

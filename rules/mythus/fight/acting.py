"""Carrying out one action, and the choices that a holder makes without one."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.explain import Modifier, signed
from rules.engine.fields import Field, Number, Pick, Toggle, Values
from rules.engine.needs import NOTHING, Aim, Needs
from rules.mythus.action import FigureAction
from rules.mythus.checks.joss import check_joss, joss_field, spend_joss
from rules.mythus.fight.attack import Attack
from rules.mythus.fight.distance import enforced_aim, inches_between, nearest_dropped, out_of_reach
from rules.mythus.fight.questions import NUMBERS_HELP, checked_move, describe_move, move_options, target_field
from rules.mythus.fight.suggesting import suggestions
from rules.mythus.figure.condition import joss_left, victim_of
from rules.mythus.rulebook import total
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.tables import RANGES
from rules.mythus.turn import grips, hands
from rules.mythus.turn.allowed import NEEDS, aimed_at, step_for
from rules.mythus.turn.chances import ATTACK_DIFFICULTY, fac, own_fac, own_terms
from rules.mythus.turn.moves import Move, moves
from rules.mythus.turn.timeline import record_step, why_not_its_turn
from rules.refusal import Refusal

UNROLLED = ("pick_up", "break_away")


class Act(FigureAction, frozen=True, kw_only=True):
    """Carry out one move, in place of the next one planned. Only the referee can do so out of turn."""

    key: ClassVar[str] = "act"
    label: ClassVar[str] = "Act now"
    shown_as: ClassVar[str] = "blow"
    rule: ClassVar[str] = "attacks"
    requires: ClassVar[Needs] = Needs(("act",))

    using: str
    target: str = ""
    joss: int = 0
    aim: bool = False
    distance: int | None = None

    @classmethod
    def why_player_waits(cls, scene: Scene, actor: Figure) -> str:
        return why_not_its_turn(scene, actor)

    def also_requires(self, scene: Scene) -> Needs | None:
        move = moves(scene[self.actor], scene.rules).get(self.using)
        return NEEDS[move.kind] if move else None

    def aims(self, scene: Scene) -> Iterator[Aim]:
        actor = scene[self.actor]
        move = moves(actor, scene.rules).get(self.using)
        if move and (aim := enforced_aim(scene, actor, move, self.target)):
            yield aim

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from target_field(scene, actor)
        known, target = moves(actor, scene.rules), values["target"] or ""
        options = move_options(scene, actor, known, target)
        likely = [step.move for step in actor.stance.plan[:1]]
        likely += [move.key for move in suggestions(scene, actor, target)]
        possible = [option.value for option in options if not option.why_not]
        default = next((key for key in likely if key in possible), None)
        ranked = tuple(sorted(options, key=lambda each: each.value != default))
        yield Pick("using", "With", default, NUMBERS_HELP, options=ranked)
        move = known.get(values["using"])
        if move is None or move.kind in UNROLLED:
            return
        if move.ranges and inches_between(actor, scene.figures.get(target)) is None:
            bands = ", ".join(f"{name} {most}" for name, most in zip(RANGES, move.ranges, strict=False))
            yield Number("distance", "Distance", None, f"Up to: {bands}.", required=False, low=0, high=9999)
        yield from joss_field(actor, scene.rules.step(ATTACK_DIFFICULTY), "More")
        if move.dice and joss_left(actor):
            yield Toggle("aim", "Spend 1 Joss on a hit, to strike one location better", False, section="More")

    def occasion(self, scene: Scene) -> str:
        return f"CT {scene.move} action {len(scene[self.actor].stance.done)}"

    def _yards(self, scene: Scene) -> float | None:
        measured = inches_between(scene[self.actor], scene.figures.get(self.target))
        return self.distance if measured is None else measured

    def _checked_move(self, scene: Scene) -> Move:
        """Return the chosen move, or refuse it, or the Joss or distance that goes with it."""
        actor = scene[self.actor]
        move = checked_move(scene, actor, moves(actor, scene.rules), self.using, self.target, "using")
        check_joss(actor, self.joss, scene.rules.step(ATTACK_DIFFICULTY))
        if self.aim and self.joss >= joss_left(actor):
            raise Refusal(f"{actor.name} has {joss_left(actor)} Joss, which leaves none for the location.", "aim")
        measured = inches_between(actor, scene.figures.get(self.target)) is not None
        if move.ranges and not measured and (self.distance or 0) > move.ranges[-1]:
            raise Refusal(f"It carries no further than {move.ranges[-1]}.", "distance")
        return move

    def summary(self, scene: Scene) -> str:
        move, actor = self._checked_move(scene), scene[self.actor]
        terms = [f"{term.label} {signed(term.value)}" for term in own_terms(scene, actor, move)]
        if move.ranges and (yards := self._yards(scene)) is not None and yards <= move.ranges[-1]:
            band = next(name for name, most in zip(RANGES, move.ranges, strict=False) if yards <= most)
            terms.append(f"{band} range, for which any penalty is a free modifier")
        if move.reach:
            terms.append(f'reach {move.reach:g}"')
        if move.martial:
            own = total(own_fac(scene, actor, move, self.joss) + self.free)
            terms.append(f"own FAC {own}, which the foe's armour lowers")
        if victim := self._victim_released(scene, move):
            terms.append(f"lets go of {victim.name}")
        terms.append(out_of_reach(scene, actor, move, self.target))
        return "; ".join(filter(None, [describe_move(move), *terms])) + "."

    def resolve(self, play: Play) -> None:
        move, actor = self._checked_move(play.scene), play[self.actor]
        step = step_for(actor, move, self.target)
        if move.kind in UNROLLED:
            record_step(play, self.actor, step)
            if move.kind == "break_away":
                grips.break_away(play, self.actor)
            else:
                hands.pick_up(play, self.actor, nearest_dropped(actor))
            return
        self._engage(play, move, play[step.target])
        extra: tuple[Modifier, ...] = self.free
        if move.kind != "sticky":
            extra = grips.roll_sticky_hands(play, self.actor) + extra
        spend_joss(play, self.actor, self.joss)
        at = record_step(play, self.actor, step)
        if move.kind == "break_free":
            grips.contest(play, self.actor, own_terms(play.scene, actor, move) + extra, self.joss)
        else:
            if move.martial and actor.played:  # the whole sum is withheld from them if the foe's card is face down
                play.show("own FAC", self.actor, (), *own_fac(play.scene, actor, move, self.joss), *extra)
            chance = fac(play.scene, actor, play[step.target], move, self.joss) + extra
            play.decide(lambda: Attack(play, self.actor, step.target, move, at, self.aim).make(chance))

    def _victim_released(self, scene: Scene, move: Move) -> Figure | None:
        """Return the victim who goes free, because the move is aimed elsewhere or needs the gripping hand."""
        actor, victim = scene[self.actor], victim_of(scene, self.actor)
        if victim is None or move.kind in UNROLLED:
            return None
        needs_the_hand = move.other_hand != "free" and actor.stance.other_hand == "grip"
        return victim if needs_the_hand or victim.id != aimed_at(actor, move, self.target) else None

    def _engage(self, play: Play, move: Move, target: Figure) -> None:
        """Turn to the target: let go of any other, ready or throw the weapon, and bring both into view."""
        actor = play[self.actor]
        if self._victim_released(play.scene, move):
            grips.let_go(play, self.actor)
        if actor.stance.foe != target.id:
            play.set_stance(self.actor, foe=target.id)
        if move.kind == "thrown":
            hands.drop(play, self.actor, move.step.item, target.at)
            return
        if move.step.item:
            hands.take_in_hand(play, self.actor, move.step.item, move.other_hand)
        if actor.hidden != target.hidden:
            play.reveal(self.actor)
            play.reveal(target.id)


class Release(FigureAction, frozen=True, kw_only=True):
    """Let go of a held foe, and end any Sticky Hands."""

    key: ClassVar[str] = "release"
    label: ClassVar[str] = "Let go"
    rule: ClassVar[str] = "holds"
    group: ClassVar[str] = "Fighting"
    verb: ClassVar[str] = "Let go"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = NOTHING

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(actor.stance.sticking or victim_of(scene, actor.id))

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if cls.is_offered(scene, actor) else f"{actor.name} holds nobody."

    def resolve(self, play: Play) -> None:
        grips.let_go(play, self.actor)
        play.set_stance(self.actor, sticking="")
        play.tell("{who} lets go", who=play[self.actor])


class Break(FigureAction, frozen=True, kw_only=True):
    """Maim or spare a victim who has lost the contest to break a hold."""

    key: ClassVar[str] = "break"
    label: ClassVar[str] = "Break or spare"
    rule: ClassVar[str] = "holds"
    group: ClassVar[str] = "Fighting"
    verb: ClassVar[str] = "Decide"
    throws: ClassVar[bool] = False
    requires: ClassVar[Needs] = Needs(("hands",))

    spare: bool = False

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        victim = victim_of(scene, actor.id)
        return bool(victim and victim.stance.held and victim.stance.held.at_mercy)

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        return "" if cls.is_offered(scene, actor) else "Only once the victim has failed a contest of PMPow."

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Toggle("spare", "Spare the victim", False)

    def resolve(self, play: Play) -> None:
        victim = victim_of(play.scene, self.actor)
        assert victim
        held = victim.stance.held
        assert held
        play.set_stance(victim.id, held=replace(held, at_mercy=False))
        if self.spare:
            play.tell("{who} spares {victim}", who=play[self.actor], victim=victim)
            return
        play.set_status(victim.id, conditions=tuple(dict.fromkeys([*victim.status.conditions, held.breaks])))
        state = play.rules.conditions[held.breaks].label
        play.tell(
            "{who}'s {hold} leaves {victim} {state}", who=play[self.actor], hold=held.name, victim=victim, state=state
        )

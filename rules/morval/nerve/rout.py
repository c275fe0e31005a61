"""What follows a failed morale test: compulsory moves, rallying and surrender."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.actions import Choice, Due
from rules.engine.explain import Modifier, Verdict, listed
from rules.engine.fields import Field, Picks, Toggle, Values, figure_options
from rules.morval.action import FigureAction, TableAction
from rules.morval.chapter import DueOrder
from rules.morval.figure.condition import conditions, is_helpless, penalties
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.mount import rides_plain_mount, set_mount
from rules.morval.nerve.results import morale_from, set_morale
from rules.morval.nerve.words import name_slots
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Effect
from rules.morval.state.nerve import Morale
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

TRIED_MARK = "rally"

_MUST = {
    "retreating": "must retreat this move",
    "routed": "must run from the enemy at double rate",
    "fled": "must run from the field at double rate",
    "stampeding": "must bolt at double rate",
    "carried_off": "must go with a mount that bolts at double rate",
}


class Rally(FigureAction, frozen=True, kw_only=True):
    """Try to rally from a rout, once its compulsory moves are over."""

    key: ClassVar[str] = "rally"
    label: ClassVar[str] = "Rally"
    rule: ClassVar[str] = "morale"
    group: ClassVar[str] = "Nerve"

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return actor.stance.morale.state == "routed"

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        morale = actor.stance.morale
        if morale.state != "routed":
            return f"{actor.name} has no rout to rally from."
        if morale.moves:
            return f"{actor.name} must keep running for now."
        if TRIED_MARK in actor.stance.move_marks:
            return f"{actor.name} has already tried to rally this move."
        return ""

    def resolve(self, play: Play) -> None:
        play.tell(_rally(play, play[self.actor], self.free).text, who=play[self.actor])


def _rally(play: Play, figure: Figure, extra: Sequence[Modifier] = (), *, more: bool = False) -> Verdict:
    """Throw to rally; settle and apply the result."""
    rules, needs = play.rules, figure.stance.morale.rally_on
    needs = rules.number("rally", "rout") if needs is None else needs
    nerve = [Modifier("TR", figure.card.tr)] if rules.option("rally") == "tr" else []
    rallies = Verdict("rallies", "{who} rallies", figure.id, success=True)
    runs_on = Verdict("runs_on", "{who} fails to rally and runs on", figure.id)
    total = play.throw(d10("to rally", figure.id), *nerve, *penalties(figure, rules, "morale"), *extra, needs=needs)
    verdict = play.settle(rallies if total >= needs else runs_on, lambda: (rallies, runs_on), more=more)
    play.set_stance(figure.id, move_marks=(*figure.stance.move_marks, TRIED_MARK))
    if verdict == rallies:
        play.set_stance(figure.id, morale=Morale(routed_before=True))
    return verdict


def _may_rally(scene: Scene, figure: Figure) -> bool:
    return Rally.is_offered(scene, figure) and not Rally.why_not(scene, figure)


def rallies_due(scene: Scene) -> Iterator[Due]:
    for figure in scene.figures.values():
        if _may_rally(scene, figure):
            throw = Choice("Throw", Rally(actor=figure.id))
            text = f"{figure.name} may rally"
            yield Due(f"rally:{figure.id}", text, (figure.id,), (throw,), owners=(figure.id,), order=DueOrder.MOVEMENT)


def _compelling_state(figure: Figure, rules: Rulebook) -> str:
    """Return the state that forces the figure to move, if any."""
    morale = figure.stance.morale
    bolting = [key for key in conditions(figure) if key in ("stampeding", "carried_off")]
    state = bolting[0] if bolting else morale.state
    if state not in _MUST or (state == "fled" and not morale.moves) or not CLOCK.counts_this_move(figure, state):
        return ""
    return "" if is_helpless(figure, rules) else state


def compulsory_moves(scene: Scene) -> Iterator[Due]:
    """Yield reminders of who must move: one for each player's figure, and one for the rest of a side."""
    groups: defaultdict[tuple[str, str], list[Figure]] = defaultdict(list)
    for figure in scene.figures.values():
        state = _compelling_state(figure, scene.rules)
        if state and not figure.stance.moved and not _may_rally(scene, figure):
            whose = figure.id if figure.played else figure.side
            groups[whose, state].append(figure)
    for (whose, state), figures in groups.items():
        yield Due(
            f"must_move:{whose}:{state}",
            f"{listed([figure.name for figure in figures])} {_MUST[state]}",
            tuple(figure.id for figure in figures),
            owners=tuple(figure.id for figure in figures if figure.played),
            routine=False,
            order=DueOrder.MOVEMENT,
        )


def run_down_morale(play: Play) -> None:
    """At the end of a move, try any rally not yet tried, charge for running, and count off a forced move."""
    for figure_id in play.scene.figures:
        if _may_rally(play.scene, play[figure_id]):
            play.say(_rally(play, play[figure_id], more=True).text, who=play[figure_id])
        figure = play[figure_id]
        morale = figure.stance.morale
        if morale.state == "steady" or figure.status.harm == "dead" or not CLOCK.counts_this_move(figure, morale.state):
            continue
        if state := _compelling_state(figure, play.rules):
            runs = state != "retreating" and not figure.status.mounted
            play.set_stance(figure_id, moved=True, exerted=figure.stance.exerted or runs)
            if state != "retreating" and rides_plain_mount(play.scene, figure):
                set_mount(play, figure_id, ran=True)
        if morale.moves <= 1 and morale.state in ("standing", "retreating"):
            play.set_stance(figure_id, morale=Morale(routed_before=morale.routed_before))
            play.say("{who} is steady again", who=figure)
        elif morale.moves:
            play.set_stance(figure_id, morale=replace(morale, moves=morale.moves - 1))


class AnswerSurrender(TableAction, frozen=True, kw_only=True):
    """Take captive those who surrender, or let them flee."""

    key: ClassVar[str] = "answer_surrender"
    label: ClassVar[str] = "Answer a surrender"
    rule: ClassVar[str] = "morale"
    group: ClassVar[str] = "Nerve"
    verb: ClassVar[str] = "Answer"
    throws: ClassVar[bool] = False

    figures: tuple[str, ...]
    let_flee: bool = False

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return any(map(_awaits_answer, scene.figures.values()))

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        waiting = list(filter(_awaits_answer, scene.figures.values()))
        yield Picks("figures", "Who", tuple(figure.id for figure in waiting), options=figure_options(waiting))
        yield Toggle("let_flee", "Let them flee", False, "Otherwise they are taken captive.")

    def resolve(self, play: Play) -> None:
        figures = [play[each] for each in dict.fromkeys(self.figures)]
        if not figures:
            raise Refusal("Choose whose surrender to answer.", "figures")
        for figure in figures:
            if not _awaits_answer(figure):
                raise Refusal(f"{figure.name} is not waiting for an answer.", "figures")
            if self.let_flee:
                set_morale(play, figure.id, morale_from("flee", figure.stance.morale, play.rules))
            else:
                CLOCK.give(play, figure.id, Effect("captured"))
        names, slots = name_slots(figures)
        fate = "allowed to flee" if self.let_flee else "taken captive"
        play.tell(f"{names} {'is' if len(slots) == 1 else 'are'} {fate}", **slots)
        for figure in figures:
            if figure not in slots.values():
                play.say(f"{{who}} is {fate}", who=figure)


def _awaits_answer(figure: Figure) -> bool:
    """Whether the figure has surrendered and awaits an answer."""
    keys = conditions(figure)
    return "surrendered" in keys and "captured" not in keys


def surrenders_due(scene: Scene) -> Iterator[Due]:
    """Yield the choice of what to do with each side's figures that have surrendered."""
    for side in scene.sides.values():
        if waiting := list(filter(_awaits_answer, scene.members(side.id))):
            ids = tuple(figure.id for figure in waiting)
            yield Due(
                f"surrender:{side.id}",
                f"{listed([figure.name for figure in waiting])} will surrender unless allowed to flee",
                ids,
                (
                    Choice("Take captive", AnswerSurrender(figures=ids)),
                    Choice("Let flee", AnswerSurrender(figures=ids, let_flee=True)),
                ),
                routine=False,
                order=DueOrder.SURRENDER,
                default=0,
            )

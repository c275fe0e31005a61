"""Counting the time of a condition on the shared clock, whose moves are CTs here."""

from collections.abc import Sequence

from rules.engine.conditions import Term
from rules.engine.durations import Clock, Effect
from rules.engine.explain import Modifier
from rules.engine.kept import Keeping
from rules.mythus.figure.condition import conditions, out_of_fight, terms_for
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play
from rules.mythus.tables import ATTACKS, TERMS, Condition

UNCONSCIOUS = "unconscious"  # from a sleeper or choke, its CTs are kept in the status's `asleep`
BTS_AN_HOUR = 120  # of half a minute each

KEEPING = Keeping(
    TERMS | {ATTACKS: Term("Attacks", " to attack")},
    {"act": ATTACKS, "plan": "initiative", "check": "skill", "kata": "skill", "sway": "influence"}
    | dict.fromkeys(("force", "pick_lock", "disarm_trap"), "work"),
    turn="CT",
)


class MythusClock(Clock):
    """The shared clock, which here also counts the CTs of a sleeper or choke's unconsciousness."""

    turn = "CT"
    keeping = KEEPING

    def has_begun_move(self, figure: Figure) -> bool:
        """Return whether the figure has moved, acted or, having its initiative and no plan, held back."""
        stance = figure.stance
        return bool(stance.moved or stance.done) or (stance.start is not None and not stance.plan)

    def conditions(self, figure: Figure) -> list[str]:
        return conditions(figure)

    def is_dead(self, figure: Figure) -> bool:
        return figure.status.fate == "dead"

    def recovery_modifiers(self, figure: Figure, rules: Rulebook) -> Sequence[Modifier]:
        return terms_for(figure, rules, "recovery")

    def ends_with_fight(self, rules: Rulebook, effect: Effect) -> bool:
        """A printed condition that was given for a time serves that time."""
        ends = rules.conditions[effect.condition].ends
        return ends.with_fight and (ends.always or effect.clock == "lasting")

    def shed_hazards(self, play: Play, figure_id: str, condition: Condition) -> None:
        before = play[figure_id]
        marks = tuple(each for each in before.status.conditions if not condition.is_proof_against(each))
        asleep = 0 if condition.is_proof_against(UNCONSCIOUS) else before.status.asleep
        play.set_status(figure_id, conditions=marks, asleep=asleep)
        if "stun" in condition.immune_to:
            play.set_stance(figure_id, delay=0, stunned_at=None)
        for key in conditions(before):
            self.say_it_ended(play, figure_id, Effect(key))

    def put_to_sleep(self, play: Play, figure_id: str, cts: int) -> None:
        """Make the figure unconscious for so many whole CTs, in place of any that it had left."""
        play.set_status(figure_id, asleep=cts)
        if cts:
            self.start_count(play, figure_id, UNCONSCIOUS)

    def end_move(self, play: Play, figure_id: str) -> None:
        if self.counts_this_move(play[figure_id], UNCONSCIOUS):
            self._sleep(play, figure_id, 1)
        super().end_move(play, figure_id)

    def pass_hours(self, play: Play, figure_id: str, hours: int) -> None:
        cts = hours * BTS_AN_HOUR * play.rules.number("time", "cts")
        self._sleep(play, figure_id, cts)
        self.run_down(play, figure_id, "moves", cts)
        KEEPING.run_down(play, figure_id, "moves", cts)
        super().pass_hours(play, figure_id, hours)

    def _sleep(self, play: Play, figure_id: str, cts: int) -> None:
        figure = play[figure_id]
        if figure.status.asleep:
            play.set_status(figure_id, asleep=max(0, figure.status.asleep - cts))
            if not out_of_fight(play[figure_id], play.rules):
                play.say("{who} comes round", who=figure)


CLOCK = MythusClock()

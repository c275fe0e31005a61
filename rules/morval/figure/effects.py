"""Giving a figure a condition, and counting its time on the shared clock, with Morval Earth's rounds."""

from rules.dice.sources import Die
from rules.engine.durations import Clock
from rules.engine.secrecy import State
from rules.morval.figure.condition import conditions
from rules.morval.state.effect import Effect
from rules.morval.terms import ROUNDS_A_MOVE, Figure, Play, numbered_die


class MorvalClock(Clock):
    """The engine's count of how long effects last, with two rounds of melee to a move."""

    def has_begun_move(self, figure: Figure) -> bool:
        stance = figure.stance
        return bool(stance.moved or stance.acted or stance.rounds)

    def die(self, sides: int, purpose: str, figure_id: str) -> Die:
        return numbered_die(sides, purpose, figure_id)

    def say_it_ended(self, play: Play, figure_id: str, effect: Effect) -> None:
        """Say that an effect has ended, unless its condition has another cause."""
        figure, condition = play[figure_id], play.rules.conditions[effect.condition]
        if effect.condition not in conditions(figure) and figure.status.harm != "dead":
            state = state_of(play, figure_id, effect)
            play.say("{who} is no longer {what}", who=figure, what=condition.label, about=state, minor=True)

    def count_round(self, play: Play, figure_id: str, missed: int) -> None:
        """Count a round that the figure has fought, and the `missed` ones of this move before it."""
        if play[figure_id].status.effects:
            self._pass_rounds(play, figure_id, missed)
            self.run_down(play, figure_id, "rounds", 1)

    def end_move(self, play: Play, figure_id: str) -> None:
        figure = play[figure_id]
        if figure.status.effects:
            self._pass_rounds(play, figure_id, ROUNDS_A_MOVE - figure.stance.rounds)
            if not (figure.stance.foes or figure.stance.rounds):
                self.end(play, figure_id, lambda each: self._recovers_out_of_melee(play, figure, each))
        super().end_move(play, figure_id)

    def _pass_rounds(self, play: Play, figure_id: str, rounds: int) -> None:
        """Count rounds that went unfought. They are only time, so they do not serve for "the next round"."""
        figure = play[figure_id]

        def counts(effect: Effect) -> bool:
            return self.counts_this_move(figure, effect.condition) and not _waits_for_a_round(play, effect)

        self.run_down(play, figure_id, "rounds", rounds, counts)

    def _recovers_out_of_melee(self, play: Play, figure: Figure, effect: Effect) -> bool:
        return _waits_for_a_round(play, effect) and self.counts_this_move(figure, effect.condition)


def _waits_for_a_round(play: Play, effect: Effect) -> bool:
    return effect.clock == "rounds" and play.rules.conditions[effect.condition].ends.next_round


CLOCK = MorvalClock()


def remove_effect(play: Play, figure_id: str, condition: str) -> None:
    """End a condition in silence."""
    effects = play[figure_id].status.effects
    play.set_status(figure_id, effects=tuple(each for each in effects if each.condition != condition))


def lift_condition(play: Play, figure_id: str, condition: str) -> None:
    """End a condition, whatever its time, and say so."""
    effects = [each for each in play[figure_id].status.effects if each.condition == condition]
    remove_effect(play, figure_id, condition)
    if effects:
        CLOCK.say_it_ended(play, figure_id, min(effects, key=lambda each: each.secret))


def state_of(play: Play, figure_id: str, effect: Effect) -> State:
    """Return the `about` fact to give with any line that names an effect."""
    return State(figure_id, outward=not play.rules.conditions[effect.condition].unseen, unnoticed=effect.secret)

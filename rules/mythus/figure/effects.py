"""Counting the time of a condition on the shared clock, whose moves are CTs here."""

from rules.engine.durations import Clock, Effect
from rules.mythus.figure.condition import conditions, out_of_fight
from rules.mythus.state.status import Figure, Play

UNCONSCIOUS = "unconscious"  # from a sleeper or choke, its CTs are kept in the status's `asleep`
BTS_AN_HOUR = 120  # of half a minute each


class MythusClock(Clock):
    """The shared clock, which here also counts the CTs of a sleeper or choke's unconsciousness."""

    turn = "CT"

    def has_begun_move(self, figure: Figure) -> bool:
        """Return whether the figure has moved, acted or, having its initiative and no plan, held back."""
        stance = figure.stance
        return bool(stance.moved or stance.done) or (stance.start is not None and not stance.plan)

    def say_it_ended(self, play: Play, figure_id: str, effect: Effect) -> None:
        """Say that an effect has ended, unless its condition has another cause."""
        figure = play[figure_id]
        if effect.condition not in conditions(figure) and figure.status.fate != "dead":
            play.say(
                "{who} is no longer {what}", minor=True, who=figure, what=play.rules.conditions[effect.condition].label
            )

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
        self.run_down(play, figure_id, "hours", hours)

    def _sleep(self, play: Play, figure_id: str, cts: int) -> None:
        figure = play[figure_id]
        if figure.status.asleep:
            play.set_status(figure_id, asleep=max(0, figure.status.asleep - cts))
            if not out_of_fight(play[figure_id], play.rules):
                play.say("{who} comes round", who=figure)


CLOCK = MythusClock()

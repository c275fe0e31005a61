"""What a character's plans will come to if nothing unforeseen happens."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.sources import TypedDice
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure
from rules.interface.healing import Span
from rules.interface.plans import Setting
from rules.plans.queue import Queue, Task

# Given an hour and the coins in a purse, it returns what the purse pays its hirelings for the days begun by then.
PayWages = Callable[[int, int], int]


class Forecast(Struct, frozen=True):
    """Copies of the tasks, each with its terms and hours or its problem, and how they leave the figure."""

    tasks: list[Task]
    figure: AnyFigure
    coins: int
    hour: int
    spans: list[Span]  # for healing


def forecast(
    setting: Setting,
    figure_id: str,
    tasks: Sequence[Task],
    coins: int,
    elsewhere: Sequence[Span],
    pay_wages: PayWages | None = None,
) -> Forecast:
    """Run the queue to its end, supposing that the referee approves everything and that any fight ends now."""
    copies = [replace(task, approved=True) for task in tasks]
    queue, clock = Queue(figure_id, copies, coins, day_words=str), setting.ruleset.clock
    elsewhere = [each for each in elsewhere if each.doing != "fighting"]
    needed = {figure_id, *(each for task in tasks for each in task.activity.helpers)}
    figures = {each: setting.scene.figures[each] for each in needed if each in setting.scene.figures}
    play: AnyPlay = Play(replace(setting.scene, figures=figures), TypedDice())
    while True:
        queue.attend(Setting(setting.ruleset, play.scene, setting.amenities), play, None, elsewhere)
        if queue.next_hour is None or clock is None:
            return Forecast(copies, play[figure_id], queue.coins, play.scene.hour, queue.spans)
        start, end = play.scene.hour, queue.next_hour
        replace(clock.passing(0, 1), spans={figure_id: (*elsewhere, *queue.spans)}).pass_stretch(play, end - start)
        if pay_wages:
            _elapse_paying(queue, start, end, pay_wages)
        else:
            queue.elapse(end - start)


def _elapse_paying(queue: Queue, hour: int, end: int, pay_wages: PayWages) -> None:
    """Spend the hours, and pay the hirelings out of each day's earnings as they come in."""
    while hour < end:
        hours = min(queue.hours_to_wage or end - hour, end - hour)
        queue.elapse(hours)
        hour += hours
        queue.coins -= pay_wages(hour, queue.coins)

"""What a character's plans will come to if nothing unforeseen happens."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.sources import TypedDice
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure
from rules.interface.healing import Span
from rules.interface.plans import Setting
from rules.plans.queue import Queue, Task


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
        hours = queue.next_hour - play.scene.hour
        replace(clock.passing(0, 1), spans={figure_id: (*elsewhere, *queue.spans)}).pass_stretch(play, hours)
        queue.elapse(hours)

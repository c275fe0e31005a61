"""How a rule set passes hours and days."""

from collections.abc import Callable
from typing import ClassVar, Self

from msgspec import Struct

from rules.engine.actions import TableAction
from rules.engine.durations import FOR_GOOD
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyScene
from rules.interface.calendar import HOURS_A_DAY, length_words
from rules.interface.healing import Healing, Span


class PassesTime(TableAction, frozen=True, kw_only=True):
    """The base of a rule set's action that moves the campaign's clock.

    A long time is cut into stretches: `settle` is called before the first, and `pass_stretch` for each.
    """

    key: ClassVar[str] = "pass_hours"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Time"
    verb: ClassVar[str] = "Pass the time"
    throws: ClassVar[bool] = False
    everyone: ClassVar[bool] = True
    healing: ClassVar[Healing | None] = None

    spans: dict[str, tuple[Span, ...]] = {}  # of those who are hurt, by figure. Outside them, a figure rests

    def length(self, scene: AnyScene) -> int:
        """Return how many hours are to pass, or refuse if they cannot."""
        raise NotImplementedError

    def lasting(self, hours: int) -> Self:
        """Return the same command for another length of time."""
        raise NotImplementedError

    def settle(self, play: AnyPlay) -> None:
        """Play out whatever is counted in less than hours. It is called again after anything befalls a figure."""

    def stays_settled(self, play: AnyPlay) -> int:
        """Return the hours after which `settle` is needed again, as when a fever turns into something else."""
        return FOR_GOOD

    def elapse(self, play: AnyPlay, hours: int) -> None:
        """Move the clock on. It throws no dice, and two calls must come to the same as one for their sum."""
        raise NotImplementedError

    def pass_stretch(self, play: AnyPlay, hours: int) -> None:
        """Heal the hurt for some hours, and let those hours elapse."""
        if self.healing:
            for figure_id in list(play.scene.figures):
                self.healing.heal(play, figure_id, hours, self.spans.get(figure_id, ()))
        self.elapse(play, hours)

    def sum_up(self, play: AnyPlay) -> None:
        """Tell how much time has passed since the play began, and who has healed in it."""
        play.tell("{time}", time=passing_words(play.scene.hour - play.start.hour))
        if self.healing:
            self.healing.report(play)

    def occasion(self, scene: AnyScene) -> str:
        return f"hour {scene.hour}"

    def resolve(self, play: AnyPlay) -> None:
        left, move = self.length(play.scene), play.scene.move
        while left:
            self.settle(play)
            hours = min(left, self.stays_settled(play))
            self.pass_stretch(play, hours)
            left -= hours
        play.advance(moves=move + 1 - play.scene.move)
        self.sum_up(play)


def passing_words(hours: int) -> str:
    """Say that a time passes."""
    return f"{length_words(hours)} {'passes' if hours in (1, HOURS_A_DAY) else 'pass'}"


class Downtime(Struct, frozen=True):
    """How a rule set passes time between fights."""

    passing: Callable[[int, int], PassesTime]  # so many days and hours, whatever the warning
    warning: Callable[[AnyScene], str] = lambda scene: ""  # what the referee must agree to first

    @property
    def healing(self) -> Healing | None:
        return self.passing(0, 0).healing

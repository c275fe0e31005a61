"""The play on which the odds try each way of the dice."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rules.engine.play import Play


class Trial(Play[Any, Any, Any, Any, Any, Any]):
    """A play that can go back to where its resolver called `decide`, and run on from there with other dice."""

    rest: Callable[[], None] | None = None  # what `resume` runs, if there is anywhere to go back to

    def decide(self, rest: Callable[[], None]) -> None:
        if not (self.faces or self.rest):  # after a die, what was set up differs from one run to the next
            self.rest = rest
            self._scene = replace(self.scene, figures=self.scene.figures.copy())
            self._records = {name: each.copy() for name, each in vars(self).items() if type(each) in (list, dict)}
        rest()

    def resume(self) -> None:
        """Put the play back as it was when `decide` was called, and run the rest of the resolver again."""
        assert self.rest
        self.scene = replace(self._scene, figures=self._scene.figures.copy())
        for name, record in self._records.items():
            setattr(self, name, record.copy())
        self.rest()
        raise AssertionError("What is passed to `decide` must always reach `settle`.")

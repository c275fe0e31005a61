"""Exact odds, by running a resolver once for each way that its dice can matter."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import prod

from rules.dice.sources import SUM, Alike, Dice, Die, Face, Tally

Chance = tuple[int, int]  # so many throws out of so many. Adding whole numbers is far quicker than adding fractions


class _Settled(Exception):
    """Stops a run once its verdict is known."""

    pass


class _Fork:
    """One request for dice, and which of its ways the current run takes."""

    def __init__(self, dice: Sequence[Die], tally: Tally) -> None:
        # For each tally so far: how many throws give it, and the values of one of them.
        counts: dict[Hashable, int] = {tally.start: 1}
        samples: dict[Hashable, tuple[int, ...]] = {tally.start: ()}
        step = tally.step
        for index, die in enumerate(dice):
            earlier, faces = zip(counts.items(), samples.values(), strict=True), die.faces
            counts, samples = {}, {}
            for (so_far, count), values in earlier:
                for value in faces:
                    key = step(so_far, index, value)
                    if key in counts:
                        counts[key] += count
                    else:
                        counts[key], samples[key] = count, (*values, value)
        self.counts, self.samples = list(counts.values()), list(samples.values())
        self.out_of = prod(die.sides for die in dice)
        self.taken = 0


class _Walk(Dice):
    """A dice source that takes a different path through the forks on each run, depth first."""

    def __init__(self) -> None:
        self.path: list[_Fork] = []
        self.depth = 0

    def roll(self, die: Die, alike: Alike | None = None) -> Face:
        if self.depth == len(self.path):
            self.path.append(_Fork([die], Tally(0, lambda _, __, value: alike(value)) if alike else SUM))
        return Face(die, self._next_values()[0])

    def roll_all(self, dice: Sequence[Die], tally: Tally = SUM) -> tuple[Face, ...]:
        if self.depth == len(self.path):
            self.path.append(_Fork(dice, tally))
        return tuple(map(Face, dice, self._next_values()))

    def _next_values(self) -> tuple[int, ...]:
        fork = self.path[self.depth]
        self.depth += 1
        return fork.samples[fork.taken]

    def settled(self) -> None:
        raise _Settled

    def chance(self) -> Chance:
        """Return the chance of the path that the last run took."""
        throws = out_of = 1
        for fork in self.path:
            throws *= fork.counts[fork.taken]
            out_of *= fork.out_of
        return throws, out_of

    def advance(self) -> bool:
        """Move on to the next path, and return whether there was one."""
        self.depth = 0
        while self.path:
            self.path[-1].taken += 1
            if self.path[-1].taken < len(self.path[-1].counts):
                return True
            self.path.pop()
        return False


def walk(run: Callable[[Dice], object]) -> Iterator[Chance]:
    """Call `run` for each distinct way the dice can fall, yielding that way's chance after each call."""
    dice = _Walk()
    while True:
        try:  # noqa: SIM105 (`suppress` is slow enough to show here)
            run(dice)
        except _Settled:
            pass
        yield dice.chance()
        if not dice.advance():
            return

"""Sources of die faces. Swapping the source turns one resolver into play, real dice, odds or rehearsal."""

import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from rules.refusal import Refusal


class Die(Struct, frozen=True, omit_defaults=True):
    """A request for one die: its shape, what it is for and whose it is."""

    sides: int
    low: int
    purpose: str = ""
    by: str | None = None
    secret: bool = False  # only the referee may see it fall

    @property
    def faces(self) -> range:
        return range(self.low, self.low + self.sides)

    def read(self, value: int) -> int:
        """Return what a face with this mark counts as.

        Ten-sided dice are marked 0 for ten, and a pair of them 00 for a hundred.
        """
        if value in self.faces:
            return value
        if value == 0 and self.sides in (10, 100):
            return self.sides
        if self.low == 0 and value == self.sides:
            raise Refusal(
                f"This game's D{self.sides} runs from 0 to {self.sides - 1}. A face marked {value} counts as 0."
            )
        raise Refusal(f"A D{self.sides} shows {self.faces[0]} to {self.faces[-1]}, so it cannot show {value}.")


class Face(Struct, frozen=True, omit_defaults=True):
    """A die as it fell."""

    die: Die
    value: int
    typed: bool = False
    dropped: bool = False  # it was rerolled or not kept, and does not count


class Tally(Struct, frozen=True):
    """What a resolver needs to know of several dice, folded one face at a time.

    Throws that fold to the same value must lead to the same verdicts, so the odds need try only one of them.
    """

    start: Hashable
    step: Callable[[Any, int, int], Hashable]  # (so far, index of the die, its value)


SUM = Tally(0, lambda total, _index, value: total + value)

Alike = Callable[[int], Hashable]


class Dice:
    """A source of faces. A subclass need only supply `face`."""

    def face(self, die: Die) -> Face:
        """Return how one die falls."""
        raise NotImplementedError

    def roll(self, die: Die, alike: Alike | None = None) -> Face:
        """Roll one die. Values for which `alike` answers the same must lead to the same verdicts."""
        return self.face(die)

    def roll_all(self, dice: Sequence[Die], tally: Tally = SUM) -> tuple[Face, ...]:
        """Roll several dice as one handful."""
        return tuple([self.face(die) for die in dice])

    def settled(self) -> None:
        """Note that the verdict is known, so any further dice only add detail."""


class RandomDice(Dice):
    """Faces from the system's randomness or, given a seed, from a quick repeatable stream."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    def face(self, die: Die) -> Face:
        return Face(die, die.low + self._random.randrange(die.sides))


class MiddlingDice(Dice):
    """Faces that are always the middle one, for looking ahead."""

    def face(self, die: Die) -> Face:
        return Face(die, die.low + (die.sides - 1) // 2)


class NeedsDie(Exception):
    """The typed faces ran out before the rule had all its dice."""

    def __init__(self, die: Die) -> None:
        super().__init__(f"needs a D{die.sides} for {die.purpose}")
        self.die = die
        self.with_it: list[Die] = []  # the others of the same handful that have yet to fall


class TypedDice(Dice):
    """Faces that were typed, in the order that the rule asks for them. It raises `NeedsDie` when they run out."""

    def __init__(self, *values: int) -> None:
        self._left = list(reversed(values))

    @property
    def all_used(self) -> bool:
        return not self._left

    def face(self, die: Die) -> Face:
        if not self._left:
            raise NeedsDie(die)
        return Face(die, die.read(self._left.pop()), typed=True)


class KeptDice(Dice):
    """Faces that have already fallen, each for its own purpose; any other die comes from `then`."""

    def __init__(self, faces: Iterable[Face], then: Dice) -> None:
        self._left = list(faces)
        self._then = then

    def face(self, die: Die) -> Face:
        return self._kept(die) or self._then.face(die)

    def roll_all(self, dice: Sequence[Die], tally: Tally = SUM) -> tuple[Face, ...]:
        left = iter(dice)
        try:
            return tuple([self.face(die) for die in left])
        except NeedsDie as need:
            need.with_it = [die for die in left if not self._kept(die)]
            raise

    def _kept(self, die: Die) -> Face | None:
        """Take the kept face that was thrown for this very die, if there is one."""
        for index, face in enumerate(self._left):
            if face.die == die:
                return self._left.pop(index)
        return None

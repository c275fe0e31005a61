"""The percentile roll."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from rules.dice.sources import Die
from rules.engine.explain import Modifier
from rules.mythus.figure.quality import scale_down
from rules.mythus.rulebook import Rulebook, modifiers, total
from rules.mythus.state.status import Play

Result = Literal["special", "success", "failure", "fumble"]
RESULTS: dict[Result, str] = {
    "special": "Special Success",
    "success": "success",
    "failure": "failure",
    "fumble": "Special Failure",
}
SUCCESSES = ("special", "success")


def result_of(roll: int, chance: int, rules: Rulebook) -> Result:
    if roll >= rules.number("rolls", "fumble"):
        return "fumble"
    if roll > chance or roll >= rules.number("rolls", "failure"):
        return "failure"
    return "special" if roll <= scale_down(chance, rules.number("rolls", "special")) else "success"


@lru_cache(2048)
def at_difficulty(base: tuple[Modifier, ...], step: int, rules: Rulebook) -> tuple[Modifier, ...]:
    """Multiply the terms' sum by a Difficulty Rating, adding the difference as one more term."""
    rating = rules.difficulty(step)
    label = f"{rating.name}, ×{rating.hundredths / 100:g}"
    return base + modifiers((label, scale_down(total(base), rating.hundredths) - total(base)))


def percentile(
    play: Play,
    by: str,
    purpose: str,
    terms: tuple[Modifier, ...],
    *,
    label: str = "",
    against: Iterable[str] = (),
    outward: bool = False,
) -> Result:
    """Show how the chance is made up, and roll against it."""
    chance = play.show(label or f"chance of {purpose}", by, (), *terms, against=against, outward=outward)
    face = play.roll(Die(100, 1, purpose, by), lambda roll: result_of(roll, chance, play.rules))
    result = result_of(face.value, chance, play.rules)
    play.show(purpose, by, (face,), note=f"against {chance}: {RESULTS[result]}", against=against, outward=outward)
    return result

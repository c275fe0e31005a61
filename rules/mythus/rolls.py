"""The percentile roll, and the Joss that eases it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from rules.dice.sources import Die
from rules.explain import Modifier
from rules.fields import Field, Number
from rules.mythus.condition import joss_left
from rules.mythus.quality import down
from rules.mythus.rulebook import Rulebook, modifiers, total
from rules.mythus.state import Figure, Play
from rules.refusal import Refusal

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
    return "special" if roll <= down(chance, rules.number("rolls", "special")) else "success"


def at_difficulty(base: tuple[Modifier, ...], step: int, rules: Rulebook) -> tuple[Modifier, ...]:
    """The sum multiplied by a Difficulty Rating, shown as one more term."""
    rating = rules.difficulty(step)
    label = f"{rating.name}, ×{rating.hundredths / 100:g}"
    return base + modifiers((label, down(total(base), rating.hundredths) - total(base)))


def percentile(
    play: Play, by: str, purpose: str, terms: tuple[Modifier, ...], *, label: str = "", against: Iterable[str] = ()
) -> Result:
    """Show how the chance is made up, and roll against it."""
    chance = play.show(label or f"chance of {purpose}", by, (), *terms, against=against)
    face = play.roll(Die(100, 1, purpose, by), lambda roll: result_of(roll, chance, play.rules))
    result = result_of(face.value, chance, play.rules)
    play.show(purpose, by, (face,), note=f"against {chance}: {RESULTS[result]}", against=against)
    return result


def joss_field(actor: Figure, steps: int, section: str = "") -> Iterator[Field]:
    """`steps` is how far the roll is from Easy."""
    if most := min(joss_left(actor), steps):
        help_text = f"Each point makes the roll one Difficulty Rating easier. {joss_left(actor)} left."
        yield Number("joss", "Joss to spend", 0, help_text, section, required=False, low=0, high=most)


def check_joss(actor: Figure, points: int, steps: int) -> None:
    if not 0 <= points <= joss_left(actor):
        raise Refusal(f"{actor.name} has {joss_left(actor)} Joss.", "joss")
    if points > steps:
        raise Refusal("No roll is easier than Easy. Spend less Joss.", "joss")


def spend_joss(play: Play, figure_id: str, points: int) -> None:
    if points:
        figure = play[figure_id]
        play.set_status(figure_id, joss=figure.status.joss - points)
        play.say("{who} spends {points} Joss", who=figure, points=points, gives_away=[figure_id])

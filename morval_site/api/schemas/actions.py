"""Actions: what is on offer, what each asks, its odds, and an order to do it."""

from typing import Any, Literal

from pydantic import Field, StrictBool, StrictFloat, StrictInt

from morval_site.api.schemas.base import FIGURE_ID, FOE_ID, Input, Move, Output, Throw, Word, about
from morval_site.api.schemas.encounters import Figures, RealDice

Answer = StrictBool | StrictInt | StrictFloat | str | list[str] | None
QuestionType = Literal["number", "toggle", "text", "pick", "picks"]


class Offer(Output):
    """An action that is listed for some figures, or for the whole table."""

    key: str = about("Its name in addresses.", "fight")
    label: str = about("As its button has it.", "Fight")
    group: str = about("Its heading, or blank for the commonest actions.", "")
    throws: bool = about("Whether it throws dice.", True)
    suggested: bool = about("Whether the page would open with it.", True)
    why_not: str = about("Why it cannot be done now, or blank.", "")


class Option(Output):
    """One of the answers that a question offers."""

    value: str = about("What to send.", FOE_ID)
    label: str = about("What it is.", "Bandit 1")
    hint: str = about("More about it, such as its range.", "")
    why_not: str = about("Why it cannot be picked, or blank.", "")


class Question(Output):
    """Something that an action asks. Which questions follow may depend on the answers to those before."""

    name: str = about("Its name in `answers`.", "targets")
    label: str = about("As the page asks it.", "Against")
    help: str = about("More about it.", "")
    type: QuestionType = about("A `pick` takes an option's value, `picks` a list, and `toggle` true or false.", "picks")
    required: bool = about("Whether it needs an answer.", True)
    value: Any = about("Your answer, or else its default. Null if it has no valid one.", [FOE_ID])
    errors: list[str] = about("What is wrong with the answer.", [])
    options: list[Option] = Field([], description="For `pick` and `picks`.")
    low: float | None = about("The least that a number may be.", None, default=None)
    high: float | None = about("The most that a number may be.", None, default=None)
    decimals: int | None = about("How many decimal places a number may have.", None, default=None)
    limit: int | None = about("How long a text may be.", None, default=None)


class Chance(Output):
    """An outcome, and how likely it is."""

    text: str = about("The outcome.", "Bandit 1 is wounded")
    exact: str = about("As a fraction.", "11/100")
    share: float = about("From 0 to 1, to four places.", 0.11)
    success: bool = about("Whether it is hoped for.", True)


class Odds(Output):
    """What a command would do, as far as you may know."""

    summary: str = about("What it is.", "Wide Will against Bandit 1")
    needs_dice: bool = about("Whether any die would be thrown.", True)
    working: list[Throw] = Field(description="The modifiers that apply.")
    chances: list[Chance]
    hopeless: bool = about("Whether it cannot succeed.", False)
    withheld: bool = about("Whether there are no chances because they would give away a secret.", False)
    guess: bool = about("Whether they are against a typical figure, because the real card lies face down.", True)


class Pricing(Output):
    """An action's questions, and what the answers would do."""

    questions: list[Question]
    odds: list[Odds] = Field(description="One for each command. None until all questions have valid answers.")
    why_not: str = about("The refusal that it would meet, or blank.", "")
    left_out: dict[str, str] = about("Why any of several figures would take no part, by id.", {})
    move: int = about("Send it back to take the action.", 3)
    guard: str = about("Send it back too, and it is refused if someone has thrown it meanwhile.", "8c736521 round 1")


class Answers(Input):
    """Who is to act, and how."""

    figures: Figures = about("One or more of yours, or none for an action of the table.", [FIGURE_ID], default=[])
    answers: dict[str, Answer] = about(
        "By question. One that is left out takes its default.", {"targets": [FOE_ID]}, default={}, max_length=500
    )


class Order(Answers):
    """An action to take."""

    move: Move
    guard: Word = about("The `guard` that came with its odds.", "8c736521 round 1", default="")
    real_dice: RealDice = False

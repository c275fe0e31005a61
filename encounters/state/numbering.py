"""How extras are told apart. Numbers go only to figures that players can see, so a gap never betrays a hidden one."""

from collections import Counter
from collections.abc import Iterable
from string import ascii_uppercase

from encounters.models import Encounter, Figure
from encounters.state.draft import Draft
from rules.text.folding import name_key

LETTERS = "?"  # prefixes a series in `Encounter.numbers` to count its letters


def name_of(figure: Figure, encounter: Encounter) -> str:
    """Return a figure's name with its number or letter. The only one of its kind needs neither."""
    name, given = str(figure.character), encounter.numbers
    if figure.series and figure.number and given.get(figure.series, 0) > 1:
        return f"{name} {figure.number}"
    if figure.series and not figure.number and given.get(LETTERS + figure.series, 0) > 1:
        laps, index = divmod(figure.letter - 1, len(ascii_uppercase))
        letter = ascii_uppercase[index]
        return f"{name} {letter}{laps + 1}" if laps else f"{name} {letter}"
    return name


def make_distinct(names: dict[str, str]) -> dict[str, str]:
    """Return the names by id, with "(2)" and so on after any that an earlier one has."""
    distinct, taken, copies = {}, set(), Counter[str]()
    for figure_id, given in names.items():
        name = given
        while name_key(name) in taken:
            copies[given] += 1
            name = f"{given} ({copies[given] + 1})"
        taken.add(name_key(name))
        distinct[figure_id] = name
    return distinct


def last_numbers(figures: Iterable[Figure]) -> dict[str, int]:
    """Return `Encounter.numbers` for these figures: the highest number, and letter, in each series."""
    numbers: dict[str, int] = {}
    for figure in figures:
        if figure.series:
            for series, number in ((figure.series, figure.number), (LETTERS + figure.series, figure.letter)):
                numbers[series] = max(number, numbers.get(series, 0))
    return numbers


def give_number(draft: Draft, encounter: Encounter, figure: Figure) -> None:
    """Give an extra that has no number the next in its series."""
    if figure.series and not figure.number:
        draft.set(figure, number=_take_next(draft, encounter, figure.series))


def give_letter(draft: Draft, encounter: Encounter, figure: Figure) -> None:
    """Give a hidden extra the next letter in its series. Any other figure gets 1, to mark that it began hidden."""
    if not figure.letter:
        draft.set(figure, letter=_take_next(draft, encounter, LETTERS + figure.series) if figure.series else 1)


def give_up_number(draft: Draft, encounter: Encounter, figure: Figure, others: list[Figure]) -> None:
    """Take a figure's number away, and move those above it down.

    This is only for preparation, before any player has seen a number.
    """
    _close_gap(draft, encounter, figure, others, "number", figure.series)


def give_up_letter(draft: Draft, encounter: Encounter, figure: Figure, others: list[Figure]) -> None:
    """Take a figure's letter away, as `give_up_number` does its number."""
    _close_gap(draft, encounter, figure, others, "letter", LETTERS + figure.series)


def _close_gap(
    draft: Draft, encounter: Encounter, figure: Figure, others: list[Figure], column: str, counter: str
) -> None:
    """Clear the figure's `column`. `counter` is the key of `Encounter.numbers` that counts those given."""
    given = getattr(figure, column)
    draft.set(figure, **{column: 0})
    if given and figure.series:
        for other in others:
            if other.series == figure.series and getattr(other, column) > given:
                draft.set(other, **{column: getattr(other, column) - 1})
        draft.set(encounter, numbers={**encounter.numbers, counter: encounter.numbers[counter] - 1})


def _take_next(draft: Draft, encounter: Encounter, series: str) -> int:
    number: int = encounter.numbers.get(series, 0) + 1
    draft.set(encounter, numbers={**encounter.numbers, series: number})
    return number

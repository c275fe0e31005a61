"""How extras are told apart. Numbers go only to figures that players can see, so a gap never betrays a hidden one."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from string import ascii_uppercase

from encounters.models import Encounter, Figure
from encounters.state.draft import Draft
from rules.text.folding import name_key

LETTERS = "?"  # prefixes a series in `Encounter.numbers` to count its letters


def names_of(figures: Mapping[str, Figure], encounter: Encounter, due: Mapping[str, int]) -> dict[str, str]:
    """Return by id each figure's name with its number or letter. `due` gives numbers that are not yet stored."""
    numbers = {figure_id: due.get(figure_id, figure.number) for figure_id, figure in figures.items()}
    highest = dict(encounter.numbers)
    for figure_id, figure in figures.items():
        highest[figure.series] = max(highest.get(figure.series, 0), numbers[figure_id])
    return {figure_id: _name_of(figure, numbers[figure_id], highest) for figure_id, figure in figures.items()}


def _name_of(figure: Figure, number: int, highest: Mapping[str, int]) -> str:
    """The only one of its kind needs neither number nor letter."""
    name = str(figure.character)
    if figure.series and number and highest[figure.series] > 1:
        return f"{name} {number}"
    has_namesake = highest.get(LETTERS + figure.series, 0) > 1 or highest[figure.series] == 1
    if figure.series and not number and figure.letter and has_namesake:
        laps, index = divmod(figure.letter - 1, len(ascii_uppercase))
        letter = ascii_uppercase[index]
        return f"{name} {letter}{laps + 1}" if laps else f"{name} {letter}"
    return name


def numbers_due(figures: Mapping[str, Figure], encounter: Encounter, seen: Collection[str]) -> dict[str, int]:
    """Return by id the lowest free number for each extra that is seen and has none.

    These do not go through `Encounter.numbers`, so one sighting can be undone without those after it.
    """
    if not seen:
        return {}
    taken = {(each.series, each.number) for each in figures.values()}
    due = {}
    for figure_id, figure in figures.items():
        if figure.series and not figure.number and figure_id in seen:
            number = encounter.numbers.get(figure.series, 0) + 1
            while (figure.series, number) in taken:
                number += 1
            taken.add((figure.series, number))
            due[figure_id] = number
    return due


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
    """Give an extra that has no number the next in its series. This is for preparation: in play, sight gives them."""
    if figure.series and not figure.number:
        draft.set(figure, number=_take_next(draft, encounter, figure.series))


def retire_number(draft: Draft, encounter: Encounter, figure: Figure) -> None:
    """Keep a figure's number from being given again once it has left its series."""
    if figure.series and figure.number > encounter.numbers.get(figure.series, 0):
        draft.set(encounter, numbers={**encounter.numbers, figure.series: figure.number})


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

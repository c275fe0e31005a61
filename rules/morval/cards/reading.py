"""Reading cards in the rulebook's own notation."""

from rules.cards import ReadCard
from rules.morval.cards.names import Names
from rules.morval.cards.notation import terms
from rules.morval.cards.notation.body import Body, check_no_heading
from rules.morval.cards.notation.completion import Completion
from rules.morval.cards.notation.draft import Draft
from rules.morval.cards.notation.heading import read_heading
from rules.morval.cards.notation.layout import STAT_LINE, find_cards
from rules.morval.cards.notation.phrases import Phrases
from rules.morval.cards.notation.source import Source
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card
from rules.refusal import Refusal


def read_cards(text: str, rules: Rulebook) -> list[ReadCard[Card]]:
    """One or more cards, or a `Refusal` that names the line and the cause."""
    source, names = Source(text), Names(rules)
    if not source.text:
        raise Refusal(f"Line 1: there is no card here. A card is a name and then {STAT_LINE}.")
    phrases = Phrases(source, names)
    places = find_cards(source, phrases)
    title_end = places[0].heading if places else len(source.text)
    _check_title(source, title_end)
    if not places:
        raise source.refusal(0, f"there is no card here. A card is a name and then {STAT_LINE}.")
    cards: list[ReadCard[Card]] = []
    for place in places:
        draft = Draft(source)
        if title_end and not cards:
            draft.remark(0, f"{source.excerpt(0, title_end)} is taken for a title, and left out.")
        read_heading(draft, place.heading, place.stats)
        if place.doubtful:
            draft.remark(place.heading, "The name and description are taken to run on to the next line.")
        Body(draft, phrases, place).read()
        cards.append(Completion(draft, place.stats, rules, names).read_card())
    return cards


def _check_title(source: Source, end: int) -> None:
    """Whatever stands above the first card must not be a card that has lost its stat line."""
    melee = terms.MELEE.search(source.text, 0, end)
    stats = terms.STAT.finditer(source.text, 0, end)
    # A lone margin proves nothing: "C3" could be a room or a chapter.
    found = next((each for each in stats if each.lastgroup not in ("dead", "crippled", "wounded")), melee)
    if found:
        cause = f"this card has too little to go on. It needs at least three values of {STAT_LINE}."
        raise source.refusal(found.start(), cause)
    position = 0
    while position < end:
        check_no_heading(source, position, end)
        position = source.line_end(position) + 1

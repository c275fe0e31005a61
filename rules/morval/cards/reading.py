"""Reading cards in the rulebook's own notation."""

from rules.interface.cards import ReadCard
from rules.morval.cards.names import names_in
from rules.morval.cards.notation import terms
from rules.morval.cards.notation.body import BodyReader, check_no_heading
from rules.morval.cards.notation.completion import Completion
from rules.morval.cards.notation.draft import Draft
from rules.morval.cards.notation.heading import read_heading
from rules.morval.cards.notation.layout import STAT_LINE, CardSpan, find_cards
from rules.morval.cards.notation.melee import MeleeWeapons
from rules.morval.cards.notation.phrases import Phrases
from rules.morval.cards.notation.source import Source
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Card, CardWeapon
from rules.refusal import Refusal

ME_LINE = "Me +2 -1 = +1 lance strike +1"


def read_cards(text: str, rules: Rulebook) -> list[ReadCard[Card]]:
    """Read one or more cards, or raise a `Refusal` that names the line and the cause."""
    source, names = Source(text), names_in(rules)
    if not source.text:
        raise Refusal(f"Line 1: there is no card here. A card is a name and then {STAT_LINE}.")
    phrases = Phrases(source, names)
    spans = find_cards(source, phrases)
    title_end = spans[0].heading if spans else len(source.text)
    _check_title(source, title_end)
    if not spans:
        raise source.refusal(0, f"there is no card here. A card is a name and then {STAT_LINE}.")
    cards: list[ReadCard[Card]] = []
    for span in spans:
        draft = Draft(source)
        if title_end and not cards:
            draft.remark(0, f"“{source.words(0, title_end)}” is taken for a title, and left out.")
        read_heading(draft, span.heading, span.stats)
        if span.doubtful:
            draft.remark(span.heading, "The name and description are taken to run on to the next line.")
        BodyReader(draft, phrases, span).read()
        cards.append(Completion(draft, span.stats, rules, names).complete())
    return cards


def read_weapon(text: str, card: Card, rules: Rulebook) -> CardWeapon:
    """Read one Me line for this card, or just the name of a weapon in the tables. All of it must be understood."""
    source, names = Source(text), names_in(rules)
    draft = Draft(source)
    if source.text:
        BodyReader(draft, Phrases(source, names), CardSpan(0, 0, end=len(source.text))).read()
    if len(draft.me_lines) > 1 or "weapon" not in draft.me_lines[0].values:
        raise Refusal(f"“{text[:40]}” is not one weapon. Write it as in {ME_LINE}.")
    (weapon,) = MeleeWeapons(draft, card, 0, rules, names).complete(card.basic_melee)
    if draft.notes or draft.values or draft.items or draft.coins or draft.glosses or any(draft.lists.values()):
        extra = f"“{draft.notes[0][:40]}”" if draft.notes else f"Part of “{text[:40]}”"
        raise Refusal(f"{extra} is none of a weapon's numbers. Put it in the notes.")
    return weapon


def _check_title(source: Source, end: int) -> None:
    """Refuse text above the first card if it looks like a card that has lost its stat line."""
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

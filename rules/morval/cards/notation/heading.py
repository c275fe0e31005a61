"""The first line of a card: name, description, armour and the like."""

import re

from rules.morval.cards.notation import limits, terms
from rules.morval.cards.notation.draft import Draft
from rules.morval.cards.notation.source import PUNCTUATION, QUOTED
from rules.morval.cards.notation.terms import Found
from rules.morval.state.card import Nature

# The full stop of "St. Osric" or "J. Smith" ends nothing.
SENTENCE_END = re.compile(r"(?<!\b[^\W\d])(?<!\b(?:st|dr|mr|ms|fr|lt|no))(?<!\b(?:mrs|mme|sgt))(?<!\bcapt)\.\s", re.I)

_TERMS = (*terms.TRAITS, *terms.WORDS)
_LONGEST = 1000
_LEAD_IN = re.compile(r"\d{1,3}[.)]\s|Name\s?:\s?", re.IGNORECASE)
_MID_SENTENCE = re.compile(r"\b(?:the|of|a|is|very|and|by|to)\s$", re.IGNORECASE)
_TITLES: dict[Nature, str] = {
    "woman": "madame madam mme dame lady mistress miss mrs queen princess sister mother widow goodwife",
    "man": "sir lord master mr king prince brother father",
}
_KINDS: dict[Nature, str] = {
    "undead": "undead skeleton zombie ghost ghoul wight wraith",
    "steed": "steed horse warhorse packhorse pony mule destrier rouncey",
    "beast": "beast animal monster",
    "woman": f"{_TITLES['woman']} woman girl maid maiden wife witch nun sorceress enchantress priestess huntress"
    " duchess countess baroness abbess swordswoman townswoman housewife alewife barmaid",
    "man": "man boy wizard sorcerer priest monk",
}


def only_terms(text: str, start: int, end: int) -> bool:
    while start < end:
        if text[start] in PUNCTUATION:
            start += 1
        elif found := terms.first(_TERMS, text, start, end):
            start = found.end()
        else:
            return False
    return True


def read_heading(draft: Draft, start: int, end: int) -> None:
    source, text = draft.source, draft.source.text
    if end - start > _LONGEST:
        raise source.refusal(start, f"{source.excerpt(start, end)} is too long for a card's name and description.")
    if (lead_in := _LEAD_IN.match(text, start, end)) and lead_in.end() < end:
        start = lead_in.end()
    stop = SENTENCE_END.search(text, start, end)
    comma = text.find(",", start, end)
    name_end = start + 1 if text[start] == QUOTED else min(stop.start() if stop else end, comma if comma > 0 else end)
    found = _terms_in(text, start, name_end, end)
    name_end = min([name_end, *(each.start() for each in found)])
    draft.name = _trimmed(draft, start, name_end)
    if not draft.name.strip():
        raise source.refusal(start, "this card has no name. Put one before the first comma.")
    draft.check_length("a name, which runs up to the first comma,", draft.name, limits.NAME, start)
    for each in found:
        draft.take(each)
    gaps = zip([name_end, *(each.end() for each in found)], [*(each.start() for each in found), end], strict=True)
    description = ", ".join(filter(None, (_trimmed(draft, *gap) for gap in gaps)))
    draft.check_length("a description", description, limits.DESCRIPTION, start)
    draft.set("description", description, start)


def _trimmed(draft: Draft, start: int, end: int) -> str:
    text = draft.source.text
    while start < end and text[start] in PUNCTUATION + "-":
        start += 1
    while start < end and text[end - 1] in PUNCTUATION + "-(":
        end -= 1
    return draft.source.words(start, end) if text[start:end] != ")" else ""


def _terms_in(text: str, start: int, name_end: int, end: int) -> list[Found]:
    """The terms, less words such as the "light" of "light sleeper" or the "leader" of "Bandit leader"."""
    candidates, position = [], start + 1
    while position < end:
        found = terms.first(_TERMS, text, position, end)
        candidates += [found] if found else []
        position = found.end() if found else position + 1
    ends = {found.end() for found in candidates}
    kept: list[Found] = []
    described = False
    for found in reversed(candidates):
        after = text[found.end() : kept[-1].start() if kept else end]
        described = described or bool(after.strip(PUNCTUATION + ")"))
        if found.re in terms.WORDS:
            if after.lstrip(" ")[:1] not in PUNCTUATION + ")":
                continue
            before = text[start : found.start()].rstrip(" ")
            if before[-1:] not in PUNCTUATION + "(" and start + len(before) not in ends:
                repeated = any(terms.given(each).keys() == terms.given(found).keys() for each in kept)
                plain = found.re in (terms.RANK, terms.NATURE) or _MID_SENTENCE.search(text, start, found.start())
                if repeated or plain or (described and found.start() < name_end):
                    continue
        kept.append(found)
    return kept[::-1]


def implied_nature(name: str, description: str) -> Nature | None:
    """What "Madame", "Sorceress" or "Wild Beast" says. Only the last noun counts: a horse thief is no horse."""
    phrases = [re.split(r"\s(?:of|with|in|on|from|for|to)\s", each)[0] for each in (description.lower(), name.lower())]
    words = [re.findall(r"[^\W\d_]+", phrase) or [""] for phrase in phrases]
    if "undead" in words[0]:
        return "undead"
    for nature, nouns in _KINDS.items():
        if words[0][-1] in nouns.split():
            return nature
    for nature, titles in _TITLES.items():
        if words[1][0] in titles.split():
            return nature
    return next((nature for nature, nouns in _KINDS.items() if words[1][-1] in nouns.split()), None)

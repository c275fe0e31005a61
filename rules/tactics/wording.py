"""Orders as a sentence, and the questions that set their limits."""

from collections.abc import Iterator, Mapping

from rules.engine.briefs import Brief
from rules.engine.fields import Field, Pick, Toggle, options

GONE = "someone who is not here"
PREFERENCES = {"melee": "fight hand to hand", "shoot": "shoot", "cast": "cast spells"}
# By the field of a `Brief`.
LIMITS = {
    "never_charge": "never charge",
    "never_melee": "keep out of melee",
    "never_cast": "cast no spells",
    "withdraws_when_hurt": "withdraw when wounded",
    "furtive": "move furtively",
}


def in_words(brief: Brief, names: Mapping[str, str]) -> str:
    """Word orders as in "stay by Miste; shoot; never charge". With none, return ""."""
    parts = [_duty_in_words(brief, names.get(brief.whom, GONE)), PREFERENCES.get(brief.prefers)]
    parts += [words for name, words in LIMITS.items() if getattr(brief, name)]
    if brief.temper:
        parts.append("act like a beast" if brief.temper == "beast" else f"be {brief.temper}")
    return "; ".join(filter(None, parts))


def _duty_in_words(brief: Brief, whom: str) -> str:
    match brief.duty:
        case "guard":
            return "guard a place" if brief.places else "stand guard"
        case "patrol":
            return "patrol a path"
        case "advance" if brief.whom:
            return f"attack {whom}"
        case "advance":
            return "advance to a place and engage" if brief.places else "advance and engage"
        case "shoot":
            return "shoot from here"
        case "follow":
            return f"stay by {whom}"
        case "protect":
            return f"protect {whom}"
        case "ambush":
            return "lie in ambush"
        case "withdraw" if brief.places:
            return "withdraw to a place"
    return brief.duty


def limit_questions(brief: Brief) -> Iterator[Field]:
    """Yield the questions about how a figure fights. Each is named after a field of the brief."""
    ways = {"": "Whatever pays best"} | {key: words.capitalize() for key, words in PREFERENCES.items()}
    yield Pick("prefers", "By choice", brief.prefers, required=False, options=options(ways))
    for name, words in LIMITS.items():
        yield Toggle(name, words.capitalize(), getattr(brief, name))

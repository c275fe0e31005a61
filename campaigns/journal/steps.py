"""The steps of a quest. Each is a line of its page that begins `- [ ]`, or `- [x]` once it is done."""

import re
from collections import Counter
from hashlib import sha256

from msgspec import Struct

from campaigns.journal.hiding import hidden_spans
from rules.refusal import Refusal

_STEP = re.compile(
    r"^[^\S\n]*+(?:[-*+]|\d{1,9}[.)])[^\S\n]++\[(?P<mark>[ xX])\][^\S\n]++(?P<text>\S.*+)\n?", re.MULTILINE
)


class Step(Struct, frozen=True):
    """One step, and where its line stands in the text."""

    key: str  # made from its words, so that it still names this step once others have been added or moved
    text: str
    done: bool
    secret: bool
    mark_at: int
    end: int


def steps_in(text: str) -> list[Step]:
    """Return the steps of a text, in order."""
    steps, namesakes = [], Counter[str]()
    spans = iter(hidden_spans(text))
    span = next(spans, None)
    for found in _STEP.finditer(text):
        words, mark_at = found["text"].strip(), found.start("mark")
        while span and span.end <= mark_at:
            span = next(spans, None)
        namesakes[words] += 1
        key = sha256(f"{namesakes[words]} {words}".encode()).hexdigest()[:16]
        secret = span is not None and span.start <= mark_at
        steps.append(Step(key, words, found["mark"] != " ", secret, mark_at, found.end("text")))
    return steps


def without_steps(text: str) -> str:
    return _STEP.sub("", text)


def with_step_ticked(text: str, key: str, *, done: bool) -> tuple[str, Step]:
    """Return the text with one step ticked or unticked, and that step as it was."""
    step = next((each for each in steps_in(text) if each.key == key), None)
    if step is None:
        raise Refusal("That step has since been reworded or taken out.")
    if step.done == done:
        return text, step
    return f"{text[: step.mark_at]}{'x' if done else ' '}{text[step.mark_at + 1 :]}", step


def with_step_added(text: str, words: str) -> str:
    """Return the text with a new step at the end of its open ones, or else at its own end."""
    line = f"- [ ] {' '.join(words.split())}"
    if open_steps := [each for each in steps_in(text) if not each.secret]:
        end = open_steps[-1].end
        return f"{text[:end]}\n{line}{text[end:]}"
    return f"{text.rstrip()}\n\n{line}".lstrip()

"""Speaking in character: whom `/as` and `/me` mean."""

import re
from collections.abc import Sequence

from msgspec import Struct

from campaigns.log.story import Voice
from campaigns.models import Member
from rules.engine.explain import listed
from rules.engine.secrecy import Part
from rules.refusal import Refusal
from rules.text.folding import name_key

MAX_NAME_LENGTH = 80
MAX_NAME_WORDS = 12
_QUOTED = re.compile(r'["“](.{1,80}?)["”]:?(.*)', re.S)
_BEFORE_COLON = re.compile(r"((?:[^\s:]+ ){0,3}[^\s:]+):(\s.*)", re.S)


class Speaker(Struct, frozen=True):
    """A figure that a member may speak as."""

    id: str
    part: Part  # its name, and who can see it
    has_portrait: bool


def named_speaker(member: Member, speakers: Sequence[Speaker], typed: str) -> tuple[Voice, Speaker | None, str]:
    """Return the voice that some text begins by naming, its figure if it has one, and the rest of the text."""
    if not typed:
        raise Refusal("Say who speaks, as in /as Perrin Good evening.")
    name, rest = _split_name(speakers, typed)
    speaker = _match(speakers, name)
    if speaker is None and not member.is_referee:
        own = listed([each.part.name for each in speakers]) or "none here"
        raise Refusal(f"You can speak only as your own figures: {own}.")
    if speaker is None:
        return Voice(name[:MAX_NAME_LENGTH]), None, rest
    # Of a figure that not everyone sees, no more of the name is told than the referee typed.
    return voice_of(speaker, name if member.is_referee and speaker.part.seen_by is not None else ""), speaker, rest


def own_voice(member: Member, speakers: Sequence[Speaker]) -> tuple[Voice, Speaker | None]:
    """Return the voice of a player's one figure, or else the member's own."""
    if len(speakers) == 1 and not member.is_referee:
        return voice_of(speakers[0]), speakers[0]
    return Voice(str(member)), None


def voice_of(speaker: Speaker, name: str = "") -> Voice:
    return Voice(name or speaker.part.name, speaker.id if speaker.has_portrait else "")


def _split_name(speakers: Sequence[Speaker], typed: str) -> tuple[str, str]:
    """Split off a name in quotes, or the longest that a figure has, or one before a colon, or else the first word."""
    if found := _QUOTED.fullmatch(typed):
        return found[1].strip() or "Someone", found[2].strip()
    names, words = {name_key(each.part.name) for each in speakers}, typed.split()
    for length in range(min(len(words), MAX_NAME_WORDS), 0, -1):
        if name_key(name := " ".join(words[:length]).rstrip(":,")) in names:
            return name, "".join(typed.split(maxsplit=length)[length:])
    if (found := _BEFORE_COLON.fullmatch(typed)) and not _starting(speakers, words[0]):
        return found[1], found[2].strip()
    return words[0].rstrip(":,") or "Someone", "".join(typed.split(maxsplit=1)[1:])


def _starting(speakers: Sequence[Speaker], word: str) -> list[Speaker]:
    """Return those whose names begin with this word."""
    return [each for each in speakers if name_key(each.part.name).split()[:1] == [name_key(word)]]


def _match(speakers: Sequence[Speaker], name: str) -> Speaker | None:
    """Return the one figure that has this name, or this first name."""
    found = [each for each in speakers if name_key(each.part.name) == name_key(name)] or _starting(speakers, name)
    return found[0] if len(found) == 1 else None

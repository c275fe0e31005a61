"""Chat, whispers and /roll, which share the log with everything else."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from campaigns.access import current_members
from campaigns.log.addressing import Names
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story, Whisper, plain_story
from campaigns.log.voices import Speaker, named_speaker, own_voice
from campaigns.models import Entry, Member
from rules.chat_dice.notation import CardNumbers, parse_roll
from rules.chat_dice.rolling import roll_lines
from rules.dice.sources import RandomDice
from rules.engine.explain import listed
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

CHAT_ENTRY = EntryKind("chat", LogFilter.TALK)
ROLL_ENTRY = EntryKind("roll", LogFilter.TALK)
TALK_KEYS = (CHAT_ENTRY.key, ROLL_ENTRY.key)

MAX_MESSAGE_LENGTH = 2000
WHISPER_COMMANDS = ("/w", "/whisper", "/tell", "/msg")
ACT_COMMANDS = ("/me", "/em")
VOICE_COMMANDS = ("/as", *ACT_COMMANDS)
REPEAT_COMMANDS = ("/rr", "/multiroll")  # as in `/rr 6 4d6`


def fellow_members(member: Member) -> QuerySet[Member]:
    """Return the current members of this member's campaign."""
    return current_members().filter(campaign=member.campaign_id)


def say(
    by: Member,
    key: UUID,
    place: UUID,
    text: str,
    *,
    to: Collection[str] = (),
    characters: Iterable[tuple[UUID | None, str]] = (),
    card: CardNumbers = tuple,
    speakers: Callable[[Member], Sequence[Speaker]] = lambda member: (),
) -> list[Entry]:
    """Record a chat message, a whisper or a roll.

    It is a whisper if `to` holds members' ids, or if it begins with /w and the names of members or of their
    `characters`. `speakers` gives the figures that a member may speak as.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        command, rest = _split_command(text)
        if command.lower() in WHISPER_COMMANDS:
            hearers, words = Names(fellow_members(member), characters).split(rest)
        else:
            hearers, words = _members_by_id(member, to), text
        whisper = _whisper(member, hearers) if hearers else None
        if not words:
            raise Refusal("Type what to whisper after the name.")
        if _split_command(words)[0].lower() in VOICE_COMMANDS:
            kind, story = CHAT_ENTRY, _in_character(member, words, speakers(member))
        else:
            kind, story = _message(member, words, card)
        secret = story.lines[0].secret
        yield Outcome(kind, story if secret else replace(story, whisper=whisper), place=place)

    return record(by, key, decide)


def _split_command(text: str) -> tuple[str, str]:
    """Split off the first word."""
    first, *rest = text.split(maxsplit=1)
    return first, "".join(rest)


def _members_by_id(member: Member, ids: Collection[str]) -> frozenset[Member]:
    """Return the members with these ids. Refuse if any has left."""
    if not ids:
        return frozenset()
    chosen = frozenset(other for other in fellow_members(member) if str(other.pk) in ids)
    if len(chosen) < len(set(ids)):
        raise Refusal("Someone that this is for is no longer in the campaign. Choose again under “To”.")
    return chosen


def _whisper(member: Member, hearers: frozenset[Member]) -> Whisper:
    if not (others := hearers - {member}):
        raise Refusal("That is you. Name someone else to whisper to.")
    parties = others | {member}
    return Whisper(
        among=tuple(sorted(str(each.pk) for each in parties)),
        to=listed(sorted(map(str, others), key=alphabetical)),
        between_players=not any(each.is_referee for each in parties),
    )


def _in_character(member: Member, text: str, speakers: Sequence[Speaker]) -> Story:
    """Return the story of `/as Name words`, `/me acts` or `/as Name /me acts`."""
    command, rest = _split_command(text)
    if command.lower() == "/as":
        voice, speaker, text = named_speaker(member, speakers, rest)
    else:
        voice, speaker = own_voice(member, speakers)
    if text and _split_command(text)[0].lower() in ACT_COMMANDS:
        voice, text = replace(voice, acts=True), _split_command(text)[1]
    if not text:
        raise Refusal(f"Type what {voice.name} {'does' if voice.acts else 'says'}.")
    cast = {speaker.id: speaker.part} if speaker and voice.figure else {}
    return replace(plain_story("{text}", text=text), voice=voice, cast=cast)


def _message(member: Member, text: str, card: CardNumbers) -> tuple[EntryKind, Story]:
    """Return the kind and the story of a message, throwing the dice if it is a roll."""
    if not text.startswith("/"):
        return CHAT_ENTRY, plain_story("{text}", text=text)
    command, rest = _split_command(text)
    secret = command.lower() == "/secret" and member.is_referee
    if command.lower() in REPEAT_COMMANDS:
        rest = re.sub(r"^([0-9]+)\s", r"\1x", rest)
    elif command.lower() not in ("/roll", "/r") and not secret:
        known = "/roll 2d6+1, /secret 2d6+1" if member.is_referee else "/roll 2d6+1"
        raise Refusal(f"“{command[:20]}” is not a command here. Try {known} or /w name words.")
    roll = parse_roll(rest, member.campaign.ruleset.play.die, cache(card))
    story = Story(roll_lines(roll, str(member), RandomDice()))
    return ROLL_ENTRY, story.secret() if secret else story

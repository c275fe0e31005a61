"""The orders that a player leaves for a character, by which it is played for them. Only they and the referee know."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

import msgspec
from msgspec.structs import replace

from campaigns.log.changes import json_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.models import Entry, Member
from characters.access import access_character, characters_for
from characters.models import Character
from characters.outcomes import line_about
from rules.engine.briefs import NO_BRIEF, Brief
from rules.engine.secrecy import Part
from rules.refusal import Refusal
from rules.tactics.wording import in_words

STANDING_ORDERS_ENTRY = EntryKind("standing_orders", LogFilter.CARDS)

ESCORTING = ("follow", "protect")


def standing_orders(character: Character) -> Brief:
    """Return a character's standing orders. They have no duty if none were left."""
    return msgspec.convert(character.standing_orders, Brief) if character.standing_orders else NO_BRIEF


def companions(member: Member, character: Character) -> dict[str, str]:
    """Return by id the names of those whom standing orders may name: the others of the players' company."""
    others = characters_for(member).filter(archived=False, role=Character.Role.CHARACTER).exclude(pk=character.pk)
    return {str(each.pk): each.name for each in others if each.is_public}


def as_sentence(member: Member, character: Character) -> str:
    brief = standing_orders(character)
    return in_words(brief, companions(member, character) if brief.whom else {})


def leave_orders(by: Member, key: UUID, character_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set some fields of a character's standing orders. With no duty, it has none."""

    def decide(member: Member) -> Iterator[Outcome]:
        character = access_character(member, character_id, to_change=True)
        brief = replace(standing_orders(character), **values)
        if brief.duty not in ESCORTING:
            brief = replace(brief, whom="")
        elif brief.whom not in companions(member, character):
            raise Refusal(
                f"Choose whom {character} is to {'stay by' if brief.duty == 'follow' else 'protect'}.", "whom"
            )
        if not brief.duty and any(values.values()):
            raise Refusal(f"Choose what {character} is to do.", "duty")
        if changes := list(json_changes(character, "standing_orders", brief if brief.duty else NO_BRIEF)):
            verb = "leaves standing orders for" if brief.duty else "takes back the standing orders of"
            headline = line_about(character, "{by} {verb} {who}", by=member, verb=verb)
            audience = (str(character.controller_id),) if character.controller_id else ()
            cast = {str(character.pk): Part(str(character), audience, audience)}
            yield Outcome(STANDING_ORDERS_ENTRY, Story((headline,), cast), changes)

    return record(by, key, decide)

"""A character's place in the campaign: its party, its player, the referee's notes, the archive."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404

from campaigns.access import current_members, require_referee
from campaigns.log.changes import Change, setting
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from characters import telling
from characters.access import access_character, parties_for
from rules.refusal import Refusal


def assign(by: Member, key: UUID, character_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of `party`, `controller` and `referee_notes`."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        character = access_character(member, character_id)
        changes: list[Change] = []
        lines = []
        if "party" in values:
            party = get_object_or_404(parties_for(member), pk=values["party"]) if values["party"] else None
            changes += setting(character, party_id=party and party.pk)
            character.party = party
            secret = party is not None and not party.open_to_players
            text = "{who} joins {party}" if party else "{who} is in no party"
            lines.append(telling.line(character, text, party=party or "", secret=secret))
        if "controller" in values:
            members = current_members().filter(campaign=member.campaign)
            player = get_object_or_404(members, pk=values["controller"]) if values["controller"] else None
            changes += setting(character, controller_id=player and player.pk)
            character.controller = player
            lines.append(telling.line(character, "{who} is now played by {player}", player=player or "the referee"))
        if "referee_notes" in values:
            changes += setting(character, referee_notes=values["referee_notes"])
            lines.append(telling.line(character, "The referee's notes on {who} change", secret=True))
        if changes:
            yield telling.outcome("assignment", character, lines, changes)

    return record(by, key, decide)


def archive(by: Member, key: UUID, character_id: UUID, *, archived: bool) -> list[Entry]:
    """Nothing is deleted: encounters that hold the character, or extras of the type, go on as they were."""

    def decide(member: Member) -> Iterator[Outcome]:
        character = access_character(member, character_id, to_change=True)
        if character.engaged_in and not member.is_referee:
            raise Refusal(f"{character} is in an encounter. Wait until it is finished.")
        if changes := setting(character, archived=archived):
            text = "{by} archives {who}" if archived else "{by} brings {who} back from the archive"
            yield telling.outcome("archive", character, [telling.line(character, text, by=member)], changes)

    return record(by, key, decide)

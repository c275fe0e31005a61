"""Talk at a table, with the figures and cards that it can draw on."""

from collections.abc import Collection, Iterable
from functools import partial
from uuid import UUID

from campaigns.log import talk
from campaigns.log.voices import Speaker
from campaigns.models import Entry, Member
from characters.access import characters_for
from characters.models import Character
from encounters.access import access_encounter
from encounters.models import State
from encounters.state.table import Table
from rules.chat_dice.notation import Cards
from rules.refusal import Refusal


def say_at_table(by: Member, key: UUID, encounter_id: UUID, text: str, to: Collection[str] = ()) -> list[Entry]:
    """Say something at a table. It may be a roll, or a whisper `to` some members."""
    check_open_to_talk(by, encounter_id)
    return talk.say(
        by,
        key,
        encounter_id,
        text,
        to=to,
        characters=played_characters(by),
        card=partial(_card_numbers, by, encounter_id),
        speakers=partial(_speakers, encounter_id),
    )


def check_open_to_talk(member: Member, encounter_id: UUID) -> None:
    if access_encounter(member, encounter_id).state == State.PREPARING:  # talk is for everyone, and this is not
        raise Refusal("This encounter has not started, so nothing was said.")


def _speakers(encounter_id: UUID, member: Member) -> list[Speaker]:
    """Return the figures at the table that a member may speak as."""
    table = Table.of(member, encounter_id)
    own = (each for each in table.figures if each in table.controlled_by(member))
    return [Speaker(each, table.shown_cast[each], bool(table.portrait_of(each))) for each in own]


def _card_numbers(member: Member, encounter_id: UUID) -> Cards:
    """Return what a roll can take from the member's cards: `Will.TR` from any, and `TR` if they play only one here."""
    campaign = member.campaign
    own = list(characters_for(member).filter(controller=member, archived=False, card__isnull=False))
    here = [each for each in own if each.engaged_in == encounter_id] or own
    numbers_of = campaign.ruleset.cards.numbers
    return [(each.name, numbers_of(each.read_card(campaign), campaign.rules)) for each in here]


def played_characters(viewer: Member) -> Iterable[tuple[UUID | None, str]]:
    """Return each player's id with the name of a character of theirs. Nothing is fetched until it is read."""
    played = characters_for(viewer).filter(role=Character.Role.CHARACTER, archived=False).exclude(controller=None)
    return played.values_list("controller", "name")

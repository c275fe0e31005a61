"""What the samples have for the time between sessions: a quest, and someone to meet."""

from typing import Any
from uuid import uuid4

from campaigns.journal.models import Kind
from campaigns.journal.services import Version, write_page
from campaigns.models import Member
from characters.cards.services import Newcomer, add_characters
from characters.models import Character
from characters.quests.services import set_reward
from encounters.persons.services import edit_person, note_meeting


def add_quest(referee: Member, title: str, text: str, **reward: Any) -> None:
    page = write_page(referee, uuid4(), Version(title, Kind.QUEST.value, text))
    set_reward(referee, uuid4(), page.pk, reward)


def add_stranger(referee: Member, name: str, like: str) -> Character:
    """Add one of the referee's characters, with the ready-made card that is called `like`."""
    ready = next(each for each in referee.campaign.ruleset.cards.ready_made() if each.name == like)
    return add_characters(referee, uuid4(), [Newcomer(name, ready.card, ready.kit, coins=ready.coins)])[0]


def introduce(referee: Member, character: Character, meeting: str, **facts: Any) -> None:
    """Make a character known to the party, who have met them once and know where to find them."""
    edit_person(referee, uuid4(), character.pk, {"known": True, "whereabouts_known": True, **facts})
    note_meeting(referee, uuid4(), character.pk, meeting, secret=False)

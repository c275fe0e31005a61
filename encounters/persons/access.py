"""Which people a member may know of."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet
from django.urls import reverse

from campaigns.journal.links import Target, targets
from campaigns.models import Member
from campaigns.not_found import get_or_not_found
from characters.models import Character
from encounters.persons.models import Meeting, Person

WITHOUT_A_PUBLIC_CARD = Q(controller=None) & (Q(party=None) | Q(party__open_to_players=False))


def people_for(viewer: Member) -> QuerySet[Character]:
    """Return the characters that have a person's page for this viewer.

    A player who gets one may know its name. Its card, kit and notes are still the referee's.
    """
    characters = Character.objects.filter(campaign=viewer.campaign_id, role=Character.Role.CHARACTER)
    wanted = Q(person__known=True)
    if viewer.is_referee:
        wanted |= WITHOUT_A_PUBLIC_CARD
    return characters.filter(wanted).select_related("person__location", "party")


def access_person(viewer: Member, character_id: UUID) -> Character:
    return get_or_not_found(people_for(viewer), pk=character_id)


def person_of(character: Character) -> Person:
    """Return a character's `Person`, which is unsaved if nothing has been said of it."""
    return character.person if hasattr(character, "person") else Person(character_id=character.pk)


def noted_meetings(viewer: Member) -> QuerySet[Meeting]:
    """Return the meetings that the referee has noted, and that the viewer may read."""
    meetings = Meeting.objects.filter(character__in=people_for(viewer), deleted=False)
    return meetings if viewer.is_referee else meetings.filter(secret=False)


def person_url(character: Character) -> str:
    return reverse("person", args=[character.campaign_id, character.pk])


def link_targets(viewer: Member) -> Iterable[Target]:
    """Return the people whom the journal's links can name, and who have no card that players could be led to."""
    return targets(viewer, "person", people_for(viewer).filter(WITHOUT_A_PUBLIC_CARD, person__known=True), "name")

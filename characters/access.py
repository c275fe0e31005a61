"""Which characters a member may see and change."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import Q, QuerySet

from campaigns.database.compiled import Compiled, Slot
from campaigns.models import Member
from campaigns.not_found import NotFound
from characters.models import Character, Party

_SHOWN_WITH = ("party", "controller__user", "type")


def characters_for(viewer: Member) -> QuerySet[Character]:
    """Return the characters that the viewer may know of. A referee's include types and extras."""
    characters = Character.objects.filter(campaign=viewer.campaign).select_related(*_SHOWN_WITH)
    if viewer.is_referee:
        return characters
    public = Q(controller__isnull=False) | Q(party__open_to_players=True)
    return characters.filter(public, role=Character.Role.CHARACTER)


@Compiled
def _in_play(campaign_id: Slot) -> QuerySet[Character]:
    characters = Character.objects.filter(campaign=campaign_id, role=Character.Role.CHARACTER, archived=False)
    return characters.select_related(*_SHOWN_WITH)


def in_play_for(viewer: Member) -> list[Character]:
    """Return those of `characters_for` that are in play, which most forms of goods and trade ask for."""
    return [each for each in _in_play(viewer.campaign_id) if may_read(viewer, each)]


def parties_for(viewer: Member) -> QuerySet[Party]:
    parties = Party.objects.filter(campaign=viewer.campaign, archived=False)
    return parties if viewer.is_referee else parties.filter(open_to_players=True)


def applicants_for(viewer: Member) -> QuerySet[Character]:
    """Return the new characters that wait for the referee to admit them."""
    return characters_for(viewer).filter(applying=True).prefetch_related("items")


def may_read(viewer: Member, character: Character) -> bool:
    return viewer.is_referee or character.is_public


def owns(member: Member, character: Character) -> bool:
    """Return whether the member is the character's player or a referee, even if the character is out of play."""
    return member.is_referee or character.controller_id == member.pk


def controls(member: Member, character: Character) -> bool:
    """Return whether the member may change the character now. A player cannot change an archived one."""
    return member.is_referee or (character.controller_id == member.pk and not character.archived)


_respites: list[Callable[[Character], bool]] = []


def register_respite(is_at_ease: Callable[[Character], bool]) -> None:
    """Add a test of whether a character in an encounter is out of danger. Call it from `AppConfig.ready`."""
    _respites.append(is_at_ease)


def is_in_fight(character: Character) -> bool:
    """Return whether a character is in an encounter, and not as free there as between fights."""
    return character.engaged_in is not None and not any(is_at_ease(character) for is_at_ease in _respites)


@Compiled
def _character_with_card(campaign_id: Slot, character_id: Slot) -> QuerySet[Character]:
    characters = Character.objects.filter(campaign=campaign_id, pk=character_id, card__isnull=False)
    return characters.select_related(*_SHOWN_WITH)


def access_character(member: Member, character_id: UUID, *, to_change: bool = False) -> Character:
    """Return a character that the member may read, or change, or raise `NotFound`.

    An extra that still follows its type has no page, and so is not found.
    """
    character = _character_with_card.first(member.campaign_id, character_id)
    if character is None or not may_read(member, character) or (to_change and not controls(member, character)):
        raise NotFound
    return character


def access_own(member: Member, character_id: UUID) -> Character:
    """Return a character that the member `owns`, or raise `NotFound`."""
    character = access_character(member, character_id)
    if not owns(member, character):
        raise NotFound
    return character

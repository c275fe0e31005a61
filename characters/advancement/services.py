"""Awarding experience, and asking to spend it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from uuid import UUID

from django.db.models import prefetch_related_objects

from campaigns.access import require_referee
from campaigns.log.changes import Change
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound
from characters.access import access_character, in_play_for
from characters.amendments.approval import figure_once_approved
from characters.amendments.intent import Amendment, amended_figure
from characters.amendments.services import amend, status_changes
from characters.goods import holders
from characters.goods.holders import line
from characters.goods.kits import is_dead
from characters.models import Character, Proposal
from characters.showing import as_figure
from rules.engine.explain import Line
from rules.engine.scene import AnyFigure
from rules.interface.advancement import Advancement
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

AWARD_ENTRY = EntryKind("award", LogFilter.CARDS)


def advancement_of(campaign: Campaign) -> Advancement:
    """Return the rule set's advancement, or raise `NotFound` if it has none."""
    if campaign.ruleset.advancement is None:
        raise NotFound
    return campaign.ruleset.advancement


def living_characters(member: Member) -> list[Character]:
    """Return those who can earn experience, of the characters that the member knows of."""
    living = [each for each in in_play_for(member) if not is_dead(member.campaign, each)]
    prefetch_related_objects(living, "items")
    return sorted(living, key=lambda each: (not each.is_public, alphabetical(each)))


def usual_earners(campaign: Campaign, characters: Iterable[Character]) -> list[Character]:
    """Return those who share in an award unless the referee says otherwise: the company, but for its hirelings."""
    hired = set(campaign.characters.filter(hire__isnull=False).values_list("pk", flat=True))
    return [each for each in characters if each.is_public and each.pk not in hired]


def access_earners(member: Member, character_ids: Collection[UUID]) -> list[Character]:
    """Return the living characters with these ids, or refuse."""
    earners = [each for each in living_characters(member) if each.pk in character_ids]
    if len(earners) < len(set(character_ids)):
        raise Refusal("One of them has since died or left play. Choose again.", "who")
    if not earners:
        raise Refusal("Choose who has earned it.", "who")
    return earners


def earnings(campaign: Campaign, earners: Iterable[Character], points: int) -> tuple[list[Change], list[Line]]:
    """Return the changes and lines that give each character so many points."""
    advancement, lines = advancement_of(campaign), []
    changes: list[Change] = []
    for character in earners:
        after = advancement.with_points(as_figure(campaign, character, natures={}), points)
        changes += status_changes(campaign, character, after)
        lines.append(line("{who} now has {held}", who=character, held=advancement.in_words(advancement.held(after))))
    return changes, lines


def award(by: Member, key: UUID, character_ids: Collection[UUID], points: int, reason: str) -> list[Entry]:
    """Give each of the characters so many points. A minus number takes them away."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        if not points:
            raise Refusal("Enter more or less than nothing.", "points")
        earners = access_earners(member, character_ids)
        changes, lines = earnings(member.campaign, earners, points)
        text = "{by} awards {points}: {reason}" if points > 0 else "{by} takes back {points}: {reason}"
        amount = advancement_of(member.campaign).in_words(abs(points))
        headline = line(text, by=member, points=amount, reason=reason, secret=_are_all_secret(earners))
        yield holders.outcome(AWARD_ENTRY, earners, [headline, *lines], changes)

    return record(by, key, decide)


def _are_all_secret(characters: Sequence[Character]) -> bool:
    return not any(each.is_public for each in characters)


def after_waiting_advances(campaign: Campaign, character: Character) -> AnyFigure:
    """Return the character as it would be if all its waiting advances that still fit were approved."""
    waiting = character.proposals.filter(state=Proposal.State.WAITING).exclude(advance="")
    return figure_once_approved(campaign, as_figure(campaign, character), waiting)


def spend(by: Member, key: UUID, character_id: UUID, advance: str, steps: int = 1) -> list[Entry]:
    """Ask for an advance or, as the referee, make it. Points that waiting requests need cannot be spent again."""

    def decide(member: Member) -> Iterator[Outcome]:
        character, campaign = access_character(member, character_id, to_change=True), member.campaign
        if character.role != Character.Role.CHARACTER:
            raise NotFound
        if not advance:
            raise Refusal("Choose an advance.")
        amendment = Amendment(advance=advance, advance_steps=steps)
        amended_figure(campaign, as_figure(campaign, character), amendment)  # to refuse it for its own faults
        try:
            amended_figure(campaign, after_waiting_advances(campaign, character), amendment)
        except Refusal as refusal:
            raise Refusal(f"Requests that are waiting come first. After them: {refusal.message}") from None
        yield amend(member, character, amendment, waits=True)

    return record(by, key, decide)

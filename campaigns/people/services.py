"""Inviting, joining, leaving and changing roles.

A seat is a member of an imported campaign who has no account here yet.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Q
from django.utils import timezone

from campaigns.access import current_members, require_referee
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, append_with_sequels, locked, record
from campaigns.log.story import plain_story
from campaigns.models import Entry, Invitation, Member, Role
from campaigns.not_found import get_or_not_found
from rules.refusal import Refusal

PEOPLE_ENTRY = EntryKind("people", LogFilter.CAMPAIGN)

DAYS_TO_RETURN = 30
# Links that a former referee has seen and must not use: they open every secret, or someone else's place.
_PRIVILEGED_LINKS = Q(role=Role.REFEREE) | Q(seat__isnull=False)


def invite(by: Member, key: UUID, role: str, days: int) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        Invitation.objects.create(campaign=member.campaign, role=role, expires_at=timezone.now() + timedelta(days))
        yield Outcome(
            PEOPLE_ENTRY, plain_story("{who} makes an invitation for a {role}", who=member, role=role).secret()
        )

    record(by, key, decide)


def invite_back(by: Member, key: UUID, member_id: UUID) -> None:
    """Make a new invitation for a seat, and record that."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        seat = get_or_not_found(current_members(), campaign=member.campaign, pk=member_id, user=None)
        invite_to_seats([seat])
        yield Outcome(PEOPLE_ENTRY, plain_story("{who} makes an invitation for {whom}", who=member, whom=seat).secret())

    record(by, key, decide)


def invite_to_seats(seats: Sequence[Member]) -> None:
    """Make the one link by which each of these members of an imported campaign returns."""
    Invitation.objects.filter(seat__in=seats).update(revoked=True)
    expires_at = timezone.now() + timedelta(DAYS_TO_RETURN)
    Invitation.objects.bulk_create(
        Invitation(campaign_id=seat.campaign_id, seat=seat, role=seat.role, expires_at=expires_at) for seat in seats
    )


def revoke(by: Member, key: UUID, invitation_id: UUID) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        invitation = get_or_not_found(member.campaign.invitations, pk=invitation_id)
        if not invitation.revoked:
            invitation.revoked = True
            invitation.save(update_fields=["revoked"])
            yield Outcome(PEOPLE_ENTRY, plain_story("{who} revokes an invitation", who=member).secret())

    record(by, key, decide)


def join(user: Any, invitation: Invitation) -> Member:
    """Make the user a member by this invitation. One who is a member already stays as they are."""
    with locked(invitation.campaign_id) as campaign:
        invitation.refresh_from_db()
        if member := current_members().filter(campaign=campaign, user=user).first():
            return member
        if not invitation.is_open:
            raise Refusal("This invitation is no longer open. Ask your referee for a new one.")
        if invitation.seat:
            return _take_seat(user, invitation.seat)
        fresh = {"role": invitation.role, "blind": False, "removed_at": None}
        member, _ = Member.objects.update_or_create(campaign=campaign, user=user, defaults=fresh)
        if invitation.role == Role.REFEREE:  # it opens every secret, so it is good for one person
            Invitation.objects.filter(pk=invitation.pk).update(revoked=True)
        story = plain_story("{who} joins as a {role}", who=user, role=member.role)
        append_with_sequels(member, uuid4(), [Outcome(PEOPLE_ENTRY, story)])
        return member


def _take_seat(user: Any, seat: Member) -> Member:
    """Give the user the place, and so the characters, of a member of an imported campaign."""
    # An account has one place in a campaign, so one that it has left keeps only the name.
    Member.objects.filter(campaign=seat.campaign_id, user=user).update(user=None, name=str(user))
    Invitation.objects.filter(seat=seat).update(revoked=True)
    text = "{who} returns" if seat.name == str(user) else "{was} returns as {who}"
    seat.user = user
    seat.save(update_fields=["user"])
    append_with_sequels(seat, uuid4(), [Outcome(PEOPLE_ENTRY, plain_story(text, who=user, was=seat.name))])
    return seat


def leave(by: Member, key: UUID) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        _require_another_referee(member)
        Member.objects.filter(pk=member.pk).update(removed_at=timezone.now())
        if member.is_referee or member.blind:
            member.campaign.invitations.filter(_PRIVILEGED_LINKS).update(revoked=True)
        yield Outcome(PEOPLE_ENTRY, plain_story("{who} leaves the campaign", who=member))

    return record(by, key, decide)


def hand_over(by: Member, key: UUID, member_id: UUID) -> list[Entry]:
    """Make another member a referee. The one who hands over stays as a player."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        others = current_members().filter(campaign=member.campaign).exclude(pk=member.pk).exclude(user=None)
        heir = get_or_not_found(others, pk=member_id)
        Member.objects.filter(pk=heir.pk).update(role=Role.REFEREE, blind=False)
        Member.objects.filter(pk=member.pk).update(role=Role.PLAYER)
        member.campaign.invitations.filter(_PRIVILEGED_LINKS).update(revoked=True)
        yield Outcome(PEOPLE_ENTRY, plain_story("{who} hands the campaign over to {heir}", who=member, heir=heir))

    return record(by, key, decide)


def go_blind(member: Member) -> None:
    """Make a referee a player until they choose to `look`. The caller holds the lock, and records it."""
    require_referee(member)
    Member.objects.filter(pk=member.pk).update(role=Role.PLAYER, blind=True)


def look(by: Member, key: UUID) -> list[Entry]:
    """Make one who has been playing blind a referee again."""

    def decide(member: Member) -> Iterator[Outcome]:
        if member.blind:
            Member.objects.filter(pk=member.pk).update(role=Role.REFEREE, blind=False)
            yield Outcome(PEOPLE_ENTRY, plain_story("{who} stops playing blind, and is a referee again", who=member))
        else:
            require_referee(member)

    return record(by, key, decide)


def remove(by: Member, key: UUID, member_id: UUID) -> list[Entry]:
    """Remove a member.

    Every open invitation is revoked too: under a new account, any of them would let the person back in.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        leaving = _access_member_to_change(member, member_id)
        Member.objects.filter(pk=leaving.pk).update(removed_at=timezone.now())
        links = member.campaign.invitations.all()
        if not leaving.user:  # nobody has come by this seat, so only its own link matters
            links = links.filter(seat=leaving)
        links.update(revoked=True)
        yield Outcome(PEOPLE_ENTRY, plain_story("{who} is no longer in the campaign", who=leaving))

    return record(by, key, decide)


def set_role(by: Member, key: UUID, member_id: UUID, role: str) -> list[Entry]:
    """Change a member's role, and revoke the invitations that could get round the change."""

    def decide(member: Member) -> Iterator[Outcome]:
        other = _access_member_to_change(member, member_id)
        if other.role != role or other.blind:
            Member.objects.filter(pk=other.pk).update(role=role, blind=False)
            has_seen_links = (other.is_referee or other.blind) and other.user
            stale = _PRIVILEGED_LINKS if has_seen_links else Q(role=Role.REFEREE) | Q(seat=other)
            member.campaign.invitations.filter(stale).update(revoked=True)
            yield Outcome(PEOPLE_ENTRY, plain_story("{who} is now a {role}", who=other, role=role))

    return record(by, key, decide)


def _access_member_to_change(member: Member, member_id: UUID) -> Member:
    """Return a member whom this referee may remove or give another role: anyone but the last referee."""
    require_referee(member)
    chosen = get_or_not_found(current_members(), campaign=member.campaign, pk=member_id)
    _require_another_referee(chosen)
    return chosen


def _require_another_referee(going: Member) -> None:
    referees = current_members().filter(Q(role=Role.REFEREE) | Q(blind=True), campaign=going.campaign_id)
    if not referees.exclude(user=None).exclude(pk=going.pk).exists():
        raise Refusal("A campaign needs a referee. Make someone else one first.")

from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaigns.access import current_members, require_referee
from campaigns.log.recording import Outcome, append, locked, record
from campaigns.log.story import saying
from campaigns.models import Entry, Invitation, Member, Role
from rules.refusal import Refusal


def invite(by: Member, key: UUID, role: str, days: int) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        Invitation.objects.create(campaign=member.campaign, role=role, expires_at=timezone.now() + timedelta(days))
        yield Outcome("people", saying("{who} makes an invitation for a {role}", who=member, role=role).secret())

    record(by, key, decide)


def revoke(by: Member, key: UUID, invitation_id: UUID) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        invitation = get_object_or_404(member.campaign.invitations, pk=invitation_id)
        if not invitation.revoked:
            invitation.revoked = True
            invitation.save(update_fields=["revoked"])
            yield Outcome("people", saying("{who} revokes an invitation", who=member).secret())

    record(by, key, decide)


def join(user: Any, invitation: Invitation) -> Member:
    with locked(invitation.campaign_id) as campaign:
        invitation.refresh_from_db()
        if member := current_members().filter(campaign=campaign, user=user).first():
            return member
        if not invitation.is_open:
            raise Refusal("This invitation is no longer open. Ask your referee for a new one.")
        fresh = {"role": invitation.role, "removed_at": None}
        member, _ = Member.objects.update_or_create(campaign=campaign, user=user, defaults=fresh)
        if invitation.role == Role.REFEREE:  # it opens every secret, so it is good for one person
            Invitation.objects.filter(pk=invitation.pk).update(revoked=True)
        append(member, uuid4(), Outcome("people", saying("{who} joins as a {role}", who=user, role=member.role)))
        return member


def remove(by: Member, key: UUID, member_id: UUID) -> list[Entry]:
    """Every open invitation is revoked too: under a new account, any of them would let the person back in."""

    def decide(member: Member) -> Iterator[Outcome]:
        leaving = _other_than_the_last_referee(member, member_id)
        Member.objects.filter(pk=leaving.pk).update(removed_at=timezone.now())
        member.campaign.invitations.update(revoked=True)
        yield Outcome("people", saying("{who} is no longer in the campaign", who=leaving))

    return record(by, key, decide)


def set_role(by: Member, key: UUID, member_id: UUID, role: str) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        other = _other_than_the_last_referee(member, member_id)
        if other.role != role:
            Member.objects.filter(pk=other.pk).update(role=role)
            member.campaign.invitations.filter(role=Role.REFEREE).update(revoked=True)
            yield Outcome("people", saying("{who} is now a {role}", who=other, role=role))

    return record(by, key, decide)


def _other_than_the_last_referee(member: Member, member_id: UUID) -> Member:
    require_referee(member)
    members = current_members().filter(campaign=member.campaign)
    chosen = get_object_or_404(members, pk=member_id)
    if not members.filter(role=Role.REFEREE).exclude(pk=chosen.pk).exists():
        raise Refusal("A campaign needs a referee. Make someone else one first.")
    return chosen

"""The Members page, and the page that an invitation leads to."""

from http import HTTPStatus
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from campaigns.access import current_members
from campaigns.live.redrawing import redrawn_on_change
from campaigns.models import Invitation, Member, Role
from campaigns.not_found import NotFound
from campaigns.people import services
from campaigns.people.forms import InvitationForm, SignUpForm
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, catching_refusals, form_page, post_data, request_key
from rules.refusal import Refusal
from rules.text.sorting import alphabetical


@campaign_view("member", "GET")
@redrawn_on_change
def people(request: HttpRequest, member: Member) -> HttpResponse:
    return _people_page(request, member, InvitationForm())


def _people_page(request: HttpRequest, member: Member, form: InvitationForm) -> HttpResponse:
    members = sorted(
        current_members().filter(campaign=member.campaign),
        key=lambda person: (not person.is_referee, alphabetical(person)),
    )
    context: dict[str, object] = {
        "members": [
            {
                "id": person.pk,
                "name": str(person),
                "role": person.role,
                "blind": person.blind,
                "awaited": not person.user,
            }
            for person in members
        ]
    }
    referees = [person.pk for person in members if person.is_referee and person.user]
    context["indispensable"] = referees[0] if len(referees) == 1 else None
    if member.is_referee:
        invitations = member.campaign.invitations.filter(revoked=False, expires_at__gt=timezone.now())
        invitations = invitations.select_related("seat")
        base = _address_for_others(request)
        context["invitations"] = [(link, base + link.get_absolute_url()) for link in invitations.order_by("expires_at")]
        context["only_this_machine"] = _is_only_for_this_machine(base)
        context["form"] = form
    return form_page(request, "campaigns/people.html", context)


def _address_for_others(request: HttpRequest) -> str:
    """Return the site's address for a link: the one in the address bar, unless only this machine could open that."""
    address = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    if _is_only_for_this_machine(address) and settings.SERVED_AT and not _is_only_for_this_machine(settings.SERVED_AT):
        return str(settings.SERVED_AT)
    return address


def _is_only_for_this_machine(address: str) -> bool:
    return any(name in address for name in ("//127.", "//localhost", "//[::1]"))


@campaign_view("referee", "POST")
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(request.POST)
    if attempt(form, lambda: services.invite(member, request_key(request), **form.cleaned_data)):
        return redirect("people", member.campaign_id)
    return _people_page(request, member, form)


@campaign_view("referee", "POST")
def revoke(request: HttpRequest, member: Member, invitation_id: UUID) -> HttpResponse:
    services.revoke(member, request_key(request), invitation_id)
    return redirect("people", member.campaign_id)


@campaign_view("referee", "POST")
def change_member(request: HttpRequest, member: Member, member_id: UUID) -> HttpResponse:
    """Carry out one of the buttons beside a member."""
    change = request.POST.get("change")
    if change == "remove":
        had_account = current_members().filter(pk=member_id).exclude(user=None).exists()
        services.remove(member, request_key(request), member_id)
        if had_account:
            messages.info(request, "Removed. Every earlier invitation link has stopped working.")
        else:
            messages.info(request, "Removed.")
    elif change == "invite":
        services.invite_back(member, request_key(request), member_id)
    elif change == "hand-over":
        services.hand_over(member, request_key(request), member_id)
        messages.info(request, "Handed over. You are now a player.")
        return redirect(member.campaign)
    elif change in Role.values:
        services.set_role(member, request_key(request), member_id, str(change))
    else:
        raise NotFound
    return redirect("campaigns") if member_id == member.pk else redirect("people", member.campaign_id)


@campaign_view("member", "POST")
def look(request: HttpRequest, member: Member) -> HttpResponse:
    """Stop playing blind."""
    services.look(member, request_key(request))
    return redirect(member.campaign)


@campaign_view("member", "POST")
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    services.leave(member, request_key(request))
    messages.info(request, f"You have left {member.campaign}. An invitation brings you back to your characters.")
    return redirect("campaigns")


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
@catching_refusals
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Show an invitation, and accept it on a POST.

    Opening it changes nothing, so a chat program's preview cannot use it up.
    """
    invitation = Invitation.objects.select_related("campaign").filter(token=token).first()
    membership = None
    if invitation and not invitation.campaign.deleted_at:
        membership = invitation.campaign.members.filter(user_id=request.user.pk or 0).first()
    if invitation and membership and not membership.removed_at:
        if request.method != "POST":  # which would be a second press of the button that let them in
            messages.info(request, _already_in_message(membership, invitation))
        return redirect(invitation.campaign)
    if invitation is None or not invitation.is_open:
        left = {"left": membership.campaign.name if membership else ""}
        return render(request, "campaigns/closed_invitation.html", left, status=HTTPStatus.NOT_FOUND)
    seat = str(invitation.seat or "")
    form = None if request.user.is_authenticated else SignUpForm(post_data(request), initial={"username": seat})
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            with transaction.atomic():
                member = services.join(form.save() if form else request.user, invitation)
        except IntegrityError:
            raise Refusal("Someone has just taken that name. Choose another, or sign in if it was you.") from None
        if form:
            login(request, member.user, "django.contrib.auth.backends.ModelBackend")
        return redirect(invitation.campaign)
    context = {"campaign_name": invitation.campaign.name, "role": invitation.role, "seat": seat, "form": form}
    return form_page(request, "campaigns/join.html", context | {"returning": bool(membership)})


def _already_in_message(member: Member, invitation: Invitation) -> str:
    """Tell a member why opening the link changed nothing."""
    said = f"You are already in this campaign as a {member.role}."
    if invitation.is_open and invitation.seat:
        return (
            f"{said} That link is for {invitation.seat}. If that is you, leave the campaign under Members and open the "
            "link again, or ask a referee to give you their characters."
        )
    if invitation.is_open and invitation.role != member.role:
        return f"{said} A referee can change your role under Members."
    return said

"""A person's campaigns, and one campaign's settings."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.access import current_members
from campaigns.models import GRACE, Member
from campaigns.notices.showing import show_hook
from campaigns.services import change_settings, create_campaign, delete_campaign, deleted_memberships, restore_campaign
from campaigns.web.access import campaign_view
from campaigns.web.edit_form import EditForm
from campaigns.web.responses import attempt, catching_refusals, form_page, post_data, request_key
from rules.registry import DEFAULT, RULE_SETS
from rules.text.sorting import alphabetical


class CampaignForm(forms.Form):
    name = forms.CharField(label="Campaign's name", max_length=80)


class NewCampaignForm(CampaignForm):
    rules = forms.ChoiceField(
        choices=[(key, ruleset.name) for key, ruleset in RULE_SETS.items()],
        required=False,
        help_text="A campaign keeps the rules that it starts with.",
    )


class SettingsForm(EditForm, CampaignForm):
    players_type_dice = forms.BooleanField(
        label="Players may throw real dice and type the faces", required=False, help_text="The log marks typed dice."
    )


@require_http_methods(["GET", "HEAD", "POST"])
@catching_refusals
def campaigns(request: HttpRequest) -> HttpResponse:
    """List the user's campaigns, and create a new one."""
    form = NewCampaignForm(post_data(request))
    if form.is_valid():
        name, rules = form.cleaned_data["name"], form.cleaned_data["rules"] or DEFAULT
        return redirect(create_campaign(request.user, request_key(request), name, rules).campaign)
    memberships = sorted(
        current_members().filter(user_id=request.user.pk or 0), key=lambda member: alphabetical(member.campaign)
    )
    context = {"form": form, "memberships": memberships, "deleted": deleted_memberships(request.user)}
    return form_page(request, "campaigns/campaigns.html", context)


@campaign_view("referee", "GET", "POST")
def campaign_settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = SettingsForm(
        post_data(request), initial={name: getattr(member.campaign, name) for name in SettingsForm.base_fields}
    )
    if attempt(form, lambda: change_settings(member, request_key(request), form.changed_values())):
        messages.info(request, "Settings saved.")
        return redirect("settings", member.campaign_id)
    context = {"form": form, "grace": GRACE.days, "discord": show_hook(member.campaign)}
    return form_page(request, "campaigns/settings.html", context)


@campaign_view("referee", "POST")
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    delete_campaign(member, request_key(request))
    messages.info(request, f"{member.campaign} is deleted. A referee can restore it for {GRACE.days} days.")
    return redirect("campaigns")


@require_POST
@catching_refusals
def restore(request: HttpRequest, deleted_id: UUID) -> HttpResponse:
    return redirect(restore_campaign(request.user, deleted_id))

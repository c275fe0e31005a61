"""The referee's page for a campaign's hook."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.models import Member
from campaigns.notices.addresses import MAX_URL_LENGTH
from campaigns.notices.models import DiscordHook
from campaigns.notices.services import send_trial
from campaigns.notices.showing import show_destinations
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, post_data
from encounters.discord import services


class HookForm(forms.Form):
    """The address is never shown again, since whoever has it can post to the channel."""

    address = forms.CharField(
        label="Webhook address",
        max_length=MAX_URL_LENGTH,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="In the channel's settings in Discord: Integrations, Webhooks, New Webhook, Copy Webhook URL.",
    )
    results = forms.BooleanField(label="Post results: actions, rolls, trades and the passing of time", required=False)
    recaps = forms.BooleanField(label="Post a recap when an encounter finishes", required=False)


@campaign_view("referee", "GET", "POST")
def hook(request: HttpRequest, member: Member) -> HttpResponse:
    destination = services.destination_of(member.campaign)
    if request.POST.get("do") == "trial":
        send_trial(destination.filter(closed=False))
        return redirect(request.path)
    if request.POST.get("do") == "remove":
        services.remove_hook(member)
        messages.success(request, "The campaign no longer posts to Discord.")
        return redirect(request.path)
    stored = DiscordHook.objects.filter(campaign=member.campaign).values("results", "recaps").first()
    form = HookForm(post_data(request), initial=dict(stored or {"results": True, "recaps": True}))
    if stored:
        form.fields["address"].help_text = "One is set. Leave this empty to keep it."
    if attempt(form, lambda: services.set_hook(member, **form.cleaned_data)):
        messages.success(request, "Saved. What happens from now on will be posted.")
        return redirect(request.path)
    context = {"form": form, "destinations": show_destinations(destination), "wait": settings.UNDO_WAIT_SECONDS}
    return form_page(request, "notices/discord.html", context)

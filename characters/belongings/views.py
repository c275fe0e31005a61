from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.access import campaign_view
from campaigns.models import Member
from campaigns.web import attempt, request_key
from characters.access import access_character
from characters.belongings.forms import KitForm, PurseForm
from characters.belongings.services import change_kit, change_purse
from characters.views import character_page


@campaign_view("member", "POST")
def kit(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character, form = access_character(member, character_id, to_change=True), KitForm(request.POST)
    if attempt(form, lambda: change_kit(member, request_key(request), character_id, **form.cleaned_data)):
        return redirect(character)
    return character_page(request, member, character_id, kit_form=form)


@campaign_view("member", "POST")
def purse(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = access_character(member, character_id, to_change=True)
    form, key = PurseForm(member.campaign.ruleset, request.POST), request_key(request)
    if attempt(form, lambda: change_purse(member, key, character_id, form.amount, form.cleaned_data["reason"])):
        return redirect(character)
    return character_page(request, member, character_id, purse_form=form)

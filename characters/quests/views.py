"""The buttons and dialogs of a quest's page. The page itself is the journal's."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from characters.advancement.services import living_characters, usual_earners
from characters.quests import services
from characters.quests.forms import RewardForm, StepForm, TakersForm
from characters.quests.models import Quest
from rules.refusal import Refusal


@campaign_view("member", "POST")
def steps(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """Tick a step, untick it, or add one."""
    services.access_quest(member, page_id)
    key, form = request_key(request), StepForm(request.POST)
    if "tick" in request.POST:
        services.tick(member, key, page_id, request.POST["tick"], done=True)
    elif "untick" in request.POST:
        services.tick(member, key, page_id, request.POST["untick"], done=False)
    elif form.is_valid():
        services.add_step(member, key, page_id, form.cleaned_data["words"])
    else:
        raise Refusal(str(form.errors["words"][0]))
    return no_content()


@campaign_view("referee", "POST")
def state(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    if request.POST.get("state") not in Quest.State.values:
        raise NotFound
    services.set_state(member, request_key(request), page_id, Quest.State(request.POST["state"]))
    return no_content()


@campaign_view("referee", "GET", "POST")
def reward(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """Set the reward, in a dialog."""
    form = RewardForm(member, services.quest_of(services.access_quest(member, page_id)), post_data(request))
    if attempt(form, lambda: services.set_reward(member, request_key(request), page_id, form.cleaned_data)):
        return no_content()
    return form_page(request, "forms/dialog.html", {"form": form, "title": "The reward", "verb": "Save"})


@campaign_view("referee", "GET", "POST")
def give(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """Give the reward to the company or, from a dialog, to those who are chosen."""
    services.access_quest(member, page_id)
    key = request_key(request)
    if "company" in request.POST:
        company = usual_earners(member.campaign, living_characters(member))
        services.give_reward(member, key, page_id, [each.pk for each in company])
        return no_content()
    form = TakersForm(member, post_data(request))

    def give_to_chosen() -> None:
        services.give_reward(member, key, page_id, form.cleaned_data["who"], form.cleaned_data["party"])

    if attempt(form, give_to_chosen):
        return no_content()
    return form_page(request, "forms/dialog.html", {"form": form, "title": "Give the reward", "verb": "Give it"})

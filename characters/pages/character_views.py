"""The list of characters, and one character's page."""

from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from msgspec.structs import replace

from campaigns.jobs.services import start
from campaigns.jobs.views import takes_files
from campaigns.journal.links import Directory, backlinks
from campaigns.log.reading import Page, page_of
from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found, uuid_or_not_found
from campaigns.pictures.forms import MAX_UPLOAD_BYTES
from campaigns.pictures.responses import serve_picture
from campaigns.web.access import campaign_view
from campaigns.web.questions import Questions
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from characters import forms, personal, services
from characters.access import access_character, access_own, applicants_for, characters_for, controls, owns
from characters.amendments.services import CARD_ENTRY, decide_proposal, waiting_proposals
from characters.amendments.showing import show_applicants, show_proposals
from characters.belongings.showing import show_belongings
from characters.cards import history
from characters.cards.services import decide_applicant
from characters.market.showing import show_hires_of
from characters.models import Character
from characters.showing import show_character, show_parties, show_with_recovery
from characters.standing_orders import as_sentence, leave_orders
from rules.text.sorting import alphabetical

HISTORY_PAGE_SIZE = 20


@campaign_view("member", "GET")
def characters(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "parties": show_parties(member),
        "proposals": show_applicants(member, applicants_for(member)),
        "archived": _archived(member, Character.Role.CHARACTER),
    }
    return render(request, "characters/characters.html", context)


@campaign_view("referee", "GET")
def types(request: HttpRequest, member: Member) -> HttpResponse:
    rows = characters_for(member).filter(role=Character.Role.TYPE, archived=False).prefetch_related("items")
    cards = [show_character(member.campaign, each) for each in sorted(rows, key=alphabetical)]
    return render(
        request, "characters/types.html", {"cards": cards, "archived": _archived(member, Character.Role.TYPE)}
    )


def _archived(member: Member, role: str) -> list[tuple[str, str, bool]]:
    """Return the name and address of each archived character of this role, and whether it retired."""
    rows = characters_for(member).filter(role=role, archived=True, applying=False)
    return [(each.name, each.get_absolute_url(), each.retired) for each in sorted(rows, key=alphabetical)]


@campaign_view("member", "GET")
def character(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    return character_page(request, member, character_id)


def character_page(request: HttpRequest, member: Member, character_id: UUID, **refused: Any) -> HttpResponse:
    """Render a character's page. `refused` holds a form to show again with its errors."""
    character, campaign = access_character(member, character_id), member.campaign
    prefetch_related_objects([character], "items")  # most parts of the page read the kit
    ruleset, card, kit = campaign.ruleset, character.read_card(campaign), character.read_kit()
    page, revertible = _history_page(request, member, character)
    proposals = show_proposals(member, waiting_proposals(member).filter(character=character))
    context = {
        "id": character.pk,
        "card": show_with_recovery(campaign, [character])[0],
        "role": character.role,
        "archived": character.archived,
        "retired": character.retired,
        "applying": character.applying,
        "has_portrait": character.portrait_id is not None,
        "owns": owns(member, character),
        "is_public": character.is_public,
        "may_change": controls(member, character),
        "advice": ruleset.cards.advice(card, campaign.rules),
        "notation": ruleset.cards.write(
            character.name, card, {name: kit[name] for name in sorted(kit, key=alphabetical)}, campaign.rules
        ),
        **show_belongings(member, character),
        "hires": show_hires_of(member, character.pk),
        "proposals": [*show_applicants(member, [character] if character.applying else []), *proposals],
        "backlinks": backlinks(Directory(member), character.pk),
        "history": page,
        "revertible": revertible,
        **_owner_forms(member, character),
    }
    return form_page(request, "characters/character.html", context | refused)


def _owner_forms(member: Member, character: Character) -> dict[str, Any]:
    """Return the forms that only the character's player and the referee get."""
    if not owns(member, character):
        return {}
    found: dict[str, Any] = {"portrait_form": forms.PortraitForm()}
    if character.controller_id or character.private_notes:
        found["notes_form"] = forms.notes_form(character)
    if character.is_public and not character.archived and member.campaign.ruleset.autopilot:
        found |= _standing_orders_context(member, character, forms.standing_orders_form(member, character))
    if member.is_referee:
        found["assignment_form"] = forms.assignment_form(member, character)
    elif not character.archived and forms.other_players(member):
        found["hand_over_form"] = forms.hand_over_form(member)
    return found


def _history_page(request: HttpRequest, member: Member, character: Character) -> tuple[Page, set[UUID]]:
    """Return a page of the character's history, and the ids of its card edits that offer Revert in place of Undo."""
    entries = history.history_of(member, character)
    if "before" in request.GET:
        last_shown = get_or_not_found(entries, uuid=uuid_or_not_found(request.GET["before"]))
        entries = entries.filter(id__lt=last_shown.pk)
    page = page_of(member, entries, size=HISTORY_PAGE_SIZE, about=str(character.pk))
    if not controls(member, character):
        return page, set()
    rows = entries.filter(uuid__in=[each.id for each in page.entries], kind=CARD_ENTRY.key)
    edits = {entry.uuid: entry for entry in rows if history.may_revert(member, entry, character)}
    revertible = {uuid for uuid, entry in edits.items() if history.left_to_revert(member.campaign, character, entry)}
    shown = [replace(each, can_undo=False) if each.id in edits else each for each in page.entries]
    return replace(page, entries=shown), revertible


@campaign_view("referee", "POST")
def assign(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Change a character's party, player or referee's notes."""
    character = access_character(member, character_id)
    form = forms.assignment_form(member, character, request.POST)
    form.point_out_clashes()
    if attempt(form, lambda: services.assign(member, request_key(request), character_id, _assignment(form))):
        return redirect(character)
    return character_page(request, member, character_id, assignment_form=form)


def _assignment(form: Questions) -> services.Assignment:
    """Return what was changed on a valid assignment form."""
    changed, assignment = form.changed_values(), services.Assignment()
    if "party" in changed:
        assignment["party_id"] = UUID(changed["party"]) if changed["party"] else None
    if "controller" in changed:
        assignment["controller_id"] = UUID(changed["controller"]) if changed["controller"] else None
    if "referee_notes" in changed:
        assignment["referee_notes"] = changed["referee_notes"]
    return assignment


@campaign_view("member", "POST")
def archive(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Retire, archive or bring back a character."""
    if "restore" in request.POST:
        services.bring_back(member, request_key(request), character_id)
    else:
        services.archive(member, request_key(request), character_id, retire="retire" in request.POST)
    return no_content()


@campaign_view("member", "POST")
def hand_over(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character, key = access_character(member, character_id, to_change=True), request_key(request)
    form = forms.hand_over_form(member, request.POST)
    if attempt(form, lambda: services.hand_over(member, key, character_id, UUID(form.cleaned_data["new_player"]))):
        return redirect(character)
    return character_page(request, member, character_id, hand_over_form=form)


@campaign_view("member", "POST")
def private_notes(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = access_own(member, character_id)
    form = forms.notes_form(character, request.POST)
    form.point_out_clashes()

    def save() -> None:
        for shown, typed in form.edits().values():
            personal.write_notes(member, request_key(request), character_id, shown, typed)

    if attempt(form, save):
        return redirect(character)
    return character_page(request, member, character_id, notes_form=form)


@campaign_view("member", "GET", "POST")
def standing_orders(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Show the form for a character's standing orders in a dialog, or save it from there or from the card's page."""
    character = access_character(member, character_id, to_change=True)
    form = forms.standing_orders_form(member, character, post_data(request))
    form.point_out_clashes()
    in_dialog = request.method == "GET" or "in_dialog" in request.POST
    if attempt(form, lambda: leave_orders(member, request_key(request), character_id, form.changed_values())):
        return no_content() if in_dialog else redirect(character)
    if not in_dialog:
        return character_page(request, member, character_id, orders_form=form)
    context = _standing_orders_context(member, character, form) | {"in_dialog": True, "name": str(character)}
    return form_page(request, "characters/standing_orders.html", context)


def _standing_orders_context(member: Member, character: Character, form: Questions) -> dict[str, Any]:
    return {"orders_form": form, "standing_orders": as_sentence(member, character)}


@takes_files(MAX_UPLOAD_BYTES)
@campaign_view("member", "GET", "POST")
def portrait(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Serve, replace or remove a character's portrait."""
    character = access_character(member, character_id, to_change=request.method == "POST")
    if request.method != "POST":
        if character.portrait_id is None:
            raise NotFound
        return serve_picture(member.campaign, character.portrait_id)
    form, key = forms.PortraitForm(request.POST, request.FILES), request_key(request)
    if "remove" in request.POST:
        personal.set_portrait(member, key, character_id, None)
        return no_content()

    def queue_portrait() -> None:
        upload, page = form.cleaned_data["picture"], character.get_absolute_url()
        title = "Preparing the portrait"
        start(personal.prepare_portrait, str(character_id), by=member, key=key, page=page, title=title, upload=upload)

    if attempt(form, queue_portrait):
        return redirect(character)
    return character_page(request, member, character_id, portrait_form=form)


@campaign_view("member", "POST")
def revert(request: HttpRequest, member: Member, character_id: UUID, entry_id: UUID) -> HttpResponse:
    """Put back an edit of a card."""
    history.revert(member, request_key(request), character_id, entry_id)
    return no_content()


@campaign_view("member", "POST")
def admit(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Approve, decline or withdraw a new character."""
    decide_applicant(member, request_key(request), character_id, approve="approve" in request.POST)
    return no_content()


@campaign_view("member", "POST")
def proposal(request: HttpRequest, member: Member, proposal_id: UUID) -> HttpResponse:
    """Approve, decline or withdraw a request."""
    decide_proposal(member, request_key(request), proposal_id, approve="approve" in request.POST)
    return no_content()

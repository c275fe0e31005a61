"""The page on which notes are pasted, and their preview."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.journal.markup import render_text
from campaigns.models import Member
from campaigns.web.access import campaign_view
from campaigns.web.inputs import LongTextField
from campaigns.web.responses import attempt_for_result, form_page, post_data, request_key
from encounters.access import access_encounter
from encounters.adventures import pasting
from encounters.adventures.writing import PlaceDirectory
from encounters.limits import check_room_for_places
from encounters.models import Adventure, Encounter, State
from rules.adventure.faults import band_faults
from rules.adventure.words import table_words
from rules.notes.reading import MAX_CHARACTERS, NotedPlace, Notes, read_notes
from rules.refusal import Refusal
from rules.text.cleaning import text_of


class NotesForm(forms.Form):
    text = LongTextField(
        label="Your numbered notes",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 16, "spellcheck": "false", "class": "notation", "autofocus": True}),
    )
    file = forms.FileField(label="Or a text or Markdown file", required=False)

    def clean_file(self) -> str:
        """Return the file's text."""
        upload = self.cleaned_data["file"]
        if upload and upload.size > 4 * MAX_CHARACTERS:
            raise forms.ValidationError(f"That file is longer than {MAX_CHARACTERS:,} characters.")
        try:
            return text_of(upload.read()) if upload else ""
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


@campaign_view("referee", "GET", "POST")
def paste(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Add places from notes, in two steps: read them, and then show how they were read."""
    encounter = access_encounter(member, encounter_id)
    form = NotesForm(post_data(request), request.FILES or None)
    if form.is_valid() and form.cleaned_data["file"]:  # its text can then be mended in the box
        form = NotesForm({"text": "\n\n".join(filter(None, [form.cleaned_data["text"], form.cleaned_data["file"]]))})
    notes = attempt_for_result(form, lambda: _read(member, encounter, form.cleaned_data["text"]))
    context: dict[str, Any] = {"form": form, "encounter": encounter, "back": encounter.adventure or encounter}
    if notes is None or "back" in request.POST:
        return form_page(request, "encounters/adventures/paste.html", context)

    def add() -> str:
        return pasting.paste(member, request_key(request), encounter_id, notes, request.POST.getlist("also"))

    if "confirm" in request.POST and (summary := attempt_for_result(form, add)):
        messages.info(request, summary)
        return redirect(_next_page(access_encounter(member, encounter_id), notes))
    context |= _preview(member, encounter, notes)
    return render(request, "encounters/adventures/pasted.html", context, status=422 if form.errors else 200)


def _read(member: Member, encounter: Encounter, text: str) -> Notes:
    notes = read_notes(text, member.campaign.ruleset)
    adventure = encounter.adventure or Adventure(campaign=member.campaign, name=encounter.name)
    check_room_for_places(adventure, sum(each.twin is None for each in pasting.match(encounter, notes)))
    return notes


def _next_page(encounter: Encounter, notes: Notes) -> str:
    """Return the address at which the pins are set down, or with no board to set them on the adventure's."""
    if notes.places and encounter.board.get("laid") and encounter.state != State.FINISHED:
        return f"{reverse('board', args=[encounter.campaign_id, encounter.pk])}?pins"
    return (encounter.adventure or encounter).get_absolute_url()


def _preview(member: Member, encounter: Encounter, notes: Notes) -> dict[str, Any]:
    directory, matched = PlaceDirectory(member, encounter), pasting.match(encounter, notes)
    places = [
        {
            "key": each.noted.key,
            "title": each.place.title,
            "read_aloud": render_text(each.place.read_aloud, directory, {}),
            "notes": render_text(each.place.notes, directory, {}),
            "tables": _tables(member, each.noted),
            "twin": each.twin and {"name": str(each.twin), "deleted": each.twin.deleted, "same": each.is_same},
            "new_key": each.place.key,
        }
        for each in matched
    ]
    new = sum(each.twin is None for each in matched)
    introduction = {"text": notes.introduction.text, "tables": _tables(member, notes.introduction)}
    return {
        "places": places,
        "new": new,
        "kept": len(matched) - new,
        "introduction": introduction if any(introduction.values()) else None,
        "remarks": notes.remarks,
    }


def _tables(member: Member, noted: NotedPlace) -> list[dict[str, Any]]:
    ruleset, rules = member.campaign.ruleset, member.campaign.rules
    return [
        {
            "name": table.name,
            "words": table_words(table, ruleset, rules),
            "bands": [(band.totals, band.text, "") for band in table.bands],
            "faults": list(band_faults(table, ruleset)),
        }
        for table in noted.tables
    ]

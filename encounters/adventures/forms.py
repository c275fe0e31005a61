"""The forms for an adventure, a new board and a place."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.journal.forms import clean_title
from campaigns.models import Member
from campaigns.travel.access import location_choices
from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import LongTextField
from campaigns.web.questions import Questions
from characters.forms import MAX_NOTES_LENGTH
from encounters.adventures.places import other_places
from encounters.models import Adventure, Place
from rules.engine.fields import Field, Pick, Text, options


def details_form(referee: Member, adventure: Adventure, data: QueryDict | None = None) -> Questions:
    fields: list[Field] = [
        Text("name", "Name", adventure.name, limit=80),
        Text(
            "notes", "Notes that players never see", adventure.notes, required=False, limit=MAX_NOTES_LENGTH, long=True
        ),
    ]
    if places := location_choices(referee, adventure.location_id):
        choices = options({"": "Wherever the party is", **places})
        fields.insert(
            1, Pick("location_id", "Where", str(adventure.location_id or ""), required=False, options=choices)
        )
    return Questions(lambda values: fields, data)


class BoardForm(forms.Form):
    name = forms.CharField(label="Board's name", max_length=80, help_text="Players learn it when they get there.")

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="board-%s")


class PlaceForm(EditForm):
    """A place's name, texts and exit. For a new one, `place` has not been saved."""

    number = forms.CharField(max_length=12)  # its key. Every request already has a field of that name
    title = forms.CharField(max_length=80, required=False, widget=forms.TextInput({"autofocus": True}))
    read_aloud = LongTextField(label="To read aloud", required=False, widget=forms.Textarea({"rows": 3}))
    notes = LongTextField(label="Notes that players never see", required=False, widget=forms.Textarea({"rows": 5}))
    public = forms.BooleanField(label="Label the board with its title, once players have seen it", required=False)
    leads_to = forms.ChoiceField(label="Leads to", required=False)
    exit_name = forms.CharField(
        label="What players see there",
        max_length=40,
        required=False,
        help_text="Such as “Stairs down”. With nothing here it is a secret way, which only you can send them through.",
    )
    way_back = forms.BooleanField(label="And that place leads back here, unless it leads elsewhere", required=False)

    def __init__(self, place: Place, data: QueryDict | None) -> None:
        initial: dict[str, Any] = {
            name: getattr(place, name) for name in ("title", "read_aloud", "notes", "public", "exit_name")
        }
        initial["number"] = place.key
        others = list(other_places(place).defer("read_aloud", "notes", "ties"))
        initial["leads_to"] = next((str(each.pk) for each in others if each.pk == place.leads_to_id), "")
        initial["way_back"] = not initial["leads_to"]
        if not initial["leads_to"]:
            initial["exit_name"] = place.exit_name or "A way on"
        super().__init__(data, initial=initial, auto_id="place-%s")
        by_board = groupby(others, lambda each: each.encounter)
        groups = [(board.name, [(str(each.pk), str(each)) for each in places]) for board, places in by_board]
        self.fields["leads_to"].choices = [("", "Nowhere"), *groups]  # type: ignore[attr-defined]

    def clean_title(self) -> str:
        return clean_title(self.cleaned_data["title"])

    def values(self) -> dict[str, Any]:
        """Return what was changed. A new exit brings its name and its way back, though they were left as offered."""
        changed = self.changed_values()
        if "number" in changed:
            changed["key"] = changed.pop("number")
        if changed.get("leads_to"):
            changed |= {name: self.cleaned_data[name] for name in ("exit_name", "way_back")}
        return changed

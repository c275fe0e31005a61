"""The referee's forms on a person's page."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.travel.access import known_location, locations_for
from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import LongTextField
from characters.models import Character
from encounters.access import encounters_for
from encounters.models import Side, State
from encounters.persons.access import person_of
from encounters.persons.models import Attitude
from rules.text.sorting import alphabetical

GONE = {"invalid_choice": "That choice is no longer possible."}


class NameForm(forms.Form):
    name = forms.CharField(max_length=60, required=False)


class PersonForm(EditForm):
    name = forms.CharField(max_length=60)
    known = forms.BooleanField(label="Players know of them", required=False, help_text="They never get the card.")
    about = LongTextField(label="What is known", max_length=400, required=False, widget=forms.Textarea({"rows": 3}))
    attitude = forms.ChoiceField(label="Attitude to the party", choices=Attitude.choices)
    attitude_known = forms.BooleanField(label="Players know the attitude", required=False)
    location_id = forms.TypedChoiceField(
        label="Place in the region", coerce=UUID, empty_value=None, required=False, error_messages=GONE
    )
    whereabouts = forms.CharField(label="Where, in words", max_length=120, required=False)
    whereabouts_known = forms.BooleanField(label="Players know where", required=False)

    def __init__(self, member: Member, character: Character, data: QueryDict | None = None) -> None:
        person = person_of(character)
        initial: dict[str, Any] = {name: getattr(person, name) for name in self.base_fields if name != "name"}
        location = known_location(member, person.location)
        initial |= {"name": character.name, "location_id": location and location.pk}
        super().__init__(data, initial=initial, auto_id="person_%s")
        if places := [(str(each.pk), each.name) for each in sorted(locations_for(member), key=alphabetical)]:
            self.fields["location_id"].choices = [("", "None"), *places]  # type: ignore[attr-defined]
        else:
            del self.fields["location_id"]


class MeetingForm(forms.Form):
    text = forms.CharField(
        label="Note a meeting", max_length=400, error_messages={"required": "Say what happened at the meeting."}
    )
    secret = forms.BooleanField(label="Keep it from the players", required=False)


class CastingForm(forms.Form):
    """Which encounter, and which side of it, a person is to be put in."""

    side = forms.TypedChoiceField(label="Encounter", coerce=UUID, empty_value=None, required=False, error_messages=GONE)
    hidden = forms.BooleanField(label="Hidden", required=False)

    def __init__(self, member: Member, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="casting_%s")
        encounters = encounters_for(member).filter(state__in=(State.PREPARING, State.RUNNING, State.PAUSED))
        sides = Side.objects.filter(encounter__in=encounters, removed=False)
        sides = sides.order_by("-encounter__created_at", "-position")
        choices = [
            (str(pk), f"{fight}: {side}") for pk, fight, side in sides.values_list("pk", "encounter__name", "name")
        ]
        self.fields["side"].choices = [("", "A new one, with the party"), *choices]  # type: ignore[attr-defined]

"""The forms for a journey, a place, a way and the picture."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict

from campaigns.journal.access import pages_for
from campaigns.journal.forms import clean_title
from campaigns.models import Member, PictureShown
from campaigns.pictures.forms import PictureField
from campaigns.travel.models import MAP_SIZE, Location
from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import LongTextField, NumberField
from characters.goods.holders import name_of
from encounters.state.scripts import encounters_to_meet
from encounters.travel.atlas import Atlas
from encounters.travel.company import Company
from encounters.travel.editing import CHANCE_DIE
from encounters.travel.models import Way
from rules.text.sorting import alphabetical
from rules.travel.fares import Boat
from rules.travel.position import MAX_MILES, ON_FOOT, OWN_MOUNTS, WATERS, Choices

GONE = {"invalid_choice": "That choice is no longer possible."}
PARTS_A_PERCENT = MAP_SIZE // 100
Options = Iterable[tuple[str, str]]


def _choice(label: str, options: Options, *, required: bool = False, help_text: str = "") -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=list(options), required=required, error_messages=GONE, help_text=help_text
    )


def _row_choice(label: str, options: Options, blank: str, *, required: bool = False) -> forms.TypedChoiceField:
    """Return a choice of a row, which gives its id or None."""
    choices = [("", blank), *options]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=UUID, empty_value=None, required=required, error_messages=GONE
    )


def _places(atlas: Atlas) -> list[tuple[str, str]]:
    places = sorted(atlas.places.values(), key=alphabetical)
    return [(str(each.pk), each.name if atlas.is_found(each) else f"{each} (not found)") for each in places]


class JourneyForm(forms.Form):
    """Where to go, and how. What an address leaves out is as on the present journey, or else as usual."""

    why_not = ""  # its journey cannot be made. That is no error of the form, which would stop the page being redrawn

    def __init__(self, atlas: Atlas, company: Company, sent: QueryDict) -> None:
        fares, money, journey = company.fares, atlas.campaign.ruleset.money, atlas.travel.journey
        usual = journey.choices if journey else Choices(board=fares.usual_board)
        answers = {name: sent.get(name, getattr(usual, name)) for name in Choices.__struct_fields__}
        super().__init__(answers | {name: sent.get(name, "") for name in ("to", "unfound")}, auto_id="journey-%s")
        self.fields["to"] = _choice("Go to", [("", "Choose a place…"), *_places(atlas)])
        by_land = [
            (ON_FOOT, f"On foot: {fares.on_foot} miles a day"),
            (OWN_MOUNTS, f"Our own mounts ({company.mounts or 'none'}): {fares.on_own_mounts} miles a day"),
            *((each.key, f"{each.name}: {each.pace} miles and {money(each.hire)} a day") for each in fares.animals),
        ]
        self.fields["by_land"] = _choice("By land", by_land, required=True)
        if answers["by_water"] or any(link.kind in WATERS for link in atlas.links(unfound=True)):
            boats = [(each.key, f"{each.name}: {_waters(each)}, {money(each.hire)} a day") for each in fares.boats]
            self.fields["by_water"] = _choice("By water", [("", "No boat"), *boats])
        boards = [(each.key, f"{each.name}: {money(each.meals + each.bed)} each") for each in fares.boards]
        self.fields["board"] = _choice("Board", [*boards, ("", "Live off the land: nothing")])
        purses = [(key, f"{name_of(each)} ({money(each.coins)})") for key, each in company.purses.items()]
        self.fields["payer"] = _choice("Paid by", [("", "The pool, then equal shares"), *purses])
        if not all(map(atlas.is_known, atlas.ways.values())):
            self.fields["unfound"] = forms.BooleanField(
                label="Take short cuts that they have not found", required=False
            )

    @property
    def choices(self) -> Choices:
        return Choices(**{name: self.cleaned_data.get(name, "") for name in Choices.__struct_fields__})


def _waters(boat: Boat) -> str:
    return " and ".join(f"{pace} miles by {kind}" for kind, pace in boat.paces.items() if pace) or "goes nowhere"


class ReasonForm(forms.Form):
    reason = forms.CharField(label="Why, if you like", max_length=200, required=False)


class PlaceForm(EditForm):
    """A place. A new one can be joined to another by a way at once."""

    name = forms.CharField(max_length=60, widget=forms.TextInput({"autofocus": True}))
    kind = forms.ChoiceField(choices=Location.Kind.choices)
    found = forms.BooleanField(label="The players know of it", required=False)
    description = LongTextField(label="What players read, once they know of it", max_length=400, required=False)
    has_beds = forms.BooleanField(label="It has beds, in which wounds heal faster", required=False)
    has_healer = forms.BooleanField(label="It has a healer", required=False)
    x = NumberField(label="% across", low=0, high=100, decimals=1)
    y = NumberField(label="% down", low=0, high=100, decimals=1)

    def __init__(self, referee: Member, atlas: Atlas, data: QueryDict | None, initial: Mapping[str, Any]) -> None:
        spot = {axis: f"{initial[axis] / PARTS_A_PERCENT:g}" for axis in "xy"}
        super().__init__(data, initial={**initial, **spot}, auto_id="place-%s")
        pages = sorted(pages_for(referee).values_list("pk", "title"), key=lambda each: alphabetical(each[1]))
        self.fields["page_id"] = _row_choice("Its journal page", [(str(pk), title) for pk, title in pages], "None")
        if self.initial.get("page_id") not in dict(pages):
            self.initial["page_id"] = None
        if "name" not in initial and atlas.places:
            self.fields["start_id"] = _row_choice("Joined to", _places(atlas), "Nowhere yet")
            self.fields["way_kind"] = _choice("By", Way.Kind.choices)
            self.fields["miles"] = NumberField(label="Miles", low=1, high=MAX_MILES, required=False)

    def clean_name(self) -> str:
        return clean_title(self.cleaned_data["name"])

    def clean_x(self) -> int:
        return round(float(self.cleaned_data["x"]) * PARTS_A_PERCENT)

    def clean_y(self) -> int:
        return round(float(self.cleaned_data["y"]) * PARTS_A_PERCENT)

    def clean(self) -> None:
        if self.cleaned_data.get("start_id") and self.cleaned_data.get("miles", 0) is None:
            self.add_error("miles", "Say how long the way is.")

    def place_and_way(self) -> tuple[dict[str, Any], dict[str, Any] | None]:
        """Return the columns of a new place, and those of any way to it."""
        place = dict(self.cleaned_data)
        start, kind, miles = (place.pop(name, None) for name in ("start_id", "way_kind", "miles"))
        way = {"start_id": start, "kind": kind or Way.Kind.ROAD, "miles": miles, "found": True}
        return place, way if start else None


class MoveForm(forms.Form):
    """Where a place has been dragged to."""

    x = forms.IntegerField(min_value=0, max_value=MAP_SIZE)
    y = forms.IntegerField(min_value=0, max_value=MAP_SIZE)


class WayForm(EditForm):
    """A way. Only a new one is asked for its ends."""

    kind = forms.ChoiceField(choices=Way.Kind.choices)
    miles = NumberField(low=1, high=MAX_MILES)
    name = forms.CharField(label="Name, if it has one", max_length=60, required=False)
    found = forms.BooleanField(label="The players know of it, once they know both its ends", required=False)

    def __init__(self, atlas: Atlas, data: QueryDict | None, initial: Mapping[str, Any], *, is_new: bool) -> None:
        super().__init__(data, initial=dict(initial), auto_id="way-%s")
        campaign = atlas.campaign
        if is_new:
            self.fields["start_id"] = _row_choice("From", _places(atlas), "Choose…", required=True)
            self.fields["end_id"] = _row_choice("To", _places(atlas), "Choose…", required=True)
        tables = dict(campaign.throw_tables.filter(encounter=None, deleted=False).values_list("pk", "definition__name"))
        options = sorted(((str(pk), name) for pk, name in tables.items()), key=lambda each: alphabetical(each[1]))
        self.fields["table_id"] = _row_choice("Table that is thrown each day", options, "None")
        if self.initial.get("table_id") not in tables:
            self.initial["table_id"] = None
        if encounters := [(str(each.pk), each.name) for each in encounters_to_meet(campaign.pk)]:
            self.fields["meets"] = _row_choice("Or make it a new table, which meets", encounters, "Nothing")
            chances = [(str(faces), f"{faces} in {CHANCE_DIE}") for faces in range(1, CHANCE_DIE + 1)]
            self.fields["chance"] = forms.TypedChoiceField(
                label="Each day", choices=chances, coerce=int, required=False
            )
        self.order_fields(["start_id", "end_id", "kind", "miles", "name", "table_id", "meets", "chance", "found"])

    def clean_name(self) -> str:
        return clean_title(self.cleaned_data["name"])

    def changed_values(self) -> dict[str, Any]:
        return super().changed_values() | {"chance": self.cleaned_data.get("chance")}


class PictureForm(forms.Form):
    picture = PictureField(label="Your own picture of the region", required=False)
    shown = forms.ChoiceField(label="Players see", choices=PictureShown.choices)

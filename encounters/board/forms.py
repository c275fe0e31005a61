"""The board's forms, and the parsing of the points that its script sends."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict
from msgspec.structs import replace

from campaigns.models import Campaign
from campaigns.pictures.forms import PictureField
from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import NumberField, int_or_none
from campaigns.web.questions import Questions
from encounters.board.dragging import Drag
from encounters.board.jobs import KEEP, REPLACE
from encounters.board.limits import MAX_BOARD_INCHES, MAX_POINTS, MIN_BOARD_INCHES
from encounters.board.things import goods_questions, lock_questions
from encounters.play.offers import split_ids
from rules.board import uvtt
from rules.board.geometry import Point
from rules.board.state import CHEST, TRAP, UNREVEALED_AREA, Feature
from rules.engine.fields import Field, Text, Toggle
from rules.interface.feature_kinds import FeatureKind
from rules.refusal import Refusal

_NUMBER = r"-?[0-9]{1,6}(?:\.[0-9]{1,20})?"
_POINT = re.compile(rf"({_NUMBER}) ({_NUMBER})")


class MapField(PictureField):
    """An uploaded map: a Universal VTT file, or a plain picture."""

    max_bytes = uvtt.MAX_BYTES

    def __init__(self, **kwargs: Any) -> None:
        megabytes = self.max_bytes // 2**20
        super().__init__(label="Map", help_text=f"A Universal VTT file or a picture, up to {megabytes} MB.", **kwargs)
        accept = ",".join([*uvtt.ENDINGS, "image/*"])
        self.widget.attrs |= {"accept": accept, "data-map-file": True, "data-megabytes": megabytes}


class MapFileForm(forms.Form):
    """A file that was dropped on an encounter, and what is to become of the `drawn` things on its board."""

    picture = MapField()
    drawings = forms.ChoiceField(
        choices=[(REPLACE, REPLACE), (KEEP, KEEP)], error_messages={"required": "Choose what is to be kept."}
    )

    def __init__(self, data: Any, files: Any, *, drawn: int) -> None:
        super().__init__(data, files, auto_id=False, use_required_attribute=False)
        self.drawn = drawn
        self.fields["drawings"].required = bool(drawn)


class ScaleForm(forms.Form):
    inches = NumberField(low=0.1, high=2 * MAX_BOARD_INCHES, decimals=2)


class BoardForm(EditForm):
    """A board's size and its map."""

    picture = MapField(required=False)
    plain_ground = forms.BooleanField(label="Take the map off", required=False)
    width = NumberField(label="Inches across", low=MIN_BOARD_INCHES, high=MAX_BOARD_INCHES, decimals=2)
    height = NumberField(label="Inches deep", low=MIN_BOARD_INCHES, high=MAX_BOARD_INCHES, decimals=2, required=False)

    def __init__(self, *args: Any, has_map: bool, **kwargs: Any) -> None:
        super().__init__(*args, auto_id="size-%s", **kwargs)  # a drawing's dialog, on the same page, has a height too
        self.fields["width"].help_text = "This sets a picture's scale, and its depth follows."
        if not has_map:
            del self.fields["plain_ground"]


def feature_form(campaign: Campaign, kind: FeatureKind, feature: Feature, data: QueryDict | None) -> Questions:
    """Return the form for a feature's name, its kind's questions, and whether it is open, locked or hidden."""

    def ask(values: Any) -> Iterator[Field]:
        yield Text("name", "Name", feature.name, required=False, limit=60)
        if kind.key != UNREVEALED_AREA:
            yield Toggle("name_shown", "Show the name to the players", feature.name_shown)
        if kind.holds:
            yield from goods_questions(campaign, feature)
        for question in kind.questions:
            yield replace(question, default=feature.values.get(question.name, question.default))
        if kind.opens or kind.key == CHEST:
            yield Toggle("open", "Stands open", feature.open)
            yield Toggle("locked", "Locked", feature.locked)
            yield from lock_questions(feature)
        if kind.key == TRAP:
            yield Toggle("open", "Harmless: disarmed or spent", feature.open)
        if kind.secret or kind.holds:
            yield Toggle("hidden", "Hidden from the players", feature.hidden)

    return Questions(ask, data)


def parse_points(text: str) -> list[Point]:
    """Parse points as the board's script sends them: `x y,x y`."""
    found = [_POINT.fullmatch(each) for each in text.split(",", MAX_POINTS + 1)]
    if len(found) > MAX_POINTS:
        raise Refusal(f"A drawing has no more than {MAX_POINTS} points.")
    if not all(found):
        raise Refusal("That is not a place on the board.")
    return [(float(each[1]), float(each[2])) for each in found if each]


def parse_drag(data: QueryDict) -> Drag:
    start = parse_points(text)[0] if (text := data.get("start")) else None
    to, gait = parse_points(data.get("to", ""))[0], data.get("gait", "")
    move, group = int_or_none(data.get("move")), split_ids(data.get("group", ""))
    return Drag(data.get("figure", ""), to, gait, start, move, group, chosen=bool(data.get("chosen")))

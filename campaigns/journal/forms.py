"""The forms of the page editor."""

from typing import Any

import msgspec
from django import forms

from campaigns.journal.models import Kind
from campaigns.journal.services import MAX_LINES, MAX_PAGE_LENGTH, Version
from campaigns.models import Member
from campaigns.pictures.forms import PictureField
from campaigns.web.inputs import LongTextField


def clean_title(typed: str) -> str:
    """Return a title that a link can name, or raise `ValidationError`."""
    if set(typed) & set("[]|"):
        raise forms.ValidationError("A title cannot hold [, ] or |, because links are written with them.")
    return " ".join(typed.split())


class PageForm(forms.Form):
    """The editor of a page. `base` is the version that an edit starts from, and None for a new page."""

    title = forms.CharField(max_length=80)
    kind = forms.ChoiceField(choices=Kind.choices)
    secret = forms.BooleanField(label="Keep the whole page from the players", required=False)
    # It has no `max_length`, with which a browser would cut a long paste short and say nothing.
    text = LongTextField(required=False, widget=forms.Textarea({"rows": 13}))
    # The page as the editor showed it. A draft keeps this too, so that it merges with what was saved since.
    base = forms.CharField(required=False, widget=forms.HiddenInput({"data-shown": True}))

    def __init__(self, member: Member, data: Any, version: Version, base: Version | None = None) -> None:
        initial = msgspec.structs.asdict(version) | {"base": msgspec.json.encode(base).decode()}
        super().__init__(data, initial=initial)
        if not member.is_referee:
            del self.fields["secret"]
        if base is None:
            del self.fields["base"]

    def clean_title(self) -> str:
        return clean_title(self.cleaned_data["title"])

    def clean_base(self) -> Version:
        """Decode the base. If it cannot be read, all of the saved text counts as someone else's, and so is kept."""
        try:
            base = msgspec.json.decode(self.cleaned_data["base"], type=Version)
        except (msgspec.DecodeError, RecursionError):
            return Version()
        # A player's words and the referee's passages each have the whole limit.
        return base if len(base.text) <= 3 * MAX_PAGE_LENGTH and base.text.count("\n") <= 3 * MAX_LINES else Version()

    @property
    def version(self) -> Version:
        return Version(**{name: value for name, value in self.cleaned_data.items() if name != "base"})


class PictureForm(forms.Form):
    picture = PictureField()

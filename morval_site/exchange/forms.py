"""The forms for choosing a file to import, and the types to export."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from campaigns.models import Member
from campaigns.web.inputs import Chips
from characters.models import Character
from morval_site.exchange import archive
from rules.text.sorting import alphabetical


class FileForm(forms.Form):
    file = forms.FileField(
        label="Exported file",
        help_text=f"A .morval.zip, up to {archive.MAX_BYTES // archive.MB:,} MB.",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )


class CampaignFileForm(FileForm):
    as_exporter = forms.BooleanField(
        label="I am the referee who exported it",
        help_text="Their entries in the log become yours. If not, they get a link to return by, like everyone else.",
        required=False,
        initial=True,
    )


class TypesForm(forms.Form):
    types: "forms.ModelMultipleChoiceField[Character]" = forms.ModelMultipleChoiceField(
        None, widget=Chips((), many=True), required=False, help_text="Choose none to export them all."
    )

    def __init__(self, member: Member, data: Any = None) -> None:
        super().__init__(data)
        types = member.campaign.characters.filter(role=Character.Role.TYPE, archived=False)
        self.all: QuerySet[Character] = types
        self.fields["types"].queryset = types  # type: ignore[attr-defined]
        self.fields["types"].widget.choices = [(each.pk, each.name) for each in sorted(types, key=alphabetical)]

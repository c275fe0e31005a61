"""The forms of a person's notices."""

from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaigns.notices.addresses import MAX_URL_LENGTH
from campaigns.notices.kinds import Kind
from campaigns.notices.models import Preferences
from campaigns.web.inputs import zone_choices


class LongSelect(forms.Select):
    """A list of hundreds. Django's own renders two templates for each option, which is slow."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        marked = ((key, " selected" if key == value else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', marked)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


def _time_field(label: str) -> forms.TimeField:
    return forms.TimeField(label=label, required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))


class PreferencesForm(forms.Form):
    """Kinds by channel, and quiet hours. A channel that cannot be used has no field, and keeps what it had."""

    push_kinds = forms.MultipleChoiceField(choices=Kind.choices, required=False)
    mail_kinds = forms.MultipleChoiceField(choices=Kind.choices, required=False)
    quiet_from = _time_field("Quiet from")
    quiet_until = _time_field("Until")
    time_zone = forms.ChoiceField(label="Your time zone", choices=zone_choices, widget=LongSelect)

    def __init__(self, data: Any, preferences: Preferences, *, push: bool, mail: bool) -> None:
        initial = {name: getattr(preferences, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"time_zone": preferences.time_zone or "UTC"})
        self.columns = {}
        for name, title, is_offered in (("push_kinds", "Push", push), ("mail_kinds", "E-mail", mail)):
            if is_offered:
                self.columns[name] = title
            else:
                del self.fields[name]

    def rows(self) -> list[tuple[Kind, list[tuple[str, str, bool]]]]:
        """Return each kind, with the name, title and state of its box in each column."""
        return [
            (kind, [(name, title, kind in (self[name].value() or ())) for name, title in self.columns.items()])
            for kind in Kind
        ]

    def clean(self) -> None:
        if self.errors:
            return
        start, end = self.cleaned_data["quiet_from"], self.cleaned_data["quiet_until"]
        if (start is None) != (end is None):
            self.add_error("quiet_from" if start is None else "quiet_until", "Give both times, or neither.")
        elif start is not None and start == end:
            self.add_error("quiet_until", "Quiet hours must end at another time than they begin.")


class DeviceForm(forms.Form):
    """A browser's subscription, which the page's script fills in."""

    endpoint = forms.CharField(max_length=MAX_URL_LENGTH)
    p256dh = forms.CharField(max_length=200)
    auth = forms.CharField(max_length=100)
    time_zone = forms.CharField(required=False)

    def clean_time_zone(self) -> str:
        return str(self.cleaned_data["time_zone"]) if self.cleaned_data["time_zone"] in dict(zone_choices()) else ""

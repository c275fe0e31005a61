"""The form that starts a playtest."""

import re
from collections import Counter
from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from campaigns.web.inputs import NumberField
from encounters.models import Place
from encounters.playtest.job import Asked
from encounters.rehearsal.services import MAX_SEED
from rules.text.folding import name_key

MAX_STOPS = 500


class PlaytestForm(forms.Form):
    """The order of the places, by their keys, and how the party goes."""

    route = forms.CharField(
        label="The places, in order",
        max_length=20_000,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="Their keys, such as 1, 2, 5, 4. A place may come twice, or not at all.",
        error_messages={"required": "Name at least one place."},
    )
    searches = forms.BooleanField(label="Search each place, and take what is there", required=False)
    furtive = forms.BooleanField(label="Move furtively until a foe is seen", required=False)
    seed = NumberField(label="Seed", low=1, high=MAX_SEED, required=False, help_text="Leave it blank for new dice.")

    def __init__(self, places: Sequence[Place], last: Asked | None, data: QueryDict | None = None) -> None:
        self.places, self.labels = places, labels_of(places)
        route = [self.labels[each] for each in last.route if each in self.labels] if last else []
        initial = {"route": ", ".join(route or self.labels.values()), "searches": True}
        if last:
            initial |= {"searches": last.searches, "furtive": last.furtive}
        super().__init__(data, initial=initial)

    def clean_route(self) -> list[Place]:
        by_label = {name_key(self.labels[str(each.pk)]): each for each in self.places}
        route = []
        for part in filter(None, map(str.strip, re.split(r"[,;\n]", self.cleaned_data["route"]))):
            for typed in [part] if name_key(part) in by_label else part.split():
                if name_key(typed) not in by_label:
                    raise forms.ValidationError(f"No place has the key “{typed[:20]}”. The keys are listed below.")
                route.append(by_label[name_key(typed)])
        if not 0 < len(route) <= MAX_STOPS:
            raise forms.ValidationError(f"Name from 1 to {MAX_STOPS} places.")
        return route


def labels_of(places: Sequence[Place]) -> dict[str, str]:
    """Return what to type for each place, by id: its key, and for a second place with the same key, "4#2"."""
    seen, labels = Counter[str](), {}
    for place in places:
        key = re.sub(r"[,;]", "", place.key) or "?"
        seen[name_key(key)] += 1
        number = seen[name_key(key)]
        labels[str(place.pk)] = key if number == 1 else f"{key}#{number}"
    return labels

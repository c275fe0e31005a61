"""The form that switches between live play and play by post."""

from typing import Any

from django import forms

from encounters.models import Pace
from encounters.post.services import MAX_WAIT_DAYS

MINUTES_IN = {"days": 24 * 60, "hours": 60, "minutes": 1}


class PaceForm(forms.Form):
    by_post = forms.BooleanField(
        label="Play by post",
        required=False,
        help_text="Each player acts when they can and presses Done. Until then, nobody else throws for their figures.",
    )
    wait = forms.IntegerField(
        label="A turn may take",
        min_value=1,
        required=False,
        help_text=f"Then standing orders play whoever is missing. Up to {MAX_WAIT_DAYS} days, or blank for no limit.",
    )
    unit = forms.ChoiceField(label="Counted in", choices=[(each, each) for each in MINUTES_IN])
    goes_on = forms.BooleanField(
        label="Go on by itself",
        required=False,
        help_text="Once no player is awaited, the foes are played, what is due is settled and the next turn begins.",
    )

    @classmethod
    def of(cls, pace: Pace, data: Any) -> "PaceForm":
        """Return the form for a pace, with its wait in the largest unit that fits."""
        unit = next(each for each, minutes in MINUTES_IN.items() if pace.wait_minutes % minutes == 0)
        wait = pace.wait_minutes // MINUTES_IN[unit] or None
        return cls(data, initial={"by_post": pace.by_post, "wait": wait, "unit": unit, "goes_on": pace.goes_on})

    def settings(self) -> dict[str, Any]:
        """Return what `set_pace` takes."""
        values = self.cleaned_data
        wait_minutes = (values["wait"] or 0) * MINUTES_IN[values["unit"]]
        return {"by_post": values["by_post"], "wait_minutes": wait_minutes, "goes_on": values["goes_on"]}

"""The forms that award and spend experience."""

from collections.abc import Sequence
from uuid import UUID

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.web.inputs import Chips, NumberField, PicksField
from characters.advancement.services import advancement_of, living_characters, usual_earners
from rules.engine.explain import capital
from rules.engine.fields import Option
from rules.interface.advancement import MAX_STEPS

MAX_AWARD = 999


class EarnersForm(forms.Form):
    """The base of a form that asks who has earned something. `chosen` are ticked in place of the usual ones."""

    def __init__(self, member: Member, data: QueryDict | None, chosen: Sequence[str] = ()) -> None:
        super().__init__(data)
        everyone = living_characters(member)
        self.fields["who"] = PicksField(
            label="To each of",
            choices=[(str(each.pk), str(each)) for each in everyone],
            widget=Chips((Option(str(each.pk), str(each)) for each in everyone), many=True),
            initial=chosen or [str(each.pk) for each in usual_earners(member.campaign, everyone)],
            required=False,
        )

    def clean_who(self) -> list[UUID]:
        return [UUID(each) for each in self.cleaned_data["who"]]


class AwardForm(EarnersForm):
    points = NumberField(low=-MAX_AWARD, high=MAX_AWARD, help_text="For each. A minus number takes some back.")
    reason = forms.CharField(label="What for", max_length=120, error_messages={"required": "Say what it is for."})

    def __init__(self, member: Member, data: QueryDict | None, chosen: Sequence[str] = ()) -> None:
        super().__init__(member, data, chosen)
        self.fields["points"].label = capital(advancement_of(member.campaign).points)


class SpendForm(forms.Form):
    advance = forms.CharField(max_length=80)
    steps = NumberField(low=1, high=MAX_STEPS, required=False)

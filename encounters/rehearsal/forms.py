"""The forms that start a rehearsal and a balance."""

from django import forms
from django.http import QueryDict

from campaigns.web.inputs import NumberField
from encounters.rehearsal import staging
from encounters.rehearsal.job import Asked
from encounters.rehearsal.services import MAX_SEED, distance_to_reuse
from encounters.state.table import Table
from rules.rehearsal.series import risks

MAX_DISTANCE = 120
USUAL_RISK = 25  # per cent
GONE = {"invalid_choice": "That is no longer in the encounter."}


class RehearseForm(forms.Form):
    """Which side is the party, how far apart the sides start, and the seed."""

    def __init__(self, table: Table, last: Asked, data: QueryDict | None = None) -> None:
        super().__init__(data)
        sides = [(each, side.name) for each, side in table.sides.items()]
        self.fields["party"] = forms.ChoiceField(
            label="The party", choices=sides, initial=last.party, error_messages=GONE
        )
        placed, distance = staging.is_set_out(table), distance_to_reuse(table, last)
        self.fields["distance"] = NumberField(
            label=f"{table.ruleset.tactics.unit.capitalize()} between the sides",
            low=0,
            high=MAX_DISTANCE,
            decimals=1,
            initial="" if distance is None else f"{distance:g}",
            required=not placed,
            help_text="Leave it blank for the board. A distance means open ground." if placed else "",
        )
        same = "Leave it blank for new dice. The same seed gives the same fights."
        self.fields["seed"] = NumberField(label="Seed", low=1, high=MAX_SEED, required=False, help_text=same)


class PerCentField(NumberField):
    """A number that may be typed with a per cent sign."""

    def clean(self, value: object) -> object:
        return super().clean(str(value or "").strip().removesuffix("%"))


class BalanceForm(forms.Form):
    """Which foes to vary in number, and the risk to aim for."""

    def __init__(self, table: Table, party: str, last: Asked | None, data: QueryDict | None = None) -> None:
        super().__init__(data)
        question = last.question if last else None
        self.foes = [(key, foes.label) for key, foes in staging.kinds_of_foe(table, party).items()]
        self.fields["foe"] = forms.ChoiceField(
            label="Vary the number of", choices=self.foes, initial=last.foe if last else None, error_messages=GONE
        )
        self.fields["risk"] = forms.ChoiceField(
            label="Until the chance that",
            choices=risks(table.ruleset.tactics).items(),
            initial=question.risk if question else None,
        )
        wanted = round(question.wanted * 100) if question else USUAL_RISK
        self.fields["per_cent"] = PerCentField(label="Is nearest, in per cent", low=1, high=99, initial=wanted)

from django import forms
from django.http import QueryDict

from campaigns.inputs import NumberField
from rules.ruleset import RuleSet


class KitForm(forms.Form):
    item = forms.CharField(label="Item", max_length=80)
    count = NumberField(label="How many", low=-9999, high=9999, initial=1)


class PurseForm(forms.Form):
    def __init__(self, ruleset: RuleSet, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.coins = ruleset.coins
        for coin in self.coins:
            self.fields[coin.plural] = NumberField(label=coin.plural.capitalize(), low=0, high=999_999, required=False)
        self.fields["reason"] = forms.CharField(label="What for", max_length=120, required=False)

    @property
    def amount(self) -> int:
        total: int = sum((self.cleaned_data[coin.plural] or 0) * coin.value for coin in self.coins)
        return -total if self.data.get("direction") == "out" else total

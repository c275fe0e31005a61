"""The forms for a kit and a purse."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import Chips, NumberField, PicksField
from characters.access import in_play_for
from characters.goods.holders import Holder, name_of, recipients
from characters.goods.kits import MAX_MEASURED_QUANTITY, MAX_QUANTITY, is_dead
from characters.models import Character
from rules.engine.fields import Option
from rules.interface import money
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

MAX_TYPED_AMOUNT = 10**10


class AmountField(forms.CharField):
    """A sum of money, or a measured quantity, in its smallest unit."""

    def __init__(self, units: money.Units, *, limit: int = MAX_TYPED_AMOUNT, **kwargs: Any) -> None:
        super().__init__(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}), **kwargs)
        self.units, self.limit = units, limit

    def clean(self, value: Any) -> int | None:
        if not (typed := super().clean(value)):
            return None
        try:
            amount = money.read(typed, self.units)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        if not 0 < amount <= self.limit:
            raise forms.ValidationError(f"Enter more than nothing, and at most {money.write(self.limit, self.units)}.")
        return amount


def money_field(ruleset: RuleSet, label: str = "Amount", blank: str = "") -> AmountField:
    """Return a field for a sum of money. `blank` says what leaving it empty means, if it may be."""
    help_text = blank or f"A bare number is in {money.usual(ruleset.kit.coins).plural}."
    return AmountField(ruleset.kit.coins, label=label, help_text=help_text, required=not blank)


def holder_field(label: str, holders: Iterable[Holder], **kwargs: Any) -> forms.ChoiceField:
    choices = [(str(each.pk), name_of(each)) for each in holders]
    messages = {"required": "Choose one.", "invalid_choice": "That choice is no longer possible."}
    return forms.ChoiceField(label=label, choices=choices, error_messages=messages, **kwargs)


class KitForm(forms.Form):
    """An item to add to a kit or, with a minus number, to take from it."""

    item = forms.CharField(label="Item", max_length=80)
    count = forms.CharField(label="How many", initial="1")

    def __init__(self, ruleset: RuleSet, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.measures = ruleset.trade.measures
        if self.measures:
            units = self.measures[0]
            example = units[len(units) // 3]  # one of middling size
            self.fields["count"].help_text = f"Or a measure: 2 {example.plural}."

    def clean_count(self) -> int:
        """Return a count, or a measure such as “2 pounds” in its smallest unit. A measure also sets `units`."""
        typed = self.cleaned_data["count"]
        size = typed.lstrip("-−–")
        is_measured = size[:1].isdigit() and size[-1].isalpha()
        try:
            units = money.measure_of(size, self.measures) if is_measured else None
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        self.cleaned_data["units"] = units
        if units is None:
            return int(NumberField(low=-MAX_QUANTITY, high=MAX_QUANTITY).clean(typed))
        amount = AmountField(units, limit=MAX_MEASURED_QUANTITY).clean(size) or 0
        return amount if size == typed else -amount


class PurseForm(forms.Form):
    """A payment out of a purse, or an award into it."""

    def __init__(self, ruleset: RuleSet, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.fields["amount"] = money_field(ruleset)
        self.fields["reason"] = forms.CharField(label="What for", max_length=120, required=False)

    @property
    def amount(self) -> int:
        """The sum, which is negative for a payment."""
        amount: int = self.cleaned_data["amount"]
        return amount if self.data.get("direction") == "in" else -amount


class GiftForm(forms.Form):
    """Coins for another character or a pool."""

    def __init__(self, member: Member, giver: Holder, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="gift_%s")
        self.fields["to"] = holder_field("To", recipients(member, giver))
        self.fields["amount"] = money_field(member.campaign.ruleset)
        self.fields["reason"] = forms.CharField(label="What for", max_length=120, required=False)

    def clean_to(self) -> UUID:
        return UUID(self.cleaned_data["to"])


class SplitForm(forms.Form):
    """Coins to share out equally."""

    def __init__(self, member: Member, giver: Holder, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="split_%s")
        ruleset, everyone = member.campaign.ruleset, in_play_for(member)
        self.fields["amount"] = money_field(ruleset)
        self.fields["amount"].initial = ruleset.money(giver.coins).replace(",", "") if giver.coins else ""
        self.fields["among"] = PicksField(
            label="Among",
            choices=[(str(each.pk), str(each)) for each in everyone],
            widget=Chips((Option(str(each.pk), str(each)) for each in everyone), many=True),
            initial=[str(each.pk) for each in _usual_sharers(member, giver, everyone)],
            error_messages={"required": "Choose who is to have a share."},
        )

    def clean_among(self) -> list[UUID]:
        return [UUID(each) for each in self.cleaned_data["among"]]


def _usual_sharers(member: Member, giver: Holder, everyone: Iterable[Character]) -> list[Character]:
    """Return the living members of the giver's party, but for hirelings."""
    party_id = giver.party_id if isinstance(giver, Character) else giver.pk
    if party_id is None:
        return []
    hired = set(member.campaign.characters.filter(hire__isnull=False).values_list("pk", flat=True))
    party = [character for character in everyone if character.party_id == party_id]
    return [character for character in party if character.pk not in hired and not is_dead(member.campaign, character)]


class ItemForm(forms.Form):
    """Some of one item, to be given, stowed, fetched or thrown away."""

    def __init__(self, member: Member, holder: Holder, item: str, count: int, data: QueryDict | None = None) -> None:
        super().__init__(data)
        trade = member.campaign.ruleset.trade
        if units := trade.units_of(item):
            initial = trade.quantity(item, count).replace(",", "")
            self.fields["count"] = AmountField(units, limit=MAX_MEASURED_QUANTITY, label="How much", initial=initial)
        else:
            self.fields["count"] = NumberField(label="How many", low=1, high=MAX_QUANTITY, initial=1)
        self.fields["to"] = holder_field("Give to", recipients(member, holder), required=False)

    def clean_to(self) -> UUID | None:
        return UUID(self.cleaned_data["to"]) if self.cleaned_data["to"] else None


class NatureForm(EditForm):
    """The referee's form for what an item really is."""

    name = forms.CharField(label="Players know it as", max_length=80)
    nature = forms.CharField(label="Its true nature", max_length=400, required=False)
    revealed = forms.BooleanField(label="Players know its nature, and can use it", required=False)

    def __init__(self, ruleset: RuleSet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["nature"].help_text = ruleset.words.artefact

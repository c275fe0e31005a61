"""The market's forms, for customers and for the referee."""

from hashlib import sha256
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.travel.access import location_choices
from campaigns.web.edit_form import EditForm
from campaigns.web.inputs import Chips, NumberField, PicksField
from characters.belongings.forms import money_field
from characters.goods.holders import name_of
from characters.goods.kits import MAX_QUANTITY, holdings, with_wear_in_names
from characters.market import baskets
from characters.market.baskets import Basket
from characters.market.stock import Offer, Stall
from characters.models import Character
from rules.engine.explain import signed
from rules.engine.fields import options

QUANTITY_PREFIX = "n-"  # of the name of each ware's field


class QuotedField(forms.IntegerField):
    """A number that the page showed. One that makes no sense counts as out of date."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> int | None:
        try:
            number: int = super().clean(value)
        except forms.ValidationError:
            return None
        return number


def purse_field(member: Member, customer: Character, label: str, *, shared: bool) -> forms.ChoiceField:
    """Return the choice of which purse to use. With `shared`, equal shares among the party is one."""
    money = member.campaign.ruleset.money
    choices = [
        (key, f"Equal shares among {len(who)}" if key == "shared" else f"{name_of(who[0])} ({money(who[0].coins)})")
        for key, who in baskets.purses(member, customer).items()
        if shared or key != "shared"
    ]
    messages = {"invalid_choice": "That purse can no longer be used."}
    return forms.ChoiceField(label=label, choices=choices, error_messages=messages)


class BasketForm(forms.Form):
    """A quantity for each thing that the customer can buy, or has to sell, and the purse."""

    quoted = QuotedField()

    def __init__(
        self, member: Member, stall: Stall, customer: Character, selling: bool, data: QueryDict | None
    ) -> None:
        super().__init__(data)
        self.selling, self.held = selling, with_wear_in_names(member.campaign, customer, holdings(customer))
        stall.appraise(self.held)
        self.offers: dict[str, Offer] = {}
        for name, offer in stall.offers.items():
            is_available = (
                self.held.get(offer.item, 0) >= offer.listing.lot if selling else offer.listing.kind != "hireling"
            )
            if is_available and stall.price(name, selling=selling):
                field = QUANTITY_PREFIX + sha256(name.encode()).hexdigest()[:12]
                self.offers[field] = offer
                self.fields[field] = NumberField(label=name, low=0, high=MAX_QUANTITY, required=False)
                self.fields[field].widget.attrs |= {"placeholder": "0"}
        self.fields["purse"] = purse_field(member, customer, "Paid to" if selling else "Paid by", shared=True)
        self.party_size = len(baskets.companions(member, customer))
        if self.party_size > 1 and any(each.listing.kind == "service" for each in self.offers.values()):
            label = f"One bill for the party: the same for all {self.party_size}"
            self.fields["everyone"] = forms.BooleanField(label=label, required=False)

    def clean(self) -> None:
        sent = (name for name in self.data if name.startswith(QUANTITY_PREFIX) and self.data[name].strip(" 0"))
        if any(name not in self.offers for name in sent):
            raise forms.ValidationError("Something in the basket is no longer to be had. Look it over again.")

    @property
    def basket(self) -> Basket:
        values = self.cleaned_data
        counts = {offer.listing.name: values[name] for name, offer in self.offers.items() if values[name]}
        return Basket(counts, self.selling, values["purse"], self.party_size if values.get("everyone") else 1)


class DealForm(forms.Form):
    """One step of haggling, with any real dice."""

    quoted = QuotedField()
    throws = QuotedField()

    def __init__(self, member: Member, data: QueryDict | None) -> None:
        super().__init__(data)
        haggling = member.campaign.ruleset.trade.haggling
        self.fields["face"] = NumberField(label="My own die", low=1, high=6, required=False)
        if member.is_referee and haggling and haggling.merchant_replies(member.campaign.rules):
            self.fields["reply"] = NumberField(label="The merchant's", low=1, high=6, required=False)


class HireForm(forms.Form):
    name = forms.CharField(label="Name", max_length=60)
    quoted = QuotedField()

    def __init__(self, member: Member, customer: Character, kind: str, data: QueryDict | None) -> None:
        super().__init__(data, initial={"name": kind})
        self.fields["purse"] = purse_field(member, customer, "Wages are paid by", shared=False)


class MerchantForm(EditForm):
    name = forms.CharField(label="Name", max_length=60)
    description = forms.CharField(label="What players see of the place", max_length=200, required=False)

    def __init__(self, member: Member, data: QueryDict | None, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        trade = member.campaign.ruleset.trade
        if trade.sections:
            chips = Chips(options(trade.sections), many=True)
            self.fields["sections"] = PicksField(
                label="Trades in", choices=list(trade.sections.items()), widget=chips, required=False
            )
            self.fields["percent"] = NumberField(label="Prices, as a percentage of the usual ones", low=1, high=999)
        if trade.haggling:
            known = ", ".join(
                f"{name.partition(',')[0]} {signed(value)}"
                for name, value in trade.haggling.abilities(member.campaign.rules).items()
            )
            help_text = f"{known}. Blank for fixed prices."
            self.fields["ability"] = NumberField(
                label="Haggling Ability", low=-99, high=99, required=False, help_text=help_text
            )
        if places := location_choices(member, initial.get("location_id")):
            self.fields["location_id"] = forms.TypedChoiceField(
                label="Where",
                choices=[("", "Wherever the party is"), *places.items()],
                coerce=UUID,
                empty_value=None,
                required=False,
                help_text="A merchant with a place can be dealt with only there.",
            )
        self.fields["is_open"] = forms.BooleanField(label="Open: players see it, and trade without you", required=False)


class WareForm(EditForm):
    """A merchant's own terms for one thing."""

    item = forms.CharField(label="Item", max_length=80)

    def __init__(self, member: Member, data: QueryDict | None, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        ruleset = member.campaign.ruleset
        self.fields["ask"] = money_field(ruleset, "Sold for", "Blank if it is not sold.")
        self.fields["bid"] = money_field(ruleset, "Bought for", "Blank if it is not bought.")
        self.fields["stock"] = NumberField(
            label="In stock", low=0, high=MAX_QUANTITY, required=False, help_text="Blank for plenty."
        )

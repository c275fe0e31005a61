"""The forms of a quest's page."""

import re
from uuid import UUID

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.web.inputs import LongTextField, NumberField
from characters.access import parties_for
from characters.advancement.forms import MAX_AWARD, EarnersForm
from characters.belongings.forms import holder_field, money_field
from characters.goods import kits
from characters.quests.models import Quest
from rules.engine.explain import capital
from rules.refusal import Refusal

MAX_ITEMS = 20  # kinds, in one reward
_COUNTED = re.compile(r"(?P<count>[0-9]{1,9}) ?[x×]? (?P<name>.+)")


class StepForm(forms.Form):
    words = forms.CharField(max_length=200, error_messages={"required": "Say what the step is."})


class RewardForm(forms.Form):
    """What a quest earns. Its cleaned data are columns of the `Quest`."""

    experience = NumberField(low=0, high=MAX_AWARD, required=False)
    items = LongTextField(
        label="Goods",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="One to a line, as in Rope, or 3 × Torch. Coins and goods go to the party's pool.",
    )
    favour = forms.CharField(label="Anything else", max_length=200, required=False, help_text="Such as a favour.")
    reward_known = forms.BooleanField(label="Players know the reward", required=False)

    def __init__(self, member: Member, quest: Quest, data: QueryDict | None) -> None:
        self.campaign = member.campaign
        ruleset = self.campaign.ruleset
        initial = {
            "experience": quest.experience or None,
            "coins": ruleset.money(quest.coins).replace(",", "") if quest.coins else "",
            "items": "\n".join(f"{count} × {name}" for name, count in quest.items.items()),
            "favour": quest.favour,
            "reward_known": quest.reward_known,
        }
        super().__init__(data, initial=initial)
        self.fields["coins"] = money_field(ruleset, "Coins")
        self.fields["coins"].required = False
        if ruleset.advancement:
            self.fields["experience"].label = f"{capital(ruleset.advancement.points)} for each character"
        else:
            del self.fields["experience"]
        self.order_fields(["experience", "coins"])

    def clean_experience(self) -> int:
        return self.cleaned_data["experience"] or 0

    def clean_coins(self) -> int:
        return self.cleaned_data["coins"] or 0

    def clean_items(self) -> dict[str, int]:
        lines = [" ".join(each.split()) for each in self.cleaned_data["items"].splitlines() if each.strip()]
        if len(lines) > MAX_ITEMS:
            raise forms.ValidationError(f"A reward has no more than {MAX_ITEMS} kinds of thing.")
        items: dict[str, int] = {}
        for line in lines:
            counted = _COUNTED.fullmatch(line)
            try:
                name = kits.item_name(self.campaign, counted["name"] if counted else line, items)
            except Refusal as refusal:
                raise forms.ValidationError(f"“{line[:40]}”: {refusal.message}") from None
            items[name] = items.get(name, 0) + (int(counted["count"]) if counted else 1)
            if not 0 < items[name] <= kits.MAX_QUANTITY:
                raise forms.ValidationError(f"Give from 1 to {kits.MAX_QUANTITY:,} of “{name}”.")
        return items


class TakersForm(EarnersForm):
    """Who gets a reward, where that is not the whole company."""

    def __init__(self, member: Member, data: QueryDict | None) -> None:
        super().__init__(member, data)
        self.fields["who"].label = "Who has earned it"
        parties = sorted(parties_for(member), key=lambda party: not party.open_to_players)
        self.fields["party"] = holder_field("Coins and goods go to", parties, required=False)

    def clean_party(self) -> UUID | None:
        return UUID(self.cleaned_data["party"]) if self.cleaned_data["party"] else None

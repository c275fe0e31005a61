"""What someone means to change about a character, and what that does to a card as it stands."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from campaigns.answers import in_words
from campaigns.database.json_values import as_json
from campaigns.models import Campaign
from characters.card_fields import amended_card, changed_fields, fields_of, has_value, merge_edit
from rules.engine.explain import count
from rules.engine.fields import Field, Number, Picks
from rules.engine.scene import AnyFigure
from rules.interface.market import Refit
from rules.refusal import Refusal

MAX_QUOTE_LENGTH = 200
MAX_QUOTED_PICKS = 3  # of a longer list, only what comes and goes is named


class Amendment(Struct, frozen=True):
    """A change that someone means to make to a card, kit or purse. Its fields are the columns of a `Proposal`."""

    card_values: dict[str, Any] = {}  # by the name of the editor's field
    items: dict[str, int] = {}
    coins: int = 0
    reason: str = ""
    card_before: dict[str, Any] = {}  # what the fields of `card_values` held when they were edited
    # One of the kit's offers, such as to wear mail. Its numbers are worked out when it is applied.
    refit_verb: str = ""
    refit_item: str = ""
    # The key of one of the rule set's advances. Its numbers and its price are worked out when it is applied.
    advance: str = ""
    advance_steps: int = 1
    advance_is_free: bool = False  # it was earned in some other way than with experience

    @property
    def subject(self) -> str:
        """What it mainly changes: "card", "kit" or "purse". This is also the kind of its entry."""
        if self.card_values or self.refit_verb or self.advance:
            return "card"
        return "kit" if self.items else "purse"


def card_amendment(campaign: Campaign, before: AnyFigure, after: AnyFigure) -> Amendment:
    """Return the amendment that turns one figure's card into the other's."""
    pairs = changed_fields(campaign, before, after) if before.card != after.card else []
    values = {new.name: as_json(new.default) for _, new in pairs}
    return Amendment(values, card_before={old.name: as_json(old.default) for old, _ in pairs})


def find_refit(campaign: Campaign, figure: AnyFigure, verb: str, item: str) -> Refit | None:
    """Return the card change that the rules now offer for this item, such as to wear it, if they still do."""
    offers = campaign.ruleset.trade.refits(figure, campaign.rules)
    return next((offer for offer in offers if (offer.verb, offer.item) == (verb, item)), None)


def amended_figure(campaign: Campaign, figure: AnyFigure, amendment: Amendment) -> AnyFigure:
    """Return the figure with its card amended, or refuse a card that would make no sense."""
    if amendment.advance:
        return _advanced_figure(campaign, figure, amendment)
    values = dict(amendment.card_values)
    if amendment.refit_verb:
        if offer := find_refit(campaign, figure, amendment.refit_verb, amendment.refit_item):
            figure, values = replace(figure, status=offer.status or figure.status), offer.card_values
    elif amendment.card_before:
        for name, field in fields_of(campaign, figure).items():
            if name in values and name in amendment.card_before:
                values[name] = merge_edit(field, amendment.card_before[name], values[name])
    if not values:
        return figure
    return replace(figure, name=values.get("name", figure.name), card=amended_card(campaign, figure.card, values))


def _advanced_figure(campaign: Campaign, figure: AnyFigure, amendment: Amendment) -> AnyFigure:
    """Return the figure with its advance made and paid for. Every advance passes here, so none can overspend."""
    advancement, ruleset = campaign.ruleset.advancement, campaign.ruleset
    if advancement is None:
        raise Refusal(f"{ruleset.name} has no advancement.")
    if ruleset.trade.is_dead(figure):
        raise Refusal(f"{figure.name} is dead.")
    after = advancement.advanced(
        figure, amendment.advance, campaign.rules, steps=amendment.advance_steps, free=amendment.advance_is_free
    )
    for _, field in changed_fields(campaign, figure, after):
        if isinstance(field, Number) and field.default is not None and field.default > field.high:
            raise Refusal(f"A card cannot have more than {field.high:g} for “{field.label}”.")
    return replace(after, card=amended_card(campaign, after.card, {}))


def _describe_advance(campaign: Campaign, figure: AnyFigure, amendment: Amendment) -> str:
    advancement, steps = campaign.ruleset.advancement, amendment.advance_steps
    advance = advancement and advancement.find(figure.card, amendment.advance, campaign.rules)
    if not (advancement and advance):
        return "an advance that is no longer offered"
    price = "earned by training" if amendment.advance_is_free else f"for {advancement.in_words(advance.cost * steps)}"
    return f"{count(steps, 'step')} in {advance.label}, {price}"


def differences(
    campaign: Campaign, before: AnyFigure, after: AnyFigure | None, amendment: Amendment
) -> list[tuple[Field, str]]:
    """Return each field that the amendment changes or asks to change, with what becomes of it in words.

    `after` is None if the amendment no longer fits the card, and then what was asked is shown.
    """
    if amendment.subject != "card":
        return []
    changed = {old.name: new for old, new in changed_fields(campaign, before, after)} if after else {}
    found = []
    for name, field in fields_of(campaign, before).items():
        now = _quote(field, field.default)
        if name in changed:
            found.append((field, _change_words(field, changed[name])))
        elif name in amendment.card_values:
            value = amendment.card_values[name]
            if after is None:
                found.append((field, f"{now} → {_quote(field, value)}"))
            elif has_value(field, value):
                found.append((field, f"already {now}"))
            else:
                found.append((field, f"stays {now}: a later change outranks {_quote(field, value)}"))
    return found


def describe_parts(campaign: Campaign, figure: AnyFigure, amendment: Amendment, *, asking: bool = False) -> list[str]:
    """Return in words all of the amendment that is not a field of the card.

    With `asking` they follow "Pip asks, for Will:", so each gain has a verb and a count.
    """
    parts = []
    if amendment.advance:
        parts.append(_describe_advance(campaign, figure, amendment))
    if amendment.refit_verb:
        parts.append(f"{amendment.refit_verb} {amendment.refit_item.lower()}")
        if not find_refit(campaign, figure, amendment.refit_verb, amendment.refit_item):
            parts.append("nothing changes, as that is done already or the item has gone")
    trade = campaign.ruleset.trade
    for name, number in amendment.items.items():
        what = trade.some(name, abs(number))
        if number < 0:
            parts.append(f"{what} taken away")
        elif asking:
            parts.append(f"to add 1 × {name}" if what == name else f"to add {what}")
        else:
            parts.append(what)
    if amendment.coins:
        parts.append(f"{campaign.ruleset.money(abs(amendment.coins))} {'in' if amendment.coins > 0 else 'out'}")
    if amendment.reason and parts:
        parts[-1] += f": {amendment.reason}"
    return parts


def describe(campaign: Campaign, before: AnyFigure, after: AnyFigure | None, amendment: Amendment) -> list[str]:
    """Return the whole amendment in words, a phrase for each part and field."""
    fields = [f"{field.label}, {change}" for field, change in differences(campaign, before, after, amendment)]
    return [*describe_parts(campaign, before, amendment), *fields]


def _change_words(old: Field, new: Field) -> str:
    """Return how a field's value changes, as in "2 → 3", or for a long list "adds Ignite"."""
    if isinstance(old, Picks) and len(old.default or ()) > MAX_QUOTED_PICKS:
        was, now = old.default, new.default or ()
        added, dropped = [each for each in now if each not in was], [each for each in was if each not in now]
        parts = [f"adds {_quote(new, added)}"] if added else []
        if dropped:
            parts.append(f"drops {_quote(old, dropped)}")
        if parts:
            return "; ".join(parts)
    return f"{_quote(old, old.default)} → {_quote(new, new.default)}"


def _quote(field: Field, value: Any) -> str:
    """Return a field's value in words, cut short if it is long."""
    text = in_words(field, value)
    return text if len(text) <= MAX_QUOTE_LENGTH else f"{text[:MAX_QUOTE_LENGTH]}…"

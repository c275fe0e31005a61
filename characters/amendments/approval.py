"""What approving a request would do. Requests take effect in the order of asking, whatever the order of approval."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.models import Campaign
from characters.amendments import past
from characters.amendments.intent import Amendment, amended_figure
from characters.card_fields import fields_of
from characters.goods.kits import has_a
from characters.models import Proposal
from rules.engine.scene import AnyFigure
from rules.refusal import Refusal


def intent_of(campaign: Campaign, figure: AnyFigure, proposal: Proposal) -> Amendment:
    """Return what the request still asks for. `figure` is its character as it now stands."""
    asked = Amendment(**{name: getattr(proposal, name) for name in Amendment.__struct_fields__})
    if asked.card_values and not asked.card_before:
        return _recover_old_intent(campaign, past.figure_when_asked(campaign, figure, proposal), asked)
    if asked.card_values:  # its items are the arms that the edit names, which may have come by other means since
        missing = {
            name: count
            for name, count in asked.items.items()
            if count < 0 or not has_a(campaign, proposal.character, name)
        }
        return replace(asked, items=missing)
    return asked


def _recover_old_intent(campaign: Campaign, then: AnyFigure, asked: Amendment) -> Amendment:
    """Work out the intent of a request from version 0.2.0 or earlier, which stored only the resulting values."""
    for offer in campaign.ruleset.trade.refits(then, campaign.rules):
        if as_json(offer.card_values) == asked.card_values:
            return Amendment(refit_verb=offer.verb, refit_item=offer.item)
    fields = fields_of(campaign, then)
    before = {name: as_json(fields[name].default) for name in asked.card_values if name in fields}
    return replace(asked, card_before=before)


def figure_if_approved(campaign: Campaign, figure: AnyFigure, proposal: Proposal, amendment: Amendment) -> AnyFigure:
    """Return the figure as approval would leave it: with the request made before any later ones already approved."""
    if amendment.subject != "card":
        return figure
    if amendment.advance:  # it adds to whatever the card now has, and is paid from what is now held
        return amended_figure(campaign, figure, amendment)
    later = proposal.character.proposals.filter(state=Proposal.State.APPROVED, created_at__gt=proposal.created_at)
    if intents := [intent_of(campaign, figure, each) for each in later]:
        approvals = past.entries_since(campaign, proposal).filter(
            kind="card", undone=False, subjects__overlap=[each.pk for each in later]
        )
        earlier = past.before_entries(figure, approvals)
        # If they no longer account for the card, it has been edited since, and is taken as it stands.
        if _can_account_for(campaign, earlier, intents, figure):
            return _amended_in_order(campaign, earlier, [amendment, *intents])
    return amended_figure(campaign, figure, amendment)


def figure_once_approved(campaign: Campaign, figure: AnyFigure, proposals: Iterable[Proposal]) -> AnyFigure:
    """Return the figure as it would be if those of these requests that still fit its card were approved."""
    for proposal in proposals:
        with suppress(Refusal):
            figure = amended_figure(campaign, figure, intent_of(campaign, figure, proposal))
    return figure


def _can_account_for(campaign: Campaign, start: AnyFigure, amendments: Iterable[Amendment], end: AnyFigure) -> bool:
    """Return whether making these amendments to `start` gives exactly `end`."""
    try:
        return _amended_in_order(campaign, start, amendments) == end
    except Refusal:
        return False


def _amended_in_order(campaign: Campaign, figure: AnyFigure, amendments: Iterable[Amendment]) -> AnyFigure:
    for amendment in amendments:
        figure = amended_figure(campaign, figure, amendment)
    return figure

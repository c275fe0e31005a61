"""Adding to and taking from a kit or purse. A player may part with things, but what they gain waits for the referee."""

from collections.abc import Iterator
from uuid import UUID

from msgspec.structs import replace

from campaigns.log.changes import json_changes
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from characters.access import access_character, is_in_fight
from characters.amendments.intent import Amendment, find_refit
from characters.amendments.services import amend
from characters.belongings.last_one import LAST_OF
from characters.goods import holders, kits
from characters.goods.holders import KIT_ENTRY, PURSE_ENTRY, Holder, access_holder, line
from characters.goods.store import kit_changes
from characters.models import Character
from characters.showing import as_figure
from rules.interface.money import Units
from rules.refusal import Refusal


def change_kit(
    by: Member, key: UUID, holder_id: UUID, item: str, count: int, units: Units | None = None
) -> list[Entry]:
    """Add items to a kit or, with a negative count, take them out. `units` is the measure that `count` is in."""

    def decide(member: Member) -> Iterator[Outcome]:
        holder, campaign = access_holder(member, holder_id, to_spend=True), member.campaign
        name = kits.item_name(campaign, item, kits.holdings(holder), units)
        if count == 0:
            raise Refusal("Enter how many to add, or a minus number to take away.", "count")
        if count > 0:
            changes = kits.changes_to_add(campaign, holder, {name: count})
        else:
            changes = kits.changes_to_remove(member, holder, {name: -count})
        if count > 0 and not member.is_referee:
            yield _ask_referee(member, holder, Amendment(items={name: count}))
            return
        text = "{by} adds {what} to {who}" if count > 0 else "{by} takes {what} from {who}"
        if isinstance(holder, Character):
            text += "'s kit"
        what = campaign.ruleset.trade.some(name, abs(count))
        lines = [line(text, by=member, who=holder, what=what)]
        if kits.holdings(holder).get(name, 0) + count != 0:
            yield holders.outcome(KIT_ENTRY, [holder], lines, changes)
        else:
            lines.append(line("{who} has none left", who=holder))
            yield replace(holders.outcome(KIT_ENTRY, [holder], lines, changes), data={LAST_OF: name})

    return record(by, key, decide)


def change_purse(by: Member, key: UUID, holder_id: UUID, amount: int, reason: str) -> list[Entry]:
    """Record an award or, with a negative amount, a payment to someone who has no purse here."""

    def decide(member: Member) -> Iterator[Outcome]:
        holder, campaign = access_holder(member, holder_id, to_spend=True), member.campaign
        if amount == 0:
            raise Refusal("Enter an amount.", "amount")
        if amount < 0:
            text, change = "{who} pays {sum}", holders.debit(campaign, holder, -amount, "amount")
        else:
            text, change = "{who} receives {sum}", holders.credit(holder, amount, "amount")
        if amount > 0 and not member.is_referee:
            yield _ask_referee(member, holder, Amendment(coins=amount, reason=reason))
            return
        if reason:
            text += ": {why}"
        headline = line(text, who=holder, sum=campaign.ruleset.money(abs(amount)), why=reason)
        yield holders.outcome(PURSE_ENTRY, [holder], [headline], [change])

    return record(by, key, decide)


def _ask_referee(member: Member, holder: Holder, amendment: Amendment) -> Outcome:
    if not isinstance(holder, Character):
        raise Refusal("Only the referee adds to the pool from outside. Give to it from a character instead.")
    return amend(member, holder, amendment, waits=True)


def stow(by: Member, key: UUID, character_id: UUID, item: str, count: int, *, away: bool) -> list[Entry]:
    """Stow carried items away, or fetch stowed ones."""

    def decide(member: Member) -> Iterator[Outcome]:
        character, trade = access_character(member, character_id, to_change=True), member.campaign.ruleset.trade
        if character.role != Character.Role.CHARACTER:
            raise Refusal("Only a named character stows things.")
        if not member.is_referee and is_in_fight(character):
            raise Refusal(f"{character} is in an encounter, so only the referee can stow or fetch things.")
        carried = character.read_kit().get(item, 0)
        have = carried if away else kits.holdings(character).get(item, 0) - carried
        if count > have:
            raise Refusal(f"{character} has {trade.quantity(item, have)} {'carried' if away else 'stowed'}.", "count")
        if away and count == carried:
            kits.require_not_in_use(member, character, item)
        changes = kit_changes(character.pk, {item: -count}, stowed=not away)
        changes += kit_changes(character.pk, {item: count}, stowed=away)
        headline = line(
            "{who} stows {what}" if away else "{who} fetches {what}", who=character, what=trade.some(item, count)
        )
        yield holders.outcome(KIT_ENTRY, [character], [headline], changes)

    return record(by, key, decide)


def refit(by: Member, key: UUID, character_id: UUID, item: str, verb: str) -> list[Entry]:
    """Make one of the card changes that the kit offers, such as to wear armour that is carried, or ask to."""

    def decide(member: Member) -> Iterator[Outcome]:
        character, campaign = access_character(member, character_id, to_change=True), member.campaign
        offer = find_refit(campaign, as_figure(campaign, character), verb, item)
        if offer is None:
            raise Refusal("The card has already been changed, or the item has gone. Reload the page.")
        waits = not member.is_referee and bool(
            is_in_fight(character) or campaign.ruleset.cards.edits_need_approval(campaign.rules)
        )
        if offer.status and is_in_fight(character):
            raise Refusal(f"{character} is in an encounter, so change weapon at the table.")
        if offer.card_values:
            yield amend(member, character, Amendment(refit_verb=verb, refit_item=item), waits=waits)
        elif offer.status:
            headline = line("{who} stands ready with {item}", who=character, item=item.lower())
            yield holders.outcome(
                KIT_ENTRY, [character], [headline], list(json_changes(character, "status", offer.status))
            )

    return record(by, key, decide)

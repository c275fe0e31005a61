"""Coins and goods changing hands. What one loses, another gains."""

from collections.abc import Collection, Iterator
from uuid import UUID

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from characters.access import in_play_for
from characters.goods import holders, kits
from characters.goods.holders import Holder, access_holder, access_recipient, line
from characters.models import Character
from rules.refusal import Refusal

GIFT_ENTRY = EntryKind("gift", LogFilter.GOODS)
SPLIT_ENTRY = EntryKind("split", LogFilter.GOODS)


def give_coins(by: Member, key: UUID, giver_id: UUID, to: UUID, amount: int, reason: str = "") -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        giver, campaign = _access_giver(member, giver_id), member.campaign
        taker = access_recipient(member, giver, to)
        changes = [holders.debit(campaign, giver, amount, "amount"), holders.credit(taker, amount, "amount")]
        text = "{who} gives {sum} to {whom}: {why}" if reason else "{who} gives {sum} to {whom}"
        headline = line(text, who=giver, whom=taker, sum=campaign.ruleset.money(amount), why=reason)
        yield holders.outcome(GIFT_ENTRY, [giver, taker], [headline], changes)

    return record(by, key, decide)


def give_item(by: Member, key: UUID, giver_id: UUID, to: UUID | None, item: str, count: int) -> list[Entry]:
    """Record a gift of items, which keep their wear. It is refused if `to` names nobody."""

    def decide(member: Member) -> Iterator[Outcome]:
        giver, campaign = _access_giver(member, giver_id), member.campaign
        taker = access_recipient(member, giver, to)
        if kits.is_in_encounter(taker) and not kits.is_in_encounter(giver) and not member.is_referee:
            raise Refusal(f"{taker} is in an encounter, so only the referee can hand things in from outside.", "to")
        changes = kits.changes_to_remove(member, giver, {item: count})
        changes += kits.changes_to_receive(campaign, taker, kits.with_wear_in_names(campaign, giver, {item: count}))
        headline = line(
            "{who} gives {what} to {whom}", who=giver, whom=taker, what=campaign.ruleset.trade.some(item, count)
        )
        yield holders.outcome(GIFT_ENTRY, [giver, taker], [headline], changes)

    return record(by, key, decide)


def split(by: Member, key: UUID, giver_id: UUID, among: Collection[UUID], amount: int) -> list[Entry]:
    """Share coins out equally. What will not divide stays in the purse that it came from."""

    def decide(member: Member) -> Iterator[Outcome]:
        giver, campaign = _access_giver(member, giver_id), member.campaign
        wanted, money = set(among), campaign.ruleset.money
        takers = [each for each in in_play_for(member) if each.pk in wanted]
        others = [taker for taker in takers if taker != giver]
        if len(takers) < len(wanted) or not others:
            raise Refusal("Choose who is to have a share.", "among")
        holders.debit(campaign, giver, amount, "amount")  # only to refuse a purse that is short
        share, left = divmod(amount, len(takers))
        if not share:
            raise Refusal(f"{money(amount).capitalize()} cannot be split {len(takers)} ways.", "amount")
        changes = [holders.coin_change(giver, -share * len(others)), *(holders.credit(each, share) for each in others)]
        lines = [line("{who} shares out {sum}", who=giver, sum=money(amount))]
        lines += [line("{who} gets {sum}", who=each, sum=money(share)) for each in takers]
        if left:
            lines.append(line("{sum} will not divide, and stays with {who}", who=giver, sum=money(left)))
        yield holders.outcome(SPLIT_ENTRY, [giver, *others], lines, changes)

    return record(by, key, decide)


def _access_giver(member: Member, giver_id: UUID) -> Holder:
    giver = access_holder(member, giver_id, to_spend=True)
    if isinstance(giver, Character) and giver.role != Character.Role.CHARACTER:
        raise Refusal("A type or an extra gives nothing. Loot the fallen from their encounter.")
    return giver

"""Taking hirelings on, paying what they are owed, and letting them go."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from characters.access import characters_for
from characters.goods import holders
from characters.goods.holders import line, may_spend
from characters.goods.store import kit_changes
from characters.market import baskets, wages
from characters.market.baskets import Purse, access_customer
from characters.market.deals import require_no_deal_in_the_way
from characters.market.stock import access_stall_to_deal
from characters.models import Character, Hire, Party
from rules.interface.calendar import HOURS_A_DAY
from rules.refusal import Refusal

HIRE_ENTRY = EntryKind("hire", LogFilter.GOODS)
WAGES_ENTRY = EntryKind("wages", LogFilter.GOODS)

MAX_HIRELINGS = 100  # serving at once, in one campaign


def hire(
    by: Member,
    key: UUID,
    merchant_id: UUID,
    customer_id: UUID,
    *,
    kind: str,
    name: str,
    purse: Purse,
    quoted: int | None,
) -> list[Entry]:
    """Take on a hireling of this kind, and pay its first day. `quoted` is the wage that the page showed."""

    def decide(member: Member) -> Iterator[Outcome]:
        campaign = member.campaign
        stall, employer = access_stall_to_deal(member, merchant_id), access_customer(member, customer_id)
        require_no_deal_in_the_way(member, stall.merchant, employer)
        wage, recruit = stall.price(kind, selling=False), stall.trade.hireling(kind, campaign.rules)
        if wage is None or recruit is None:
            raise Refusal(f"{stall.merchant} has nobody of that kind for hire.")
        if wage != quoted:
            raise Refusal(f"The wage is now {campaign.ruleset.money(wage)}. Press again if that suits.")
        if wages.current_hires(campaign).count() >= MAX_HIRELINGS:
            raise Refusal(f"A campaign has no more than {MAX_HIRELINGS} hirelings at once.")
        payer = baskets.payers(member, employer, "pool" if purse == "pool" else "own")[0]
        changes: list[Change] = [holders.debit(campaign, payer, wage, "purse"), *stall.changes_to_stock({kind: -1})]
        character = Character.objects.create(
            campaign=campaign,
            role=Character.Role.CHARACTER,
            name=name,
            card=as_json(recruit.card),
            status=as_json(recruit.status),
            party=employer.party,
            controller=employer.controller,
            archived=True,
        )
        Hire.objects.create(
            character=character,
            employer=employer,
            party=payer if isinstance(payer, Party) else None,
            wage=wage,
            paid_until=campaign.hour + HOURS_A_DAY,
            own_kit=recruit.kit,
        )
        changes += [*column_changes(character, archived=False), *kit_changes(character.pk, recruit.kit)]
        money = campaign.ruleset.money(wage)
        lines = [
            line("{who} hires {whom} at {sum} a day", who=employer, whom=character, sum=money),
            line("{who} pays for the first day", who=payer),
        ]
        hired = baskets.outcome(HIRE_ENTRY, stall, [employer, character, payer], lines, changes)
        yield baskets.mark_as_move(member, employer, hired)

    return record(by, key, decide)


def settle(by: Member, key: UUID, character_id: UUID, *, dismiss: bool) -> list[Entry]:
    """Pay what a hireling is owed, and with `dismiss` let it go. Only the referee can send one away unpaid."""

    def decide(member: Member) -> Iterator[Outcome]:
        campaign = member.campaign
        hire = get_or_not_found(
            wages.current_hires(campaign), character=character_id, character__in=characters_for(member)
        )
        payer, hireling, money = wages.payer_of(hire), hire.character, campaign.ruleset.money
        if not may_spend(member, payer):
            raise NotFound
        days = wages.days_owed(campaign, hire, campaign.hour)
        lines, changes, owed = [], [], days * hire.wage
        if dismiss:
            if hireling.engaged_in:
                raise Refusal(f"{hireling} is in an encounter. Wait until it is finished.")
            lines.append(line("{who} lets {whom} go", who=payer, whom=hireling))
            changes += column_changes(hireling, archived=True)
        elif not days:
            raise Refusal(f"{hireling} is owed nothing.")
        paid: list[Change] = []
        if dismiss and member.is_referee and owed > payer.coins:
            lines.append(line("{who} leaves {sum} short", who=hireling, sum=money(owed)))
        elif days:
            holders.debit(campaign, payer, owed)  # only to refuse a purse that is short
            lines.append(line("{who} pays {whom} {sum} in wages", who=payer, whom=hireling, sum=money(owed)))
            paid = wages.changes_to_pay(hire, days)
        yield holders.outcome(WAGES_ENTRY, [payer, hireling], lines, [*changes, *paid])

    return record(by, key, decide)

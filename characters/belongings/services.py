"""Adding to and taking from a kit or purse. A player may part with things, but what they gain waits for the referee."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from characters.access import access_character
from characters.amendments import Amendment, amend
from rules.refusal import Refusal

MOST_KINDS = 200
MOST_OF_ONE = 9999


def change_kit(by: Member, key: UUID, character_id: UUID, item: str, count: int) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        character = access_character(member, character_id, to_change=True)
        kit, campaign = character.read_kit(), member.campaign
        name = item if item in kit else campaign.ruleset.item_name(item, campaign.rules)
        name = next((held for held in kit if held.casefold() == name.casefold()), name)
        if not name:
            raise Refusal("Name the item.", "item")
        if count == 0:
            raise Refusal("Enter how many to add, or a minus number to take away.", "count")
        if kit.get(name, 0) + count > MOST_OF_ONE:
            raise Refusal(f"A kit holds no more than {MOST_OF_ONE:,} of one thing.", "count")
        if name not in kit and len(kit) >= MOST_KINDS:
            raise Refusal(f"A kit holds no more than {MOST_KINDS} kinds of thing.", "item")
        yield amend(member, character, Amendment(items={name: count}), waits=count > 0)

    return record(by, key, decide)


def change_purse(by: Member, key: UUID, character_id: UUID, amount: int, reason: str) -> list[Entry]:
    def decide(member: Member) -> Iterator[Outcome]:
        character = access_character(member, character_id, to_change=True)
        if amount == 0:
            raise Refusal("Enter an amount.")
        if character.coins + amount < 0:
            money = member.campaign.ruleset.money
            raise Refusal(f"{character} has {money(character.coins)}: {money(-amount - character.coins)} too little.")
        yield amend(member, character, Amendment(coins=amount, reason=reason), waits=amount > 0)

    return record(by, key, decide)

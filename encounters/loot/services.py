"""Looting the fallen of an encounter. It shows what they carry, and nothing of their cards."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from django.db.models import prefetch_related_objects
from msgspec.structs import replace

from campaigns.log.changes import Change
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import story_from
from campaigns.models import Entry, Member
from characters.access import in_play_for, parties_for
from characters.goods import holders, kits
from characters.goods.holders import Holder, line, may_spend
from characters.goods.store import kit_changes
from characters.models import Character
from encounters.models import State
from encounters.state.table import Table
from rules.engine.explain import listed
from rules.engine.needs import LOOTING, Aim
from rules.engine.secrecy import Reader
from rules.refusal import Refusal

LOOT_ENTRY = EntryKind("loot", LogFilter.GOODS)

COINS = ""  # in place of an item's name


def fallen(table: Table) -> dict[str, Character]:
    """Return by id the referee's figures in view whom anyone can see to be helpless."""
    if table.encounter.state in (State.PREPARING, State.BETWEEN):
        return {}
    gate, rules = table.ruleset.play.gate, table.campaign.rules
    bodies = {}
    for figure_id, row in table.figures.items():
        if row.character.is_public or not _has_been_found(table, figure_id):
            continue
        is_still_here = row.character.engaged_in in (None, table.encounter.pk)
        if is_still_here and gate.is_visibly_helpless(table.scene[figure_id], rules):
            bodies[figure_id] = row.character
    return bodies


def _has_been_found(table: Table, figure_id: str) -> bool:
    """Return whether every player sees a figure or, once the fight is over, has been where it lies."""
    sight, figure = table.shown_sight, table.scene[figure_id]
    if sight.of_figure(figure_id) is None:
        return True
    if table.encounter.state != State.FINISHED or figure.concealed or not (figure.at and sight.board.sight):
        return False
    knowledge = sight.knowledge_of(Reader(""))
    was_seen = table.rows[figure_id].number or not table.rows[figure_id].series
    return bool(knowledge and was_seen and knowledge.explored.contains(figure.at))


def cannot_loot(table: Table, taker: Holder, body: Character) -> str:
    """Return why the taker cannot search this body now, or "".

    Only a figure in a running fight must be free, and next to it.
    """
    figure = table.scene.figures.get(str(taker.pk))
    if figure is None or table.encounter.state != State.RUNNING:
        return ""
    gate = table.ruleset.play.gate
    if reason := gate.why_not(LOOTING, table.scene, figure):
        return reason
    far = gate.measure(table.scene, figure, Aim("take", LOOTING.reach, figure=str(body.pk)))
    return f"{table.scene[str(body.pk)].name} is {far}. {figure.name} must first move into contact." if far else ""


def looters(member: Member, table: Table) -> list[Holder]:
    """Return those for whom the member can take loot.

    While the fight goes on, a player has only their figures in it, and afterwards their parties' pools as well.
    """
    present = [each for each in in_play_for(member) if str(each.pk) in table.figures or member.is_referee]
    found: list[Holder] = [
        each for each in present if may_spend(member, each) and not kits.is_dead(table.campaign, each)
    ]
    if member.is_referee or not table.encounter.under_way:
        parties = {each.party_id for each in present}
        found += [each for each in parties_for(member) if each.pk in parties and may_spend(member, each)]
    return found


def spoils(table: Table) -> dict[str, tuple[Character, str, int]]:
    """Return each pile that the fallen carry, as its body, item and count.

    A pile's name states its size, so that a page which is out of date takes nothing.
    """
    return {
        f"{figure_id}/{count}/{item}": (body, item, count)
        for figure_id, body in fallen(table).items()
        for item, count in {COINS: body.coins, **body.read_kit()}.items()
        if count
    }


def describe_pile(table: Table, item: str, count: int) -> str:
    return table.ruleset.money(count) if item == COINS else table.ruleset.trade.some(item, count)


def loot(by: Member, key: UUID, encounter_id: UUID, to: UUID | str, take: list[str]) -> list[Entry]:
    """Move the piles named in `take` to a character or a party.

    It is an action of the encounter, so undoing the blow that felled someone gives their things back first.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id)
        piles = spoils(table)
        taker = next((each for each in looters(member, table) if str(each.pk) == str(to)), None)
        if taker is None:
            raise Refusal("That choice is no longer possible.", "to")
        if not take:
            raise Refusal("Tick what to take.")
        if any(name not in piles for name in take):
            raise Refusal("Some of that has gone. Look again.")
        changes: list[Change] = []
        totals = Counter[str]()
        stripped: dict[Character, dict[str, int]] = {}
        for name in dict.fromkeys(take):
            body, item, count = piles[name]
            if item == COINS:
                changes.append(holders.coin_change(body, -count))
            else:
                changes += kit_changes(body.pk, {item: -count})
            stripped.setdefault(body, {})[item] = count
        prefetch_related_objects(list(stripped), "items")
        for body, items in stripped.items():
            if reason := cannot_loot(table, taker, body):
                raise Refusal(reason)
            changes += kits.changes_to_clear_wear(member.campaign, body, items)
            totals += kits.with_wear_in_names(member.campaign, body, items)
        if coins := totals.pop(COINS, 0):
            changes.append(holders.credit(taker, coins))
        changes += kits.changes_to_receive(member.campaign, taker, totals)
        lines = [line("Loot goes to {who}", who=taker)]
        for body, items in stripped.items():
            what = [describe_pile(table, item, count) for item, count in items.items()]
            lines.append(replace(line("From {who}: {what}", who=body, what=listed(what)), causes=(str(taker.pk),)))
        story = story_from(lines, {str(taker.pk): holders.cast_part(taker)} | table.cast())
        yield Outcome(LOOT_ENTRY, story, changes, encounter_id, table.encounter.move, chained=True)

    return record(by, key, decide)

"""Recording new characters and types, their admission, and edits of cards."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.access import current_members, require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from characters.access import access_character, access_own, applicants_for, is_in_fight, parties_for
from characters.amendments.intent import Amendment, amended_figure
from characters.amendments.services import MAX_WAITING, REQUEST_ENTRY, amend, propose
from characters.card_fields import fields_of, has_value
from characters.goods import holders, kits
from characters.goods.store import kit_changes
from characters.models import Character, Party
from characters.outcomes import line_about, outcome_about
from characters.showing import as_figure
from rules.engine.scene import AnyFigure
from rules.refusal import Refusal

NEWCOMER_ENTRY = EntryKind("newcomer", LogFilter.CARDS)

MAX_CHARACTERS = 5000  # and types, in one campaign


class Newcomer(Struct, frozen=True):
    """A character or type that is about to be added to the campaign."""

    name: str
    card: Any
    kit: Mapping[str, int]
    is_type: bool = False
    party_id: UUID | None = None
    controller_id: UUID | None = None
    portrait_id: UUID | None = None
    coins: int = 0
    typed: bool = True  # False if its numbers come from the guide or a ready-made card


def add_characters(by: Member, key: UUID, newcomers: Sequence[Newcomer]) -> list[Character]:
    """Add characters or types, with an entry for each, and return them. A player's may wait for the referee."""

    def decide(member: Member) -> Iterator[Outcome]:
        for _, outcome in create_characters(member, newcomers):
            yield outcome

    entries = record(by, key, decide)
    return list(Character.objects.filter(pk__in=[each for entry in entries for each in entry.subjects]))


def create_characters(member: Member, newcomers: Sequence[Newcomer]) -> list[tuple[Character, Outcome]]:
    """Save the newcomers' rows, and return each with the outcome that the caller must record.

    A row is made archived and the logged change brings it out, so that undo has something to turn back.
    """
    check_room_for_character(member.campaign, len(newcomers))
    party = cache(lambda pk: get_or_not_found(parties_for(member), pk=pk))
    players = current_members().filter(campaign=member.campaign).in_bulk()
    characters = Character.objects.bulk_create(_new_row(member, each, party, players) for each in newcomers)
    made = [(row, _outcome_of(member, row, each)) for row, each in zip(characters, newcomers, strict=True)]
    applying = sum(outcome.kind == REQUEST_ENTRY for _, outcome in made)
    if applying and applicants_for(member).filter(controller=member).count() + applying > MAX_WAITING:
        raise Refusal(f"No more than {MAX_WAITING} of your new characters can wait for the referee.")
    return [(row, replace(outcome, followed=True)) for row, outcome in made]


def _new_row(
    member: Member, newcomer: Newcomer, party: Callable[[UUID], Party], players: Mapping[UUID, Member]
) -> Character:
    campaign = member.campaign
    if newcomer.is_type and not member.is_referee:
        raise NotFound
    character = Character(
        campaign=campaign,
        role=Character.Role.TYPE if newcomer.is_type else Character.Role.CHARACTER,
        name=newcomer.name,
        card=as_json(newcomer.card),
        status=as_json(campaign.ruleset.stored.status()),
        portrait_id=newcomer.portrait_id,
        archived=True,
    )
    controller_id = newcomer.controller_id if member.is_referee else member.pk
    if newcomer.party_id and not newcomer.is_type:
        character.party = party(newcomer.party_id)
    if controller_id and not newcomer.is_type:
        if controller_id not in players:
            raise NotFound
        character.controller = players[controller_id]
    return character


def _outcome_of(member: Member, character: Character, newcomer: Newcomer) -> Outcome:
    if not member.is_referee and _must_apply(member.campaign, character, newcomer):
        return _application_outcome(member, character, newcomer)
    changes: list[Change] = [*column_changes(character, archived=False)]
    lines = [line_about(character, "{by} adds the type {who}" if newcomer.is_type else "{by} adds {who}", by=member)]
    if member.is_referee:
        changes += _changes_to_equip(character, newcomer)
    elif newcomer.kit or newcomer.coins:  # or new cards would mint goods
        changes += propose(member, character, Amendment(items=dict(newcomer.kit), coins=newcomer.coins))
        text = "{who}'s kit and purse wait" if newcomer.coins else "{who}'s kit waits"
        lines.append(line_about(character, f"{text} for the referee's approval"))
    return outcome_about(NEWCOMER_ENTRY, character, lines, changes)


def check_room_for_character(campaign: Campaign, more: int = 1) -> None:
    if campaign.characters.exclude(role=Character.Role.EXTRA).count() + more > MAX_CHARACTERS:
        raise Refusal(f"A campaign holds no more than {MAX_CHARACTERS:,} characters and types.")


def _must_apply(campaign: Campaign, character: Character, newcomer: Newcomer) -> bool:
    """Return whether a player's new character waits for the referee, as an edit from a blank card to it would."""
    ruleset, figure = campaign.ruleset, as_figure(campaign, character, kit={}, natures={})
    if ruleset.cards.edits_need_approval(campaign.rules):
        return True
    return newcomer.typed and ruleset.cards.needs_approval(
        replace(figure, card=ruleset.stored.card()), figure, campaign.rules
    )


def _changes_to_equip(character: Character, newcomer: Newcomer) -> list[Change]:
    changes: list[Change] = [*kit_changes(character.pk, newcomer.kit)]
    if newcomer.coins:
        changes.append(holders.credit(character, newcomer.coins))
    return changes


def _application_outcome(member: Member, character: Character, newcomer: Newcomer) -> Outcome:
    """Return the outcome that asks the referee to admit a character.

    It stays archived, with its kit and purse out of anyone's reach, until the referee admits them together.
    """
    changes = [*column_changes(character, applying=True), *_changes_to_equip(character, newcomer)]
    return outcome_about(
        REQUEST_ENTRY, character, [line_about(character, "{by} asks to add {who}", by=member)], changes
    )


def decide_applicant(by: Member, key: UUID, character_id: UUID, *, approve: bool) -> list[Entry]:
    """Approve or decline a new character, as the referee, or withdraw it, as its player."""

    def decide(member: Member) -> Iterator[Outcome]:
        character = access_own(member, character_id)
        if approve:
            require_referee(member)
        if not character.applying:
            raise Refusal(f"{character} is no longer waiting for the referee.")
        if approve:
            verb = "approves"
        elif member.is_referee:
            verb = "declines"
        else:
            verb = "withdraws"
        headline = line_about(character, "{by} {verb} the new character {who}", by=member, verb=verb)
        yield outcome_about(
            NEWCOMER_ENTRY, character, [headline], column_changes(character, applying=False, archived=not approve)
        )

    return record(by, key, decide)


def edit_card(by: Member, key: UUID, character_id: UUID, edits: Mapping[str, tuple[Any, Any]]) -> list[Entry]:
    """Record an edit of a card, or a request for it. `decide_edit` explains `edits`."""
    return record(by, key, lambda member: decide_edit(member, character_id, edits))


def decide_edit(
    member: Member, character_id: UUID, edits: Mapping[str, tuple[Any, Any]], *, items: dict[str, int] | None = None
) -> Iterator[Outcome]:
    """Yield the outcomes that change a card, or ask to. Fields that were not edited keep whatever they now hold.

    `edits` holds what each changed field showed and what was typed. `items` is what enters or leaves the kit with the
    edit; by default, the arms that it newly names.
    """
    character, campaign = access_character(member, character_id, to_change=True), member.campaign
    before = as_figure(campaign, character)
    fields = fields_of(campaign, before)
    values = {name: typed for name, (_, typed) in edits.items() if not has_value(fields[name], typed)}
    if not all(has_value(fields[name], edits[name][0]) for name in values):
        raise Refusal("Someone else saved this card at the same moment. Look it over, then save again.")
    after = amended_figure(campaign, before, Amendment(values))
    if items is None:
        brings_arms = member.is_referee or campaign.ruleset.cards.edits_ask_for_arms
        items = _new_arms(campaign, character, before, after) if brings_arms else {}

    cards = campaign.ruleset.cards
    waits, at_once = True, {}
    if not member.is_referee and not cards.edits_need_approval(campaign.rules):
        gains_items = any(count > 0 for count in items.values())
        waits = gains_items or is_in_fight(character) or cards.needs_approval(before, after, campaign.rules)
        if waits:  # but for the fields that cannot sway a fight
            at_once = {name: typed for name, typed in values.items() if name in ("name", *cards.peaceful_fields)}
    if at_once:
        yield amend(member, character, Amendment(at_once), waits=False)
        character = access_character(member, character_id)
    rest = {name: typed for name, typed in values.items() if name not in at_once}
    if rest:
        shown = {name: as_json(fields[name].default) for name in rest}
        yield amend(member, character, Amendment(rest, items, card_before=shown), waits=waits)


def _new_arms(campaign: Campaign, character: Character, before: AnyFigure, after: AnyFigure) -> dict[str, int]:
    """Return the starting kit for arms that are newly on the card, or a new bow would have nothing to shoot."""
    old, new = (campaign.ruleset.kit.starting(each.card, campaign.rules) for each in (before, after))
    return {name: new[name] for name in new if name not in old and not kits.has_a(campaign, character, name)}

"""An adventure, an encounter or types, packed for another referee. Nothing of the party or of play is in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import IO, Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Model

from campaigns.database.json_values import as_json
from campaigns.journal.models import JournalPage
from campaigns.journal.pictures import pictures_in
from campaigns.log.recording import locked
from campaigns.models import Campaign, Member, Picture
from characters.models import Artefact, Character, Item
from encounters import services
from encounters.access import boards_of
from encounters.adventures.belongings import handouts_of, tables_of
from encounters.adventures.copying import copy_adventure
from encounters.models import Adventure, Drawing, Encounter, Figure, Place, PreparedTable, PreparedTrigger, Side, State
from encounters.state.history import table_as_prepared
from encounters.state.table import Table
from morval_site.exchange import archive
from morval_site.exchange.tables import Row, columns, table_name
from rules.adventure.effects import Goods
from rules.interface.borrowing import Borrowing, Json, linked_keys
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

Tables = dict[type[Model], Sequence[Any]]

CHARACTER_COLUMNS = ("id", "campaign_id", "role", "name", "card", "type_id", "coins", "portrait_id", "referee_notes")


def export_types(by: Member, types: Iterable[Character], file: IO[bytes]) -> None:
    _write(file, "types", by.campaign, list(types), {})


def export_encounter(by: Member, encounter_id: UUID, file: IO[bytes]) -> None:
    """Write the encounter as it was prepared. A copy of it is just that, so one is made, read and rolled back."""
    with transaction.atomic():
        copy = services.copy(by, uuid4(), encounter_id)
        copy.name = Encounter.objects.get(pk=encounter_id).name
        characters, tables = _contents([copy], [Encounter.objects.get(pk=encounter_id)])
        transaction.set_rollback(True)
    _write(file, "encounter", by.campaign, characters, tables)


def export_adventure(by: Member, adventure: Adventure, file: IO[bytes]) -> None:
    """Write the adventure as it was prepared, from a copy that is likewise rolled back."""
    with transaction.atomic(), locked(by.campaign_id):
        copy, _ = copy_adventure(by, adventure, adventure.name)
        copy.location = None  # the region stays behind
        if not (boards := list(boards_of(copy))):
            raise Refusal(f"{adventure} has no board, so there is nothing to share.")
        characters, tables = _contents(boards, list(boards_of(adventure)))
        transaction.set_rollback(True)
    _write(file, "adventure", by.campaign, characters, {Adventure: [copy], **tables})


def _contents(copies: Sequence[Encounter], originals: Sequence[Encounter]) -> tuple[list[Character], Tables]:
    """Return the referee's characters in the copies of some encounters, and the rest of their rows."""
    figures = Figure.objects.filter(encounter__in=copies).select_related("character__party", "character__type")
    kept = [figure for figure in figures if not figure.character.is_public]
    characters: dict[UUID, Character] = {}
    for figure in kept:
        if its_type := figure.character.type:
            characters[its_type.pk] = its_type
        characters[figure.character.pk] = figure.character
    _give_back_goods(characters, originals)
    sides = list(Side.objects.filter(encounter__in=copies))
    for side in sides:
        if side.leader_id not in characters:
            side.leader_id = None
    throw_tables = tables_of(copies)
    pages = handouts_of(copies, throw_tables)
    for page in pages:
        page.copy_of, page.readers = None, []
    for throw_table in throw_tables:
        if throw_table.encounter_id not in [each.pk for each in copies]:  # the campaign's travel as the first board's
            throw_table.encounter_id, throw_table.place_id = copies[0].pk, None
    return list(characters.values()), {
        Encounter: copies,
        Drawing: list(Drawing.objects.filter(encounter__in=copies).order_by("layer")),
        Side: sides,
        Figure: kept,
        Place: list(Place.objects.filter(encounter__in=copies)),
        PreparedTable: throw_tables,
        PreparedTrigger: list(PreparedTrigger.objects.filter(encounter__in=copies)),
        JournalPage: pages,
    }


def _give_back_goods(characters: dict[UUID, Character], originals: Sequence[Encounter]) -> None:
    """Give named foes, in memory, the kit and purse with which they began. The party may have looted a key."""
    for original in originals:
        if original.state != State.PREPARING:
            for row in table_as_prepared(Table(original)).rows.values():
                if (ours := characters.get(row.character_id)) and ours.role == Character.Role.CHARACTER:
                    ours.coins, ours.loaded_kit = row.character.coins, row.character.read_kit()


def loose_goods(tables: Tables) -> dict[str, int]:
    """Return as a kit the items that lie in chests and heaps, or that an effect gives."""
    effects = [
        *(each for row in tables.get(PreparedTrigger, ()) for each in row.read().effects),
        *(each for row in tables.get(PreparedTable, ()) for band in row.read().bands for each in band.effects),
    ]
    lying = [item for row in tables.get(Drawing, ()) for item in row.feature.get("goods", {})]
    return dict.fromkeys([*lying, *(each.item for each in effects if isinstance(each, Goods))], 1)


def borrow_conditions(borrowing: Borrowing, tables: Tables) -> None:
    """Rewrite, in memory, the tables and triggers that name conditions of their campaign's own, and copy those."""
    for row in (*tables.get(PreparedTable, ()), *tables.get(PreparedTrigger, ())):
        row.definition = borrowing.prepared(row.definition)


def pictures_written_in(tables: Tables) -> set[UUID]:
    """Return the pictures in the texts of places and handouts."""
    texts = [text for place in tables.get(Place, ()) for text in (place.read_aloud, place.notes)]
    return pictures_in("\n".join([*texts, *(page.text for page in tables.get(JournalPage, ()))]))


def _write(
    file: IO[bytes],
    kind: archive.Kind,
    campaign: Campaign,
    characters: Sequence[Character],
    tables: Tables,
) -> None:
    """Write the characters and the other tables, with the kits, pictures and house rules that they need."""
    items = list(
        Item.objects.filter(owner__in=[each.pk for each in characters if each.loaded_kit is None], stowed=False)
    )
    for each in characters:
        items += [Item(owner_id=each.pk, name=name, count=count) for name, count in (each.loaded_kit or {}).items()]
    borrowing = Borrowing(campaign.ruleset.reference.house_links, campaign.house_rules, {})
    rows = [{name: getattr(each, name) for name in CHARACTER_COLUMNS} for each in characters]
    kits: defaultdict[object, dict[str, int]] = defaultdict(dict)
    for item in items:
        kits[item.owner_id][item.name] = item.count
    for row in rows:
        if row["card"]:
            row["card"] = borrowing.card(row["card"], kits[row["id"]])
        row["status"] = as_json(campaign.ruleset.stored.status())
    loose = loose_goods(tables)
    borrowing.card(as_json(campaign.ruleset.stored.card()), loose)
    cards = [(row["card"], kits[row["id"]]) for row in rows if row["card"]]
    for section, key in printed_in_use(campaign.ruleset, cards):
        if amended := campaign.house_rules.get(section, {}).get(key):
            borrowing.house_rules.setdefault(section, {})[key] = borrowing.row(amended)
    borrow_conditions(borrowing, tables)
    shown = [*(each.portrait_id for each in characters), *(each.map_id for each in tables.get(Encounter, ()))]
    shown += pictures_written_in(tables)
    pictures = campaign.pictures.filter(pk__in=[each for each in shown if each]).defer("content")
    artefacts = campaign.artefacts.filter(name__in={*loose, *(item.name for item in items)})
    own = {"id": campaign.pk, "name": "", "ruleset_key": campaign.ruleset_key, "house_rules": borrowing.house_rules}
    tables = tables | {Item: items}
    tables[Artefact], tables[Picture] = list(artefacts), list(pictures)
    with archive.open_writer(file, kind, campaign) as writer:
        writer.table(table_name(Campaign), [own])
        writer.table(table_name(Character), rows)
        for model, found in tables.items():
            writer.table(table_name(model), map(_row, found))
        writer.pictures(campaign, pictures.values("pk"))


def printed_in_use(ruleset: RuleSet, cards: Iterable[tuple[Json, Iterable[str]]]) -> dict[tuple[str, str], str]:
    """Return the names, by section and key, of the printed weapons and spells in these cards and kits."""
    keys, carried = set(), set()
    for card, kit in cards:
        carried |= {name.casefold() for name in kit}
        for field, section in ruleset.reference.house_links.items():
            keys |= {(section, key) for key in linked_keys(card, field)}
    printed = ruleset.rulebook({})
    return {
        (section, key): row.name
        for section in ruleset.reference.house_links.values()
        for key, row in getattr(printed, section).items()
        if (section, key) in keys or row.name.casefold() in carried
    }


def _row(row: Model) -> Row:
    return {name: getattr(row, name) for name in columns(type(row))}

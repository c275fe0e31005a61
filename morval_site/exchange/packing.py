"""An encounter or a set of types, packed for another referee. Nothing of the party, or of how play went, is in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import IO, Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Model

from campaigns.database.json_values import as_json
from campaigns.models import Campaign, Member, Picture
from characters.models import Artefact, Character, Item
from encounters import services
from encounters.models import Drawing, Encounter, Figure, PreparedTable, PreparedTrigger, Side
from encounters.state.prepared_copies import tables_named_in
from morval_site.exchange import archive
from morval_site.exchange.tables import Row, columns, table_name
from rules.interface.borrowing import Borrowing, Json, linked_keys
from rules.interface.ruleset import RuleSet

CHARACTER_COLUMNS = ("id", "campaign_id", "role", "name", "card", "type_id", "coins", "portrait_id", "referee_notes")


def export_types(by: Member, types: Iterable[Character], file: IO[bytes]) -> None:
    _write(file, "types", by.campaign, list(types), {})


def export_encounter(by: Member, encounter_id: UUID, file: IO[bytes]) -> None:
    """Write the encounter as it was prepared. A copy of it is just that, so one is made, read and rolled back."""
    with transaction.atomic():
        copy = services.copy(by, uuid4(), encounter_id)
        copy.name = Encounter.objects.get(pk=encounter_id).name
        figures = copy.figures.select_related("character__party", "character__type")
        kept = [figure for figure in figures if not figure.character.is_public]
        characters: dict[UUID, Character] = {}
        for figure in kept:
            if its_type := figure.character.type:
                characters[its_type.pk] = its_type
            characters[figure.character.pk] = figure.character
        sides = list(copy.sides.all())
        for side in sides:
            if side.leader_id not in characters:
                side.leader_id = None
        drawings = list(copy.drawings.order_by("layer"))
        triggers, own = list(copy.triggers.all()), list(copy.throw_tables.all())
        stored = [
            *(each.definition for each in triggers),
            *(each.feature for each in drawings),
            [each.pk for each in own],
        ]
        throw_tables = tables_named_in(copy.campaign_id, stored)
        transaction.set_rollback(True)
    for throw_table in throw_tables:  # the campaign's own travel as the encounter's
        throw_table.encounter_id, throw_table.place_id = copy.pk, None
    tables: dict[type[Model], Sequence[Any]] = {Encounter: [copy], Drawing: drawings, Side: sides, Figure: kept}
    tables[PreparedTable], tables[PreparedTrigger] = throw_tables, triggers
    _write(file, "encounter", by.campaign, list(characters.values()), tables)


def _write(
    file: IO[bytes],
    kind: archive.Kind,
    campaign: Campaign,
    characters: Sequence[Character],
    tables: dict[type[Model], Sequence[Any]],
) -> None:
    """Write the characters and the other tables, with the kits, pictures and house rules that they need."""
    items = list(Item.objects.filter(owner__in=[each.pk for each in characters], stowed=False))
    borrowing = Borrowing(campaign.ruleset.reference.house_links, campaign.house_rules, {})
    rows = [{name: getattr(each, name) for name in CHARACTER_COLUMNS} for each in characters]
    kits: defaultdict[object, dict[str, int]] = defaultdict(dict)
    for item in items:
        kits[item.owner_id][item.name] = item.count
    for row in rows:
        if row["card"]:
            row["card"] = borrowing.card(row["card"], kits[row["id"]])
        row["status"] = as_json(campaign.ruleset.stored.status())
    cards = [(row["card"], kits[row["id"]]) for row in rows if row["card"]]
    for section, key in printed_in_use(campaign.ruleset, cards):
        if amended := campaign.house_rules.get(section, {}).get(key):
            borrowing.house_rules.setdefault(section, {})[key] = amended
    shown = [*(each.portrait_id for each in characters), *(each.map_id for each in tables.get(Encounter, ()))]
    pictures = campaign.pictures.filter(pk__in=[each for each in shown if each]).defer("content")
    artefacts = campaign.artefacts.filter(name__in={item.name for item in items})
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

"""Tables, triggers and flags as the referee's pages list them. Nothing here may be given to a player."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from msgspec import Struct

from encounters.access import boards_of
from encounters.models import PreparedTable, PreparedTrigger
from encounters.state.scripts import definitions_of, names_at, script_of, tables_for
from encounters.state.table import Table
from rules.adventure.checks import Check
from rules.adventure.effects import Effect, SetFlag
from rules.adventure.faults import table_faults, trigger_faults
from rules.adventure.names import Names
from rules.adventure.script import Script
from rules.adventure.triggers import Trigger
from rules.adventure.words import as_sentence, effects_words, table_words, trigger_words
from rules.engine.progress import Progress
from rules.text.folding import name_key
from rules.text.sorting import alphabetical


class ShownTable(Struct, frozen=True):
    """A table in a list."""

    id: UUID
    name: str
    words: str
    home: str  # the name of its place, or a word for what else it belongs to
    bands: list[tuple[str, str, str]]  # the totals, the text and the effects of each
    faults: list[str]
    asks: bool  # it has modifiers to tick


class ShownTrigger(Struct, frozen=True):
    """A trigger in a list."""

    id: str
    name: str
    words: str
    faults: list[str]
    state: str  # "due", "spent" or ""


class Prepared(Struct, frozen=True, kw_only=True):
    """What `effects/of_place.html` and the lists within it show."""

    campaign_id: UUID
    encounter_id: UUID
    place_id: UUID | None
    in_play: bool
    tables: list[ShownTable]
    triggers: list[ShownTrigger]


def show_prepared(table: Table, place_id: UUID | None = None) -> Prepared:
    """Return the tables and triggers of one place, or with none all that a table's encounter has."""
    script, names = script_of(table), names_at(table)
    rows = tables_for(table.encounter).filter(place=place_id) if place_id else own_tables(table)
    states = _states(script, table.scene.progress)
    return Prepared(
        campaign_id=table.campaign.pk,
        encounter_id=table.encounter.pk,
        place_id=place_id,
        in_play=table.in_play,
        tables=[show_table(row, script, names) for row in rows],
        triggers=[
            _show_trigger(trigger_id, trigger, names, states.get(trigger_id, ""))
            for trigger_id, trigger in script.triggers.items()
            if place_id is None or trigger.when.place == str(place_id)
        ],
    )


def own_tables(table: Table, *, deleted: bool = False) -> list[PreparedTable]:
    """Return an encounter's own tables and then the campaign's, without those of its adventure's other boards."""
    rows = tables_for(table.encounter, deleted=deleted)
    return [*rows.filter(encounter=table.encounter), *rows.filter(encounter=None)]


def show_table(row: PreparedTable, script: Script, names: Names) -> ShownTable:
    table = script.tables[str(row.pk)]
    return ShownTable(
        id=row.pk,
        name=table.name,
        words=table_words(table, names.ruleset, names.rules),
        home=names.places.get(str(row.place_id), "" if row.encounter_id else "the whole campaign"),
        bands=[
            (band.totals, band.text, as_sentence(effects_words(band.effects, names)) if band.effects else "")
            for band in table.bands
        ],
        faults=table_faults(table, names),
        asks=any(bonus.kind == "ticked" for bonus in table.bonuses),
    )


def _show_trigger(trigger_id: str, trigger: Trigger, names: Names, state: str) -> ShownTrigger:
    return ShownTrigger(trigger_id, trigger.name, trigger_words(trigger, names), trigger_faults(trigger, names), state)


def _states(script: Script, progress: Progress) -> dict[str, str]:
    fired = (each.id for each in progress.fired if each.id in script.triggers)
    spent = {each: "spent" for each in fired if not script.triggers[each].repeats}
    return spent | {each.trigger: "due" for each in progress.waiting}


def show_flags(table: Table) -> list[tuple[str, bool]]:
    """Return each flag that is set, or that the adventure's triggers and tables name, and whether it is set."""
    progress = table.scene.progress
    names = [*_flags_named(table), *(each.id for each in progress.flags)]
    once = {name_key(name): name for name in names}
    return [(name, progress.has_flag(name)) for name in sorted(once.values(), key=alphabetical)]


def _flags_named(table: Table) -> Iterator[str]:
    encounter = table.encounter
    boards = boards_of(encounter.adventure) if encounter.adventure else [encounter]
    for trigger in definitions_of(
        PreparedTrigger.objects.filter(encounter__in=boards, deleted=False), Trigger
    ).values():
        if trigger.when.kind == "flag":
            yield trigger.when.subject
        yield from _flags_in(trigger.checks, trigger.effects)
    for throw_table in script_of(table).tables.values():
        effects = [each for band in throw_table.bands for each in band.effects]
        yield from _flags_in([each.check for each in throw_table.bonuses if each.check], effects)


def _flags_in(checks: Iterable[Check], effects: Iterable[Effect]) -> Iterator[str]:
    yield from (each.name for each in checks if each.kind == "flag")
    yield from (each.flag for each in effects if isinstance(each, SetFlag))

"""Checks on an imported entry. Its story will be filled in for every viewer, and Undo will apply its changes."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from string import Formatter
from typing import Any

import msgspec

from campaigns.log.changes import Add, Change
from campaigns.log.kinds import declared_kinds
from campaigns.log.story import Story
from campaigns.models import Entry, Member, Picture
from encounters.models import DrawingBatch
from encounters.state import drawings
from morval_site.exchange.archive import from_newer_morval
from morval_site.exchange.ids import Id
from morval_site.exchange.shapes import Difference, ItemName, shape_of
from morval_site.exchange.tables import EXPORTED, columns, is_numbered, table_name
from rules.adventure.happening import action_named
from rules.board.cells import Cells
from rules.engine.explain import Line
from rules.interface.ruleset import RuleSet

MAX_SENTENCE_LENGTH = 100_000
KITS = ("kit", "stowed")
# The models that a change may name, and the columns that none may.
NEVER_CHANGED = (Member, Picture, DrawingBatch)
STORES = {table_name(model): model for model in EXPORTED if not is_numbered(model) and model not in NEVER_CHANGED}
FIXED_COLUMNS = ("id", "campaign_id", "ruleset_key", "created_at")


def check_entry(entry: Any, ruleset: RuleSet) -> None:
    """Raise ValueError, naming the cause, if an entry could not be shown, undone or overruled safely."""
    if (entry.version or 0) > Entry.VERSION:
        raise from_newer_morval(f"its log has entries of version {entry.version}")
    _check_story(entry.story)
    if (entry.chained or entry.changes) and not any(isinstance(each, Line) for each in entry.story.lines):
        raise ValueError("an entry that can be undone has no headline.")
    for change in entry.changes or ():
        _check_change(change, ruleset)
    data = entry.data
    kind = declared_kinds().get(entry.kind)
    needed = list(kind.required_data) if kind else []
    can_be_overruled = bool(data and (data.rulings or data.faces))
    if can_be_overruled:
        needed += ["command", "faces", "secret"]
    if missing := [each for each in needed if getattr(data, each, None) is None]:
        raise ValueError(f"its data lacks “{missing[0]}”.")
    if data and data.look:
        for seen in data.look.sides.values():
            Cells.from_bytes(seen.cells)
    if data and data.rulings:
        check_command(entry.kind, data.command, ruleset)
        for ruling in data.rulings:
            for verdict in (ruling.verdict, *ruling.among):
                _checked_slots(verdict.text, ["who"])


def check_batch(batch: Any, ruleset: RuleSet) -> None:
    """Raise ValueError unless each change in a batch is to one drawing of the batch's encounter."""
    for change in batch.changes:
        if (change.store, change.subject) != (drawings.STORE, batch.encounter_id) or change.field == drawings.BATCH:
            raise ValueError("a batch holds a change that is not to one of its drawings.")
        _check_change(change, ruleset)


def check_command(action: str, command: Mapping[str, Any], ruleset: RuleSet) -> None:
    """Raise ValueError unless the rule set has this action and the command fits it."""
    kind = action_named(ruleset, action)
    if kind is None:
        raise ValueError(f"{ruleset.name} has no action “{action}”.")
    msgspec.convert(command, kind)


def _check_story(story: Story) -> None:
    if not re.fullmatch(r"[-\w]*", story.rule, re.ASCII):
        raise ValueError(f"“{story.rule}” cannot name a rule.")
    for line in (each for each in story.lines if isinstance(each, Line)):
        if line.who.keys() & line.values.keys():
            raise ValueError("a sentence fills one slot twice.")
        filled = line.values | {
            slot: story.cast[who].name if who in story.cast else "" for slot, who in line.who.items()
        }
        for wording in (line.text, line.outward):
            if sum(len(filled[slot]) for slot in _checked_slots(wording, filled)) > MAX_SENTENCE_LENGTH:
                raise ValueError(f"a sentence is longer than {MAX_SENTENCE_LENGTH:,} characters.")


def _checked_slots(text: str, known: Collection[str]) -> list[str]:
    """Return the names of a sentence's slots, and raise ValueError unless all are known and plain.

    `str.format` would also reach into objects, and pad to any width.
    """
    slots = [(name, spec or conversion) for _, name, spec, conversion in Formatter().parse(text) if name is not None]
    for name, more in slots:
        if more or not name.isidentifier() or name not in known:
            raise ValueError(f"the sentence “{text[:60]}” has a slot that cannot be filled.")
    return [name for name, _ in slots]


def _check_change(change: Change, ruleset: RuleSet) -> None:
    msgspec.convert(change.subject, Id)
    if isinstance(change, Add):
        msgspec.convert([change.field, change.amount], tuple[ItemName, Difference])
        if change.store in KITS:
            return
    shape, is_number = _target_shape(change.store, change.field, ruleset.key)
    if not isinstance(change, Add):
        for value in (change.before, change.after):
            msgspec.convert(value, shape)
            if change.field == "house_rules":
                ruleset.rulebook(value)
    elif not is_number:
        raise ValueError(f"a change adds to {change.store}.{change.field}, which is no number.")


@cache
def _target_shape(store: str, field: str, ruleset_key: str) -> tuple[Any, bool]:
    """Return the shape of the value that a change names, and whether it can be added to."""
    name, _, key = field.partition(".")
    if store == drawings.STORE:
        return Id | None if field == drawings.BATCH else drawings.shape_of_value(key), False
    column = columns(STORES[store]).get(name) if store in STORES and name not in FIXED_COLUMNS else None
    if column:
        shape = shape_of(column, ruleset_key)
        if not key:
            return shape, "Integer" in column.get_internal_type() and not column.null
        struct = next(filter(_is_struct, (shape, *getattr(shape, "__args__", ()))), None)
        if struct:
            for struct_field in msgspec.structs.fields(struct):
                if struct_field.encode_name == key:
                    return struct_field.type, name == "status" and type(struct_field.default) is int
    raise ValueError(f"a change names {store}.{field}, which no entry can change.")


def _is_struct(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, msgspec.Struct)

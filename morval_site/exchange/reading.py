"""A file's rows, checked and with fresh ids, as models that are not yet saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, TypeVar
from uuid import UUID, uuid5

import msgspec
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from campaigns.jobs.progress import with_progress
from campaigns.models import Campaign, Entry, Member, Picture
from campaigns.pictures.pyramid import MAX_SIDE_PIXELS, Pyramid
from campaigns.pictures.services import (
    ALLOWANCE,
    MAX_BYTES_PER_CAMPAIGN,
    MAX_KEPT_BYTES,
    EncodedPicture,
    read_exported_picture,
)
from encounters.models import Drawing, DrawingBatch, UnfinishedThrow
from morval_site.exchange import archive
from morval_site.exchange.archive import Damaged, Kind, from_newer_morval
from morval_site.exchange.entries import check_batch, check_command, check_entry
from morval_site.exchange.ids import FreshIds, Id
from morval_site.exchange.shapes import row_shape
from morval_site.exchange.tables import EXPORTED, Row, columns, is_numbered, table_name
from rules.refusal import Refusal
from rules.registry import RULE_SETS

M = TypeVar("M", bound=Model)

MAX_ROWS = 2_000_000
MAX_SHARED_ROWS = 100_000  # of an adventure, an encounter or types, which are all held in memory
MAX_MEMBERS = 1000
_WRONG_KIND = {
    "campaign": "That file holds a whole campaign. Import it from Your campaigns.",
    "adventure": "That file holds one adventure. Import it inside a campaign, under Encounters.",
    "encounter": "That file holds one encounter. Import it inside a campaign, under Encounters.",
    "types": "That file holds a set of types. Import it inside a campaign, under Types.",
    "player": "That is a player's copy, which is for reading and cannot be imported: it lacks the referee's secrets. "
    "Unzip it and open index.html, or ask the referee for an export of the campaign.",
}


class _RowId(msgspec.Struct):
    id: Id


class ImportFile:
    """An export of one of the given kinds, opened for importing."""

    def __init__(self, file: IO[bytes], key: UUID, *kinds: Kind) -> None:
        self.reader = archive.Reader(file)
        self.manifest = manifest = self.reader.manifest
        if manifest.kind not in kinds:
            raise Refusal(_WRONG_KIND[manifest.kind], "file")
        if manifest.ruleset not in RULE_SETS:
            raise from_newer_morval(f"it plays the rule set “{manifest.ruleset}”")
        if unknown := sorted(manifest.rows.keys() - map(table_name, EXPORTED)):
            raise from_newer_morval(f"it has a table “{unknown[0]}”")
        limit = MAX_ROWS if manifest.kind == "campaign" else MAX_SHARED_ROWS
        if sum(map(abs, manifest.rows.values())) > limit:
            raise Refusal(f"That file has more than {limit:,} rows.", "file")
        if manifest.rows.get(table_name(Member), 0) > MAX_MEMBERS:
            raise Refusal(f"That file has more than {MAX_MEMBERS:,} members, past and present.", "file")
        self.ruleset = RULE_SETS[manifest.ruleset]
        self.key = uuid5(key, repr(manifest))  # the same for a repeated request, but not for another file
        self._old = {model: list(self._ids(model)) for model in EXPORTED if not is_numbered(model)}
        if len(self._old[Campaign]) != 1:
            raise Damaged("tables/campaign.jsonl", "there must be one row.")
        self.ids = FreshIds((each for ids in self._old.values() for each in ids), self._old[Campaign][0], self.key)

    def _ids(self, model: type[Model]) -> Iterator[str]:
        for where, line in self.reader.lines(table_name(model)):
            with _reporting_damage(where):
                yield msgspec.json.decode(line, type=_RowId).id

    def rows(self, model: type[M]) -> Iterator[M]:
        """Yield a table's rows as unsaved models."""
        return (model(**values) for values in self.values(model))

    def values(self, model: type[Model]) -> Iterator[Row]:
        """Yield a table's rows as checked dicts."""
        name = table_name(model)
        step = "Checking the pictures" if model is Picture else "Checking the file"
        for where, line in with_progress(self.reader.lines(name), step, self.manifest.rows.get(name, 0)):
            with _reporting_damage(where):
                row = self._checked_row(model, line)
            yield row

    def _checked_row(self, model: type[Model], line: str) -> Row:
        # Encoded afresh first, so that no escape can hide an id from the rewriting.
        plain = msgspec.json.encode(msgspec.json.decode(line)).decode()
        values = msgspec.json.decode(self.ids.rewrite(plain), type=dict[str, Any])
        if unknown := sorted(values.keys() - columns(model).keys()):
            raise from_newer_morval(f"its table “{table_name(model)}” has a column “{unknown[0]}”")
        checked: Any = msgspec.convert(values, row_shape(model, self.ruleset.key))
        if values.get("campaign_id", str(self.key)) != str(self.key):
            raise ValueError("it belongs to another campaign.")
        for name in values:
            if isinstance(when := getattr(checked, name), datetime):
                if not datetime.min.year < when.year < datetime.max.year:
                    raise ValueError(f"{name} is in the year {when.year}.")
                values[name] = when
        if model is Entry:
            check_entry(checked, self.ruleset)
        elif model is DrawingBatch:
            check_batch(checked, self.ruleset)
        elif model is Drawing and checked.key != checked.feature.id:
            raise ValueError("its key is not its feature's id.")
        elif model is UnfinishedThrow:
            check_command(checked.action, checked.command, self.ruleset)
        return values

    def pictures(self) -> Iterator[tuple[str, EncodedPicture]]:
        """Yield each picture's new id and its checked content."""
        used = 0
        for old, row in zip(self._old[Picture], self.rows(Picture), strict=True):
            path = archive.picture_path(old)
            content = self.reader.read(path, MAX_KEPT_BYTES)
            try:
                picture = read_exported_picture(content)
            except Refusal as refusal:
                raise Damaged(path, refusal.message) from None
            if self.reader.has(tiles_path := archive.tiles_path(old)):
                if not all(0 < side <= MAX_SIDE_PIXELS for side in (row.width, row.height)):
                    raise Damaged(tiles_path, f"a map has from 1 to {MAX_SIDE_PIXELS:,} pixels a side.")
                tiles = self.reader.tiles(tiles_path, Pyramid(row.width, row.height))
                picture = EncodedPicture(picture.content, row.width, row.height, tiles)
            used += picture.size
            if used > MAX_BYTES_PER_CAMPAIGN:
                raise Refusal(f"That file has more than {ALLOWANCE} of pictures.", "file")
            yield str(row.pk), picture


@contextmanager
def _reporting_damage(where: str) -> Iterator[None]:
    """Turn a failure to decode into `Damaged`, at this place in the file."""
    try:
        yield
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise Damaged(where, error) from None


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Run an import in one transaction, and turn what the database rejects into `Damaged`."""
    try:
        with transaction.atomic():
            yield
            connection.check_constraints()
    except IntegrityError as error:
        about = error.__cause__.diag  # type: ignore[union-attr]
        fault = "names a row that is not in the file" if about.sqlstate == "23503" else "clashes with another"
        raise Damaged(f"the table {(about.table_name or '').partition('_')[2]}", f"a row {fault}.") from None
    except DataError:
        raise Damaged("a table", "some text holds a NUL character, or a number is too large.") from None

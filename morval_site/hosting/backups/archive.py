"""The backup file: a zip of a manifest and each table's rows in the text format of PostgreSQL's COPY."""

import io
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import Event
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from psycopg.sql import SQL, Composed, Identifier

from morval_site.hosting import CannotStart
from morval_site.hosting.database import Database, applied_migrations, connect_to, own_tables, sql_identifiers

FORMAT = 1
MANIFEST = "morval-backup.json"
UNFINISHED = ".unfinished"
MB = 1024 * 1024
KEEP_FREE = 500 * MB  # a database on a full disk stops
LEFT_OUT = (
    "django_session",  # a lost file must sign nobody in, and a restore must not undo a signing out
    "api_token",  # nor a revoking
    # The queue and its files. A restore must not do again what was done after the backup.
    "django_tasks_database_dbtaskresult",
    "campaigns_job",
    "campaigns_chunk",
    "notices_notice",
)
COLUMNS = """
    SELECT attname FROM pg_attribute
    WHERE attrelid = quote_ident(%s)::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    ORDER BY attnum
"""
SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema() AND last_value > 0"
# What zipfile raises depends on which byte is wrong.
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError, msgspec.DecodeError)


class Table(msgspec.Struct, frozen=True):
    """One table in a backup."""

    name: str
    columns: list[str]
    rows: int = 0

    @property
    def member(self) -> str:
        """The name of its file in the zip."""
        return f"tables/{self.name}.tsv"

    def copy(self, direction: SQL) -> Composed:
        return SQL("COPY {} ({}) {}").format(Identifier(self.name), sql_identifiers(self.columns), direction)


class Versioned(msgspec.Struct, frozen=True):
    """The one field that a manifest of any format has, which is read first."""

    format: int


class Manifest(Versioned, frozen=True):
    """What a backup holds, and the migrations that made its tables."""

    made: datetime
    migrations: list[tuple[str, str]]
    tables: list[Table]
    sequences: dict[str, int]


def write(url: str, path: Path, stopping: Event | None = None) -> None:
    """Save the database as it is at one moment. `path` appears only once it is whole, on disk and read back."""
    try:
        with _writing_atomically(path) as file, connect_to(url, failure="No backup was made") as database:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _save(database, archive, _Guard(path.parent, stopping))
            file.flush()
            with open_verified(Path(file.name)):
                pass
    except OSError as error:
        raise CannotStart(f"No backup was made in {path.parent}: {error.strerror}.") from error


@contextmanager
def open_verified(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Yield the open backup, once every byte has matched its checksum and every table has all its rows."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise CannotStart(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            archive = ZipFile(file)
            manifest = _read_manifest(archive, path)
            for table in manifest.tables:
                if sum(chunk.count(b"\n") for chunk in chunks(archive, table)) != table.rows:
                    raise BadZipFile
        except DAMAGE as error:
            raise CannotStart(f"{path} is damaged, or is not a Morval backup.") from error
        yield archive, manifest


def chunks(archive: ZipFile, table: Table) -> Iterator[bytes]:
    """Yield a table's rows, a megabyte at a time."""
    with archive.open(table.member) as rows:
        while chunk := rows.read(MB):
            yield chunk


def _read_manifest(archive: ZipFile, path: Path) -> Manifest:
    with archive.open(MANIFEST) as member:
        text = member.read(MB)
    if msgspec.json.decode(text, type=Versioned).format > FORMAT:
        raise from_a_newer_morval(path)
    manifest = msgspec.json.decode(text, type=Manifest)
    if not manifest.migrations or not manifest.tables:
        raise BadZipFile
    return manifest


def from_a_newer_morval(path: Path) -> CannotStart:
    return CannotStart(f"{path} was made by a newer Morval. Upgrade this one to restore it.")


@contextmanager
def _writing_atomically(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file, which is synced and renamed to `path` only if the block succeeds."""
    prefix = f".{path.stem}."  # which says whose it is, should it be abandoned
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=prefix, suffix=UNFINISHED, delete=False) as file:
        try:
            yield file
            os.fsync(file.fileno())
            Path(file.name).rename(path)
        finally:
            Path(file.name).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # or a power cut could lose the new name and keep the deletion of an old backup
    finally:
        os.close(folder)


class _Guard:
    """Gives a backup up before the disk is full, or when the server is stopping."""

    def __init__(self, folder: Path, stopping: Event | None) -> None:
        self.folder, self.stopping, self.unchecked = folder, stopping, MB

    def allow(self, size: int) -> None:
        """Count bytes that are about to be written, and check after each megabyte."""
        self.unchecked += size
        if self.unchecked < MB:
            return
        if shutil.disk_usage(self.folder).free - self.unchecked < KEEP_FREE:
            raise CannotStart(f"No backup was made: it would leave under {KEEP_FREE // MB} MB free in {self.folder}.")
        if self.stopping and self.stopping.is_set():
            raise CannotStart("No backup was made: Morval is stopping.")
        self.unchecked = 0


def _save(database: Database, archive: ZipFile, guard: _Guard) -> None:
    database.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    database.execute("SET LOCAL datestyle = ISO; SET LOCAL intervalstyle = postgres; SET LOCAL statement_timeout = 0")
    names = [name for name in own_tables(database) if name not in LEFT_OUT]
    # Play goes on; only a migration has to wait.
    database.execute(SQL("LOCK {} IN ACCESS SHARE MODE").format(sql_identifiers(names)))
    made = datetime.now(UTC)
    tables = [_save_table(database, archive, name, guard) for name in names]
    manifest = Manifest(FORMAT, made, applied_migrations(database), tables, dict(database.execute(SEQUENCES)))
    archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


def _save_table(database: Database, archive: ZipFile, name: str, guard: _Guard) -> Table:
    table = Table(name, [column for (column,) in database.execute(COLUMNS, [name])])
    with (
        archive.open(table.member, "w", force_zip64=True) as member,
        io.BufferedWriter(member, MB) as buffered,
        database.cursor() as cursor,
    ):
        with cursor.copy(table.copy(SQL("TO STDOUT"))) as rows:
            for row in rows:
                guard.allow(len(row))
                buffered.write(row)
        return Table(name, table.columns, cursor.rowcount)

"""The file: a zip of a manifest, one JSON Lines file a table, and pictures. Reading trusts nothing in it."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from io import SEEK_END, TextIOWrapper
from itertools import count
from typing import IO, Annotated, Any, Literal, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
from django.utils import timezone
from django.utils.text import slugify
from msgspec import Meta, Struct

from campaigns.jobs.progress import with_progress
from campaigns.models import Campaign, Picture, Tile
from campaigns.pictures.pyramid import EncodedTile, Pyramid
from campaigns.pictures.services import MAX_KEPT_BYTES
from campaigns.pictures.tiles import read_tiles, write_tiles
from rules.refusal import Refusal

VERSION = 2
MB = 2**20
MAX_BYTES = 1500 * MB
MAX_UNPACKED_BYTES = 2500 * MB
MAX_ROW_BYTES = 16 * MB
MAX_TILES_BYTES = 400 * MB  # of one map
MAX_SHRINKAGE = 200  # a log shrinks about tenfold; only large files are held to this
MANIFEST = "manifest.json"

Kind = Literal["campaign", "adventure", "encounter", "types", "player"]

# What zipfile raises depends on which byte is wrong.
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError, OverflowError)


class Versioned(Struct, frozen=True):
    """The fields that a manifest of any version has, which are read first."""

    format: Literal["morval"]
    version: Annotated[int, Meta(ge=1)]


class Manifest(Versioned, frozen=True):
    """What a file holds, and how many rows each of its tables has."""

    kind: Kind
    ruleset: Annotated[str, Meta(max_length=20)]
    made: datetime
    by: str  # the member who exported it
    rows: dict[str, int]


class Damaged(Refusal):
    """The refusal of a file whose contents are wrong, which says where and why."""

    def __init__(self, where: str, cause: object) -> None:
        self.cause = f"In {where}: {str(cause)[:200]}"
        super().__init__(f"That file is damaged, and nothing was imported. {self.cause}", "file")


def from_newer_morval(what: str) -> Refusal:
    """Return the refusal of a file that a later version made."""
    return Refusal(f"That file comes from a newer Morval: {what[:200]}. Ask your host to upgrade this one.", "file")


class Writer:
    """Adds tables and pictures to an open zip, and counts the rows for its manifest."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.rows: dict[str, int] = {}

    def table(self, name: str, rows: Iterable[Any]) -> None:
        self.rows[name] = 0
        with self.archive.open(f"tables/{name}.jsonl", "w", force_zip64=True) as file:
            for row in rows:
                file.write(msgspec.json.encode(row) + b"\n")
                self.rows[name] += 1

    def pictures(self, campaign: Campaign, ids: Iterable[Any]) -> None:
        found = Picture.objects.filter(campaign=campaign, pk__in=ids).values_list("pk", "content")
        for picture_id, content in with_progress(found.iterator(1), "Adding the pictures", found.count()):
            self.archive.writestr(picture_path(picture_id), content, ZIP_STORED)
            if Tile.objects.filter(picture=picture_id).exists():
                with self.archive.open(ZipInfo(tiles_path(picture_id)), "w") as file:
                    write_tiles(picture_id, file)


def filename_for(name: str) -> str:
    return f"{slugify(name, allow_unicode=True) or 'export'}-{timezone.now():%Y-%m-%d}.morval.zip"


def picture_path(picture_id: object) -> str:
    return f"pictures/{picture_id}.webp"


def tiles_path(picture_id: object) -> str:
    return f"pictures/{picture_id}.tiles"


@contextmanager
def open_writer(file: IO[bytes], kind: Kind, campaign: Campaign, by: object = "") -> Iterator[Writer]:
    """Yield a `Writer` for a new zip in `file`, and add the manifest when the block ends."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        writer = Writer(archive)
        yield writer
        manifest = Manifest("morval", VERSION, kind, campaign.ruleset_key, timezone.now(), str(by), writer.rows)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


class _InSmallReads:
    """A file that refuses any large read. zipfile reads the list of members whole, and millions would fill memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.seek, self.tell, self.seekable = file, file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > MAX_KEPT_BYTES:
            raise BadZipFile
        return self.file.read(size)


class Reader:
    """An uploaded zip, with its size and manifest checked."""

    def __init__(self, file: IO[bytes]) -> None:
        if file.seek(0, SEEK_END) > MAX_BYTES:
            raise Refusal(f"That file is larger than {MAX_BYTES // MB:,} MB.", "file")
        try:
            self.archive = ZipFile(cast(IO[bytes], _InSmallReads(file)))
        except _DAMAGE:
            raise Refusal("That is not a whole zip file. Export or download it again.", "file") from None
        members = self.archive.infolist()
        unpacked, packed = sum(member.file_size for member in members), file.seek(0, SEEK_END)
        if unpacked > min(MAX_UNPACKED_BYTES, max(packed * MAX_SHRINKAGE, 50 * MB)):
            limits = f"{MAX_UNPACKED_BYTES // MB:,} MB, and {MAX_SHRINKAGE} times the file's size"
            raise Refusal(f"That file would unpack to {unpacked // MB:,} MB. The limit is {limits}.", "file")
        # Some browsers unpack a download, and zipping it again puts it in a folder.
        found = [member.filename for member in members if member.filename.rpartition("/")[2] == MANIFEST]
        if len(found) != 1:
            raise Refusal(f"That zip is not one Morval export: it should hold one {MANIFEST}.", "file")
        self.folder = found[0].removesuffix(MANIFEST)
        self.manifest = self._read_manifest()

    def _read_manifest(self) -> Manifest:
        try:
            text = self.read(MANIFEST, MB).decode("utf-8-sig")
            if "migrations" in msgspec.json.decode(text, type=dict):
                raise Refusal("That is a backup of a whole server. Its host opens it with “morval restore”.", "file")
            if (version := msgspec.json.decode(text, type=Versioned).version) > VERSION:
                raise from_newer_morval(f"its format is version {version}, and this server reads up to {VERSION}")
            return msgspec.json.decode(text, type=Manifest)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise Damaged(MANIFEST, error) from None

    @contextmanager
    def _open_member(self, name: str, max_bytes: int) -> Iterator[IO[bytes]]:
        try:
            about = self.archive.getinfo(self.folder + name)
        except KeyError:
            raise Damaged("the zip", f"{name} is missing.") from None
        if about.file_size > max_bytes:
            raise Damaged(name, f"it is larger than {max_bytes // MB} MB.")
        if about.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others cannot be unpacked a little at a time
            raise Damaged(name, "it is not compressed with Deflate.")
        try:
            with self.archive.open(about) as file:
                yield file
        except _DAMAGE as error:
            raise Damaged(name, error) from None

    def read(self, name: str, max_bytes: int) -> bytes:
        with self._open_member(name, max_bytes) as file:
            return file.read(max_bytes)

    def has(self, name: str) -> bool:
        return self.folder + name in self.archive.NameToInfo

    def tiles(self, name: str, pyramid: Pyramid) -> list[EncodedTile]:
        with self._open_member(name, MAX_TILES_BYTES) as file:
            return list(read_tiles(file, pyramid))

    def lines(self, table: str) -> Iterator[tuple[str, str]]:
        """Yield each row's place and text. A table that an earlier version did not have is empty."""
        if table not in self.manifest.rows:
            return
        name, rows = f"tables/{table}.jsonl", 0
        with self._open_member(name, MAX_UNPACKED_BYTES) as file, TextIOWrapper(file, "utf-8-sig") as text:
            for number in count(1):
                if not (line := text.readline(MAX_ROW_BYTES)):
                    break
                if len(line) == MAX_ROW_BYTES:
                    raise Damaged(f"{name}, line {number}", f"it is longer than {MAX_ROW_BYTES // MB} MB.")
                if line.strip():
                    rows += 1
                    if rows > self.manifest.rows[table]:  # the limit on rows was held against the manifest
                        raise Damaged(name, f"there are more rows than the manifest's {self.manifest.rows[table]}.")
                    yield f"{name}, line {number}", line
                elif number > 2 * rows + 100:
                    raise Damaged(name, "it is mostly empty lines.")
        if rows != self.manifest.rows[table]:
            raise Damaged(name, f"there are {rows} rows, where the manifest says {self.manifest.rows[table]}.")

"""A whole campaign, out to a file and in from one."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any
from uuid import UUID, uuid4

import msgspec
from django.db import connection, transaction
from django.db.models import Model

from campaigns.access import current_members
from campaigns.jobs.progress import with_progress
from campaigns.journal.models import JournalPage
from campaigns.log import imported
from campaigns.log.recording import append
from campaigns.models import Campaign, Member, Picture, Role
from campaigns.not_found import get_or_not_found
from campaigns.people.services import invite_to_seats
from campaigns.pictures.services import save_picture
from encounters.models import Drawing
from encounters.state.old_boards import adopt_drawings
from morval_site.exchange import archive, playable
from morval_site.exchange.reading import ImportFile, all_or_nothing
from morval_site.exchange.tables import BOOKMARKS, EXPORTED, Row, campaign_rows, columns, rows_of, table_name

BATCH_BYTES = archive.MB
PAGES_A_BATCH = 50


@contextmanager
def database_snapshot() -> Iterator[None]:
    """Read the database as it is at one moment, with no lock, so that play can go on during an export."""
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost:
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def export_campaign(by: Member, file: IO[bytes]) -> None:
    campaign = by.campaign
    with database_snapshot(), archive.open_writer(file, "campaign", campaign, by.pk) as writer:
        for model in EXPORTED:
            found = campaign_rows(model, campaign)
            rows = _member_rows(campaign) if model is Member else rows_of(found)
            writer.table(table_name(model), with_progress(rows, "Writing the file", found.count()))
        writer.pictures(campaign, campaign.pictures.values("pk"))


def _member_rows(campaign: Campaign) -> Iterator[Row]:
    """Yield the members' rows, with their names, and their bookmarks as counts of entries."""
    names = {each.pk: str(each) for each in campaign.members.select_related("user")}
    entry_ids = _entry_ids(campaign)
    for row in rows_of(campaign_rows(Member, campaign)):
        read = {name: bisect_right(entry_ids, row[name]) for name in BOOKMARKS}
        yield row | read | {"name": names[row["id"]]}


def _entry_ids(campaign: Campaign) -> list[int]:
    return list(campaign.entries.order_by("id").values_list("id", flat=True))


def import_campaign(user: Any, key: UUID, file: IO[bytes], *, as_exporter: bool) -> Member:
    """Create the file's campaign, with the user as a referee: in the exporter's place if `as_exporter`."""
    source = ImportFile(file, key, "campaign")
    with all_or_nothing():
        # One import at a time for each account, so the second of a double click finds the first one's work.
        connection.cursor().execute("SELECT pg_advisory_xact_lock(1, hashtext(%s))", [str(user.pk)])
        if Campaign.objects.filter(pk=source.key).exists():
            return get_or_not_found(current_members(), campaign=source.key, user=user)
        # In bulk, which sends no signal: a new campaign would be given a first party.
        _insert_rows(Campaign, source)
        campaign = Campaign.objects.get(pk=source.key)
        if campaign.ruleset_key != source.ruleset.key:
            raise archive.Damaged("tables/campaign.jsonl", "its rule set is not the manifest's.")
        for model in EXPORTED:
            if model not in (Campaign, Picture, JournalPage):
                _insert_rows(model, source)
        adopt_drawings(campaign.encounters.all(), campaign.entries.all(), Drawing)
        _save_pages(source)
        _save_pictures(source, campaign)
        connection.check_constraints()
        playable.check_campaign(campaign)
        _restore_bookmarks(campaign)
        return _seat_importer(user, campaign, source.ids.of(source.manifest.by) if as_exporter else uuid4())


def _insert_rows(model: type[Model], source: ImportFile) -> None:
    """Insert a table's rows. PostgreSQL takes the JSON apart itself, so a long log needs no model for each entry."""
    # A column that no file holds takes its default, which the database does not know.
    with_defaults = {field.attname: field for field in model._meta.concrete_fields if field.has_default()}
    quote, fields = connection.ops.quote_name, with_defaults | columns(model)
    table = quote(model._meta.db_table)
    names = ", ".join(quote(str(field.column)) for field in fields.values())
    recordset = f"jsonb_populate_recordset(NULL::{table}, %s::jsonb) WITH ORDINALITY ORDER BY ordinality"

    def encode(row: Row) -> bytes:
        return msgspec.json.encode(
            {field.column: row[name] if name in row else field.get_default() for name, field in fields.items()}
        )

    with connection.cursor() as cursor:
        for batch in _batches(map(encode, source.values(model))):
            array = f"[{b','.join(batch).decode()}]"
            cursor.execute(f"INSERT INTO {table} ({names}) SELECT {names} FROM {recordset}", [array])


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _save_pages(source: ImportFile) -> None:
    pages = iter(source.rows(JournalPage))
    while batch := list(islice(pages, PAGES_A_BATCH)):
        for page in batch:
            playable.check_page(page)
            page.make_searchable()
        JournalPage.objects.bulk_create(batch)


def _save_pictures(source: ImportFile, campaign: Campaign) -> None:
    for picture_id, picture in source.pictures():
        save_picture(campaign, picture, picture_id)


def _restore_bookmarks(campaign: Campaign) -> None:
    """Turn each member's counts of entries read back into the ids of entries."""
    members = list(campaign.members.all())
    entry_ids = _entry_ids(campaign)
    for member in members:
        for name in BOOKMARKS:
            read = min(getattr(member, name), len(entry_ids))
            setattr(member, name, entry_ids[read - 1] if read > 0 else 0)
    Member.objects.bulk_update(members, BOOKMARKS)


def _seat_importer(user: Any, campaign: Campaign, member_id: UUID | str) -> Member:
    """Make the user a referee, invite everyone else back to their seats, and log the import."""
    referee = {"user": user, "role": Role.REFEREE, "blind": False, "removed_at": None}
    member, _ = campaign.members.update_or_create(pk=member_id, defaults=referee)
    invite_to_seats(list(current_members().filter(campaign=campaign, user=None)))
    append(member, uuid4(), imported.import_marker(user))
    return member

"""Backing up and restoring."""

import json
import random
import shutil
import stat
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from threading import Event
from zipfile import ZipFile

import psycopg
import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection

from morval_site.accounts.models import User
from morval_site.hosting import CannotStart
from morval_site.hosting.backups import archive, restoring, shelf
from morval_site.hosting.backups.shelf import TIME_FORMAT, Shelf
from morval_site.hosting.cluster import private_cluster
from morval_site.hosting.database import connect_to, own_tables, visible_tables
from morval_site.hosting.folder import temporary_folder
from morval_site.sample.ford import build_ford
from tests.databases import url_of_test_database

AWKWARD = "Zoë \\N \\. \t\r\n 🎲 '\""


@pytest.fixture
def url(transactional_db, cluster_url, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"
    User.objects.create_user("Ann", "a ford at dusk")
    return url_of_test_database(cluster_url)


@pytest.fixture
def another_programs_table(url):
    with psycopg.connect(url, autocommit=True) as database:
        database.execute("CREATE TABLE invoices AS SELECT 7")
        yield
        database.execute("DROP TABLE invoices")


@pytest.fixture
def saved(url, tmp_path):
    archive.write(url, tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


def everything(url):
    with connect_to(url) as database:
        tables = sorted(visible_tables(database) - {"django_session"})
        return {name: sorted(database.execute(f"SELECT each::text FROM {name} each")) for name in tables}


def restore(url, path):
    said = []
    with archive.open_verified(path) as (opened, manifest):
        restoring.restore(url, path, opened, manifest, said.append)
    return said


def altered(path, manifest=lambda fields: fields, rows=lambda name, text: text):
    """A copy whose checksums are right."""
    with ZipFile(path) as old, ZipFile(path.with_name("altered.zip"), "w") as new:
        for name in old.namelist():
            text = old.read(name)
            new.writestr(name, json.dumps(manifest(json.loads(text))) if name == archive.MANIFEST else rows(name, text))
    return path.with_name("altered.zip")


@pytest.mark.usefixtures("another_programs_table")
def test_a_restore_brings_back_every_row_saves_what_it_replaces_and_leaves_other_tables_alone(url, tmp_path, client):
    campaign = build_ford(User.objects.get())
    campaign.encounters.update(notes=AWKWARD)
    campaign.pictures.create(content=bytes(range(256)), width=1, height=1)
    client.force_login(User.objects.get())
    archive.write(url, tmp_path / "then.zip")
    then = everything(url)
    build_ford(User.objects.create_user("Bob"))
    later = everything(url)

    (said,) = restore(url, tmp_path / "then.zip")

    assert everything(url) == then != later
    assert then["invoices"] == [("(7)",)]
    assert "tables/invoices.tsv" not in ZipFile(tmp_path / "then.zip").namelist()
    assert not Session.objects.exists()
    build_ford(User.objects.create_user("Cy"))  # new rows get numbers that are free

    (replaced,) = (tmp_path / "backups").glob("*.before-restore.zip")
    assert str(replaced) in said
    restore(url, replaced)
    assert everything(url) == later
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "then.zip", replaced, replaced.parent)]
    assert modes == [0o600, 0o600, 0o700]


def test_every_models_table_is_named_so_that_backups_take_it(url):
    with connect_to(url) as database:
        taken = set(own_tables(database))

    assert {model._meta.db_table for model in apps.get_models(include_auto_created=True)} <= taken


def test_a_backup_is_of_one_moment_while_play_goes_on(url, tmp_path, monkeypatch):
    save_table = archive._save_table

    def sign_someone_up_first(database, zipped, name, guard):
        if name == "morval_account":
            User.objects.create_user("Bob")
        return save_table(database, zipped, name, guard)

    monkeypatch.setattr(archive, "_save_table", sign_someone_up_first)
    archive.write(url, tmp_path / "saved.zip")

    with archive.open_verified(tmp_path / "saved.zip") as (_, manifest):
        assert ({table.name: table.rows for table in manifest.tables}["morval_account"], User.objects.count()) == (1, 2)


def test_a_file_cut_short_or_with_a_wrong_byte_is_refused_unless_its_contents_are_whole(saved, tmp_path):
    def contents(path):
        with archive.open_verified(path) as (opened, manifest):
            return manifest, [b"".join(archive.chunks(opened, table)) for table in manifest.tables]

    good, whole, chance, refusals = saved.read_bytes(), contents(saved), random.Random(1), set()
    for at in chance.sample(range(len(good)), 150):
        for damaged in (good[:at], good[:at] + bytes([good[at] ^ 1 << chance.randrange(8)]) + good[at + 1 :]):
            saved.write_bytes(damaged)
            try:
                assert contents(saved) == whole  # a zip's dates have no checksum
            except CannotStart as error:
                refusals.add(str(error))

    assert refusals == {f"{saved} is damaged, or is not a Morval backup."}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"manifest": lambda fields: {"format": 2}}, "newer Morval"),
        ({"manifest": lambda fields: fields | {"migrations": [["accounts", "9999_future"]]}}, "newer Morval"),
        ({"rows": lambda name, text: b"" if "account" in name else text}, "damaged"),
        ({"rows": lambda name, text: b"x" + text if "account" in name else text}, "Nothing was restored: invalid"),
    ],
)
def test_a_refused_file_changes_nothing(url, saved, change, cause):
    User.objects.create_user("Bob")
    before = everything(url)

    with pytest.raises(CannotStart, match=cause):
        restore(url, altered(saved, **change))

    assert everything(url) == before


def test_a_backup_that_would_fill_the_disk_is_given_up_and_the_old_ones_stay(url, settings, monkeypatch):
    old = shelve(url, "daily", [timedelta(days=days) for days in range(1, 10)])
    build_ford(User.objects.get()).encounters.update(notes="x" * archive.MB)
    usage, free = shutil.disk_usage("/"), iter([archive.KEEP_FREE + 2 * archive.MB, archive.KEEP_FREE])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=next(free)))

    with pytest.raises(CannotStart, match="under 500 MB free"):
        Shelf(url).save_daily(Event())

    assert {path for path in settings.BACKUP_DIR.iterdir() if path.suffix != ".lock"} == set(old)


def shelve(url, kind, ages, now=None):
    place = Shelf(url)
    place.folder.mkdir(exist_ok=True)
    paths = [
        place.folder / f"{place.prefix}.{(now or datetime.now(UTC)) - age:{TIME_FORMAT}}.{kind}.zip" for age in ages
    ]
    for path in paths:
        path.touch()
    return paths


@pytest.mark.parametrize(("hours_ago", "due"), [(22, False), (24, True), (-48, True)])
def test_a_daily_backup_is_made_once_a_day(url, settings, hours_ago, due):
    shelve(url, "daily", [timedelta(hours=hours_ago)])

    Shelf(url).save_daily(Event())
    Shelf(url).save_daily(Event())

    assert len(list(settings.BACKUP_DIR.glob("*.zip"))) == 1 + due


def test_a_week_of_days_and_the_first_of_six_months_are_kept_and_nothing_else_is_touched(url, settings, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2030, 8, 20, tzinfo=zone)

    monkeypatch.setattr(shelf, "datetime", Clock)
    shelve(url, "daily", [timedelta(days=days) for days in range(1, 300)], Clock.now(UTC))
    others = [shelve(url, kind, [timedelta(days=4000)])[0] for kind in ("by-hand", "before-restore", "daily keep")]
    others.append(settings.BACKUP_DIR / "another.2001-01-01T000000Z.daily.zip")
    others[-1].touch()
    (settings.BACKUP_DIR / f".{Shelf(url).prefix}.killed.unfinished").touch()

    Shelf(url).save_daily(Event())

    kept = {path for path in settings.BACKUP_DIR.iterdir() if path.suffix != ".lock"}
    assert set(others) <= kept
    assert sorted(path.name.split(".")[1][5:10] for path in kept - set(others)) == [
        *(f"0{month}-01" for month in range(3, 9)),
        *(f"08-{day}" for day in range(14, 21)),
    ]


@contextmanager
def installed(folder, settings):
    """The URL of a private database with one account. Every such database has the same name."""
    settings.PRIVATE_DATABASE_DIR = folder / "postgres"
    with private_cluster(folder, durable=False) as url:
        with connect_to(url) as database:
            database.execute("""
                CREATE TABLE IF NOT EXISTS morval_account AS SELECT 1 AS id;
                CREATE TABLE IF NOT EXISTS django_migrations AS SELECT 1 AS id, 'accounts' AS app, '0001' AS name
            """)
        yield url


@pytest.mark.parametrize("second", ["new", "copied"])
def test_installations_that_share_a_folder_count_and_delete_only_their_own(data_dir, settings, tmp_path, second):
    settings.BACKUP_DIR = tmp_path
    with installed(data_dir, settings) as url:
        shelve(url, "daily", [timedelta(days=days) for days in range(30)])
        Shelf(url).save_before_upgrade()
        (tmp_path / f".{Shelf(url).prefix}.being-written.unfinished").touch()
    theirs = set(tmp_path.iterdir())

    with temporary_folder() as folder:
        if second == "copied":
            subprocess.run(["cp", "-a", data_dir / "postgres", folder], check=True)
        with installed(folder, settings) as url:
            Shelf(url).save_daily(Event())
            Shelf(url).save_before_upgrade()

    assert theirs < set(tmp_path.iterdir())
    assert len(set(tmp_path.glob("*.zip")) - theirs) == 2

    with installed(data_dir, settings) as url:  # after a restart, the first still knows that today's is made
        Shelf(url).save_daily(Event())
    assert len(set(tmp_path.glob("*.zip")) - theirs) == 2


def test_backups_named_without_an_installation_may_be_anyones_and_are_left(url, settings):
    settings.BACKUP_DIR.mkdir()
    days = [datetime.now(UTC) - timedelta(days=days) for days in range(30)]
    unmarked = {
        settings.BACKUP_DIR / f"{connection.settings_dict['NAME']}.{day:{TIME_FORMAT}}.daily.zip" for day in days
    }
    for path in unmarked:
        path.touch()

    Shelf(url).save_daily(Event())

    assert unmarked < set(settings.BACKUP_DIR.glob("*.zip"))


def test_an_upgrade_that_keeps_failing_does_not_push_out_the_backup_from_before_it(url, settings):
    earlier = [shelve(url, f"before-upgrade-{days}", [timedelta(days=days)])[0] for days in (1, 2, 3)]

    tries = [Shelf(url).save_before_upgrade() for _ in range(3)]

    assert set(settings.BACKUP_DIR.glob("*.zip")) == {*earlier[:2], tries[-1]}


def test_an_emptied_database_is_not_backed_up(url, settings):
    User.objects.all().delete()

    Shelf(url).save_daily(Event())

    assert not any(settings.BACKUP_DIR.glob("*.zip"))

"""Checks that a database is one Morval may use, and brings its tables up to date."""

from typing import Any

import psycopg
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from morval_site.hosting import CannotStart
from morval_site.hosting.database import connection_parameters
from morval_site.hosting.programs import OLDEST_VERSION

MIGRATION_LOCK = int.from_bytes(b"morval")
# Extensions such as PostGIS bring tables of their own, which say nothing about who uses the database.
VISIBLE_TABLES = """
    SELECT relname FROM pg_class
    WHERE relkind IN ('r', 'p') AND relnamespace::regnamespace::name = ANY(current_schemas(false))
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = oid AND deptype = 'e')
"""


def prepare_database(url: str) -> None:
    try:
        # Not through Django's pool, which retries for a while and then reports only that it timed out.
        with psycopg.connect(**connection_parameters(url), autocommit=True) as database:
            _check_server(database.info)
            database.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])  # other web processes wait here
            _check_tables(database)
            _migrate()
    except (psycopg.Error, DatabaseError) as error:
        raise CannotStart(f"Cannot use the database: {str(error).splitlines()[0]}") from error


def _check_server(server: psycopg.ConnectionInfo) -> None:
    if (version := server.server_version // 10000) < OLDEST_VERSION:
        raise CannotStart(f"Morval needs PostgreSQL {OLDEST_VERSION} or later, and the server runs {version}.")
    if (encoding := server.parameter_status("server_encoding")) != "UTF8":
        raise CannotStart(f"The database {server.dbname} is encoded in {encoding}. Morval needs one in UTF8.")


def _check_tables(database: psycopg.Connection[Any]) -> None:
    tables = {name for (name,) in database.execute(VISIBLE_TABLES)}
    if get_user_model()._meta.db_table in tables:
        return
    # A first start that was cut short leaves some of our tables and no others.
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {"django_migrations"}
    if foreign := sorted(tables - ours):
        raise CannotStart(
            f"The database {database.info.dbname} holds another program's tables ({', '.join(foreign[:3])}). "
            "Give Morval an empty database of its own."
        )


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    if unknown := sorted(set(loader.applied_migrations) - set(loader.disk_migrations) - squashed):
        raise CannotStart(
            f"A newer Morval has used this database (it applied {'.'.join(unknown[0])}). "
            "Upgrade this copy, or restore a backup from before the upgrade."
        )
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False)

"""One idle connection for each web process: it shows that Morval is running, and notices a restart of the database."""

import asyncio
from contextlib import suppress

import psycopg
from django.db import connection

from morval_site.hosting.database import Database

NAME = "morval server"


def is_being_served(database: Database) -> bool:
    servers = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
    return bool(database.execute(servers, [NAME]).rowcount)


async def stay_connected(tried: asyncio.Event) -> None:
    parameters = connection.get_connection_params()
    parameters["application_name"] = NAME
    parameters.pop("cursor_factory", None)
    pool = connection.pool  # type: ignore[attr-defined]
    pool.open()
    while True:
        with suppress(psycopg.OperationalError):
            async with await psycopg.AsyncConnection.connect(**parameters, autocommit=True) as idle:
                tried.set()
                # Left to itself the pool finds its dead connections one by one, with a longer sleep after each.
                await asyncio.to_thread(pool.check)
                async for _ in idle.notifies():  # none comes, so this lasts until the connection breaks
                    pass
        tried.set()
        await asyncio.sleep(0.25)

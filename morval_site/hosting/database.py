"""Reads DATABASE_URL."""

from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from morval_site.hosting import CannotStart

EXAMPLE = "postgresql://user:password@host:5432/name"


def connection_parameters(url: str) -> dict[str, Any]:
    # No message here repeats the URL, or libpq's complaint about it: both may hold the password.
    if not url.startswith(("postgres://", "postgresql://")):
        raise CannotStart(f"DATABASE_URL must name a PostgreSQL database, like {EXAMPLE}.")
    try:
        parameters = conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        raise CannotStart(f"DATABASE_URL is malformed. It should look like {EXAMPLE}.") from None
    if "@" in str(parameters.get("host")) or not str(parameters.get("port", "0")).replace(",", "").isdigit():
        raise CannotStart("DATABASE_URL has a bad host or port. In a password, write @ as %40 and / as %2F.")
    if not parameters.get("dbname"):
        raise CannotStart(f"DATABASE_URL names no database. It should look like {EXAMPLE}.")
    return {"connect_timeout": 5} | parameters


def database_settings(url: str) -> dict[str, Any]:
    """An entry for Django's DATABASES."""
    options = connection_parameters(url)
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "USER": options.pop("user", ""),
        "PASSWORD": options.pop("password", ""),
        "HOST": options.pop("host", ""),
        "PORT": options.pop("port", ""),
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": options | {"pool": {"min_size": 2, "max_size": 16, "timeout": 10}},
    }

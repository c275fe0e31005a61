"""The host's commands: `morval backup`, `restore`, `reset-password` and `check`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection

from morval_site.hosting import CannotStart
from morval_site.hosting.backups import archive, restoring
from morval_site.hosting.backups.shelf import Shelf
from morval_site.hosting.database import connect_to, has_accounts
from morval_site.hosting.folder import remembered_address
from morval_site.hosting.installation import real_installation
from morval_site.hosting.loading import set_up_django
from morval_site.hosting.schema import exclusive_connection, is_up_to_date
from morval_site.hosting.signals import uninterrupted

say = partial(print, flush=True)


def backup(target: Path | None) -> None:
    """Back up to a new file, into a folder, or by default into the backups folder, and print the path."""
    if target and os.path.lexists(target) and not target.is_dir():
        raise CannotStart(f"{target} exists already. Name a new file, or a folder.")
    with _django_set_up() as url:
        with connect_to(url) as database:
            if not has_accounts(database):
                raise CannotStart(f"The database {database.info.dbname} has no Morval accounts, so nothing to back up.")
        if target is None or target.is_dir():
            target = Shelf(url, target).save("by-hand")
        else:
            archive.write(url, target)
        say(target)


def restore(path: Path) -> None:
    with archive.open_verified(path) as (opened, manifest), _django_set_up(may_create=True) as url:
        restoring.restore(url, path, opened, manifest, say)
        say(f"Restored the backup of {manifest.made:%Y-%m-%d %H:%M} UTC. Start Morval; everyone must sign in again.")


def reset_password(name: str) -> None:
    """Print a link with which the named person chooses a new password."""
    with _django_set_up() as url:
        from morval_site.accounts import links
        from morval_site.accounts.models import User, account_key

        with exclusive_connection(url) as database:
            if not is_up_to_date(database):
                raise CannotStart("The database is not up to date. Start Morval first.")
        user = User.objects.filter(folded_name=account_key(name)).first()
        if user is None:
            raise CannotStart(f"No account is named {name!r}. A campaign's Members page lists its members' names.")
        address = settings.PUBLIC_URL or remembered_address(settings.DATA_DIR) or "http://127.0.0.1:8000"
        say(f"Give this link to {user} and nobody else. It works once, within a day.")
        say(address + links.reset_path(user))


def check() -> None:
    """Run Django's deployment checks, and fail on any warning."""
    with _django_set_up(may_create=True):
        try:
            call_command("check", deploy=True, fail_level="WARNING")
        except CommandError as error:
            say(error)
            raise CannotStart("This is not ready for the internet. Is MORVAL_URL set, to an https address?") from error


@contextmanager
def _django_set_up(*, may_create: bool = False) -> Iterator[str]:
    """Set Django up on the real installation, and yield its database's URL."""
    with real_installation(may_create=may_create):
        with uninterrupted():
            set_up_django()
        try:
            yield os.environ["DATABASE_URL"]
        finally:
            connection.close()
            connection.close_pool()  # type: ignore[attr-defined]

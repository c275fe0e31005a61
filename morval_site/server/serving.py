"""`morval serve` and `morval demo`, from opening the port to stopping the database."""

import logging
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from threading import Event
from uuid import uuid4

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from morval_site.hosting.backups.shelf import Shelf
from morval_site.hosting.chores import repeating
from morval_site.hosting.folder import remember_address
from morval_site.hosting.installation import demo_installation, real_installation
from morval_site.hosting.loading import set_up_django
from morval_site.hosting.signals import uninterrupted
from morval_site.hosting.static import collect
from morval_site.hosting.upgrading import prepare_database
from morval_site.server.address import Address, listen
from morval_site.server.workers import more_workers

BACKUP_CHECK_SECONDS = 10 * 60
TIDY_SECONDS = 60 * 60

logger = logging.getLogger(__name__)


def serve(host: str, port: int, public_url: str, workers: int) -> None:
    _run(real_installation(), _open_real_site, host, port, public_url, workers)


def demo(host: str, port: int, public_url: str) -> None:
    _run(demo_installation(), _open_demo, host, port, public_url, 1)


def _run(
    installation: AbstractContextManager[None],
    open_site: Callable[[str], list[str]],
    host: str,
    port: int,
    public_url: str,
    workers: int,
) -> None:
    """Serve until stopped. `open_site` prepares the data, and returns more lines for the greeting."""
    # The port comes first, so that a busy one is reported at once and with nothing started.
    with listen(host, port) as listener, installation:
        address = Address(host, listener.getsockname()[1], public_url)
        url, *other_urls = address.urls
        os.environ.update(address.environment(os.environ.get("ALLOWED_HOSTS", "")), MORVAL_SERVED_AT=url)
        with uninterrupted():  # Python can swallow an interrupt that lands in its import machinery
            set_up_django()
            collect(settings.STATIC_ROOT)  # before the application loads, which lists the files once
            from morval_site.server.background.dispatcher import running_the_queue
            from morval_site.server.web_server import Server

        try:
            prepare_database(os.environ["DATABASE_URL"], logger.warning)
            lines = [f"Morval is running at {url}/", *(f"Also at {other}/" for other in other_urls), *open_site(url)]
            connection.close()
            with (
                running_the_queue(),
                more_workers(listener, workers - 1),
                repeating(_back_up_if_due, seconds=BACKUP_CHECK_SECONDS),
                repeating(_tidy_campaigns, seconds=TIDY_SECONDS),
                repeating(_tend_notices, seconds=TIDY_SECONDS),
            ):
                Server("\n".join([*lines, "Press Ctrl-C to stop."])).run([listener])
        finally:
            connection.close_pool()  # type: ignore[attr-defined]


def _back_up_if_due(stopping: Event) -> None:
    if settings.AUTOMATIC_BACKUPS:
        Shelf(os.environ["DATABASE_URL"]).save_daily(stopping)


def _tidy_campaigns(stopping: Event) -> None:
    """Purge deleted campaigns and finished jobs, queue lost deadlines, and bring the search index up to date."""
    from campaigns.jobs.queue import forget_finished
    from campaigns.log.index import update_all_indexes
    from campaigns.services import purge_deleted
    from encounters.post.clock import queue_lost_deadlines

    try:
        purge_deleted()
        forget_finished()
        queue_lost_deadlines()
        update_all_indexes(stopping)
    finally:
        connection.close()


def _tend_notices(stopping: Event) -> None:
    """Remind people of sessions, and see that all that waits to be sent has a task."""
    from campaigns.notices import outbox
    from campaigns.notices.sessions import remind_of_sessions
    from encounters.discord.posting import wake_all_hooks

    try:
        outbox.tidy()
        wake_all_hooks()
        remind_of_sessions()
    finally:
        connection.close()


def _open_real_site(url: str) -> list[str]:
    """Clear expired sessions, and return the link to the first account if there is none yet."""
    from morval_site.accounts.links import first_account_path
    from morval_site.accounts.models import User

    call_command("clearsessions")
    remember_address(settings.DATA_DIR, url)
    if User.objects.exists():
        return []
    return [f"Create the first account: {url}{first_account_path()}"]


def _open_demo(url: str) -> list[str]:
    """Build the sample campaigns, and return the links that sign their two people in."""
    from encounters.adventures.unrefereed import hand_over
    from morval_site.accounts.links import demo_path
    from morval_site.accounts.models import User
    from morval_site.sample.bell.building import build_bell
    from morval_site.sample.ford import build_ford
    from morval_site.sample.tora import build_tora

    referee, player = User.objects.create_user("Referee"), User.objects.create_user("Player")
    build_ford(referee, player)
    build_tora(referee, player)
    bell = build_bell(referee, player)
    hand_over(bell.campaign.members.get(user=referee), uuid4(), bell.pk, blind=False, group_may_undo=False)
    adventure = reverse("adventure-table", args=[bell.campaign_id, bell.pk])
    return [
        "This is a demo: nothing in it is kept. Open one link in a private window to be both people at once.",
        f"{referee}: {url}{demo_path(referee)}",
        f"{player}: {url}{demo_path(player, adventure)}",
    ]

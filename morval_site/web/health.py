"""/health/, which fails whenever saving something would, or the queue is stuck."""

from http import HTTPStatus
from tempfile import TemporaryFile

import psycopg
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse
from django.utils.log import log_response

from campaigns.jobs import queue
from morval_site.web.middleware import View
from morval_site.web.outages import (
    DISK_FULL,
    NO_DATABASE,
    Outage,
    is_disk_full,
    outage_behind,
    replace_connections_after,
)

TIMEOUT_SECONDS = 2
TIME_LIMIT = f"SET LOCAL statement_timeout = '{TIMEOUT_SECONDS}s'"
STUCK_QUEUE = Outage("queue stuck", "Background work is not being done.")
# It changes nothing, but is refused wherever a change would be.
TRY_WRITING = "DELETE FROM django_session WHERE false"
# The rows do not fit in that memory, so PostgreSQL must make a file on its disk, which it then removes.
TRY_THE_DISK = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 5000)"


def health(get_response: View) -> View:
    """Answer /health/ under any host name, since a monitor or a container may know the server only by its address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/health", "/health/"):
            return get_response(request)
        outage = _current_outage()
        if outage is None:
            return HttpResponse("ok\n", content_type="text/plain")
        response = HttpResponse(f"{outage.name}\n", content_type="text/plain", status=HTTPStatus.SERVICE_UNAVAILABLE)
        log_response("The health check fails: %s", outage.name, response=response, request=request)
        return response

    return middleware


def _current_outage() -> Outage | None:
    if is_disk_full():
        return DISK_FULL
    try:
        _try_database()
        with TemporaryFile() as upload:  # where uploads wait
            upload.write(bytes(4096))
        return STUCK_QUEUE if _is_queue_stuck() else None
    except (psycopg.Error, Error, OSError) as error:
        outage = outage_behind(error) or NO_DATABASE
        replace_connections_after(outage)
        return outage


@transaction.atomic
def _is_queue_stuck() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(TIME_LIMIT)
    return queue.is_stuck()


def _try_database() -> None:
    """Raise an error if a write would fail, on a new connection or on one from the pool."""
    # A new connection, since those in the pool go on working for a while after new ones have begun to fail.
    parameters = connection.get_connection_params()
    parameters["connect_timeout"] = TIMEOUT_SECONDS
    with psycopg.connect(**parameters) as fresh:
        fresh.execute(f"{TIME_LIMIT}; {TRY_WRITING}; {TRY_THE_DISK}")
    connection.pool.open()  # type: ignore[attr-defined]
    with connection.pool.connection(timeout=TIMEOUT_SECONDS) as pooled:  # type: ignore[attr-defined]
        pooled.execute(f"{TIME_LIMIT}; {TRY_WRITING}")

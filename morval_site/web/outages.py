"""Tells people why their request could not be carried out, when the cause is the database or the disk."""

import errno
import shutil
from http import HTTPStatus
from typing import Any, NamedTuple

import psycopg
from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response

from morval_site.hosting.cluster import MIN_FREE_BYTES
from morval_site.web.api_errors import JSON, error_json, is_api

ALLOWED_ON_A_FULL_DISK = ("accounts:sign-in", "accounts:sign-out")


class Outage(NamedTuple):
    """A reason why the server cannot do its work just now, and what people are told of it."""

    name: str  # for /health/
    explanation: str
    status: HTTPStatus = HTTPStatus.SERVICE_UNAVAILABLE

    def body(self, *, whole_page: bool) -> str:
        if whole_page:
            return render_to_string("503.html", {"explanation": self.explanation})
        return f"{self.explanation} What you typed is still here, and trying again will not do it twice."

    def as_json(self) -> str:
        return error_json("unavailable", self.explanation)


NO_DATABASE = Outage("no database", "The database is not answering.")
READ_ONLY = Outage("read-only database", "The database is read-only, so nothing was saved.")
DISK_FULL = Outage("disk full", "The server's disk is full, so nothing was saved.", HTTPStatus.INSUFFICIENT_STORAGE)
BUSY = Outage("busy", "Too many requests are waiting here, so nothing was done.")


def is_disk_full() -> bool:
    """Return whether the private database's disk is so full that a write might stop it, even for readers."""
    return bool(settings.PRIVATE_DATABASE_DIR) and shutil.disk_usage(settings.DATA_DIR).free < MIN_FREE_BYTES


def outage_behind(error: BaseException | None) -> Outage | None:
    """Return the outage that caused an error, or None if the error is a fault in Morval."""
    if isinstance(error, Error):  # Django's wrapper
        error = error.__cause__
    if isinstance(error, psycopg.errors.DiskFull):
        return DISK_FULL
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK_FULL
    if isinstance(error, psycopg.errors.ReadOnlySqlTransaction):
        return READ_ONLY
    # No code means that the server said nothing. Class 08 is a broken connection, 57P a shutdown, and 58 a failed file.
    if isinstance(error, psycopg.OperationalError | psycopg.InterfaceError):
        return NO_DATABASE if (error.sqlstate or "08").startswith(("08", "57P", "58")) else None
    return None


def replace_connections_after(outage: Outage) -> None:
    """Empty the pool if its connections are read-only, which they would stay once the database no longer is."""
    if outage is READ_ONLY:
        connection.pool.drain()  # type: ignore[attr-defined]


def answer_outage(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """Return the answer to a request that an outage has stopped, or None if the error has another cause."""
    if outage := outage_behind(error):
        replace_connections_after(outage)
        return _answer(request, outage, str(error).partition("\n")[0])
    return None


def _answer(request: HttpRequest, outage: Outage, cause: str) -> HttpResponse:
    whole_page = "HX-Request" not in request.headers
    if is_api(request.path):
        response = HttpResponse(outage.as_json(), content_type=JSON)
    else:
        response = HttpResponse(outage.body(whole_page=whole_page), content_type=None if whole_page else "text/plain")
    response.status_code, response["Retry-After"] = outage.status, "5"
    log_response("%s (%s)", outage.explanation, cause, response=response, request=request)
    return response


class ExplainOutages(MiddlewareMixin):
    """Answers a request that an outage stops with what is wrong, and logs one line in place of a traceback."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        view_name = request.resolver_match.view_name if request.resolver_match else None
        if request.method == "POST" and view_name not in ALLOWED_ON_A_FULL_DISK and is_disk_full():
            return _answer(request, DISK_FULL, f"under {MIN_FREE_BYTES // 2**20} MB free in {settings.DATA_DIR}")
        try:
            bool(request.user)  # loaded here, because only a view's exceptions reach `process_exception`
        except Error as error:
            if response := answer_outage(request, error):
                return response
            raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return answer_outage(request, error)

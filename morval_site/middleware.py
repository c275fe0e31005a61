"""What holds for every page: who may ask, and how a browser must treat the answer."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import psycopg
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import BadRequest
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django.utils.log import log_response

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
)
DATABASE_AWAY = "The database is not answering. What you typed is still here, and trying again will not do it twice."


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # On a shared tablet, Back must not show the referee's page to the next person.
        if "Cache-Control" not in response.headers:
            add_never_cache_headers(response)
        return response

    return middleware


def health(get_response: View) -> View:
    """Answers /health/ under any host name, since a monitor or a container may know the server only by its address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in ("/health", "/health/"):
            return get_response(request)
        try:
            connection.pool.open()  # type: ignore[attr-defined]
            with connection.pool.connection(timeout=2):  # type: ignore[attr-defined]  # which the pool tests
                return HttpResponse("ok\n", content_type="text/plain")
        except psycopg.Error:
            return HttpResponse("no database\n", content_type="text/plain", status=HTTPStatus.SERVICE_UNAVAILABLE)

    return middleware


def forms_read_first(get_response: View) -> View:
    """A body that cannot be read gets 400. Left for Django's 404 page to come upon, it would get 500."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if (request.encoding or "utf-8").lower() != "utf-8":  # others can spell text that cannot be stored
            raise BadRequest
        bool(request.POST)
        return get_response(request)

    return middleware


class DatabaseAway(MiddlewareMixin):
    """A database that is restarting is no crash: the answer says to try again, and the log gets one line."""

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        try:
            bool(request.user)  # loaded here, because only a view's exceptions reach `process_exception`
        except (OperationalError, InterfaceError) as error:
            if response := self.process_exception(request, error):
                return response
            raise
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        # No code means that the server said nothing. Class 08 is a broken connection, and 57P a shutdown.
        code = getattr(error.__cause__, "sqlstate", None) or "08"
        if not isinstance(error, OperationalError | InterfaceError) or not code.startswith(("08", "57P")):
            return None
        if "HX-Request" in request.headers:
            response = HttpResponse(DATABASE_AWAY, content_type="text/plain")
        else:
            response = HttpResponse(render_to_string("503.html"))
        response.status_code, response.headers["Retry-After"] = HTTPStatus.SERVICE_UNAVAILABLE, "5"
        cause = str(error).partition("\n")[0]
        log_response("The database is not answering: %s", cause, response=response, request=request)
        return response


class SignInRequired(LoginRequiredMiddleware):
    """Redirects a page to the sign-in form, but not htmx, which would lose what was being typed."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            return HttpResponse("You are signed out.", content_type="text/plain", status=HTTPStatus.UNAUTHORIZED)
        return super().handle_no_permission(request, view_func)


def htmx_redirects(get_response: View) -> View:
    """Makes a redirect load a whole page; htmx would follow it unseen and swap that page into a fragment's place."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "HX-Request" in request.headers and response.status_code == HTTPStatus.FOUND:
            response.status_code = HTTPStatus.OK
            response.headers["HX-Redirect"] = response.headers["Location"]
            del response.headers["Location"]
        return response

    return middleware

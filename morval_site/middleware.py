"""What holds for every page: who may ask, and how a browser must treat the answer."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
)


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # On a shared tablet, Back must not show the referee's page to the next person.
        if "Cache-Control" not in response.headers:
            add_never_cache_headers(response)
        return response

    return middleware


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

"""The API as django-ninja knows it: its operations, how their errors are answered, and its description.

The site does not include these `urlpatterns`. The gateway resolves addresses in them, once it has checked a token.
"""

import json
from functools import cache
from http import HTTPStatus
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.urls import path
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser
from ninja.security import HttpBearer

from campaigns.log.undoing import UnlistedDependents
from campaigns.not_found import NotFound
from encounters.play.orders import Stale
from morval_site.api.operations import actions, board, campaigns, encounters, log, turns
from morval_site.api.operations.commands import Invalid, KeyReused
from morval_site.web.api_errors import error_response, not_found_response
from rules.refusal import Refusal

INTRODUCTION = """\
The API reads a campaign and plays in it, as one member. It shows what that member's pages show, and no more.

Make a token under **API tokens**, in the menu under your name on any page of a campaign. Send it with every request,
as `Authorization: Bearer <token>`. A token belongs to one campaign, and can only read unless you let it act. One that
makes too many requests in a minute gets status 429, and `Retry-After` says how many seconds to wait.

Give each command an `Idempotency-Key` header of your own choosing, and the same again if you retry it. It then counts
once. A command also names the `move` that it was meant for, and is refused as `stale` if play has gone on.

Every error is an [Error](#schema-Error). Places on a board are `[x, y]`, in inches from its top left corner.
"""
REFUSAL_CODES = {Stale: "stale", UnlistedDependents: "stale", KeyReused: "key_reused"}


class CheckedToken(HttpBearer):
    """Describes the bearer token. The gateway has checked it already."""

    def authenticate(self, request: HttpRequest, token: str) -> Any:
        return getattr(request, "token", None)


class StrictParser(Parser):
    """Reads only true JSON. Python's own parser would let NaN through, and text that cannot be stored."""

    def parse_body(self, request: HttpRequest) -> Any:
        return msgspec.json.decode(request.body)


api = NinjaAPI(
    title="Morval",
    version="1",
    description=INTRODUCTION,
    auth=CheckedToken(),
    parser=StrictParser(),
    openapi_url=None,
    docs_url=None,
)
for module in (campaigns, encounters, actions, turns, board, log):
    api.add_router("", module.router)


@api.exception_handler(NotFound)
def not_found(request: HttpRequest, error: NotFound) -> HttpResponse:
    return not_found_response()


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    code = next((code for kind, code in REFUSAL_CODES.items() if isinstance(refusal, kind)), "refused")
    fields = {refusal.field: [refusal.message]} if refusal.field else {}
    return error_response(HTTPStatus.CONFLICT, code, refusal.message, fields)


@api.exception_handler(Invalid)
def invalid(request: HttpRequest, error: Invalid) -> HttpResponse:
    message = " ".join(f"{name}: {faults[0].rstrip('.')}." for name, faults in error.fields.items())
    return error_response(HTTPStatus.UNPROCESSABLE_ENTITY, "invalid", message, error.fields)


@api.exception_handler(ValidationError)
def not_as_described(request: HttpRequest, error: ValidationError) -> HttpResponse:
    fields: dict[str, list[str]] = {}
    for each in error.errors:
        place, *steps = each["loc"]
        name = ".".join(map(str, steps[1:] if place == "body" else steps))  # the first names the operation's argument
        fields.setdefault(name or place, []).append(each["msg"])
    return invalid(request, Invalid(fields))


@api.exception_handler(HttpError)
def unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    """Answer a body that the parser could not read, which is all that django-ninja raises this for here."""
    return error_response(error.status_code, "unreadable", f"The body is not valid JSON: {error.__cause__}")


@api.exception_handler(Exception)
def leave_to_django(request: HttpRequest, error: Exception) -> HttpResponse:
    """Let an outage or a fault be answered and logged as on any page."""
    raise error


urlpatterns = [path("api/", api.urls)]


@cache
def openapi() -> dict[str, Any]:
    """Return the OpenAPI document, as JSON would give it back."""
    document: dict[str, Any] = json.loads(json.dumps(api.get_openapi_schema(path_prefix="/api/")))
    return document

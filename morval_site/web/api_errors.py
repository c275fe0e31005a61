"""The one shape of the API's errors, which also holds for what goes wrong before a request gets there."""

import json
from collections.abc import Mapping, Sequence
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.views import defaults

JSON = "application/json; charset=utf-8"
FieldErrors = Mapping[str, Sequence[str]]


def is_api(path: str) -> bool:
    return path.startswith("/api/")


def error_json(code: str, message: str, fields: FieldErrors | None = None) -> str:
    """Write an error. `code` is for programs, `message` for people, and `fields` says what is wrong with each value."""
    return json.dumps({"code": code, "message": message, "fields": fields or {}})


def error_response(
    status: int, code: str, message: str, fields: FieldErrors | None = None, headers: dict[str, str] | None = None
) -> HttpResponse:
    return HttpResponse(error_json(code, message, fields), content_type=JSON, status=status, headers=headers)


def not_found_response() -> HttpResponse:
    """Answer in the same words for what is missing and what is secret."""
    return error_response(HTTPStatus.NOT_FOUND, "not_found", "There is no such thing, or it is not open to you.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's handler of a request that cannot be read."""
    if is_api(request.path):
        return error_response(HTTPStatus.BAD_REQUEST, "unreadable", "The request cannot be read. Send JSON in UTF-8.")
    return defaults.bad_request(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's handler of a fault in Morval."""
    if is_api(request.path):
        return error_response(HTTPStatus.INTERNAL_SERVER_ERROR, "fault", "Morval failed. Its log says how.")
    return defaults.server_error(request)

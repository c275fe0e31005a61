"""The one way into the API. No operation can be reached but through these checks."""

from http import HTTPStatus

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.views.decorators.csrf import csrf_exempt

from morval_site.api import services
from morval_site.api.models import Token
from morval_site.web.api_errors import error_response, not_found_response

ROUTES = "morval_site.api.routes"  # named and not imported, so that only a process that serves the API loads it
POSTS_THAT_ONLY_READ = ("price_action",)


@csrf_exempt  # no cookie counts here
@login_not_required
def gateway(request: HttpRequest) -> HttpResponse:
    """Check a request's token and its rate limit, and then hand the request to its operation."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    token = services.token_with(secret.strip()) if scheme.lower() == "bearer" else None
    if token is None:
        message = "Send a token that has not been revoked, in the header “Authorization: Bearer <token>”."
        return error_response(HTTPStatus.UNAUTHORIZED, "no_token", message, headers={"WWW-Authenticate": "Bearer"})
    if wait := services.count_request(token):
        message = f"A token may make {settings.API_REQUESTS_PER_MINUTE} requests a minute. Try again in {wait} s."
        return error_response(HTTPStatus.TOO_MANY_REQUESTS, "rate_limit", message, headers={"Retry-After": str(wait)})
    return _operate(request, token)


def _operate(request: HttpRequest, token: Token) -> HttpResponse:
    """Run the operation that the address names, if the token reaches that far."""
    try:
        match = request.resolver_match = resolve(request.path_info, ROUTES)
    except Resolver404:
        return not_found_response()
    if match.kwargs.get("campaign_id") not in (None, str(token.member.campaign_id)):
        return not_found_response()
    if request.method != "GET" and not token.may_write and match.url_name not in POSTS_THAT_ONLY_READ:
        return error_response(HTTPStatus.FORBIDDEN, "read_only", "This token can only read. Make one that may act.")
    if request.method == "POST" and not _is_json_or_empty(request):
        message = "Send JSON, with the header “Content-Type: application/json”."
        return error_response(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "not_json", message)

    request.token, request.member = token, token.member  # type: ignore[attr-defined]
    response: HttpResponse = match.func(request, **match.kwargs)
    if response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        message, headers = f"This address takes only {response['Allow']}.", {"Allow": response["Allow"]}
        return error_response(HTTPStatus.METHOD_NOT_ALLOWED, "wrong_method", message, headers=headers)
    return response


def _is_json_or_empty(request: HttpRequest) -> bool:
    if request.content_type == "multipart/form-data":  # which has been read as a form, and cannot be read again
        return False
    return request.content_type == "application/json" or not request.body

"""How an operation is declared."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest
from ninja import Router

from campaigns.models import Member
from morval_site.api.models import Token
from morval_site.api.schemas.base import Error, Result

Function = TypeVar("Function", bound=Callable[..., Any])

CAMPAIGN = "/campaigns/{uuid:campaign_id}"
ENCOUNTER = CAMPAIGN + "/encounters/{uuid:encounter_id}"

KEY_HEADER = "Idempotency-Key"
KEY_PARAMETER = {
    "in": "header",
    "name": KEY_HEADER,
    "required": False,
    "description": "Any text that is new for each command, and the same for a retry of it.",
    "schema": {"type": "string", "examples": ["f1c9a7e2-attack-3"]},
}
READ_ERRORS = frozenset({401, 404, 409, 422, 429, 503})
POST_ERRORS = READ_ERRORS | {400, 413, 415}


class Request(HttpRequest):
    """A request that the gateway has let through. The campaign in its address is the member's."""

    token: Token
    member: Member


class Operations(Router):
    """The operations under one heading of the reference."""

    def read(self, path: str, answer: Any) -> Callable[[Function], Function]:
        """Declare a GET that gives this schema."""
        return self._declare("GET", path, {200: answer, READ_ERRORS: Error})

    def ask(self, path: str, answer: Any) -> Callable[[Function], Function]:
        """Declare a POST that changes nothing. A read-only token can use it once the gateway lists it."""
        return self._declare("POST", path, {200: answer, POST_ERRORS: Error})

    def command(self, path: str) -> Callable[[Function], Function]:
        """Declare a POST that changes the game, through `commands.carry_out`."""
        answers = {200: Result, POST_ERRORS | {403}: Error}
        return self._declare("POST", path, answers, openapi_extra={"parameters": [KEY_PARAMETER]})

    def _declare(self, method: str, path: str, answers: dict[Any, Any], **more: Any) -> Callable[[Function], Function]:
        def declare(function: Function) -> Function:
            text = inspect.getdoc(function) or ""
            words: dict[str, Any] = {"summary": text.partition("\n")[0].rstrip("."), "description": text}
            self.add_api_operation(
                path, [method], function, response=answers, operation_id=function.__name__, **words, **more
            )
            return function

        return declare

"""Making, revoking, recognising and rate-limiting tokens."""

import hashlib
import math
import secrets
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from campaigns.access import access_member
from campaigns.log.recording import locked
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from campaigns.people.services import PEOPLE_ENTRY
from morval_site.api.models import Token
from rules.refusal import Refusal

PREFIX = "morval_"  # by which a person or a scanner knows a leaked one
MAX_TOKENS = 10  # for one member, since each has a rate limit of its own
MINUTE = timedelta(minutes=1)
COUNT_REQUEST = """
    UPDATE api_token
    SET minute_began = CASE WHEN minute_began > %(ago)s THEN minute_began ELSE %(now)s END,
        requests = CASE WHEN minute_began > %(ago)s THEN requests + 1 ELSE 1 END
    WHERE id = %(id)s AND (requests < %(limit)s OR minute_began <= %(ago)s)
"""


def make_token(by: Member, key: UUID, name: str, *, may_write: bool) -> str:
    """Make a token and return its secret, which cannot be had again."""
    with locked(by.campaign_id):
        tokens = access_member(by.user_id, by.campaign_id).tokens  # they may have been removed meanwhile
        if tokens.filter(key=key).exists():
            raise Refusal("That token was made already, and cannot be shown again. Revoke it if you have no copy.")
        if tokens.count() >= MAX_TOKENS:
            raise Refusal(f"You can have {MAX_TOKENS} tokens in a campaign. Revoke one first.")
        secret = PREFIX + secrets.token_urlsafe(32)
        tokens.create(key=key, name=name, digest=_digest(secret), may_write=may_write)
    return secret


def revoke_token(by: Member, token_id: UUID) -> None:
    """Delete one of the member's tokens, if it is still there."""
    by.tokens.filter(pk=token_id).delete()


def revoke_for_removed(member: Member, key: UUID, entries: Sequence[Entry]) -> None:
    """Delete the tokens of those who have left, or they would work again on their return. It is a sequel to the log."""
    if any(entry.kind == PEOPLE_ENTRY.key for entry in entries):
        Token.objects.filter(member__campaign=member.campaign_id, member__removed_at__isnull=False).delete()


def token_with(secret: str) -> Token | None:
    """Return the token that has this secret, with its member as they now stand, if it is still good."""
    try:
        token = get_or_not_found(Token.objects.select_related("member"), digest=_digest(secret))
        token.member = access_member(token.member.user_id, token.member.campaign_id)
    except NotFound:
        return None
    return token


def _digest(secret: str) -> str:
    """Hash a secret. It has 256 random bits, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def count_request(token: Token) -> int:
    """Count a request, and return 0. If the token has used up its minute, return how many seconds it must wait.

    One statement both checks and counts, so requests that race each other cannot pass the limit.
    """
    now = timezone.now()
    with connection.cursor() as cursor:
        values = {"id": token.pk, "now": now, "ago": now - MINUTE, "limit": settings.API_REQUESTS_PER_MINUTE}
        cursor.execute(COUNT_REQUEST, values)
        if cursor.rowcount:
            return 0
    return max(1, math.ceil(((token.minute_began or now) + MINUTE - now).total_seconds()))

"""The links that Morval prints or mails. They are signed, so every web process honours them."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from morval_site.accounts.models import User

FIRST_ACCOUNT_LIFE = CONFIRMATION_LIFE = timedelta(days=1)


def first_account_path() -> str:
    return reverse("accounts:first-account", args=[signing.dumps(None, salt="first-account")])


def opens_first_account(token: str) -> bool:
    try:
        signing.loads(token, salt="first-account", max_age=FIRST_ACCOUNT_LIFE)
    except signing.BadSignature:
        return False
    return not User.objects.exists()


def demo_path(user: User) -> str:
    return reverse("accounts:demo", args=[signing.dumps(user.pk, salt="demo")])


def demo_user(token: str) -> User | None:
    if not settings.DEMO:
        return None
    try:
        return User.objects.filter(pk=signing.loads(token, salt="demo")).first()
    except signing.BadSignature:
        return None


def reset_path(user: User) -> str:
    """Spent by any change of password or address, and by signing in."""
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("accounts:reset", args=[account, default_token_generator.make_token(user)])


def confirmation_path(user: User, address: str) -> str:
    return reverse("accounts:confirm-address", args=[signing.dumps(address, salt=_confirmation_salt(user))])


def address_to_confirm(user: User, token: str) -> str | None:
    try:
        return str(signing.loads(token, salt=_confirmation_salt(user), max_age=CONFIRMATION_LIFE))
    except signing.BadSignature:
        return None


def _confirmation_salt(user: User) -> str:
    """Only the latest link works, only for this account, and not after its password or address has changed."""
    return f"confirm-address {user.pk} {user.password} {user.email} {user.confirmation_mailed_at}"

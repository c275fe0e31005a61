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


def can_create_first_account(token: str) -> bool:
    """Return whether the token is good and nobody has an account yet."""
    try:
        signing.loads(token, salt="first-account", max_age=FIRST_ACCOUNT_LIFE)
    except signing.BadSignature:
        return False
    return not User.objects.exists()


def demo_path(user: User, leads_to: str = "/") -> str:
    return reverse("accounts:demo", args=[signing.dumps([user.pk, leads_to], salt="demo", compress=True)])


def read_demo_link(token: str) -> tuple[User, str] | None:
    """Return whom a demo link signs in and where it leads, or None if it is bad or this is no demo."""
    if not settings.DEMO:
        return None
    try:
        user_id, leads_to = signing.loads(token, salt="demo")
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=user_id).first()
    return (user, leads_to) if user else None


def reset_path(user: User) -> str:
    """Return a link for choosing a new password. Any change of password or address spends it, as does signing in."""
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("accounts:reset", args=[account, default_token_generator.make_token(user)])


def confirmation_path(user: User, address: str) -> str:
    return reverse("accounts:confirm-address", args=[signing.dumps(address, salt=_confirmation_salt(user))])


def address_to_confirm(user: User, token: str) -> str | None:
    """Return the address in a confirmation link, or None if the link is not good for this user."""
    try:
        return str(signing.loads(token, salt=_confirmation_salt(user), max_age=CONFIRMATION_LIFE))
    except signing.BadSignature:
        return None


def _confirmation_salt(user: User) -> str:
    """Return a salt that binds a link to this account, its password and address, and the latest mailing."""
    return f"confirm-address {user.pk} {user.password} {user.email} {user.confirmation_mailed_at}"

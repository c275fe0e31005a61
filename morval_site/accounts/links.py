"""The links that the server prints when it starts. They are signed, so every web process honours them."""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.urls import reverse

from morval_site.accounts.models import User

FIRST_ACCOUNT_LIFE = timedelta(days=1)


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

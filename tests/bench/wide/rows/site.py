"""Accounts, notices, and all else that belongs to no campaign."""

from uuid import uuid4

from django.test import override_settings
from django.urls import reverse

from campaigns.models import Member
from campaigns.notices.services import destinations_of
from morval_site.accounts import links
from morval_site.accounts.models import User
from tests import factories
from tests.bench.wide.rows.declaring import VISITOR, Rows, value_in, values_in
from tests.bench.wide.situations import in_camp
from tests.notices import choose, subscribe

PASSWORD, ANOTHER = "a ford in the willows", "a barrow by torchlight"
NEW_ACCOUNT = {"username": "Newcomer", "password1": PASSWORD, "password2": PASSWORD}
NEW_PASSWORD = {"new_password1": ANOTHER, "new_password2": ANOTHER}

[site] = ROWS = [Rows(in_camp)]


def at(method, name, path=None, fields=None, **options):
    """`path` is needed only by a route with parameters."""

    def ask(w, me):
        url = value_in(w, path) or reverse(name)
        return me.open(url) if method == "GET" else me.send(url, {"key": uuid4(), **values_in(w, fields or {})})

    site.add(method, name.removeprefix("accounts:"), ask, **options)


def with_password(w):
    """A new account, since setting a password would sign the referee out."""
    w.user = factories.UserFactory(username="Someone", email="someone@morval.invalid")
    w.user.set_password(PASSWORD)
    w.user.save()


def signed_in(name, **fields):
    def ask(w, me):
        me.client.force_login(w.user, "django.contrib.auth.backends.ModelBackend")
        me.send(reverse(name), fields)

    site.add("POST", name.removeprefix("accounts:"), ask, given=with_password, by=VISITOR, exempt=True)


def with_no_accounts(w):
    Member.objects.update(user=None)
    User.objects.all().delete()


def reset_password(w, me):
    me.send(me.open(links.reset_path(w.user)).location, NEW_PASSWORD)


@override_settings(DEMO=True)
def enter_demo(w, me):
    me.open(links.demo_path(w.by.user))


def with_device(w):
    subscribe(w.referee, w.push_service)
    w.device = destinations_of(w.by.user_id).get()


def with_campaign_deleted(w):
    w.referee.post("delete-campaign")


def confirmation(w):
    return links.confirmation_path(w.by.user, "someone@morval.invalid")


def invitation(w):
    return w.invitation.get_absolute_url()


def stopping(w):
    return reverse("stop-notices", args=[w.device.pk])


for name in ("campaigns", "landed", "notices", "accounts:password", "accounts:address", "manifest", "service-worker"):
    at("GET", name)
for name in ("accounts:sign-in", "accounts:forgotten", "api-reference", "api-description"):
    at("GET", name, by=VISITOR)
for method in ("GET", "POST"):
    at(method, "api-root", by=VISITOR, status=302, writes=False)
at("POST", "campaigns", fields={"name": "Another"})
at("POST", "restore-campaign", lambda w: reverse("restore-campaign", args=[w.campaign.pk]), given=with_campaign_deleted)

credentials = {"username": lambda w: w.user.username, "password": PASSWORD}
at("POST", "accounts:sign-in", fields=credentials, given=with_password, by=VISITOR, exempt=True)
at("POST", "accounts:sign-out")
signed_in("accounts:password", old_password=PASSWORD, **NEW_PASSWORD)
signed_in("accounts:address", old_password=PASSWORD, address="another@morval.invalid")
at("POST", "accounts:forgotten", fields={"who": lambda w: w.user.email}, given=with_password, by=VISITOR, status=200)
at("GET", "accounts:reset", lambda w: links.reset_path(w.by.user), by=VISITOR, status=302)
site.add("POST", "reset", reset_password, given=with_password, by=VISITOR, exempt=True)
at("GET", "accounts:confirm-address", confirmation)
at("POST", "accounts:confirm-address", confirmation)
first = {"path": lambda w: links.first_account_path(), "given": with_no_accounts, "by": VISITOR}
at("GET", "accounts:first-account", **first)
at("POST", "accounts:first-account", fields=NEW_ACCOUNT, exempt=True, **first)
site.add("GET", "demo", enter_demo, by=VISITOR, status=302)
at("GET", "join", invitation, by=VISITOR)
at("POST", "join", invitation, NEW_ACCOUNT, by=VISITOR, exempt=True)

site.add("POST", "notices", lambda w, me: choose(me, quiet_from="22:00", quiet_until="07:00"))
site.add("POST", "add-device", lambda w, me: subscribe(me, w.push_service))
at("POST", "remove-device", lambda w: reverse("remove-device", args=[w.device.pk]), given=with_device)
at("POST", "trial-notice", given=with_device)
at("GET", "stop-notices", stopping, given=with_device, by=VISITOR)
at("POST", "stop-notices", stopping, given=with_device, by=VISITOR, status=200)

for sample in ("ford", "tora", "bell"):  # each plays out a whole campaign's preparation
    at("POST", "add-sample", fields={"sample": sample}, note=sample, exempt=True)

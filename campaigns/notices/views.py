"""The page of a person's notices, and the one that stops them without a sign-in."""

from typing import Any, cast
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.notices import push, services
from campaigns.notices.forms import DeviceForm, PreferencesForm
from campaigns.notices.kinds import Kind
from campaigns.notices.models import Channel, Destination
from campaigns.notices.showing import show_destinations
from campaigns.web.responses import attempt, catching_refusals, form_page, post_data
from rules.refusal import Refusal

DEVICE = "push-device"  # in the session: the destination that this browser is
# What a User-Agent holds, and what to call it. The first that matches counts, since each also claims to be the later.
BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "SamsungBrowser": "Samsung Internet", "Chrome": "Chrome"}
SYSTEMS = {"iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "Windows": "Windows", "Mac": "Mac", "X11": "Linux"}

page_methods = require_http_methods(["GET", "HEAD", "POST"])


def _user_id(request: HttpRequest) -> int:
    return cast(int, request.user.pk)


def _in_use(request: HttpRequest) -> QuerySet[Destination]:
    """Select the person's devices, and their mailbox if they have asked for anything there."""
    return services.destinations_of(_user_id(request)).exclude(channel=Channel.MAIL, user__preferences__mail_kinds=[])


@page_methods
def notices(request: HttpRequest) -> HttpResponse:
    preferences = services.preferences_of(_user_id(request))
    destinations = show_destinations(_in_use(request))
    has_device = any(each.fingerprint for each in destinations)
    may_mail = settings.SENDS_MAIL and bool(getattr(request.user, "email", ""))
    form = PreferencesForm(post_data(request), preferences, push=has_device, mail=may_mail)
    if attempt(form, lambda: services.save_preferences(_user_id(request), **form.cleaned_data)):
        messages.success(request, "Your choices are saved.")
        return redirect("notices")
    context = {
        "form": form,
        "destinations": destinations,
        "may_try": any(not each.closed for each in destinations),
        "push_key": push.public_key() if settings.SENDS_PUSH else "",
        "sends_mail": settings.SENDS_MAIL,
        "has_zone": bool(preferences.time_zone) or form.is_bound,
    }
    return form_page(request, "notices/notices.html", context)


@require_POST
@catching_refusals
def add_device(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_PUSH:
        raise Refusal("Push needs HTTPS, which this server does not have.")
    form = DeviceForm(request.POST)
    if not form.is_valid():
        raise Refusal("The browser gave a subscription that cannot be used. Try again, or try another browser.")
    given = form.cleaned_data
    keys = {"p256dh": given["p256dh"], "auth": given["auth"]}
    label = _device_label(request.headers.get("User-Agent", ""))
    device = services.add_device(_user_id(request), given["endpoint"], keys, label, given["time_zone"])
    request.session[DEVICE] = str(device.pk)
    messages.success(request, "Notices will come to this device.")
    return redirect("notices")


def _device_label(agent: str) -> str:
    browser = next((name for mark, name in BROWSERS.items() if mark in agent), "Safari" if "Apple" in agent else "")
    system = next((name for mark, name in SYSTEMS.items() if mark in agent), "")
    return " on ".join(filter(None, [browser, system])) or "A browser"


@require_POST
def remove_device(request: HttpRequest, device_id: UUID) -> HttpResponse:
    services.remove_devices(_user_id(request), pk=device_id)
    return redirect("notices")


def forget_device_on_sign_out(request: HttpRequest, user: Any, **_: Any) -> None:
    """Send nothing more to a browser that signs out, which someone else may use next."""
    if user and DEVICE in request.session:
        services.remove_devices(user.pk, pk=request.session[DEVICE])


def forget_other_devices(request: HttpRequest, user_id: int) -> None:
    """Send nothing more to the browsers that a new password has signed out."""
    devices = services.destinations_of(user_id).filter(channel=Channel.PUSH)
    services.retire(devices.exclude(pk=request.session[DEVICE]) if DEVICE in request.session else devices)


@require_POST
@catching_refusals
def trial(request: HttpRequest) -> HttpResponse:
    if not (destinations := list(_in_use(request).filter(closed=False))):
        raise Refusal("There is nowhere to send it yet. Turn on push or e-mail first.")
    services.send_trial(destinations)
    return redirect("notices")


@login_not_required
@csrf_exempt  # a mail program posts here with no cookie, and the address is itself the secret
@page_methods
def stop(request: HttpRequest, token: UUID) -> HttpResponse:
    """Stop the notices to one destination. Opening the link changes nothing, since scanners of mail open every link."""
    destination = Destination.objects.filter(pk=token, user__isnull=False).select_related("user").first()
    named = (request.POST if request.method == "POST" else request.GET).get("kind")
    kind = Kind(named) if named in Kind.values else None
    if destination and request.method == "POST":
        services.stop(destination, kind or "")
    context = {
        "is_mail": destination and destination.channel == Channel.MAIL,
        "kind": kind if destination else None,
        "stopped": request.method == "POST" or destination is None,
    }
    return render(request, "notices/stop.html", context)

"""Push and mail against their stand-ins: failures, retries, the address guard, and stopping."""

import re
import ssl
from datetime import timedelta
from ipaddress import ip_address
from uuid import uuid4

import pytest
import trustme
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from campaigns.log.talk import say
from campaigns.notices import network, outbox, sending
from campaigns.notices.addresses import NOT_HTTPS, PRIVATE, reason_to_refuse
from campaigns.notices.models import Destination, Notice
from tests.campaigns.jobs.running import real_workers
from tests.driver import Person
from tests.notices import SITE, ask_for_mail, choose, deliver, subscribe
from tests.processes import until
from tests.stand_ins import HANG, LOOPBACK, TRICKLE, PushService

DAY = 24 * 60 * 60


@pytest.fixture
def device(player, push_service):
    return subscribe(player, push_service)


@pytest.fixture
def whisper(referee):
    return lambda text="psst", to="Pip": say(referee.member, uuid4(), uuid4(), f"/w {to} {text}")


def settings_of(person):
    return person.open(reverse("notices"))


def test_a_fault_is_retried_ever_more_slowly_in_order_and_shown_meanwhile(player, device, whisper):
    device.answers += [500, 503]
    whisper("one")
    whisper("two")
    for seconds, requests in [(0, 1), (4, 1), (6, 2), (34, 2)]:
        deliver(seconds)
        assert device.requests == requests
    page = settings_of(player)
    assert "The push service had a fault (status 503)." in page
    assert "2 notices are waiting" in page
    assert device.url not in page.html

    deliver(40)
    assert [each["body"] for each in device.got] == ["one", "two"]
    assert not settings_of(player).tree.css(".error")


def test_a_service_that_says_when_to_try_again_is_left_alone_until_then(player, device, whisper):
    device.answers.append((429, {"Retry-After": 120}))
    whisper()
    deliver(0)
    player.send(reverse("trial-notice"), {})
    deliver(118)
    assert device.requests == 1
    deliver(122)
    assert len(device.got) == 2


@pytest.mark.parametrize(("status", "requests", "got"), [(404, 1, 0), (410, 1, 0), (400, 2, 1), (413, 2, 1)])
def test_an_ended_subscription_is_never_used_again_and_a_refused_message_holds_up_no_other(
    player, device, whisper, status, requests, got
):
    device.answers.append(status)
    whisper()
    whisper()
    deliver()
    deliver(DAY)

    assert (device.requests, len(device.got)) == (requests, got)
    assert ("Its subscription has ended" if got == 0 else f"(status {status})") in settings_of(player)


def test_a_notice_is_given_up_after_five_days_of_failure(device, whisper):
    device.answers += [500] * 3
    whisper()
    deliver(4 * DAY)
    assert Notice.objects.get().state == "waiting"
    deliver(6 * DAY)
    assert Notice.objects.get().state == "failed"


@pytest.mark.parametrize("how", [HANG, TRICKLE])
def test_a_service_has_only_so_long_to_answer(player, device, whisper, monkeypatch, how):
    monkeypatch.setattr(network, "ANSWER_SECONDS", 0.1)
    device.answers.append(how)
    whisper()
    deliver(0)

    assert "The push service did not answer." in settings_of(player)


def test_the_longest_whisper_fits_in_a_push(campaign, device, whisper):
    campaign.name = "\x01" * 80
    campaign.save()
    whisper("🐉\x01" * 990)
    deliver()

    assert device.got[0]["body"].endswith("…")


def test_a_private_address_is_refused_when_given_and_again_when_the_socket_opens(
    player, other_player, push_service, device, whisper, settings
):
    settings.ALLOWED_PRIVATE_NETWORKS = []
    refused = other_player.send(reverse("add-device"), push_service.subscribe().fields)
    whisper()
    deliver()

    assert (refused.status, refused.text) == (409, PRIVATE)
    assert push_service.connections == 0
    assert PRIVATE in settings_of(player)


def test_no_redirect_is_followed(player, push_service, device, whisper):
    elsewhere = push_service.subscribe()
    device.answers.append((307, {"Location": elsewhere.url}))
    whisper()
    deliver()

    assert elsewhere.requests == 0
    assert "redirect" in settings_of(player)


def test_which_addresses_count_as_private():
    private = "127.0.0.2 ::1 0.0.0.0 :: 10.1.2.3 172.16.0.9 192.168.1.1 100.64.0.1 224.0.0.1 fd12::1 fe80::1"
    disguised = "::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::127.0.0.1 2002:7f00:1::"
    for address in [*private.split(), *disguised.split()]:
        assert reason_to_refuse(ip_address(address), encrypted=True) == PRIVATE, address
    for address in map(ip_address, ["11.0.0.1", "2a00::1", "64:ff9b::11.0.0.1"]):
        assert [reason_to_refuse(address, encrypted=each) for each in (True, False)] == ["", NOT_HTTPS]


def test_over_https_the_certificate_must_be_trusted(player, push_service, whisper, monkeypatch):
    authority, serving = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(LOOPBACK).configure_cert(serving)
    with PushService(tls=serving) as secure:
        device = subscribe(player, secure)
        whisper()
        deliver(0)
        assert "a certificate that this server does not trust" in settings_of(player)

        trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority.configure_trust(trusting)
        monkeypatch.setattr(network, "tls_context", lambda: trusting)
        deliver()
        assert len(device.got) == 1


@pytest.mark.parametrize("bad", [{"p256dh": "AAAA"}, {"p256dh": "é"}, {"auth": "AAAA"}, {"endpoint": "http://["}, {}])
def test_a_bad_subscription_is_refused_and_so_is_any_without_https(player, push_service, settings, bad):
    settings.SENDS_PUSH = bool(bad)

    assert player.send(reverse("add-device"), push_service.subscribe().fields | bad).status == 409
    assert not Destination.objects.exists()


def test_a_browser_is_forgotten_when_it_is_stopped_signs_out_or_becomes_anothers(
    campaign, player, other_player, push_service, whisper
):
    devices = stopped, shared, _, kept = [subscribe(player, push_service) for _ in range(3)] + [
        subscribe(Person(campaign, player.user), push_service)
    ]
    whisper()
    deliver()
    assert Client(enforce_csrf_checks=True).post(stopped.got[0]["stop"]).status_code == 200
    other_player.send(reverse("add-device"), shared.fields)
    other_player.send(reverse("remove-device", args=[Destination.objects.get(address=kept.url).pk]), {})
    player.send(reverse("accounts:sign-out"), {})
    whisper()
    deliver()
    outbox.tidy()

    assert [len(each.got) for each in devices] == [1, 1, 1, 2]
    assert Destination.objects.count() == 2


def test_a_new_password_ends_push_to_the_browsers_that_it_signs_out(campaign, player, push_service):
    player.user.set_password("an old one")
    player.user.save()
    subscribe(Person(campaign, player.user), push_service)
    here = subscribe(player, push_service)
    new = dict.fromkeys(("new_password1", "new_password2"), "a ford at dusk")
    player.send(reverse("accounts:password"), {"old_password": "an old one", **new})

    assert [each.address for each in player.user.destinations.all()] == [here.url]


def test_mail_needs_a_confirmed_address_and_stops_with_one_click(player, signed_out, mail_server, whisper):
    assert "Add and confirm an address" in settings_of(player)
    player.send(reverse("notices"), {"mail_kinds": "whisper", "time_zone": "UTC"})
    assert not Destination.objects.exists()

    ask_for_mail(player)
    whisper("<b>Tom & Jerry</b> ßé")
    deliver()
    [mail] = mail_server.got
    assert (mail["To"], mail["Subject"]) == ("pip@morval.invalid", "Rhea whispers to you · The Marches")
    assert "<b>Tom & Jerry</b> ßé" in mail.get_content()
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"

    link = re.search(rf"signing in: {SITE}(\S+)", mail.get_content())[1]
    assert "Stop only this kind" in signed_out.open(link)
    assert len(player.user.destinations.get().user.preferences.mail_kinds) == 6
    signed_out.send(link, {"kind": "whisper"})
    ticked = settings_of(player).form("time_zone").fields["mail_kinds"]
    assert ticked == ["turn", "answer", "request", "report", "session"]

    choose(player, mail_kinds=["whisper"])
    one_click = re.fullmatch(rf"<{SITE}(\S+)>", mail["List-Unsubscribe"].strip())[1]
    assert Client(enforce_csrf_checks=True).post(one_click, {"List-Unsubscribe": "One-Click"}).status_code == 200
    whisper()
    deliver()
    assert len(mail_server.got) == 1


def test_mail_that_is_put_off_is_retried_and_mail_that_is_refused_is_not(player, mail_server, whisper):
    ask_for_mail(player)
    mail_server.to_recipient += ["550 No such user", "450 Greylisted"]
    mail_server.to_data += ["451 Try again"]
    whisper("refused")
    deliver(0)
    assert "The mail server refused your address (code 550)." in settings_of(player)

    whisper("put off")
    for seconds in (1, 10, 60):
        assert mail_server.got == []
        deliver(seconds)
    assert ["put off" in each.get_content() for each in mail_server.got] == [True]


def test_a_trial_goes_by_every_channel_even_in_quiet_hours_but_not_without_end(player, device, mail_server):
    ask_for_mail(player)
    start, end = ((timezone.now() + timedelta(hours=hours)).strftime("%H:%M") for hours in (-1, 1))
    assert choose(player, quiet_from=start).errors == {"quiet_until": "Give both times, or neither."}
    choose(player, quiet_from=start, quiet_until=end)
    settings_of(player).button("/trial/").send()
    assert "A trial is on its way" in settings_of(player)
    deliver(0)

    assert device.got[0]["title"] == mail_server.got[0]["Subject"] == "A trial notice from Morval"
    assert [player.send(reverse("trial-notice"), {}).status for _ in range(5)] == [302] * 4 + [409]


def test_a_lost_task_is_queued_again_and_a_fault_of_ours_holds_up_nothing(device, whisper, monkeypatch, caplog):
    whisper("one")
    whisper("two")
    DBTaskResult.objects.all().delete()
    outbox.tidy()
    faults, message_for = [KeyError()], sending.message_for

    def failing_once(notice):
        if faults:
            raise faults.pop()
        return message_for(notice)

    monkeypatch.setattr(sending, "message_for", failing_once)
    deliver()

    assert [each["body"] for each in device.got] == ["two"]
    assert "could not be sent" in caplog.text


@pytest.mark.django_db(transaction=True)
def test_a_service_that_hangs_holds_up_nobody_else_and_is_given_one_message_at_a_time(
    other_player, push_service, device, whisper, cluster_url
):
    olgas = subscribe(other_player, push_service)
    device.answers.append(HANG)
    with real_workers(cluster_url):
        for _ in range(3):
            whisper()
        until(lambda: device.requests)
        whisper(to="Olga")
        until(lambda: olgas.got)

        assert device.requests == 1
        assert Destination.objects.get(address=device.url).failure == ""
        push_service.closing.set()


@pytest.mark.django_db(transaction=True)
def test_the_health_check_notices_a_queue_that_is_stuck(client, device, whisper, settings):
    def health():
        return client.get("/health/").content.decode().strip()

    whisper()
    tasks, long_ago = DBTaskResult.objects.all(), timezone.now() - timedelta(minutes=5)
    assert health() == "ok"
    tasks.update(enqueued_at=long_ago, run_after=timezone.now() + timedelta(hours=8))
    assert health() == "ok"
    tasks.update(run_after=long_ago)
    assert health() == "queue stuck"

    settings.QUEUES = {"push": {"at_once": 1, "minutes": 2}}
    sending.wake(Destination.objects.get())
    tasks.filter(enqueued_at__gt=long_ago).update(status="RUNNING", started_at=timezone.now())
    assert health() == "ok"  # the first only waits its turn
    tasks.running().update(started_at=long_ago)
    assert health() == "queue stuck"


def test_the_site_can_be_installed(client, settings):
    manifest = client.get(reverse("manifest")).json()

    assert (manifest["display"], manifest["start_url"]) == ("standalone", "/")
    assert {"192x192", "512x512"} == {icon["sizes"] for icon in manifest["icons"]}
    for icon in manifest["icons"]:
        assert (settings.BASE_DIR / "static" / icon["src"].removeprefix(settings.STATIC_URL)).is_file()

from datetime import timedelta
from hashlib import sha256
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from psycopg import errors

from campaigns.models import Campaign, Member, Role
from campaigns.people import services as people
from morval_site.api.models import Token
from tests import factories
from tests.api import Program
from tests.morval_site.exchange.files import exported


def call(secret, path="/api/campaigns"):
    return Client().get(path, headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone(player, referee):
    form = player.get("tokens").form("name")
    secret = form.send(name="My <bot>").tree.css_first("#secret").attributes["value"]
    again, token = form.send(name="My <bot>"), Token.objects.get()

    assert "cannot be shown again" in again
    assert "My <bot> only reads" in player.get("tokens")
    assert secret not in again.everything + player.get("tokens").everything + str(Token.objects.values().get())
    assert token.digest == sha256(secret.encode()).hexdigest()
    [campaign] = call(secret).json()
    assert (campaign["name"], campaign["you"]["name"], campaign["may_write"]) == ("The Marches", "Pip", False)
    assert "My <bot>" not in referee.get("tokens")
    referee.post("tokens", revoke=token.pk)
    assert call(secret).status_code == 200
    player.post("tokens", revoke=token.pk)
    assert call(secret).status_code == 401


def test_a_member_has_at_most_ten(player):
    pages = [player.post("tokens", name="Bot") for _ in range(11)]
    assert [each.status for each in pages] == [200] * 10 + [422]


def test_anything_but_a_good_token_gets_401(player):
    secret = Program(player).token
    headers = ["", "Bearer", "Bearer ", f"Basic {secret}", secret, f"Bearer {secret}x", "Bearer é\udcff"]
    answers = [player.client.get("/api/campaigns", headers={"Authorization": each}) for each in headers]
    answers += [Client().get(f"/api/campaigns?token={secret}"), Client().post("/api/no/such/address")]

    assert {(each.status_code, each["WWW-Authenticate"], each.json()["code"]) for each in answers} == {
        (401, "Bearer", "no_token")
    }
    assert call(secret, player.url("home")).status_code == 302


def test_a_token_stays_dead_when_its_member_returns(campaign, referee, player, other_player):
    tokens = [Program(each).token for each in (player, other_player, referee)]
    people.remove(referee.member, uuid4(), player.member.pk)
    people.leave(other_player.member, uuid4())
    for each in (player, other_player):
        people.join(each.user, factories.InvitationFactory(campaign=campaign))

    assert [call(each).status_code for each in tokens] == [401, 401, 200]
    Campaign.objects.update(deleted_at=timezone.now())
    assert call(tokens[-1]).status_code == 401


def test_a_referee_who_plays_blind_gets_a_players_view(referee, prepared):
    program = Program(referee, encounter_id=prepared)
    assert program("read_encounter")["state"] == "preparing"

    Member.objects.filter(pk=referee.member.pk).update(role=Role.PLAYER, blind=True)

    assert program.error("read_encounter")["status"] == 404
    assert program("read_campaign")["you"]["role"] == "player"


def test_a_token_over_its_rate_is_told_how_long_to_wait(player, settings):
    settings.API_REQUESTS_PER_MINUTE = 3
    secret, other = Program(player).token, Program(player).token
    assert [call(secret).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert call(other).status_code == 200

    Token.objects.update(minute_began=timezone.now() - timedelta(seconds=45))
    refused = call(secret)
    assert (refused.json()["code"], 0 < int(refused["Retry-After"]) <= 15) == ("rate_limit", True)

    Token.objects.update(minute_began=timezone.now() - timedelta(seconds=60))
    assert [call(secret).status_code for _ in range(4)] == [200, 200, 200, 429]


def test_no_export_holds_a_token(referee):
    secret = Program(referee).token
    archive = ZipFile(BytesIO(exported(referee, "export-campaign")))
    everything = b"".join(archive.read(name) for name in archive.namelist())
    assert b"Rhea" in everything
    assert secret.encode() not in everything
    assert Token.objects.get().digest.encode() not in everything


@pytest.mark.parametrize(("cause", "answer"), [(errors.AdminShutdown(), (503, "unavailable")), (None, (500, "fault"))])
def test_a_failure_has_the_usual_shape_and_logs_no_token(player, monkeypatch, caplog, cause, answer):
    def fail(viewer):
        raise OperationalError from cause

    monkeypatch.setattr("morval_site.api.operations.campaigns.parties_for", fail)
    program = Program(player)
    program.client.raise_request_exception = False

    error = program.error("list_parties")

    assert (error["status"], error["code"]) == answer
    assert caplog.text
    assert program.token not in caplog.text

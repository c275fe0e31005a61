"""Leaving a campaign, handing it over, and deleting it."""

import time
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign
from campaigns.services import purge_deleted
from tests import factories
from tests.databases import url_of_test_database
from tests.morval_site.exchange.files import row_counts
from tests.morval_site.exchange.played import played_sample
from tests.servers import PATIENCE, Server
from tests.state import everything_stored, fresh


def restore(person):
    return person.send(reverse("restore-campaign", args=[person.campaign.pk]), {})


def deleted(campaign, **ago):
    Campaign.objects.filter(pk=campaign.pk).update(deleted_at=timezone.now() - timedelta(**ago))


def test_a_player_leaves_and_an_invitation_brings_them_back_to_their_character(referee, player, will, campaign):
    link, stream = factories.InvitationFactory(campaign=campaign).get_absolute_url(), player.watch()

    player.get("people").button("/leave/").send()
    assert (player.get("home").status, stream.next()) == (404, None)
    assert "Pip leaves the campaign" in referee.get("home")

    player.send(link, {})
    assert player.get("edit-card", will).status == 200


def test_the_last_referee_must_hand_over_before_leaving(referee, player, campaign):
    kept = factories.InvitationFactory(campaign=campaign, role="referee")
    assert "needs a referee" in referee.post("leave")

    referee.post("change-member", player.member, change="hand-over")

    assert [each.get("settings").status for each in (referee, player)] == [404, 200]
    assert fresh(kept).revoked
    assert referee.post("leave").status == 302


def test_a_deleted_campaign_is_closed_to_all_until_a_referee_restores_it(referee, player, removed, outsider, fight):
    link, stream = factories.InvitationFactory(campaign=referee.campaign).get_absolute_url(), player.watch(fight)
    before = everything_stored()

    referee.get("settings").button("/delete/").send()

    assert [each.get("home").status for each in (referee, player)] == [404, 404]
    assert (stream.next(), outsider.send(link, {}).status) == (None, 404)
    assert "unless a referee restores it" in player.open("/")
    assert [restore(each).status for each in (player, removed, outsider)] == [404] * 3

    referee.open("/").button("/restore/").send()
    assert player.get("table", fight).status == 200
    assert everything_stored() | {"entries": None} == before | {"entries": None}


def test_after_thirty_days_every_row_is_erased_and_no_other(referee, fight):
    before = row_counts()
    old = played_sample(referee.user, factories.UserFactory(), steps=0)
    referee.campaign = old

    deleted(old, days=29, hours=23)
    purge_deleted()
    assert restore(referee).status == 302

    deleted(old, days=30, minutes=1)
    assert restore(referee).status == 404
    purge_deleted()
    assert row_counts() == before


def test_a_running_server_erases_them_by_itself(transactional_db, cluster_url, campaign):
    deleted(campaign, days=31)

    with Server(database_url=url_of_test_database(cluster_url)) as server:
        patience = time.monotonic() + PATIENCE
        while Campaign.objects.exists() and time.monotonic() < patience:
            time.sleep(0.05)

    assert (Campaign.objects.count(), server.log) == (0, [])

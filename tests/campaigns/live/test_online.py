"""Who is online, as every process can tell it."""

from django.utils import timezone

from campaigns.live.models import OpenPage
from campaigns.live.open_pages import sweep
from campaigns.live.presence import FORGOTTEN_AFTER


def online(stream):
    stream.next()
    return stream.online


def test_someone_is_online_until_their_last_page_closes(referee, player, other_player, fight):
    watching = referee.watch(fight)
    pages = [player.watch(fight).watcher.page_id, player.watch().watcher.page_id]
    assert online(watching) == ["Pip", "Rhea"]
    assert "Olga away" in referee.get("home")

    sweep([], pages[:1])
    assert online(watching) == ["Pip", "Rhea"]
    sweep([], pages[1:])
    assert online(watching) == ["Rhea"]


def test_the_pages_of_a_killed_process_are_forgotten(referee, player, fight):
    kept, lost = referee.watch(fight), player.watch(fight)
    assert online(kept) == ["Pip", "Rhea"]
    OpenPage.objects.update(seen_at=timezone.now() - FORGOTTEN_AFTER)

    sweep([kept.watcher.page_id], [])

    assert online(kept) == ["Rhea"]
    assert lost.next() is None  # were its process only slow, the page would reconnect


def test_someone_coming_online_leaves_the_panel_alone(referee, player, fight):
    stream = referee.watch(fight)
    player.watch()

    assert online(stream) == ["Pip", "Rhea"]
    assert stream.panel is None


def test_pages_left_from_before_the_server_was_stopped_count_for_nothing(referee, player, fight):
    player.watch(fight)
    OpenPage.objects.update(seen_at=timezone.now() - FORGOTTEN_AFTER)

    assert "Pip away" in referee.get("home")

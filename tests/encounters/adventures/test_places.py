"""Places: writing them, finding them, and what players get of them."""

import zipfile
from io import BytesIO
from uuid import uuid4

import pytest

from campaigns.journal.services import Version, write_page
from encounters.adventures.places import add_places
from encounters.models import Place
from morval_site.exchange.player_copy import export_copy
from rules.refusal import Refusal
from tests.encounters.adventuring import press_undo, walk
from tests.encounters.boards import put
from tests.state import fresh


def test_a_pin_makes_a_lone_encounter_an_adventure_and_bad_input_loses_nothing(referee, prepared):
    referee.post("board", prepared, width=20, height=10)
    form = referee.get("new-place", prepared, points="25 4").form("title")
    assert form.send(title="Ford", notes="Deep").status == 204

    place = Place.objects.get()
    assert (place.key, place.pin, place.exit_name, fresh(prepared).adventure.name) == ("1", [20, 4], "", "The Ford")
    form = referee.get("new-place", prepared, points="1 1,2 2,3 3").form("title")
    taken = form.send(number="1", notes="Typed at length")
    assert "already has 1 Ford" in taken.errors["number"]
    assert "Typed at length" in taken
    assert "encloses nothing" in form.send(title="Line")
    assert Place.objects.count() == 1


def test_two_stale_forms_of_a_place_both_count(referee, mill):
    first, second = (referee.get("edit-place", mill.stairs).form("title") for _ in range(2))
    first.send(title="Steps")
    second.send(notes="Slippery")

    stairs = fresh(mill.stairs)
    assert (stairs.title, stairs.notes, stairs.leads_to, stairs.exit_name) == (
        "Steps",
        "Slippery",
        mill.foot,
        "Stairs down",
    )
    assert mill.foot.leads_to == stairs


def test_places_are_linked_and_searched_by_the_referee_alone(referee, player, mill):
    page = write_page(referee.member, uuid4(), Version("Rumours", text="Go by the [[Zzgate|gate]]"))
    referee.get("edit-place", mill.foot).form("title").send(number="9", title="Landing")

    gate = referee.get("place", mill.gate)
    assert f'<a href="{mill.foot.get_absolute_url()}" rel="noopener noreferrer">9 Landing</a>' in gate.html
    assert "Rumours" in gate
    assert "1 Zzgate" in referee.get("place", mill.foot)
    assert mill.gate.get_absolute_url() in referee.get("page", page).html
    assert mill.gate.get_absolute_url() in referee.get("search", q="zznote").html
    assert str(mill.gate.pk) not in player.get("page", page).html + player.get("search", q="zznote").html


def test_nothing_unread_reaches_a_player_and_a_label_waits_for_its_ground(referee, player, will, started):
    yard = started.yard
    referee.get("edit-place", started.stairs).form("title").send(title="Old steps", public=True)
    stream, copy = player.watch(yard), BytesIO()
    referee.get("edit-place", started.gate).form("title").send(notes="Zzchanged")
    assert stream.next() == ""

    routes = ("table", "recap", "shared-screen")
    pages = [player.get(each, yard) for each in routes] + [
        player.get(each) for each in ("home", "encounters", "log", "journal")
    ]
    pages += [player.get("search", q="z"), player.get("jump", q="z")]
    export_copy(player.member, copy)
    files = zipfile.ZipFile(copy)
    sent = "".join(page.everything for page in pages) + stream.first
    sent += "".join(files.read(name).decode() for name in files.namelist() if name.endswith("html"))
    for secret in (
        "Zz",
        "Old steps",
        "Stairs down",
        *(str(each.pk) for each in (started.gate, started.stairs, started.cellar)),
    ):
        assert secret not in sent
    assert player.get("table", started.cellar).status == player.post("take-exit", yard, started.stairs).status == 404

    walk(player, yard, will, "14 5")
    assert "Old steps · Stairs down" in stream.next()


def test_the_notes_at_hand_follow_the_party(referee, will, miste, started):
    def at_hand():
        html = referee.get("table", started.yard).html
        return [
            each for each in (started.gate, started.stairs) if f'data-card="{referee.url("place-notes", each)}"' in html
        ]

    assert at_hand() == [started.gate]
    put(referee, started.yard, will, "24 5")  # in the same passage
    put(referee, started.yard, miste, "30 3.5")  # behind a wall
    assert at_hand() == [started.stairs]


def test_what_is_shown_is_kept_by_those_who_were_shown_it_until_it_is_undone(referee, player, other_player, started):
    yard, form = started.yard, referee.get("place-notes", started.gate).form("to")
    assert form.send(source=started.gate, to=[player.member]).status == 204

    copy = referee.campaign.pages.get(copy_of=started.gate.pk)
    assert (copy.title, copy.text) == ("A wet yard.", "A **wet** yard.")
    assert "wet" in player.get("handout", copy)
    assert "wet" in player.get("recap", yard)
    assert other_player.get("page", copy).status == 404
    assert not any("wet" in page for page in (other_player.get("table", yard), other_player.get("search", q="yard")))

    form.send(source=started.gate)
    assert other_player.get("page-history", copy).status == 200
    press_undo(referee, yard)
    assert (player.get("page", copy).status, other_player.get("page", copy).status) == (200, 404)
    press_undo(referee, yard)
    assert player.get("page", copy).status == 404


def test_a_linked_handout_has_a_button_and_its_secret_passages_stay_behind(referee, player, started):
    letter = write_page(
        referee.member, uuid4(), Version("Letter", "handout", "Come at dusk. %%Zzforged%%", secret=True)
    )
    referee.get("edit-place", started.gate).form("title").send(notes="Under a stone: [[Letter]]")
    assert "Show Letter" in referee.get("place-notes", started.gate)

    referee.post("hand-out", started.yard, source=letter)
    assert referee.campaign.pages.get(copy_of=letter.pk).text.strip() == "Come at dusk."
    assert "Letter" in player.get("journal")
    assert player.get("page", letter).status == 404


def test_pins_stay_on_a_board_that_shrinks(referee, mill):
    referee.post("board", mill.yard, width=20, height=10)
    assert fresh(mill.stairs).pin == [20, 5]
    referee.post("board-undo", mill.yard)
    assert fresh(mill.stairs).pin == [30, 5]


def test_the_501st_place_and_the_21st_board_are_refused_by_name(referee, mill):
    add_places(referee.member, mill.cellar, [Place() for _ in range(497)])
    with pytest.raises(Refusal, match="no more than 500 places, and The Mill would have 501"):
        add_places(referee.member, mill.yard, [Place()])

    for _ in range(18):
        referee.campaign.encounters.create(adventure=mill.adventure, ground={})
    assert "no more than 20 boards" in referee.post("adventure", mill.adventure, add_board="yes", name="Attic")

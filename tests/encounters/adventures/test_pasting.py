"""Pasting notes, and the check and the booklet of what they make."""

from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile

from encounters.adventures import places
from encounters.board import services as board
from rules.adventure.triggers import When
from tests import factories
from tests.driver import Page
from tests.encounters.adventuring import add_place
from tests.encounters.effects.preparing import add_trigger
from tests.rules.notes.test_reading import TOWER
from tests.state import drawings_of, fresh


def preview(referee, encounter, text):
    return referee.post("paste-notes", encounter, text=text)


def test_notes_are_previewed_and_then_become_places_and_tables(referee, player, mill):
    page = preview(referee, mill.cellar, TOWER + "> <b>Wet</b> steps.")
    assert "An open D10, +1 for each helper" in page
    assert "<b>Wet" not in page.html
    assert mill.cellar.places.count() == 1

    form = page.form("text")
    done, again = form.send(confirm="yes"), form.send(confirm="yes")

    assert done.location == again.location == referee.url("board", mill.cellar) + "?pins"
    assert [each.key for each in mill.cellar.places.all()] == ["3", "1", "2", "5", "8", "11"]
    assert mill.cellar.places.get(key="11").read_aloud == "<b>Wet</b> steps."
    assert mill.cellar.throw_tables.get().place.title == "Lamp room"
    assert fresh(mill.adventure).notes.startswith("THE TOWER")
    assert "Added 5" not in player.get("log")


def test_pasting_again_changes_nothing_that_is_there(referee, mill):
    preview(referee, mill.cellar, TOWER).form("text").send(confirm="yes")
    by_key = {each.key: each for each in mill.cellar.places.all()}
    places.edit_place(referee.member, uuid4(), by_key["1"].pk, {"notes": "Mended."})
    places.edit_place(referee.member, uuid4(), by_key["8"].pk, {"key": "9"})
    places.set_deleted(referee.member, uuid4(), by_key["2"].pk, deleted=True)
    before = list(mill.cellar.places.values())

    page = preview(referee, mill.cellar, TOWER)
    assert "1 Jetty reads differently" in page
    assert "already here" in page.form("text").send(confirm="yes").errors["__all__"]
    preview(referee, mill.cellar, TOWER + "12) Cove").form("text").send(confirm="yes", also="1")

    *kept, jetty, cove = mill.cellar.places.values()
    assert kept == before
    assert (jetty["key"], jetty["notes"], cove["title"]) == ("1-2", "Rotten planks.", "Cove")
    assert mill.cellar.throw_tables.count() == 1


def test_a_file_is_read_and_bad_notes_are_refused_with_the_cause(referee, prepared):
    def upload(content):
        url = referee.url("paste-notes", prepared)
        return Page(referee, url, referee.client.post(url, {"file": SimpleUploadedFile("notes.txt", content)}))

    assert "not plain text" in upload(b"1. Gate\n\x81")
    assert "no notes" in preview(referee, prepared, " ")
    assert "no more than 500 places" in preview(referee, prepared, "\n".join(f"{n}. Cell" for n in range(1, 502)))
    assert fresh(prepared).adventure is None

    done = upload("1. Café".encode("utf-16")).form("text").send(confirm="yes")

    assert done.location == fresh(prepared).adventure.get_absolute_url()
    assert prepared.places.get().title == "Café"


def test_the_check_links_to_what_must_be_mended(referee, mill):
    assert "Nothing was found" in referee.get("check-adventure", mill.adventure)
    add_place(referee.member, mill.cellar, "Walled up", (15, 5))
    trigger = add_trigger(mill.yard, When("flag", subject="Alarm"))
    door = drawings_of(mill.yard)[-1]["id"]
    board.alter(referee.member, uuid4(), mill.yard.pk, door, {"locked": True, "key": "Mill key"})
    factories.add_figures(
        referee.member, mill.cellar, factories.TypeFactory(campaign=referee.campaign, kit={"Mill key": 1})
    )

    page = referee.get("check-adventure", mill.adventure)

    for words in ("No way leads there", "Mill key, is behind its own lock", "sets the flag “Alarm”"):
        assert words in page
    for url in (
        referee.url("board", mill.cellar),
        referee.url("feature", mill.yard, door),
        referee.url("edit-trigger", mill.yard, trigger),
    ):
        assert f'"{url}"' in page.html


def test_the_booklet_has_each_boards_map_places_tables_triggers_and_cards(referee, mill):
    preview(referee, mill.cellar, TOWER).form("text").send(confirm="yes")
    add_trigger(mill.yard, When("enters", str(mill.gate.pk)), name="The dog barks")
    factories.add_figures(
        referee.member, mill.cellar, factories.TypeFactory(campaign=referee.campaign, name="Wrecker"), 3
    )

    page = referee.get("booklet", mill.adventure)

    parts = [
        "1. Zzgate",
        "A wet yard",
        "The dog barks",
        "Stairs down: to 3 Zzfoot",
        "8. Lamp room",
        "only glass",
        "Wrecker × 3",
    ]
    assert sorted(parts, key=page.text.index) == parts
    assert page.html.count('class="key"') == 3
    assert "Wide Will" not in page

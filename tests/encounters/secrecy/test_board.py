"""The map, the names of drawings and clouds, judged by what a player can fetch."""

from io import BytesIO
from itertools import permutations

import pytest
from PIL import Image

from campaigns.models import Entry
from encounters.models import Encounter
from encounters.state.table import Table
from tests import factories
from tests.encounters.boards import draw, lay_without_sight, put, tile_urls, upload_map
from tests.state import fresh, last_entry


class Onlooker:
    """A player who fetches every map that is offered, and goes on trying each address that was ever offered."""

    def __init__(self, player, encounter):
        self.player, self.encounter, self.addresses = player, encounter, set()

    def colours(self, *pages):
        """Which halves of the map, "green" and "red", can be had now."""
        pages = pages or [self.player.get(route, self.encounter) for route in ("table", "shared-screen")]
        for page in pages:
            self.addresses |= set(tile_urls(page))
        found = set()
        for response in map(self.player.client.get, self.addresses):
            if response.status_code == 200:
                (_, red), (_, green), _ = Image.open(BytesIO(response.content)).convert("RGB").getextrema()
                found |= {name for name, most in (("red", red), ("green", green)) if most > 150}
        return found


def cover_the_right_half(referee, encounter):
    board = Table(fresh(encounter)).board
    return draw(referee, encounter, "veil", f"{board.width / 2} 0,{board.width} {board.height}")


def show_map(referee, encounter):
    assert referee.post("board", encounter, show_map="yes").status < 400


@pytest.fixture
def field(referee, prepared, bandits):
    lay_without_sight(referee, prepared, 30, 12)
    factories.start(referee.member, prepared)
    return prepared


STEPS = {
    "cover": cover_the_right_half,
    "upload": lambda referee, encounter: upload_map(referee, encounter, 45),
    "resize": lambda referee, encounter: referee.post("board", encounter, width=19.37, height=9),
}


@pytest.mark.parametrize("order", list(permutations(STEPS)), ids=" ".join)
def test_what_is_covered_never_reaches_a_player_in_whichever_order_the_board_is_made(referee, player, field, order):
    onlooker, started = Onlooker(player, field), last_entry()
    for step in order:
        STEPS[step](referee, field)
        assert "red" not in onlooker.colours(), step
    show_map(referee, field)
    assert onlooker.colours() == {"green"}

    for entry in Entry.objects.filter(pk__gt=started.pk).order_by("-pk"):
        assert referee.undo(entry).status == 204
        assert "red" not in onlooker.colours()


def test_undoing_a_resize_does_not_shift_the_map_from_under_what_was_drawn_since(referee, player, field):
    upload_map(referee, field, 45)
    referee.post("board", field, width=20)
    resize = last_entry()
    cover_the_right_half(referee, field)
    show_map(referee, field)

    referee.undo(resize)

    assert Table(fresh(field)).board.width == 45
    assert "red" not in Onlooker(player, field).colours()


def test_a_map_that_replaces_another_waits_to_be_shown_too(referee, player, field):
    upload_map(referee, field)
    show_map(referee, field)
    assert Onlooker(player, field).colours() == {"green", "red"}

    upload_map(referee, field)

    assert Onlooker(player, field).colours() == set()
    assert "Show the map to the players" in referee.get("table", field)
    assert "Show the map" not in player.get("table", field)


def test_no_step_of_a_replay_shows_what_was_covered_to_the_end(referee, player, prepared, bandits):
    lay_without_sight(referee, prepared, 30, 20)
    upload_map(referee, prepared)
    factories.start(referee.member, prepared)
    referee.end_move(prepared)
    cover_the_right_half(referee, prepared)
    referee.post("encounter-step", prepared, step="finish")

    steps = [player.get("replay", prepared, step=step) for step in (1, 2, 3)]

    assert Onlooker(player, prepared).colours(*steps) == {"green"}


@pytest.mark.parametrize(("kind", "points"), [("paved", "1 1,9 1,9 9"), ("door", "6 4,6 6"), ("high", "7 4,7 6")])
def test_a_drawings_name_is_the_referees_unless_shown(referee, player, field, will, kind, points):
    def sent():
        pages = player.get("table", field), player.get("shared-screen", field), player.look(field, will, "breach")
        return "".join(page.everything for page in pages)

    drawing = draw(referee, field, kind, points)
    referee.get("feature", field, drawing).form("name").send(name="Secret way to the vault")
    assert "Secret way to the vault" in referee.get("table", field)
    assert "vault" not in sent()

    referee.get("feature", field, drawing).form("name").send(name_shown=True)
    assert "Secret way to the vault" in sent()
    referee.get("feature", field, drawing).form("name").send(name_shown=False)
    assert "vault" not in sent()


def test_showing_a_doors_name_does_not_mend_it(referee, player, field):
    door = draw(referee, field, "door", "6 4,6 6")
    referee.act(field, None, "change_obstacle", obstacle=door, breached=True)

    referee.get("feature", field, door).form("name").send(name="Postern", name_shown=True)

    assert "Postern: breached" in player.get("table", field)


def test_a_door_that_was_named_before_names_could_be_kept_back_keeps_its_name_back(referee, player, field, will):
    door, name = draw(referee, field, "door", "6 4,6 6"), "Secret way to the vault"
    referee.get("feature", field, door).form("name").send(name=name)
    as_once_stored = {"id": door, "name": name, "strength": 6, "drawn": True}
    Encounter.objects.filter(pk=field.pk).update(ground={"obstacles": [as_once_stored]})

    page = player.look(field, will, "breach")

    assert "Door, strength 6" in page
    assert "vault" not in page.everything
    assert f"{name}, strength 6" in referee.look(field, will, "breach")


def test_a_trap_is_spotted_without_its_name(referee, player, field, will, dice):
    trap = draw(referee, field, "trap", "6 5")
    referee.get("feature", field, trap).form("name").send(name="Pit over the vault")
    put(referee, field, will, "5 5")
    dice(6)

    referee.post("settle", field, due=f"trap:{will.pk}:{trap}", choice=0, move=1)

    page = player.get("table", field)
    assert "Wide Will spots a trap" in page
    assert "vault" not in page.everything


@pytest.fixture
def witch(referee, campaign, field):
    values = {"spells": ("smoke_screen", "stun_gas"), "mpu_max": 30}
    witch = factories.CharacterFactory(campaign=campaign, like="Madame Miste", name="Zzwitch", values=values)
    factories.add_figures(referee.member, field, witch, hidden=True)
    return witch


@pytest.mark.parametrize("on_a_board", [True, False])
@pytest.mark.parametrize(("spell", "cloud"), [("smoke_screen", "A cloud of smoke"), ("stun_gas", "A cloud of gas")])
def test_a_hidden_casters_cloud_is_seen_and_the_caster_is_not(
    referee, player, field, witch, dice, spell, cloud, on_a_board
):
    if on_a_board:
        put(referee, field, witch, "20 5")
    dice(9)
    referee.act(field, witch, "cast", spell=spell, **{"towards": "", "spot": "18, 5"} if on_a_board else {})

    page = player.get("table", field)
    assert f"{cloud} appears" in page
    assert page.text.count(cloud) == 2  # in the log, and among what lies on the ground
    assert (f'aria-label="{cloud}"' in page.html) == on_a_board

    referee.act(field, None, "pass_moves", moves=20)
    later = player.get("table", field)
    assert f"{cloud} clears" in later
    for word in ("Zzwitch", "unseen", "Smoke Screen", "Stun Gas", str(witch.pk)):
        assert word not in page.everything + later.everything


def test_a_cloud_in_an_unrevealed_area_is_not_seen(referee, player, field, witch, dice):
    put(referee, field, witch, "20 5")
    cover_the_right_half(referee, field)
    stream = player.watch(field)
    dice(9)

    referee.act(field, witch, "cast", spell="smoke_screen", towards="", spot="22, 5")

    assert "Smoke Screen" in referee.get("table", field)
    assert stream.next() == ""

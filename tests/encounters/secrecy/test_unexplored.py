"""A dark dungeon, played with much in its unexplored rooms and with nothing. The player gets the same bytes."""

import difflib
import re
from io import BytesIO
from uuid import uuid4

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from msgspec.structs import replace
from PIL import Image

from encounters.play import services
from encounters.state.table import Table
from rules.board.state import Feature
from rules.registry import RULE_SETS
from tests import factories
from tests.campaigns.jobs.running import run_tasks
from tests.encounters.boards import GREEN, RED, drag, put, redraw, tile_urls
from tests.encounters.secrecy.test_with_and_without import Field, Loaded, campaign, in_lines  # noqa: F401
from tests.encounters.secrecy.watching import TOKENS, Spy
from tests.map_files import saved
from tests.state import fresh, last_entry

RANDOM = re.compile(
    r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|nonce=\S+|datetime=\S+|'Expires': '.*?'|data-digest=\S+"
)
MARKED_INCHES = "23.37"  # where a wall ends that nobody ever sees


class Dungeon(Field):
    """Two rooms with a door at 10 5 between them. All beyond 16″ across or 10″ down is unexplored."""

    def lay_out(self):
        ruleset, rules = self.referee.campaign.ruleset, self.referee.campaign.rules
        self.kinds, self.wall = ruleset.board.kinds_by_key(rules), ruleset.board.wall
        door = self.drawing("door", (10, 4), (10, 6), locked=False)
        self.door, self.south = door.id, self.drawing(self.wall, (0, 10), (16, 10))
        lights = [self.drawing("light", point) for point in ((7, 5), (13, 7))]
        self.known = (*(self.drawing(self.wall, (x, 0), (x, 10)) for x in (10, 16)), door, *lights)
        redraw(self.referee.member, self.encounter, (*self.known, self.south))
        self.referee.post("board-light", self.encounter, dark="on")
        put(self.referee, self.encounter, self.hero, "7 8")
        self.add("Far", "13 5")

    def drawing(self, key, *points, **more):
        kind = self.kinds[key]
        values = {each.name: each.default for each in kind.questions}
        return Feature(str(uuid4()), key, kind.shape, points, values=values, **more)

    def lay_secrets(self):
        self.far_door = self.drawing("door", (20, 4), (20, 5), locked=False, name="Zqdoor", name_shown=True)
        secrets = (
            self.far_door,
            self.drawing("secret_door", (6, 10), (7, 10), hidden=True, name="Zqsecret", name_shown=True),
            self.drawing(self.wall, (16, 7), (float(MARKED_INCHES), 7), name="Zqwall", name_shown=True),
            self.drawing(self.wall, (8, 10), (8, 14)),
            self.drawing(self.wall, (10, 0), (0, 0), (0, 10)),  # in the dark, they make a room of the hero's ground
            self.drawing("marsh", (16, 1), (19, 1), (19, 9), (16, 9), name="Zqmarsh", name_shown=True),
            self.drawing("daylight", (2, 10), (7, 10), (7, 14), (2, 14)),
            self.drawing("light", (17, 5)),
            self.drawing("trap", (18, 3), name="Zqtrap", name_shown=True),
        )
        longer = replace(self.south, points=((0, 10), (float(MARKED_INCHES), 10)))
        redraw(self.referee.member, self.encounter, (*secrets, *self.known, longer))
        self.add("Zqlurker", "19.4 4.5")
        self.add("Zqveiled", "7 10.6")
        self.add("Zqbeast", "18.4 4.5", side=factories.add_side(self.referee.member, self.encounter, "Zqside"))

    def take_steps(self, with_secrets):
        referee, player, encounter = self.referee, self.player, self.encounter
        self.look_about()
        self.note("into the wall", drag(player, encounter, self.hero, "7 12"))
        referee.end_move(encounter)
        self.note("up to the door", drag(player, encounter, self.hero, "9.4 5"))
        self.note("the door", player.post("door", encounter, self.door))
        opened = last_entry()
        if with_secrets:
            self.work_unseen()
        self.note("what was done unseen")
        self.look_about()
        self.read_questions()
        referee.undo(opened)
        self.note("undone")
        if with_secrets:
            self.spy.look_round_the_campaign()
        referee.post("encounter-step", encounter, step="finish")
        self.note("the recap", player.get("recap", encounter))
        last = player.get("replay", encounter).response.context["last"]
        self.note("the replay", player.get("replay", encounter, step=last - 1))

    def work_unseen(self):
        referee, encounter, lurker = self.referee, self.encounter, self.others["Zqlurker"]
        assert referee.post("door", encounter, self.far_door.id, figure=lurker).status == 204
        assert drag(referee, encounter, self.others["Zqveiled"], "5 12").status == 204
        if self.is_morval:
            referee.act(encounter, lurker, "engage", targets=self.others["Zqbeast"])
            assert Table(fresh(encounter)).scene[str(lurker.pk)].stance.foes

    def look_about(self):
        player, encounter = self.player, self.encounter
        for route in ("table", "shared-screen"):
            self.note(route, player.get(route, encounter))
        self.note("deeds", player.get("deeds", encounter, figure=self.hero))
        self.try_drags("6.5 12", "7 10.6", "19 4.5", "25 15", "12 5")

    def note(self, step, page=None):
        """Keep every byte of the answer to a step, and of the stream's next event."""
        for text in (page.everything if page else "", self.spy.follow(step)):
            self.spy.read(step, text)
            self.sent += [f"{step}: {line}" for line in RANDOM.sub("", TOKENS.sub("", text)).splitlines()]

    def spy_on(self, hidden):
        return Spy(self.player, self.hero, self.encounter, {*hidden, MARKED_INCHES})


@pytest.mark.parametrize("campaign", list(RULE_SETS), indirect=True)
def test_what_is_unexplored_changes_nothing_that_a_player_is_sent(referee, player, party, monkeypatch):
    dice = Loaded()
    monkeypatch.setattr(services, "server_dice", lambda: dice)
    dungeon = Dungeon(referee, player, party, dice)

    without, with_secrets = dungeon.play(with_secrets=False), dungeon.play(with_secrets=True)

    assert dungeon.spy.leaks == []
    differences = list(difflib.unified_diff(in_lines(without), in_lines(with_secrets), n=0, lineterm=""))
    assert not differences, "\n".join(each[:400] for each in differences[:20])
    assert "Far comes into view" in re.sub("[\u2066-\u2069]", "", " ".join(without))


@pytest.mark.parametrize("campaign", ["morval"], indirect=True)
def test_no_tile_at_any_level_has_a_pixel_of_an_unexplored_room(referee, player, party):
    dungeon = Dungeon(referee, player, party, None)
    encounter, picture = dungeon.encounter, Image.new("RGB", (1200, 800), RED)
    picture.paste(GREEN, (0, 0, 640, 400))
    upload = SimpleUploadedFile("map.png", saved(picture))
    referee.client.post(referee.url("board", encounter), {"picture": upload, "width": 30, "drawings": "keep"})
    run_tasks()
    referee.post("board-light", encounter, dark="off")
    factories.start(referee.member, encounter)
    put(referee, encounter, dungeon.hero, "13 8")
    whole, theirs = (tile_urls(each.get("table", encounter)) for each in (referee, player))

    def redness(person, url):
        """From the greenest pixel to the reddest, transparent ones too."""
        pixels = np.asarray(Image.open(BytesIO(person.client.get(url).content)).convert("RGB"), int)
        shades = pixels[..., 0] - pixels[..., 1]
        return shades.min(), shades.max()

    assert len(whole) > len(theirs) > 3
    assert redness(referee, whole[-1])[1] > 150
    assert [(url, red) for url in theirs if (red := redness(player, url)[1]) > 30] == []
    assert redness(player, theirs[-1])[0] < -150
    assert {player.client.get(url).status_code for url in set(whole) - set(theirs)} == {404}

"""The manual's bot, run as it is printed, in a process of its own and over HTTP."""

import re
import subprocess
import sys
from uuid import uuid4
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest

from campaigns.models import Entry
from encounters import services as encounters
from encounters.play import services
from encounters.post.services import set_pace
from rules.dice.sources import RandomDice
from tests import factories
from tests.api import Program, site_in_this_transaction
from tests.encounters.boards import lay_without_sight, place_of, put
from tests.encounters.secrecy.test_with_and_without import campaign  # noqa: F401
from tests.mythus.conftest import add_persona
from tests.servers import CHECKOUT

[BOT] = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs/api.md").read_text(), re.DOTALL)
MAX_LOOKS = 120


class Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


def set_the_fight(referee, player, party, *, on_a_board):
    game, by = referee.campaign, referee.member
    if game.ruleset_key == "morval":
        own = {"party": party, "controller": player.member}
        hero = factories.CharacterFactory(campaign=game, like="Sir Hardasbras", name="Hero", **own)
        foe = factories.CharacterFactory(campaign=game, like="Townsman")
    else:
        hero = add_persona(referee, "Hero", "Martial artist", party_id=party.pk, controller_id=player.member.pk)
        foe = add_persona(referee, "Watchman", "Watchman")
    fight = factories.EncounterFactory(by=by, party=party)
    factories.add_figures(by, fight, foe)
    if on_a_board:
        lay_without_sight(referee, fight, 40, 20)
        put(referee, fight, hero, "3 5")
        put(referee, fight, foe, "25 5")
    factories.start(by, fight)
    return fight, hero


def referee_the_fight(referee, program, fight):
    """Settle one thing that is due, or end the move, or finish the fight once a side is beaten."""
    now = program("read_encounter")
    if not all(side["standing"] for side in now["sides"]):
        encounters.finish(referee.member, uuid4(), fight.pk)
    elif due := [each for each in now["due"] if each["choices"]]:
        program("settle", key=due[0]["key"], move=now["move"])
    else:
        program("end_move", move=now["move"])


@pytest.mark.parametrize(
    ("campaign", "on_a_board", "by_post"),
    [("morval", False, False), ("morval", True, True), ("mythus", False, False)],
    indirect=["campaign"],
)
def test_the_bot_plays_a_figure_through_a_whole_fight(
    referee, player, party, on_a_board, by_post, settings, monkeypatch
):
    settings.ALLOWED_HOSTS = ["127.0.0.1", "testserver"]
    dice = RandomDice(1)
    monkeypatch.setattr(services, "server_dice", lambda: dice)
    fight, hero = set_the_fight(referee, player, party, on_a_board=on_a_board)
    if by_post:
        set_pace(referee.member, uuid4(), fight.pk, by_post=True, wait_minutes=0, goes_on=False)
    rhea, looks = Program(referee, encounter_id=fight), []

    def site_with_a_referee(environ, start_response):
        """The referee plays when the bot looks at the table again without having done anything."""
        if environ["PATH_INFO"].endswith(str(fight.pk)):
            if looks[-1:] == [Entry.objects.count()]:
                referee_the_fight(referee, rhea, fight)
            looks.append(Entry.objects.count())
        return site(environ, start_response)

    env = {"MORVAL_TOKEN": Program(player).token, "MORVAL_PAUSE": "0", "PYTHONUTF8": "1"}
    with (
        site_in_this_transaction() as site,
        make_server("127.0.0.1", 0, site_with_a_referee, handler_class=Quiet) as http,
    ):
        command = [sys.executable, "-S", "-c", BOT, f"http://127.0.0.1:{http.server_port}", "Hero"]
        http.timeout = 0.1
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as bot:
            while bot.poll() is None and len(looks) < MAX_LOOKS:
                http.handle_request()  # in this thread, and so in this test's transaction
            bot.kill()
            printed = bot.stdout.read()

    assert bot.returncode == 0, list(Entry.objects.order_by("id").values_list("kind", flat=True))
    assert sorted(side["standing"] for side in rhea("read_encounter")["sides"]) == [0, 1]
    assert Entry.objects.filter(author=player.member, kind__in=["fight", "act"]).exists()
    assert "Hero" in printed
    assert ("Pip is done" in printed) == by_post
    assert not on_a_board or place_of(fight, hero) != [3, 5]

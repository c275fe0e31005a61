"""Every operation that a player has, in a world with the referee's secrets and in one without. Both answer alike."""

import difflib
import re
from uuid import uuid4

import pytest

from campaigns.journal.services import Version, write_page
from encounters.play import services
from encounters.post.services import set_pace
from rules.registry import RULE_SETS
from tests import factories
from tests.api import Program
from tests.encounters.secrecy.test_with_and_without import Field, Loaded, campaign  # noqa: F401
from tests.morval_site.api.test_access import ACCESS
from tests.state import last_entry

AN_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
A_TIME = re.compile(r'"at": "[^"]*"')


class FieldByApi(Field):
    def lay_out(self):
        super().lay_out()
        self.program = Program(self.player, encounter_id=self.encounter)

    def lay_secrets(self):
        super().lay_secrets()
        factories.EncounterFactory(by=self.referee.member, name="Zqgaol")

    def ask(self, name, **values):
        response = self.program.send(name, **values)
        self.spy.read(name, text := response.content.decode())
        self.sent.append(f"{name}: {response.status_code} {text}")
        return response.json()

    def take_steps(self, with_secrets):
        by, hero = self.referee.member, self.hero
        page = write_page(by, uuid4(), Version("Open", "other", "Words.\n" + "%% Zqpassage %%" * with_secrets))
        secret = write_page(by, uuid4(), Version("Zqpage", "other", "", secret=True)).pk if with_secrets else uuid4()
        self.ask("move_figure", figure=hero, start=[3, 5], to=[5.4, 5], move=1)
        deed = self.ask("list_deeds", figure=hero, door=self.door)["deeds"][0]
        [start] = [each["at"] for each in self.ask("read_board")["tokens"] if each["movable"]]
        self.ask("take_deed", figure=hero, start=start, move=1, key=deed["key"], door=self.door, guard=deed["guard"])
        self.ask("move_figure", figure=hero, start=start, to=[7.5, 5], move=1)
        cursor = self.ask("chat", text="Who goes there?")["entries"][0]["id"]
        if with_secrets:
            self.work_unseen()
        self.ask("read_log", after=cursor, limit=1)
        self.ask("read_log", after=last_entry().uuid if with_secrets else uuid4())
        for each in (page, secret):
            self.ask("read_page", page_id=each)
        self.look_round()
        for each in (hero, self.others["Far"], self.others["Zqbeast"] if with_secrets else uuid4()):
            self.ask_about(each)
        self.try_the_rest()

    def look_round(self):
        lists = ("list_campaigns", "list_parties", "list_cards", "list_pages", "list_encounters")
        for name in (*lists, "read_campaign", "read_encounter", "read_board", "read_log"):
            self.ask(name)
        self.ask("measure_move", figure=self.hero, x=13, y=5)
        for offer in self.ask("list_actions", figure=self.hero):
            if not offer["group"]:  # the pages' own test compares the questions of all the others
                self.ask("read_action", action=offer["key"], figure=self.hero)

    def ask_about(self, who):
        self.ask("read_figure", figure_id=who)
        self.ask("read_card", card_id=who)
        for name in ("read_kit", "read_purse"):
            self.ask(name, holder_id=who)
        for name in ("list_actions", "list_deeds"):
            self.ask(name, figure=who)
        self.ask("price_due", key=f"melee:{getattr(who, 'pk', who)}:1")
        aim = {"action": "fight", "answers": {"targets": [who]}}
        if not self.is_morval:
            aim = {"action": "act", "answers": {"target": who}}
        self.ask("price_action", figures=[self.hero], **aim)
        self.ask("take_action", figures=[self.hero], move=1, **aim)

    def try_the_rest(self):
        for due in self.ask("read_encounter")["due"]:
            self.ask("price_due", key=due["key"])
        self.ask("settle", move=1, key=f"trap:{self.hero.pk}")
        self.ask("give_dice", throw_id=uuid4(), step="", answer="one")
        self.ask("walk", figure=self.hero, start=[7.5, 5], to=[3, 5], move=1)
        self.ask("take_exit", exit_id=uuid4())
        self.ask("take_back_request", entry=last_entry().uuid)
        self.ask("play_by_orders", move=2, figures=[self.hero])
        set_pace(self.referee.member, uuid4(), self.encounter.pk, by_post=True, wait_minutes=0, goes_on=False)
        self.ask("read_campaign")
        self.ask("cancel_held", held_id=uuid4())
        self.ask("say_done", move=1)
        self.ask("read_encounter")


def in_lines(sent):
    """Without the times, and with each id replaced by the order in which it came."""
    order = {}
    text = AN_ID.sub(lambda found: f"id{order.setdefault(found[0], len(order))}", A_TIME.sub("", "\n".join(sent)))
    return text.replace("{", "\n{").splitlines()


@pytest.mark.parametrize("campaign", list(RULE_SETS), indirect=True)
def test_secrets_change_nothing_that_a_players_program_is_told(referee, player, party, monkeypatch):
    dice = Loaded()
    monkeypatch.setattr(services, "server_dice", lambda: dice)
    field = FieldByApi(referee, player, party, dice)
    field.program("list_encounters")  # lays the standing table

    without, with_secrets = field.play(with_secrets=False), field.play(with_secrets=True)

    assert field.program.called == set(ACCESS["member"])
    assert field.spy.leaks == []
    differences = list(difflib.unified_diff(in_lines(without), in_lines(with_secrets), n=0, lineterm=""))
    assert not differences, "\n".join(each[:500] for each in differences[:30])
    assert "Hero opens the door" in "".join(without)

"""The same steps on a board, played with the referee's secrets and without. The player is sent the same both times."""

import difflib
import re
from uuid import uuid4

import pytest
from django.db import transaction

from campaigns.log.undoing import undo
from campaigns.models import Entry
from encounters.play import services
from encounters.play.due import due_for
from encounters.play.offers import actions_for
from encounters.play.orders import questions
from encounters.state.table import Table
from rules.dice.sources import Dice, Face
from rules.registry import RULE_SETS
from tests import factories
from tests.driver import words
from tests.encounters.boards import drag, draw, put, tokens
from tests.encounters.secrecy.watching import Spy
from tests.mythus.conftest import add_persona
from tests.state import fresh, last_entry

# The time of day, and the random ids of a stream's event and of its page.
NEVER_THE_SAME = re.compile(r'\d\d?:\d\d|\bid: [-\w]{36}|"page": "\w+"')


@pytest.fixture
def campaign(db, request):
    return factories.CampaignFactory(ruleset_key=request.param)


class Loaded(Dice):
    """Dice that fall the same however many are thrown in secret."""

    high = True

    def face(self, die):
        return Face(die, max(die.faces) if self.high else min(die.faces))


class Field:
    """The hero stands at 3 5, west of a door at 6 5. The unrevealed area is a strip across the room beyond it.

    One foe in view stands beyond the strip, at 16 5, and another on this side of it, at 8 13.
    """

    def __init__(self, referee, player, party, dice):
        self.referee, self.player, self.dice = referee, player, dice
        self.is_morval = referee.campaign.ruleset_key == "morval"
        spells = {"spells": tuple(getattr(referee.campaign.rules, "spells", ())), "mpu_max": 30}
        if self.is_morval:
            make, campaign = factories.CharacterFactory, referee.campaign
            own = {"party": party, "controller": player.member}
            self.hero = make(campaign=campaign, like="Madame Miste", name="Hero", values=spells, **own)
            likes = {"Far": "Bandit", "Near": "Tiger", "Zqbeast": "Tiger", "Zqlurker": "Bandit", "Zqaway": "Bandit"}
            self.others = {name: make(campaign=campaign, like=like, name=name) for name, like in likes.items()}
            self.others["Zqveiled"] = make(campaign=campaign, like="Madame Miste", name="Zqveiled", values=spells)
        else:
            own = {"party_id": party.pk, "controller_id": player.member.pk}
            self.hero = add_persona(referee, "Hero", "Martial artist", {"Dagger": 3}, **own)
            names = ("Far", "Near", "Zqbeast", "Zqlurker", "Zqaway", "Zqveiled")
            self.others = {name: add_persona(referee, name, "Watchman") for name in names}
        self.encounter = encounter = factories.EncounterFactory(by=referee.member, party=party)
        referee.post("board", encounter, width=30, height=20)
        referee.post("board-light", encounter, sight="off")
        self.lay_out()
        player.get("home")  # signs in, which must outlast each play

    def lay_out(self):
        referee, encounter = self.referee, self.encounter
        draw(referee, encounter, referee.campaign.ruleset.board.wall, "6 0,6 20")
        self.door = draw(referee, encounter, "door", "6 4,6 6")
        draw(referee, encounter, "veil", "11 0,14 8")
        draw(referee, encounter, "door", "18 2,18 4")
        put(referee, encounter, self.hero, "3 5")
        self.add("Far", "16 5")
        self.add("Near", "8 13")

    def spy_on(self, hidden):
        return Spy(self.player, self.hero, self.encounter, hidden)

    def add(self, name, place, **how):
        factories.add_figures(self.referee.member, self.encounter, self.others[name], **how)
        if place:
            put(self.referee, self.encounter, self.others[name], place)

    def lay_secrets(self):
        referee, encounter = self.referee, self.encounter
        friends = encounter.sides.first()
        self.add("Zqbeast", "4.5 5", hidden=True)  # in the hero's way
        self.add("Zqlurker", "9 6.5", hidden=True, side=friends)  # near the foe
        self.add("Zqaway", "", hidden=True, side=friends)
        self.add("Zqveiled", "13.5 1")
        wall = "inner_wall" if self.is_morval else "wall"
        for kind, points in ((wall, "12 0.5,12 7.5"), ("marsh", "11 1,13 1,13 7,11 7"), ("trap", "7 5")):
            drawing = draw(referee, encounter, kind, points)
            referee.get("feature", encounter, drawing).form("name").send(name="Zqdrawing")

    def play(self, *, with_secrets):
        """Return all that the player was sent, and leave the database as it was."""
        with transaction.atomic():
            if with_secrets:
                self.lay_secrets()
            factories.start(self.referee.member, self.encounter)
            hidden = {str(each.pk) for name, each in self.others.items() if name.startswith("Zq")}
            self.spy, self.sent = self.spy_on(hidden), []
            self.take_steps(with_secrets)
            transaction.set_rollback(True)
        return self.sent

    def take_steps(self, with_secrets):
        referee, player, encounter, started = self.referee, self.player, self.encounter, last_entry()
        self.try_drags("4.5 5", "8 5", "11.5 5", "13 5", "3 19")
        self.note("into the door", drag(player, encounter, self.hero, "8 5"))
        self.note("a door from afar", player.post("door", encounter, self.door))
        self.note("up to the door", drag(player, encounter, self.hero, "5.4 5"))
        self.note("the door", player.post("door", encounter, self.door))
        self.note("over the trap", drag(player, encounter, self.hero, "7.5 5"))
        if with_secrets:
            self.work_unseen()
        self.note("what was done unseen")
        self.read_questions()
        self.try_drags("11.5 5", "13 5", "16 5", "9 9")
        self.note("into the unknown", drag(player, encounter, self.hero, "13 5"))
        referee.end_move(encounter)
        self.note("towards the foe", drag(player, encounter, self.hero, "8 9"))
        for due in due_for(fresh(player.member), Table(fresh(encounter))):
            if due.choices:
                self.note(due.text, player.post("settle", encounter, due=due.key, choice=0, move=2))
        referee.post("figure", encounter, self.hero, step="hide")
        put(referee, encounter, self.hero, "9 4")
        self.read_questions()
        page = player.get("table", encounter)
        self.note("the table", page)
        self.sent.append(f"tokens: {tokens(page)}")
        for entry in Entry.objects.filter(pk__gt=started.pk, undone=False).order_by("-pk"):
            undo(referee.member, uuid4(), entry.uuid, entry.uuid)
        self.note("undone")

    def work_unseen(self):
        """A hidden figure moves, the trap goes unspotted, and gas fills a corner of the unrevealed area."""
        referee, encounter = self.referee, self.encounter
        assert drag(referee, encounter, self.others["Zqlurker"], "9 9").status == 204
        if self.is_morval:
            referee.act(encounter, self.others["Zqveiled"], "cast", spell="stun_gas", towards="", spot="13, 3")
            assert fresh(encounter).ground["areas"]
            self.dice.high = False
            trap = next(each for each in Table(fresh(encounter)).due if each.key.startswith(f"trap:{self.hero.pk}"))
            assert referee.post("settle", encounter, due=trap.key, choice=0, move=1).status < 400
            self.dice.high = True

    def note(self, step, page=None):
        """Keep the answer to a step, the stream's next event, and what is now due from the player."""
        if page:
            self.spy.read(step, page.everything)
            self.sent.append(f"{step}: {page.status} {page.notice} {page.text}")
        self.sent.append(f"{step}, stream: {words(self.spy.follow(step))}")
        self.sent += [f"{step}, due: {each}" for each in due_for(self.player.member, Table(fresh(self.encounter)))]

    def try_drags(self, *places):
        for place in places:
            preview = self.player.get("move-figure", self.encounter, figure=self.hero, to=place)
            assert preview.status == 200
            self.sent.append(f"preview of {place}: {preview.html}")

    def read_questions(self):
        """Each action's refusal, or its questions with their options and distances. For Cast, those of each spell."""
        if not self.is_morval:  # where an aim is measured only once it is chosen
            self.note("an aim", self.player.look(self.encounter, self.hero, "act", target=self.others["Far"]))
        member, hero = fresh(self.player.member), str(self.hero.pk)
        table = Table.of(member, self.encounter.pk)
        for action in actions_for(member, table, hero):
            self.sent.append(f"{action.key}: {action.why_not(table.scene, table.scene[hero])}")
            for spell in table.scene.rules.spells if action.key == "cast" else [None]:
                values = {}
                for spec in questions(member, table, action, hero, values):
                    values[spec.name] = spell if spec.name == "spell" and spell else spec.default
                    self.sent.append(f"{action.key} {spell}: {spec}")


def in_lines(sent):
    return [line for each in sent for line in NEVER_THE_SAME.sub("", each).split("data:") if line.strip()]


@pytest.mark.parametrize("campaign", list(RULE_SETS), indirect=True)
def test_what_has_no_outward_effect_changes_nothing_that_a_player_is_sent(referee, player, party, monkeypatch):
    dice = Loaded()
    monkeypatch.setattr(services, "server_dice", lambda: dice)
    field = Field(referee, player, party, dice)

    without, with_secrets = field.play(with_secrets=False), field.play(with_secrets=True)

    assert field.spy.leaks == []
    differences = list(difflib.unified_diff(in_lines(without), in_lines(with_secrets), n=0, lineterm=""))
    assert not differences, "\n".join(each[:700] for each in differences[:40])
    expected = ["The door is in the way", "Hero opens the door", "yet to reveal", "beyond what has been revealed"]
    if field.is_morval:
        expected += ["Hero stops at the sight of Near", "Terror of Near"]
    told = re.sub("[\u2066-\u2069]", "", " ".join(without))
    assert [each for each in expected if each not in told] == []

"""Many actions for one press work on one table, which is kept in memory between them."""

from uuid import uuid4

import pytest
from django.db import transaction

from campaigns.log.recording import record
from campaigns.models import Entry
from encounters.board.laying import lay_from_file
from encounters.models import Figure
from encounters.play import services
from encounters.play.offers import ID_SEPARATOR
from encounters.play.orders import Order
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.dice.sources import RandomDice
from rules.morval.melee.actions import Fight
from tests import factories
from tests.dungeons import dungeon, room_centres
from tests.state import fresh, game_state


@pytest.fixture
def brawl(referee, bandit_type):
    """Eight pairs, each locked in melee."""
    brawl = factories.EncounterFactory(by=referee.member)
    sides = [factories.add_figures(referee.member, brawl, bandit_type, 8, side=each) for each in brawl.sides.all()]
    factories.start(referee.member, brawl)
    for one, other in zip(*sides, strict=True):
        referee.act(brawl, one, "engage", targets=other)
    return brawl


def test_settle_all_leaves_what_settling_each_in_turn_does(referee, brawl, monkeypatch):
    def one_by_one():
        while due := next((each for each in Table(fresh(brawl)).due if each.routine and each.choices), None):
            services.settle(referee.member, uuid4(), brawl.pk, 1, due.key, 0)

    def all_at_once():
        referee.post("settle", brawl, all=referee.get("table", brawl).response.context["all_due"])

    results = []
    for settle in (one_by_one, all_at_once):
        dice = RandomDice(3)
        monkeypatch.setattr(services, "server_dice", lambda dice=dice: dice)
        with transaction.atomic():
            settle()
            results.append((game_state(), list(Entry.objects.order_by("id").values_list("kind", "story", "changes"))))
            transaction.set_rollback(True)

    assert results[0] == results[1]
    assert {"fight", "morale"} <= {kind for kind, *_ in results[0][1]}


def test_the_table_is_loaded_once_however_many_act(referee, brawl, monkeypatch):
    everyone = ID_SEPARATOR.join(Table(fresh(brawl)).figures)
    throws = referee.order(brawl, everyone, "plain_throw", needs=5)
    due = referee.get("table", brawl).response.context["all_due"]
    dice = RandomDice(3)
    monkeypatch.setattr(services, "server_dice", lambda: dice)
    loaded, load = [], Table.__init__
    monkeypatch.setattr(Table, "__init__", lambda table, encounter: loaded.append(load(table, encounter)))

    for url, fields in ((throws.url, throws.fields | {"do": "throw"}), (referee.url("settle", brawl), {"all": due})):
        before = Entry.objects.count()
        loaded.clear()
        referee.send(url, fields)
        assert Entry.objects.count() - before > 4
        assert len(loaded) == 1


def test_a_table_that_follows_a_batch_in_the_dark_is_as_if_loaded(referee, party, will, bandit_type, monkeypatch):
    """Each pair fights in a room of its own, so that whoever kills one of the party goes out of its sight."""
    fight = factories.EncounterFactory(by=referee.member, party=party)
    for side, count in zip(fight.sides.all(), (5, 6), strict=True):
        factories.add_figures(referee.member, fight, bandit_type, count, side=side)
    board = dungeon(segments=120, dark=True)
    lay_from_file(referee.member, uuid4(), fight.pk, board, None, may_replace=False)
    sides = [list(side.figures.all()) for side in fight.sides.all()]
    for across, rows in enumerate(sides):
        for row, (x, y) in zip(rows, room_centres(board), strict=False):
            Figure.objects.filter(pk=row.pk).update(at=[x - across, y])
    factories.start(referee.member, fight)
    dice, sights = RandomDice(1), set()
    monkeypatch.setattr(services, "server_dice", lambda: dice)

    def decide(member):
        table = Table.of(member, fight.pk)
        follower = Follower(table)
        for ours, theirs in zip(*sides, strict=False):
            command = Fight(actor=str(ours.character_id), targets=(str(theirs.character_id),))
            yield from follower.follow_each(services.carry_out(member, table, Order(command)))
            loaded = Table(fresh(fight))
            assert (table.scene, table.shown_cast) == (loaded.scene, loaded.shown_cast)
            assert table.routine_due() == [each for each in loaded.due if each.routine and each.choices]
            sights.add(table.shown_sight.out_of_sight)

    record(referee.member, uuid4(), decide)
    assert len(sights) > 1

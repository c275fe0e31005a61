"""What figures were told and remember, as it is stored, hidden, undone and copied."""

from uuid import uuid4

import pytest

from encounters import services
from encounters.board.knowing import known_scene
from encounters.models import Encounter, UnfinishedThrow
from encounters.play.dependents import dependents
from encounters.play.orders import Order
from encounters.play.services import act
from encounters.state.arrangement import arrange
from encounters.state.table import Table
from rules.engine.briefs import Brief
from tests import factories
from tests.encounters.boards import drag, draw, put, tokens
from tests.morval_site.exchange.files import exported, upload
from tests.state import last_entry


def tell(referee, encounter, who, **orders):
    def change(arrangement):
        arrangement.give_orders(arrangement.figure(who.pk), Brief(**orders))
        arrangement.say("Orders are given", secret=True)

    arrange(referee.member, uuid4(), encounter.pk, change)


def figure(referee, encounter, who):
    return Table.of(referee.member, encounter.pk).scene[str(who.pk)]


@pytest.fixture
def guarded(referee, laid, bandits):
    """A wall hides the party from a guard, its escort and a sleeper."""
    draw(referee, laid, "inner_wall", "7 0,7 10")
    tell(referee, laid, bandits[0], duty="guard")
    tell(referee, laid, bandits[1], duty="protect", whom=str(bandits[0].pk))
    tell(referee, laid, bandits[2], duty="sleep")
    put(referee, laid, bandits[2], "28 18")
    factories.start(referee.member, laid)
    return laid


def test_being_noticed_is_secret_and_is_undone_without_later_moves(referee, player, guarded, bandits, will, knight):
    stream = player.watch(guarded)
    drag(referee, guarded, knight, "6 12")
    noticed = last_entry()
    assert figure(referee, guarded, bandits[0]).mind.awareness == "hunting"
    assert "notices" in referee.get("table", guarded)
    page = player.get("table", guarded)
    assert not any(word in page.html + stream.next() for word in (" notices ", "hunting", "alarm"))
    assert "asleep" in page
    assert 'class="cross"' not in page.html
    known = known_scene(player.member, Table.of(player.member, guarded.pk))[str(bandits[0].pk)]
    assert (known.brief.duty, known.mind.awareness) == ("", "unaware")

    drag(player, guarded, will, "4 4")
    unrelated = last_entry()
    assert dependents(guarded.campaign, [noticed]) == []
    referee.undo(noticed)

    assert figure(referee, guarded, bandits[0]).mind.awareness == "unaware"
    assert figure(referee, guarded, will).at == (4, 4)
    referee.undo(unrelated)
    assert figure(referee, guarded, will).at == (5, 5)


def test_a_sleepers_throw_takes_a_real_die_and_can_be_overruled(referee, player, guarded, bandits, will):
    put(referee, guarded, will, "24 18")
    assert "may wake and notice Wide Will" in referee.get("table", guarded)
    assert "notice" not in player.get("table", guarded).text

    referee.act(guarded, bandits[2], "notice", do="type")
    url = referee.url("give-die", guarded, UnfinishedThrow.objects.get())
    referee.get("table", guarded).form("step", url).send(face=1)
    assert figure(referee, guarded, bandits[2]).asleep
    assert "notice" not in player.get("table", guarded).text

    referee.get("overrule", last_entry()).form("through").send(face=6)
    assert figure(referee, guarded, bandits[2]).mind.awareness == "hunting"


def test_one_who_leaves_by_the_edge_is_seen_to_go_and_can_be_brought_back(referee, player, guarded, bandits):
    put(referee, guarded, bandits[0], "14 0.2")
    leaver = str(bandits[0].pk)

    act(referee.member, uuid4(), guarded.pk, lambda member, table: Order(table.ruleset.board.leave(actor=leaver)))

    page = player.get("table", guarded)
    assert "Bandit 1 leaves the field" in page
    assert leaver not in tokens(page)
    referee.undo(last_entry())
    assert leaver in tokens(player.get("table", guarded))


def test_orders_go_with_a_copy_and_an_export_and_memories_only_with_the_export(referee, guarded, bandits, knight):
    drag(referee, guarded, knight, "6 12")

    copy = services.copy(referee.member, uuid4(), guarded.pk)
    upload(referee, exported(referee))

    imported = Encounter.objects.exclude(campaign=guarded.campaign).get(name=guarded.name)
    for encounter, awareness in ((copy, "unaware"), (imported, "hunting")):
        by_duty = {each.brief.duty: each for each in Table(encounter).scene.figures.values()}
        assert by_duty["protect"].brief.whom == by_duty["guard"].id != str(bandits[0].pk)
        assert by_duty["guard"].mind.awareness == awareness

from uuid import uuid4

import pytest

from campaigns.journal.models import JournalPage
from characters.belongings.services import change_kit
from tests.encounters.boards import draw, put
from tests.factories import CharacterFactory, add_figures
from tests.state import last_entry


def recap(person, fight):
    return person.get("recap", fight).response.context["recap"]


@pytest.fixture
def lurker(referee, campaign, fight):
    character = CharacterFactory(campaign=campaign, name="Xyzzy")
    add_figures(referee.member, fight, character, hidden=True)
    referee.act(fight, character, "set_status", harm="dead")
    return character


def test_it_tells_who_fell_and_what_it_cost_and_leaves_out_what_was_undone(referee, player, fight, will, bandits, dice):
    dice(7, 3, 7, 3)
    player.act(fight, will, "fight", targets=bandits[1])
    referee.undo(last_entry())
    player.act(fight, will, "fight", targets=bandits[0])
    referee.end_move(fight)
    referee.act(fight, will, "set_status", harm="wounded")
    will.items.create(name="Torch", count=3)
    change_kit(player.member, uuid4(), will.pk, "Torch", -2)
    player.post("chat", fight, text="Pizza?")
    referee.post("encounter-step", fight, step="finish")

    told = recap(player, fight)

    assert told.moves[0].sentences == ["The Ford begins.", "Wide Will kills Bandit 1."]
    assert (told.fallen, told.hurt) == (["Bandit 1: dead"], ["Wide Will: wounded"])
    assert told.costs == ["Wide Will used or lost Torch × 2"]
    assert "Pizza" not in player.get("recap", fight)


def test_it_leaves_out_bookkeeping(referee, fight, will, bandits):
    referee.post("board", fight, width=30, height=20)
    draw(referee, fight, "door", "1 1,1 2")
    put(referee, fight, will, "5 5")
    for step in ("lead", "reveal_card", "remove"):
        referee.post("figure", fight, bandits[0], step=step)
    referee.act(fight, will, "set_status", fatigue=1)
    referee.act(fight, None, "place_obstacle")

    assert recap(referee, fight).moves[0].sentences == ["The Ford begins.", "Bandit 1 leaves."]


def test_what_happens_afterwards_is_no_part_of_it(referee, player, fight, will, between_fights):
    referee.act(fight, will, "set_status", harm="wounded")
    referee.post("encounter-step", fight, step="finish")
    before = recap(player, fight)

    referee.act(between_fights, will, "set_status", harm="dead")

    assert recap(player, fight) == before


def test_a_hidden_figure_is_in_the_referees_recap_alone(referee, player, fight, lurker):
    assert recap(referee, fight).fallen == ["Xyzzy: dead"]
    for route in ("recap", "session-note"):
        assert "Xyzzy" not in player.get(route, fight).everything


def test_the_referees_session_note_keeps_its_secrets(referee, player, fight, lurker):
    referee.get("session-note", fight).form("title").send()

    note = JournalPage.objects.get(title="The Ford", kind="session")
    assert "Xyzzy: dead" in referee.get("page", note)
    assert "The Ford begins" in player.get("page", note)
    assert "Xyzzy" not in player.get("page", note).everything

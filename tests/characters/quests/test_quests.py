"""A quest's steps and its reward."""

from uuid import uuid4

import pytest

from campaigns.journal.services import Version, write_page
from campaigns.journal.steps import steps_in
from tests.state import fresh, game_state, last_entry

TEXT = """The reeve wants it by the new moon.

- [x] Take the chest
- [ ] Cross the ford %%the MARKER waits%%
- [ ] Knock

:::secret
- [ ] Learn of the MARKER
:::"""


@pytest.fixture
def quest(referee):
    return write_page(referee.member, uuid4(), Version("The silver", "quest", TEXT))


def ticks(page):
    return [each.done for each in steps_in(fresh(page).text)]


def press(person, page, number):
    button = person.get("page", page).tree.css("[role=checkbox]")[number].attributes
    return lambda: person.send(button["hx-post"], {button["name"]: button["value"]})


def set_reward(referee, quest, **answers):
    return referee.get("quest-reward", quest).form("coins").send(**answers)


def test_a_player_ticks_and_adds_steps_and_never_gets_the_secret_ones(referee, player, quest):
    stale = press(player, quest, 1)
    player.post("quest-steps", quest, words="Get paid")
    press(referee, quest, 3)()

    assert stale().status == stale().status == 204

    assert ticks(quest) == [True, True, False, True, False]
    assert fresh(quest).text.count("MARKER") == 2
    assert "2 of 4 steps" in player.get("home")
    assert "Next: Knock" in player.get("camp")
    assert "3 of 5 steps" in referee.get("home")
    assert not any("MARKER" in each.everything for each in (player.get("home"), player.get("page", quest)))
    assert player.post("quest-steps", quest, untick=steps_in(fresh(quest).text)[3].key).status == 409


def test_the_reward_is_given_once_in_one_click_and_can_be_undone(referee, player, quest, party, will, miste):
    set_reward(referee, quest, experience=2, coins="3 pfenni", items="2 x torch\nrope", favour="a free bed")
    before, give = game_state(), referee.get("page", quest).button("/give/")

    assert give.send().status == 204
    entry = last_entry()
    assert "already been given" in referee.post("give-reward", quest, company="yes")

    assert [fresh(each).status["experience"] for each in (will, miste)] == [2, 2]
    assert (fresh(party).coins, party.read_kit()) == (3, {"Rope": 1, "Torch": 2})
    assert "Open quests" not in player.get("home")
    assert "The quest The silver is done, and earns 2 experience each" in player.get("log")
    referee.post("quest-state", quest, state="open")
    assert "already been given" in referee.post("give-reward", quest, company="yes")
    referee.undo(last_entry())
    referee.undo(entry)
    assert game_state() == before
    assert referee.get("give-reward", quest).form("who").send(who=[will]).status == 204
    assert [fresh(each).status["experience"] for each in (will, miste)] == [2, 0]


def test_a_secret_quest_or_reward_is_kept_from_players(referee, player, quest, will):
    hidden = write_page(referee.member, uuid4(), Version("The MARKER plot", "quest", "- [ ] Wait", secret=True))
    set_reward(referee, quest, favour="a MARKER", reward_known=False)
    set_reward(referee, hidden, experience=1)
    assert "Open quests The silver" in player.get("home")
    referee.post("give-reward", hidden, company="yes")

    pages = [player.get("page", quest), *(player.get(each) for each in ("home", "camp", "log"))]
    assert not any("MARKER" in each.everything for each in pages)
    assert "A quest is done, and earns 1 experience each" in pages[-1]
    assert player.post("quest-steps", hidden, words="Guess").status == 404


def test_a_bad_reward_says_why(referee, quest):
    assert "has no reward" in referee.post("give-reward", quest, company="yes")
    assert set(set_reward(referee, quest, coins="lots", items="0 x Rope", experience=-1).errors) == {
        "coins",
        "items",
        "experience",
    }

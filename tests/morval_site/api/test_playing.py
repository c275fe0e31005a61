from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.models import Campaign, Entry
from characters.models import Character
from encounters.adventures.unrefereed import hand_over
from encounters.post.services import set_pace
from tests import factories
from tests.api import Program
from tests.campaigns.journal.writing import write
from tests.encounters.adventuring import build_mill
from tests.encounters.boards import draw, lay_without_sight, place_of, put
from tests.state import fresh, game_state


@pytest.fixture
def pip(player, fight):
    return Program(player, encounter_id=fight)


@pytest.fixture
def rhea(referee, fight):
    return Program(referee, encounter_id=fight)


@pytest.fixture
def attack(will, bandits):
    return {"action": "fight", "figures": [will], "answers": {"targets": [bandits[0]]}}


def test_cards_kit_purses_and_the_journal_are_read_as_on_the_pages(referee, player, pip, will, party):
    Character.objects.filter(pk=will.pk).update(coins=30)
    page = write(referee, "The ford", "Open words.\n\n%% Hidden words. %%")
    shown = player.get("character", will)

    card, purse = pip("read_card", card_id=will), pip("read_purse", holder_id=will)

    assert (card["name"], card["mine"], card["party"]) == ("Wide Will", True, str(party.pk))
    assert card["numbers"]["TR"] == will.card["tr"]
    assert {each["name"]: each["count"] for each in pip("read_kit", holder_id=will)["items"]} == will.read_kit()
    assert (purse["coins"], purse["words"] in shown) == (30, True)
    assert pip("read_kit", holder_id=party) == {"items": []}
    assert pip("read_page", page_id=page)["text"].strip() == "Open words."


def test_an_action_is_listed_priced_and_taken_once(player, pip, fight, will, bandits, attack, dice):
    assert "fight" in [each["key"] for each in pip("list_actions", figure=will) if not each["why_not"]]
    [asked] = [each for each in pip("read_action", action="fight", figure=will)["questions"] if each["errors"]]
    assert (asked["name"], asked["type"], asked["errors"]) == ("targets", "picks", ["Choose one."])
    assert [each["label"] for each in asked["options"]] == ["Bandit 1", "Bandit 2", "Bandit 3"]
    priced = pip("price_action", **attack)
    on_the_page = player.look(fight, will, "fight", targets=bandits[0]).response.context["panel"].preview.outlook
    assert [each["exact"] for each in priced["odds"][0]["chances"]] == [each.exact for each in on_the_page.chances]
    order = attack | {"move": priced["move"], "guard": priced["guard"]}
    dice(3, 2)

    first, retry = pip("take_action", request_key="a", **order), pip("take_action", request_key="a", **order)

    assert [each["kind"] for each in first["entries"]] == ["fight"]
    assert (first["repeated"], retry) == (False, first | {"repeated": True})
    assert pip.error("take_action", request_key="b", **order)["code"] == "stale"
    assert pip.error("chat", request_key="a", text="Hello")["code"] == "key_reused"


def test_what_was_meant_for_an_earlier_move_is_stale(pip, rhea, attack):
    rhea("end_move", move=1)
    assert pip.error("take_action", move=1, **attack)["message"].endswith("nothing was done. This is move 2.")
    assert rhea.error("end_move", move=1)["code"] == "stale"


def test_a_wrong_answer_is_named_and_nothing_is_done(pip, will, bandits, attack):
    before = game_state()
    faults = {
        "targets": (str(bandits[0].pk), "Send a list of options' values."),
        "bonus": (99, "Enter a number from -20 to 20."),
        "reason": ("\0", "Null characters are not allowed."),
        "in_secret": (True, "There is no such question."),
    }
    for name, (answer, fault) in faults.items():
        error = pip.error("take_action", move=1, **attack | {"answers": attack["answers"] | {name: answer}})
        assert (error["status"], error["fields"][f"answers.{name}"][0][: len(fault)]) == (422, fault)
    assert pip.error("take_action", move="1", figure=will, action="fight")["fields"].keys() == {"move", "figure"}
    assert game_state() == before


def test_a_request_that_cannot_be_read_gets_an_error_of_the_same_shape(pip, campaign, fight):
    url = f"/api/campaigns/{campaign.pk}/encounters/{fight.pk}/chat"
    bodies = ("{", '{"text": "\\ud800"}', '{"text": NaN}', "[" * 100_000, b"\xff")
    assert {pip.client.post(url, each, "application/json").json()["code"] for each in bodies} == {"unreadable"}
    answers = [
        pip.client.post(url, "{}", "application/json; charset=latin-1"),
        pip.client.post(url, "[]", "application/json"),
        pip.client.post(url, {"text": "Hello"}),
        pip.client.delete(url),
        pip.client.get(f"{url}/"),
    ]
    assert [each.json()["code"] for each in answers] == [
        "unreadable",
        "invalid",
        "not_json",
        "wrong_method",
        "not_found",
    ]


@pytest.mark.parametrize("ending", ["rest", "cancel"])
def test_a_retry_of_beginning_a_throw_is_answered_as_before(rhea, attack, ending):
    def begin():
        return rhea("take_action", request_key="once", move=1, real_dice=True, **attack)

    first = begin()
    assert (first["repeated"], begin()) == (False, first | {"repeated": True})
    assert rhea.error("take_action", request_key="once", move=1, **attack)["code"] == "key_reused"

    [throw] = rhea("read_encounter")["throws"]
    rhea("give_dice", throw_id=throw["id"], step=throw["step"], answer=ending)
    assert begin() == first | {"repeated": True}
    assert rhea("read_encounter")["throws"] == []


def test_real_dice_are_given_by_whoever_owns_them(pip, rhea, attack):
    assert "has not allowed" in pip.error("take_action", move=1, real_dice=True, **attack)["message"]
    Campaign.objects.update(players_type_dice=True)
    assert pip("take_action", move=1, real_dice=True, **attack)["entries"] == []

    [throw] = pip("read_encounter")["throws"]
    assert pip.error("give_dice", throw_id=throw["id"], step=throw["step"], answer=[10])["code"] == "refused"
    pip("give_dice", throw_id=throw["id"], step=throw["step"], answer=[4])
    [throw] = pip("read_encounter")["throws"]
    assert throw["die"] is None
    [entry] = rhea("give_dice", throw_id=throw["id"], step=throw["step"], answer=[3])["entries"]

    dice = [die for each in entry["details"] for die in each.get("dice", ())]
    assert [(each["value"], each["typed"]) for each in dice] == [(4, True), (3, True)]


def test_what_is_due_is_priced_settled_undone_and_redone(pip, rhea, attack, dice):
    dice(3, 2, 7, 3)
    [first] = pip("take_action", move=1, **attack)["entries"]
    rhea("end_move", move=1)
    [due] = pip("read_encounter")["due"]
    assert pip("price_due", key=due["key"])["chances"]
    pip("settle", move=2, key=due["key"])
    after = game_state()

    preview = rhea("preview_undo", entry_id=first["id"])
    undoing = {"entry_id": first["id"], "through": preview["through"]}
    assert rhea.error("undo", **undoing)["code"] == "stale"
    [undone] = rhea("undo", shown=[each["id"] for each in preview["entries"]], **undoing)["entries"]
    assert game_state() != after
    rhea("redo", entry_id=undone["id"])
    assert game_state() == after


def test_by_post_nothing_is_thrown_for_a_player_before_their_done(referee, pip, rhea, fight, will, bandits, dice):
    set_pace(referee.member, uuid4(), fight.pk, by_post=True, wait_minutes=60, goes_on=False)
    assert [each["encounter"] for each in pip("read_campaign")["your_turns"]] == [str(fight.pk)]
    for each in bandits[:2]:
        [entry] = rhea("take_action", action="fight", move=1, figures=[each], answers={"targets": [will]})["entries"]
        assert entry["kind"] == "held"
    rhea("cancel_held", held_id=rhea("read_encounter")["awaited"]["held"][1]["id"])
    dice(2, 3)

    done = pip("say_done", move=1)

    assert [each["kind"] for each in done["entries"]] == ["done", "fight"]
    awaited = pip("read_encounter")["awaited"]
    assert (awaited["names"], awaited["is_done"], pip("read_campaign")["your_turns"]) == (["Olga"], True, [])


def test_several_figures_act_as_one_batch(rhea, bandits, will, miste, dice):
    dice(0, 9, 0, 9)
    done = rhea("take_action", action="fight", move=1, figures=bandits[:2], answers={"targets": [will, miste]})
    assert [each["kind"] for each in done["entries"]] == ["fight", "fight"]


def test_a_figure_is_moved_from_where_the_board_showed_it_and_opens_a_door(referee, pip, fight, will):
    lay_without_sight(referee, fight, 30, 20)
    draw(referee, fight, "door", "6 4,6 6")
    put(referee, fight, will, "3 5")
    board = pip("read_board")
    [token], [door] = board["tokens"], board["drawings"]
    assert (token["at"], token["movable"], door["works"]) == ([3, 5], True, "open")
    assert pip("measure_move", figure=will, x=4, y=5)["path"] == [[3, 5], [4, 5]]

    pip("move_figure", figure=will, start=[3, 5], to=[4, 5], move=1)

    assert place_of(fight, will) == [4, 5]
    assert pip.error("move_figure", figure=will, start=[3, 5], to=[5, 5], move=1)["code"] == "stale"
    deed = pip("list_deeds", figure=will, door=door["id"])["deeds"][0]
    pip("take_deed", figure=will, start=[4, 5], move=1, key=deed["key"], door=deed["door"], guard=deed["guard"])
    assert pip("read_board")["drawings"][0]["states"] == ["open"]


def test_with_no_referee_a_player_walks_takes_an_exit_and_takes_that_back(referee, player, party, will):
    mill = build_mill(referee.member, party)
    hand_over(referee.member, uuid4(), mill.adventure.pk, blind=False, group_may_undo=False)
    pip = Program(player, encounter_id=mill.yard)
    assert [each["name"] for each in pip("list_encounters") if "Zz" in each["name"]] == []

    pip("walk", figure=will, start=place_of(mill.yard, will), to=[30, 5], move=pip("read_encounter")["move"])
    [way] = pip("read_encounter")["exits"]
    pip("take_exit", exit_id=way["id"], figure=will)

    assert fresh(will).engaged_in == mill.cellar.pk
    assert pip("read_board", encounter_id=mill.cellar)["explored"]
    actions = [each for each in pip("read_log", encounter=mill.cellar)["entries"] if each["kind"] == "exit"]
    pip("take_back_request", encounter_id=mill.cellar, entry=actions[-1]["id"])
    assert fresh(will).engaged_in == mill.yard.pk


def test_the_log_is_read_both_ways_by_cursors_that_pass_over_secrets(pip, rhea, other_player):
    start = pip("read_log")["next"]
    for word in "abc":
        pip("chat", text=word)
        [whisper] = rhea("chat", text="psst", to=[other_player.member])["entries"]

    def read(**query):
        page = pip("read_log", limit=2, **query)
        return page, ([each["headline"] for each in page["entries"]], page["more"])

    first, words = read(after=start)
    assert words == (["a", "b"], True)
    last, words = read(after=first["next"])
    assert words == (["c"], False)
    assert read(after=last["next"])[0] == {"entries": [], "next": last["next"], "previous": None, "more": False}
    assert read()[1] == (["b", "c"], True)
    assert read(before=last["next"])[1] == (["a", "b"], True)
    assert pip.error("read_log", after=whisper["id"]) == pip.error("read_log", after=other_player.member)
    assert Entry.objects.filter(uuid=whisper["id"]).exists()


def test_no_list_makes_a_query_for_each_row(campaign, referee, rhea, fight, party, bandit_type):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for name in ("list_cards", "list_encounters", "read_encounter", "read_log", "read_campaign"):
                rhea(name)
        return len(made)

    queries()
    few = queries()
    factories.add_figures(referee.member, fight, bandit_type, 20)
    for _ in range(4):
        factories.CharacterFactory(
            campaign=campaign, party=party, controller=factories.MemberFactory(campaign=campaign)
        )
        factories.EncounterFactory(by=referee.member)
    assert queries() == few

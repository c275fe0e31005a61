"""Giving orders, and leaving standing orders."""

from uuid import uuid4

from encounters import services
from tests.encounters.foes.playing import figure_of, order
from tests.state import game_state, last_entry

MARKER = "Zzsquad"


def test_a_side_is_made_a_squad_and_sent_on_patrol_and_a_copy_keeps_that(referee, laid, bandits):
    side = f"side:{laid.sides.last().pk}"
    assert order(referee, laid, side, "save", squad="Watch", leader=bandits[1], never_charge=True).status == 204
    assert order(referee, laid, f"squad:{laid.sides.last().pk}:Watch", "patrol", places="14 2,25 2,99 9").status == 204
    assert order(referee, laid, bandits[2:], "protect", whom=bandits[0]).status == 204

    briefs = [figure_of(laid, each).brief for each in bandits]
    assert [(each.squad, each.leads, each.never_charge) for each in briefs] == [
        ("Watch", False, True),
        ("Watch", True, True),
        ("Watch", False, True),
    ]
    assert (briefs[0].places, briefs[2].places) == (((14, 2), (25, 2), (30, 9)), ())
    assert "Patrol a path; never charge · leads Watch · unaware" in referee.get("prepare", laid)
    assert 'd="M14 2L25 2L30 9Z"' in referee.get("board", laid).html
    first, _, third = services.copy(referee.member, uuid4(), laid.pk).figures.filter(character__role="extra")
    assert (first.brief["duty"], third.brief["whom"]) == ("patrol", str(first.character_id))


def test_the_editor_undoes_and_redoes_orders(referee, laid, bandits):
    before = figure_of(laid, bandits[0])
    order(referee, laid, bandits[:1], "ambush")
    lying_in_wait = figure_of(laid, bandits[0])
    assert lying_in_wait.concealed

    for route, expected in (("board-undo", before), ("board-redo", lying_in_wait)):
        referee.post(route, laid)
        now = figure_of(laid, bandits[0])
        assert (now.brief, now.concealed) == (expected.brief, expected.concealed)


def test_orders_that_cannot_be_followed_are_refused_with_the_cause(referee, laid, bandits):
    before = game_state()

    assert "Pick the corners" in order(referee, laid, bandits, "patrol")
    assert "Choose whom to follow" in order(referee, laid, bandits, "follow")
    assert "is among those" in order(referee, laid, bandits, "protect", whom=bandits[0])
    assert "not a place" in order(referee, laid, bandits, "guard", places="here")
    assert "Give the squad a name" in order(referee, laid, bandits, "save", leader=bandits[0])
    assert game_state() == before


def test_a_sleeper_is_alerted_calmed_and_woken_and_each_can_be_undone(referee, field, bandits):
    order(referee, field, bandits[:1], "sleep")
    asleep = figure_of(field, bandits[0])
    assert "Sleep · asleep" in referee.get("table", field)

    order(referee, field, bandits[:1], "alert")
    assert not figure_of(field, bandits[0]).asleep
    referee.undo(last_entry())
    assert figure_of(field, bandits[0]) == asleep
    order(referee, field, bandits[:1], "alert")
    order(referee, field, bandits[:1], "calm")
    assert figure_of(field, bandits[0]).asleep
    order(referee, field, bandits[:1], "wake")
    assert figure_of(field, bandits[0]).brief.duty == "guard"


def test_nothing_of_orders_reaches_a_player(referee, player, field, bandits):
    stream = player.watch(field)
    order(referee, field, bandits, "patrol", places="17.77 3,25 2", squad=MARKER)
    assert stream.next() == ""

    pages = [player.get(route, field) for route in ("table", "shared-screen", "recap")]
    pages += [player.get("panel", field, actor=bandits[0]), referee.get("table", field, **{"as": player.member})]
    for secret in (MARKER, "17.77", "atrol", "hunting"):
        assert secret in referee.get("table", field).html
        assert [page.url for page in pages if secret in page.everything] == []


def test_standing_orders_read_back_as_a_sentence_for_their_player_alone(player, other_player, field, will, miste):
    form = player.get("character", will).form("never_charge")
    assert "Choose whom Wide Will is to stay by" in form.send(duty="follow")
    form.send(duty="follow", whom=miste, prefers="shoot", never_charge=True, withdraws_when_hurt=True)

    sentence = "tay by Madame Miste; shoot; never charge; withdraw when wounded"
    assert sentence in player.get("character", will)
    assert sentence in player.get("panel", field, actor=will)
    assert "orders" not in other_player.get("character", will).text.lower()
    assert sentence not in other_player.get("panel", field, actor=will)
    assert player.get("standing-orders", will).form("in_dialog").send(duty="").status == 204
    assert not figure_of(field, will).brief.duty

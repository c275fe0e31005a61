"""What a player's browser must never hold. Every secret here has "Zz" in it, or is an id."""

import re

import pytest

from campaigns.models import Entry
from encounters.models import UnfinishedThrow
from tests import factories
from tests.encounters.play.test_real_dice import die_form
from tests.state import fresh, last_entry


@pytest.fixture
def ambush(referee, campaign, prepared, bandits, will, lurker):
    by = referee.member
    referee.get("prepare", prepared).form("notes").send(notes="Zznotes")
    referee.get("character", will).form("referee_notes").send(referee_notes="Zztraitor")
    factories.add_figures(by, prepared, lurker, side=factories.add_side(by, prepared, "Zzside"), hidden=True)
    factories.add_figures(by, prepared, factories.TypeFactory(campaign=campaign, name="Zztype"), 2, hidden=True)
    factories.EncounterFactory(by=by, name="Zzgaol")
    factories.start(by, prepared)
    return prepared


def assert_kept(encounter, *texts):
    hidden = encounter.figures.filter(hidden=True)
    ids = [row.character_id for row in hidden] + [encounter.sides.get(name="Zzside").pk]
    ids += encounter.campaign.encounters.filter(state="preparing").values_list("pk", flat=True)
    ids += Entry.objects.filter(for_everyone=False, for_members=[]).values_list("uuid", flat=True)
    for text in texts:
        text = re.sub(r'(csrfmiddlewaretoken" value=|csrf-\w+=)"?\w+', "", text)
        assert [each for each in ("Zz", *map(str, ids)) if each in text] == []


def everything_open_to(player, encounter, will):
    routes = [[name] for name in ("home", "home-stream", "characters", "encounters", "people", "new-card")]
    routes += [["character", will], ["edit-card", will], ["table", encounter], ["table-stream", encounter]]
    pages = [player.get(*route) for route in routes] + [player.open(player.get("between-fights").location)]
    for actor in encounter.figures.all():
        pages.append(player.get("panel", encounter, actor=actor.character_id))
    for action in ("fight", "shoot", "drop_stone", "charm", "antidote", "offer_drug"):
        pages.append(player.look(encounter, will, action, friends_too=True))
    assert {page.status for page in pages} == {200}
    return [page.everything for page in pages]


def test_no_page_or_event_holds_a_secret_whatever_the_hidden_do(
    referee, player, ambush, will, lurker, bandits, between_fights, dice
):
    stream, events = player.watch(ambush), []
    dice(9, 6)
    referee.act(ambush, lurker, "shoot", target=will, inches=5)
    shot = last_entry()
    for each in ambush.figures.filter(hidden=True):
        referee.act(ambush, each.character, "set_status", fatigue=2, add="blinded", clock="moves")
    events.append(stream.next())
    referee.end_move(ambush)
    referee.act(ambush, None, "pass_hours", hours=1)
    events.append(stream.next())
    referee.undo(shot)
    events.append(stream.next())
    referee.post("redo", last_entry())
    events.append(stream.next())
    referee.post("kit", lurker, item="Zzrope", count=1)

    assert "Undone: someone unseen" in events[2]
    assert "Zzlurker" in referee.get("table", ambush)
    assert_kept(ambush, *events, *everything_open_to(player, ambush, will))


def test_a_hidden_archers_shot_comes_from_nowhere(referee, player, ambush, will, lurker, dice):
    dice(0)
    referee.act(ambush, lurker, "shoot", target=will, inches=5)

    page = player.get("table", ambush)

    assert "Someone unseen misses Wide Will with a shot" in page
    assert "Foes 3 of 3" in page
    assert "self bow" not in page
    referee.post("figure", ambush, lurker, step="show")
    assert "Someone unseen misses" in player.get("table", ambush)


def test_a_hidden_figure_is_refused_in_the_words_used_for_one_that_does_not_exist(player, ambush, will, lurker):
    def answers(guess):
        pages = [
            player.order(ambush, will, "shoot", inches=5).send(target=guess, do="throw"),
            player.order(ambush, will, "toil").send(actor=guess, do="throw"),
            player.get("character", guess),
            player.get("due-odds", ambush, due=f"melee:{guess}:1"),
        ]
        return [(page.status, page.notice, page.text) for page in pages]

    assert answers(lurker.pk) == answers(will.campaign_id)


def test_a_secret_action_sends_a_player_nothing_at_all(referee, player, ambush, will, lurker, bandits, dice):
    players, referees = [player.watch(ambush), player.watch()], referee.watch(ambush)
    dice(5, 1, 0, 0, 0, 9)
    secrets = [
        lambda: referee.act(ambush, will, "plain_throw", needs=5, in_secret=True),
        lambda: referee.act(ambush, will, "spot_trap"),
        lambda: referee.act(ambush, will, "give_dose", kind="poison"),
        lambda: referee.act(ambush, lurker, "shoot", target=will, inches=5, in_secret=True),
        lambda: referee.post("overrule", last_entry(), through=last_entry().uuid, verdict="0.1"),
        lambda: referee.undo(last_entry()),
        lambda: referee.post("redo", last_entry()),
        lambda: referee.act(ambush, lurker, "set_status", acted=False),
        lambda: referee.act(ambush, lurker, "plain_throw", needs=5),
        lambda: referee.act(ambush, bandits[0], "drop_stone", target=will, inches=1, in_secret=True),
        lambda: referee.act(ambush, None, "morale", side=ambush.sides.get(name="Zzside")),
        lambda: referee.post("chat", ambush, text="/secret 2d6"),
        lambda: referee.post("figure", ambush, lurker, step="remove"),
        lambda: factories.add_figures(referee.member, ambush, bandits[0].type, hidden=True),
        lambda: referee.post("figure", ambush, bandits[0], step="lead"),
        lambda: referee.post("purse", bandits[0], amount="1 pfenni", direction="in"),
    ]

    for index, secret in enumerate(secrets):
        secret()
        assert referees.next(), index
        assert [stream.next() for stream in players] == ["", ""], index


def test_a_secret_throw_that_waits_for_dice_neither_shows_nor_holds_a_player_up(referee, player, ambush, will, lurker):
    stream = player.watch(ambush)
    referee.act(ambush, will, "spot_trap", do="type")
    referee.act(ambush, lurker, "shoot", target=will, inches=5, do="type")
    assert UnfinishedThrow.objects.count() == 2

    assert stream.next() == ""
    player.act(ambush, will, "toil")


def test_a_parry_is_asked_for_without_the_hidden_archers_name_or_dice(
    referee, player, ambush, knight, lurker, campaign
):
    referee.get("character", knight).form("controller").send(controller=player.member)
    referee.act(ambush, lurker, "shoot", target=knight, inches=5, do="type")
    die_form(referee, ambush).send(face=9)

    page = player.get("table", ambush)

    assert "D10 for Sir Hardasbras, parry" in page
    assert "showing 9" not in page.html
    assert page.form("step").fields["step"] != ["1"]
    assert_kept(ambush, page.everything)


def test_exact_odds_and_sums_wait_for_the_card_to_be_turned_up(referee, player, fight, will, bandits, dice):
    def known():
        odds, card = player.look(fight, will, "fight", targets=bandits[1]), player.get("panel", fight, actor=bandits[1])
        assert bandits[0].type.card["notes"] not in card
        return "Exact odds" in odds.html, "Mo" in card.text.split()

    dice(9, 0)
    player.act(fight, will, "fight", targets=bandits[0])
    assert "against W 2" in referee.get("table", fight)
    assert "against W 2" not in player.get("table", fight)
    assert known() == (False, False)

    referee.post("figure", fight, bandits[1], step="reveal_card")
    assert known() == (True, True)
    referee.post("figure", fight, bandits[1], step="conceal_card")
    assert known() == (False, False)
    referee.get("prepare", fight).form("notes").send(open_table=True)
    assert known() == (True, True)


def test_a_players_hidden_figure_is_hidden_from_the_other_players(referee, player, other_player, fight, will):
    referee.post("figure", fight, will, step="hide")
    stream = other_player.watch(fight)

    player.act(fight, will, "toil")

    assert stream.next() == ""
    assert "Wide Will" not in other_player.get("table", fight)
    assert last_entry().for_members == [player.member.pk]


def test_a_character_who_leaves_the_party_in_mid_melee_is_out_of_sight(referee, player, between_fights, will, knight):
    between_fights.figures.update(hidden=True)
    player.act(between_fights, will, "engage", targets=knight)
    stream = player.watch(between_fights)

    referee.get("character", knight).form("party").send(party="")

    assert "Hardasbras" not in stream.next()


def test_the_referee_sees_as_a_player_does_and_cannot_act_so(referee, player, other_player, ambush, will):
    as_player = {"as": player.member}
    pages = [referee.get(route, ambush, **as_player) for route in ("table", "table-stream", "panel")]
    assert "Wide Will" in pages[2]
    assert_kept(ambush, *(page.everything for page in pages))
    assert other_player.get("table", ambush, **as_player).status == 404

    order = referee.get("panel", ambush, actor=will, action="toil", **as_player).form("stamp")
    assert "looking on as Pip" in order.send(do="throw")
    assert fresh(will).status == will.status


def test_a_state_with_no_outward_sign_that_came_in_secret_is_the_referees_alone(referee, player, fight, will):
    stream = player.watch(fight)
    referee.act(fight, will, "set_status", add="charmed", clock="moves", left=1, in_secret=True)
    referee.act(fight, will, "give_dose", kind="soporific")

    assert stream.next() == ""
    assert "Wide Will is charmed and drugged with a soporific, and shows no sign of it" in referee.get("table", fight)
    for page in (player.get("table", fight), player.get("home"), player.get("character", will)):
        assert "charmed" not in page.everything
    referee.end_move(fight)
    assert "no longer charmed" in referee.get("table", fight)
    assert "charmed" not in player.get("table", fight).everything

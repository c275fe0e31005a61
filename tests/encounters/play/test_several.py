"""Several figures selected at once."""

import pytest

from campaigns.models import Entry
from encounters.models import UnfinishedThrow
from encounters.play.offers import MAX_SELECTED, offers_for, selected, split_ids
from encounters.state.table import Table
from tests import factories
from tests.encounters.boards import drag, place_of, put
from tests.state import fresh, game_state, last_entry


def several(*figures):
    return ",".join(str(each.pk) for each in figures)


def foes_of(encounter, figure):
    scene = Table(fresh(encounter)).scene
    return [scene[each].name for each in scene[str(figure.pk)].stance.foes]


@pytest.fixture
def archers(referee, campaign, fight):
    kind = factories.TypeFactory(campaign=campaign, like="Bandit archer")
    return factories.add_figures(referee.member, fight, kind, 3)


@pytest.fixture
def twin(referee, campaign, party, player, fight):
    """Pip's second crossbowman."""
    twin = factories.CharacterFactory(
        campaign=campaign, like="Wide Will", name="Twin", party=party, controller=player.member
    )
    factories.add_figures(referee.member, fight, twin, side=fight.sides.first())
    return twin


def test_a_side_is_spread_over_another_evenly_and_no_more_than_four_to_one(referee, fight, bandit_type, bandits, will):
    crowd = [*bandits, *factories.add_figures(referee.member, fight, bandit_type, 10)]
    referee.act(fight, bandits[2], "engage", targets=will)
    answers = {"targets": fight.sides.first()}

    ahead = referee.look(fight, several(*crowd), "engage", **answers)
    referee.act(fight, several(*crowd), "engage", **answers)

    assert "Left out. Bandit 13 finds no room" in ahead
    assert [len(foes_of(fight, each)) for each in crowd] == [1] * 12 + [0]
    assert foes_of(fight, bandits[2]) == ["Wide Will"]
    assert len(foes_of(fight, will)) == 4
    assert [foes_of(fight, each) for each in (crowd[0], crowd[3])] == [foes_of(fight, crowd[1])] * 2


def test_those_with_one_foe_fight_one_round_together_and_a_second_tab_throws_no_other(
    referee, fight, bandits, will, dice
):
    assert "Round 1: Bandit 1–3 against Wide Will" in referee.look(fight, several(*bandits), "fight", targets=will)
    tabs = [referee.order(fight, several(*bandits), "fight", targets=will) for _ in range(2)]
    dice(0, 0, 0, 9)

    assert [tab.send(do="throw").status for tab in (tabs[0], *tabs)] == [200, 200, 409]
    assert Entry.objects.filter(kind="fight").count() == 1


def test_a_melee_is_thrown_once_though_both_its_sides_are_selected(referee, fight, bandits, will, dice):
    referee.act(fight, will, "engage", targets=bandits[:2], aim="dodge")
    dice(0, 0, 9)

    referee.act(fight, several(will, *bandits), "fight")

    assert Entry.objects.filter(kind="fight").count() == 1


def test_a_volley_shows_its_odds_and_who_cannot_and_one_undo_takes_it_back(
    referee, fight, bandits, archers, will, dice
):
    who, answers = several(*bandits, *archers), {"target": will, "inches": 4}
    referee.act(fight, bandits[0], "toil")
    before = game_state()
    ahead = referee.look(fight, who, "shoot", **answers)
    dice(0, 9, 9)  # a miss, and a shot that kills

    page = referee.order(fight, who, "shoot", **answers)
    sent = referee.send(page.url, page.fields | {"do": "throw"})

    assert "15% to succeed Bandit archer 1–3 at Wide Will" in ahead  # 5+ to hit, then 7+ less 4 to reach W 3
    assert "Each of Bandit 1–3 has nothing to shoot" in ahead
    assert "Bandit archer 3: Wide Will is dead" in sent.notice
    assert (fresh(will).status["harm"], Entry.objects.filter(kind="shoot").count()) == ("dead", 2)
    assert referee.get("table", fight).button("/undo/").send().status == 204
    assert game_state() == before


def test_a_players_volley_with_real_dice_follows_its_own_results(campaign, referee, player, fight, will, twin, bandits):
    campaign.players_type_dice = True
    campaign.save()
    before = game_state()

    def volley(*faces):
        player.act(fight, several(will, twin), "shoot", target=bandits[0], inches=4, do="type")
        assert UnfinishedThrow.objects.count() == 2
        for face in faces:
            url = player.url("give-die", fight, UnfinishedThrow.objects.first())
            assert player.get("table", fight).form("step", url).send(face=face).status == 204
        assert not UnfinishedThrow.objects.exists()

    volley(9, 6, 0)  # the first wounds him, and the second misses
    referee.get("table", fight).button("/undo/").send()
    assert game_state() == before
    volley(9, 9)
    assert "There is no more call for Twin's throw" in player.get("table", fight)


def test_setting_state_changes_what_was_answered_and_leaves_each_the_rest(referee, fight, bandits):
    referee.act(fight, bandits[0], "set_status", harm="wounded", fatigue=2, mounted=True)

    referee.act(fight, several(*bandits), "set_status", harm="wounded")
    assert [(each["harm"], each["fatigue"], each["mounted"]) for each in (fresh(one).status for one in bandits)] == [
        ("wounded", 2, True),
        *[("wounded", 0, False)] * 2,
    ]
    referee.act(fight, several(*bandits), "set_status", fatigue=0, mounted="yes")
    assert {(fresh(each).status["fatigue"], fresh(each).status["mounted"]) for each in bandits} == {(0, True)}


def test_hiding_showing_turning_and_removing_are_one_entry_each(referee, fight, bandits, will):
    def rows(step, field):
        entries = Entry.objects.count()
        assert referee.post("change-selected", fight, actor=several(will, *bandits[:2]), step=step).status == 204
        assert Entry.objects.count() == entries + 1
        return [getattr(fight.figures.get(character=each), field) for each in (will, *bandits)]

    assert rows("hide", "hidden") == [True, True, True, False]
    assert rows("show", "hidden") == [False] * 4
    assert rows("reveal_card", "revealed") == [False, True, True, False]  # a player's card is always face up
    assert rows("remove", "presence") == ["left", "left", "left", "present"]
    assert referee.post("change-selected", fight, actor=several(*bandits), step="lead").status == 404


def test_a_player_selects_only_their_own_and_learns_nothing(referee, player, fight, will, twin, miste, bandits, lurker):
    factories.add_figures(referee.member, fight, lurker, hidden=True)
    everyone = several(will, twin, miste, lurker, *bandits)

    page = player.look(fight, everyone, "shoot", target=fight.sides.last(), inches=4)

    assert "2 figures Wide Will and Twin" in page
    assert "(a guess)" in page
    assert not any(mark in page.everything for mark in ("Zzlurker", str(lurker.pk), "selected-hide"))
    form = page.form("stamp")
    assert form.send(actor=several(miste, *bandits), do="throw").status == 409
    assert form.send(target=lurker, do="throw").status == 422
    assert form.send(actor=everyone, target=fight.sides.last(), do="throw").status == 200
    commands = [each.data["command"] for each in Entry.objects.filter(kind="shoot").order_by("id")]
    assert [(each["actor"], each["target"]) for each in commands] == [
        (str(will.pk), str(bandits[0].pk)),
        (str(twin.pk), str(bandits[1].pk)),
    ]


def test_no_more_than_the_limit_are_read(referee, fight, bandits):
    named = split_ids("x," * (MAX_SELECTED - 1) + several(*bandits))

    assert selected(referee.member, Table(fight), named) == [str(bandits[0].pk)]


def test_one_undo_takes_back_settle_all_and_no_more(referee, fight, bandits, will, knight):
    referee.act(fight, several(*bandits), "engage", targets=[will, knight])
    before, entries = game_state(), Entry.objects.count()
    referee.get("table", fight).button("/due/").send()
    assert Entry.objects.count() > entries + 1  # the second melee, or the morale test that put an end to it

    referee.get("table", fight).button("/undo/").send()

    assert (game_state(), last_entry().kind) == (before, "undo")


def test_every_action_can_be_asked_of_everyone_at_once(referee, stage):
    table = Table(fresh(stage))
    for offer in offers_for(referee.member, table, list(table.figures)):
        page = referee.get("panel", stage, actor=",".join(table.figures), action=offer.action.key)
        assert f"{len(table.figures)} figures" in page


def test_a_dragged_group_keeps_its_shape_and_leaves_behind_whoever_cannot_go(referee, player, fight, bandits, will):
    referee.post("board", fight, width=20, height=20)
    for each, point in zip((*bandits, will), ("5 5", "7 5", "5 8", "15 15"), strict=True):
        put(referee, fight, each, point)
    referee.act(fight, bandits[2], "set_status", harm="dead")
    before = game_state()

    page = drag(referee, fight, bandits[0], "7 5", group=several(*bandits))

    assert [place_of(fight, each) for each in bandits] == [[7, 5], [9, 5], [5, 8]]
    assert "Bandit 3 is dead" in page.notice
    referee.get("table", fight).button("/undo/").send()
    assert game_state() == before
    assert drag(player, fight, will, "15 13", group=several(will, *bandits)).notice == ""
    assert [place_of(fight, each) for each in (will, bandits[0])] == [[15, 13], [5, 5]]
    put(referee, fight, bandits[0], "15 11")
    drag(player, fight, will, "15 11", group=several(will, *bandits))
    assert place_of(fight, will)[1] > 11  # naming a foe does not make it give way

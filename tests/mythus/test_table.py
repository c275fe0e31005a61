"""What the shared table does in a Mythus campaign."""

import re
from uuid import uuid4

import pytest

from encounters.board.dragging import Drag
from encounters.board.laying import lay
from encounters.board.moving import move
from encounters.board.setting_out import set_out
from encounters.play.due import digest, due_for
from encounters.play.offers import offers_for
from encounters.play.services import settle_all
from encounters.state.table import Table
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from tests import factories
from tests.driver import words
from tests.mythus.conftest import add_persona
from tests.rehearsals import finished_rehearsal
from tests.rules.mythus.dojo import MISS
from tests.state import fresh, last_entry


def timeline(person, fight):
    found = re.findall(r'<span class="moment[^>]*>(.*?)</span>', person.get("table", fight).html)
    return [words(each) for each in found]


def test_each_copy_has_its_joss_rolled_at_the_start_for_the_referees_eyes(
    campaign, referee, player, prepared, watchman_type
):
    copies = factories.add_figures(referee.member, prepared, watchman_type, 30, revealed=True)
    factories.start(referee.member, prepared)

    cards = [fresh(each).read_card(campaign) for each in copies]
    rolled = [line["total"] for line in last_entry().story["lines"] if line.get("label") == "Joss"]
    assert [(card.joss, card.joss_dice) for card in cards] == [(max(0, each), "") for each in rolled]
    assert len(set(rolled)) > 1
    assert fresh(watchman_type).read_card(campaign).joss_dice == "1D6-3"
    assert "never below 0" in referee.get("table", prepared)
    assert "never below 0" not in player.get("table", prepared)


def test_the_timeline_holds_only_what_each_viewer_may_know(referee, player, ilse, fight, dice):
    lurker = add_persona(referee, "Zzlurker", "Armar", card={"joss_dice": ""})
    factories.add_figures(referee.member, fight, lurker, hidden=True)
    dice(9, 10, 2, 1)
    referee.act(fight, None, "initiative")
    referee.act(fight, lurker, "plan", first="pierce:Dagger", second="")
    player.act(fight, ilse, "plan", first="jab", second="jab", third="")

    assert timeline(referee, fight) == [
        "Ilse Jab",
        "Ilse Jab",
        "Zzlurker Dagger",
        "Watchman 1 Short sword",
        "Watchman 2 Short sword",
    ]
    assert timeline(player, fight) == ["Ilse Jab", "Ilse Jab", "Watchman 1", "Watchman 2"]
    assert "Zzlurker" not in player.get("table", fight).everything


def test_bac_becomes_fac_before_the_throw_unless_that_would_give_away_the_foes_armour(
    referee, player, ilse, fight, watchmen
):
    working = "FAC 42 STEEP +10 Jab −3 armour on both = 49"

    assert working in referee.look(fight, ilse, "act", using="jab")
    assert "armour on both" not in player.look(fight, ilse, "act", using="jab")
    referee.post("figure", fight, watchmen[0], step="reveal_card")
    assert working in player.look(fight, ilse, "act", using="jab")


def test_a_typed_00_is_a_hundred(player, ilse, between_fights):
    player.act(between_fights, ilse, "check", do="type", skill="Acrobatics")

    assert player.get("table", between_fights).form("face").send(face="00").status == 204
    assert "tries Acrobatics: Special Failure" in player.get("table", between_fights)


def test_the_table_speaks_of_cts(referee, fight):
    page = referee.get("table", fight)

    assert "End CT" in page
    assert "This is CT 1" in referee.post("end-move", fight, move=7)
    for each in (page, referee.get("prepare", fight), referee.get("encounters"), referee.get("ready-made")):
        assert not re.search(r"[Mm]ove 1\b|morale|[Ll]eader|specimen", each.text)


def test_the_due_strip_offers_odds_for_an_attack_and_none_for_a_plan(referee, player, ilse, fight, watchmen):
    planning = player.get("table", fight)
    player.act(fight, ilse, "plan", target=watchmen[0], first="jab")
    referee.act(fight, None, "initiative")

    assert "Ilse plans CT 1" in planning
    assert ">Odds</button>" not in planning.html
    assert ">Odds</button>" in referee.get("table", fight).html


def test_between_fights_no_count_of_cts_is_shown(referee, ilse, between_fights):
    referee.end_move(between_fights)

    page = referee.get("table", between_fights)

    assert "A CT passes" in page
    assert not re.search(r"CT \d", page.html + referee.post("end-move", between_fights, move=1).text)


def test_a_rehearsal_is_charted_in_cts(referee, prepared, watchmen):
    finished_rehearsal(prepared)

    page = referee.get("rehearsal", prepared)

    assert "3 fights from 18 yards apart" in page
    assert "is helpless" in page


@pytest.mark.parametrize(("foe", "number", "wins"), [("Watchman", 1, range(16, 21)), ("Civilar", 4, range(3))])
def test_a_master_beats_a_watchman_and_not_four_officers(referee, foe, number, wins):
    encounter = factories.EncounterFactory(by=referee.member)
    ours = encounter.sides.first()
    factories.add_figures(referee.member, encounter, add_persona(referee, "Oru", "Master"), side=ours)
    factories.add_figures(referee.member, encounter, add_persona(referee, "Foe", foe, is_type=True), number)

    series = Series(MYTHUS, Setup(Table(encounter).scene, str(ours.pk), 4), seed=1).play(20)

    assert sum(str(ours.pk) in each.standing for each in series.outcomes) in wins
    assert "plan" in {each.kind for each in series.watch(series.typical()).log}


def test_a_player_moves_on_the_board_and_the_replay_and_recap_count_cts(referee, player, ilse, fight):
    lay(referee.member, uuid4(), fight.pk, 30, 20)
    set_out(referee.member, uuid4(), fight.pk, str(ilse.pk), (2, 2))

    move(player.member, uuid4(), fight.pk, Drag(str(ilse.pk), (13, 2), start=(2, 2), move=1))
    with pytest.raises(Refusal, match=r"may go 10\.1″ in a CT"):
        move(player.member, uuid4(), fight.pk, Drag(str(ilse.pk), (13, 2), start=(12.1, 2), move=1))
    referee.act(fight, None, "initiative")
    referee.post("encounter-step", fight, step="finish")

    assert "Ilse moves 10.1″" in player.get("table", fight)
    assert "CT 1" in player.get("replay", fight)
    assert "CT 1." in player.get("recap", fight)
    assert "Initiative" not in player.get("recap", fight)


def test_a_recap_tells_wounds_and_leaves_out_misses_and_the_kit_that_foes_came_with(
    referee, ilse, fight, watchmen, dice
):
    dice(MISS)
    referee.act(fight, ilse, "act", target=watchmen[0], using="jab")
    referee.act(fight, watchmen[1], "harm", points=10)

    recap = referee.get("recap", fight)

    assert "misses" in referee.get("table", fight)
    assert "Watchman 2: hurt" in recap
    assert "misses" not in recap
    assert "gained" not in recap


def test_settle_all_brings_the_referees_figures_within_reach(referee, ilse, fight, watchmen):
    lay(referee.member, uuid4(), fight.pk, 30, 20)
    for figure, place in ((ilse, (2, 2)), (watchmen[0], (8, 2)), (watchmen[1], (2, 19))):
        set_out(referee.member, uuid4(), fight.pk, str(figure.pk), place)
    referee.act(fight, ilse, "plan", first="")
    table = Table.of(referee.member, fight.pk)

    settle_all(referee.member, uuid4(), fight.pk, digest(table, due_for(referee.member, table)))

    near, far = (Table.of(referee.member, fight.pk).scene[str(each.pk)] for each in watchmen)
    assert (near.at, len(near.stance.done), far.at, far.stance.done) == ((3, 2), 1, (2, 11), ())


def test_a_player_sees_that_a_foe_is_hurt_but_not_how_badly(referee, player, fight, watchmen):
    referee.act(fight, watchmen[0], "harm", points=39)

    assert "37 PD" in referee.get("table", fight)
    assert "Watchman 1 hurt" in player.get("table", fight)
    assert "37 PD" not in player.get("table", fight)


def test_several_personas_plan_together_and_can_be_asked_every_action(referee, ilse, fight, watchmen, dice):
    both = ",".join(str(each.pk) for each in watchmen)
    assert "Watchman 1 and Watchman 2 at Ilse: Short sword" in referee.look(fight, both, "plan")
    dice(3, 8)

    referee.act(fight, both, "plan", target=ilse)
    referee.act(fight, both, "set_status", damage=2)

    scene = Table(fresh(fight)).scene
    assert [scene[str(each.pk)].stance.plan[0].target for each in watchmen] == [str(ilse.pk)] * 2
    assert [scene[str(each.pk)].status.damage for each in watchmen] == [2, 2]
    actors = list(scene.figures)
    for offer in offers_for(referee.member, Table(fresh(fight)), actors):
        assert "3 figures" in referee.get("panel", fight, actor=",".join(actors), action=offer.action.key)


def test_the_clock_explains_its_abbreviation(player, fight):
    assert re.search(r'<abbr [^>]*title="Critical Turn[^>]*>CT</abbr> 1', player.get("table", fight).html)

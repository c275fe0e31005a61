"""Sight and height as Morval Earth's rules use them."""

import pytest
from msgspec.structs import replace

from rules.board.state import Feature
from rules.engine.resolve import check, odds
from rules.interface.sight import sight_of
from rules.morval.dealings.influence import Charm
from rules.morval.magic.actions import Cast
from rules.morval.melee.actions import Fight
from rules.morval.missiles.actions import Shoot
from rules.morval.rulebook import rulebook
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Effect
from rules.refusal import Refusal
from tests.rules.morval.board.test_board import WIZARD, at, go, line, on_board, strip
from tests.rules.morval.cast import RULES, TIGER, WILL, bandit
from tests.rules.morval.magicians import form
from tests.rules.morval.meetings.staging import due
from tests.rules.script import changed, sums, throw

SHOT = Shoot(actor="will", target="bandit")
AREA_SPELLS = [key for key, spell in RULES.spells.items() if spell.across or spell.effect == "quake"]


def with_sight(*things, dark=False):
    scene = on_board(*things)
    return replace(scene, board=replace(scene.board, sight=True, dark=dark))


def lamp(x):
    return Feature("lamp", "light", "spot", ((x, 10),), values={"across": 2, "colour": "flame"})


def raised(left, right, height):
    return replace(strip("raised", left, right), values={"height": height})


def refusal(scene, command):
    try:
        check(command, scene)
    except Refusal as refused:
        return refused.message
    return ""


@pytest.mark.parametrize(
    "command",
    [SHOT, Cast(actor="miste", spell="strike_dumb", target="bandit"), Charm(actor="miste", victim="bandit")],
)
def test_an_aim_needs_light_on_its_target_only_on_a_board_with_sight(command):
    figures = at(WILL, 2), at(WIZARD, 2, 11), at(bandit(), 6)
    without_sight = on_board(*figures)

    assert refusal(with_sight(*figures, dark=True), command) == "Bandit is out of sight."
    assert not refusal(with_sight(*figures, lamp(6), dark=True), command)
    assert not refusal(replace(without_sight, board=replace(without_sight.board, dark=True)), command)


@pytest.mark.parametrize("unexplored", [[], [line("inner_wall", 5)], [line("door", 5), lamp(8)]])
def test_a_refusal_is_the_same_whatever_lies_in_the_dark(unexplored):
    scene = with_sight(at(WIZARD, 2, played=True), *unexplored, dark=True)

    assert refusal(scene, Cast(actor="miste", spell="smoke_screen", spot="8, 10")) == "That place is out of sight."


@pytest.mark.parametrize(
    ("drawing", "without", "with_it"),
    [
        (line("window", 4), "", ""),
        (line("portcullis", 4), "Bandit is behind the portcullis.", ""),
        (line("hedge", 4), "Bandit is behind the hedge.", "Bandit is out of sight."),
        (strip("woods", 3, 5.1), "Bandit is hidden by the trees.", "Bandit is out of sight."),
        (strip("woods", 3, 5), "", ""),
    ],
)
def test_what_a_shot_passes_without_sight_and_with_it(drawing, without, with_it):
    things = at(WILL, 2), at(bandit(), 6), drawing

    assert (refusal(on_board(*things), SHOT), refusal(with_sight(*things), SHOT)) == (without, with_it)


def test_house_rules_change_how_far_sight_goes_into_woods():
    scene = with_sight(at(WILL, 2), at(bandit(), 6), strip("woods", 3, 5.1))
    deeper = rulebook({"tables": {"sight": {"rows": {"woods": {"value": 3}}}}})

    assert not refusal(replace(scene, rules=deeper), SHOT)


def test_no_blow_passes_a_window():
    scene = with_sight(at(WILL, 3.5), at(bandit(), 4.5), line("window", 4))

    assert "behind the window" in refusal(scene, Fight(actor="will", targets=("bandit",)))


def test_a_hidden_door_in_a_gap_is_called_after_its_wall():
    wall = replace(line("outer_wall", 4), points=((4, 0), (4, 9)))
    door = replace(line("secret_door", 4), points=((4, 9), (4, 11)), hidden=True)

    assert refusal(on_board(at(WILL, 2), at(bandit(), 6), wall, door), SHOT) == "Bandit is behind the outer wall."


def test_terror_and_neuserk_wait_until_there_is_light_to_see_by():
    figures = at(WILL, 2), at(TIGER, 7)

    def falling_due(scene):
        return [kind for kind in ("terror", "neuserk") if due(scene, kind)]

    assert falling_due(with_sight(*figures, dark=True)) == []
    assert falling_due(with_sight(*figures, lamp(7), dark=True)) == ["terror"]
    assert falling_due(with_sight(*figures, lamp(2), dark=True)) == ["neuserk"]


def test_a_move_in_the_dark_stops_for_a_terror_only_where_it_is_seen():
    scene = with_sight(at(WILL, 2), at(TIGER, 9), dark=True)

    assert go(scene, 7.9)["will"].at == (7.4, 10)


def test_the_dead_see_nothing_and_the_blinded_only_what_touches_them():
    def seen(**status):
        scene = with_sight(at(changed(WILL, status=status), 2), at(bandit(1), 3), at(bandit(2), 9))
        return sight_of(MORVAL.board, scene).seen_by("party") - {"will"}

    assert seen() == {"bandit1", "bandit2"}
    assert seen(effects=(Effect("blinded"),)) == {"bandit1"}
    assert seen(harm="dead") == set()


@pytest.mark.parametrize(("height", "claimed", "bonus"), [(0.9, None, 0), (1, None, 1), (1, ("height",), 1)])
def test_ground_an_inch_higher_gives_its_bonus_once(height, claimed, bonus):
    scene = on_board(at(WILL, 3.5), at(bandit(), 4.5), raised(0, 4, height))
    fight = Fight(actor="will", targets=("bandit",), circumstances=claimed)
    first, second = (step.modifiers for step in odds(fight, scene).working[:2])

    assert sum(each.value for each in (*first, *second) if each.label == "higher ground") == bonus
    assert sums(throw(scene, fight, 5, 3), "melee", "will").get("higher ground", 0) == bonus


@pytest.mark.parametrize("key", AREA_SPELLS)
def test_an_area_spells_odds_and_words_are_the_same_with_a_hidden_figure_in_it(key):
    command = Cast(actor="miste", spell=key, spot="4, 10")

    def shown(*lurkers):
        scene = with_sight(at(WIZARD, 2, played=True), at(bandit(), 30), *lurkers)
        found = odds(command, scene)
        asked = [name for name, field in form(Cast, scene, "miste", spell=key).items() if not field.referee_only]
        return found.chances, found.gives_away, found.secret, command.summary(scene), asked

    assert shown(at(bandit(2), 3.8, hidden=True)) == shown()
    assert shown(at(WILL, 3.8, hidden=True)) == shown()

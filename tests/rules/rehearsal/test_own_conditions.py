"""Figures that play themselves under a campaign's own conditions."""

import pytest

from rules.engine.durations import by_its_own_rule
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Effect
from rules.mythus.ruleset import MYTHUS
from rules.rehearsal.series import Series
from tests.rules.morval import cast
from tests.rules.morval.troupe import troupe
from tests.rules.mythus import dojo
from tests.rules.own_conditions import OWN, house_of
from tests.rules.rehearsal.staging import placed
from tests.rules.script import changed

GAMES = pytest.mark.parametrize("game", [MORVAL, MYTHUS], ids=lambda game: game.key)


def rehearsed(game, fights, **condition):
    """Two equals who start apart, of whom the party's has the condition."""
    house = house_of(game, {"name": "Odd", **condition})
    effect = by_its_own_rule(Effect(OWN[0]), game.rulebook(house))
    if game is MORVAL:
        stage, (ours, theirs) = cast.stage, (troupe(side, "Bandit")[0] for side in ("party", "foes"))
    else:
        stage, (ours, theirs) = dojo.stage, (dojo.guard(id=f"{side}1", side=side) for side in ("party", "foes"))
    scene = stage(changed(ours, status={"effects": (effect,)}), theirs, house=house)
    return Series(game, placed(scene, {"party1": (5, 5), "foes1": (11, 5)}), 1).play(fights)


@GAMES
def test_a_curse_loses_the_fight_and_a_blessing_wins_it(game):
    size = 12 if game is MORVAL else 90

    cursed, blessed = (rehearsed(game, 5, every=each).report().wins for each in (-size, size))

    assert cursed["party"].hits == 0
    assert blessed["party"].hits >= 4


@GAMES
@pytest.mark.parametrize(
    "limits", [{"forbids": ["move"]}, {"forbids": ["attack", "see"]}, {"forbids": ["parry", "hands"], "time": 3}]
)
def test_tactics_keep_to_what_is_forbidden(game, limits):
    series = rehearsed(game, 2, **limits)

    stage = series.watch(series.outcomes[0])

    assert series.report().undecided.hits == 0
    if limits == {"forbids": ["move"]}:
        assert stage.scene["party1"].at == (5, 5)

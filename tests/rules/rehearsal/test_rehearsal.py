"""Series of fights, their statistics and balancing."""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import dist, sqrt

import msgspec
import pytest
from msgspec.structs import replace

from rules.morval.ruleset import MORVAL
from rules.morval.tactics.tactics import TACTICS
from rules.refusal import Refusal
from rules.rehearsal import series as series_module
from rules.rehearsal.balance import Question, balance, with_foes
from rules.rehearsal.fight import FightEnding
from rules.rehearsal.series import Series, risks
from rules.rehearsal.setup import Setup, starting_positions
from rules.rehearsal.statistics import Share, quantile
from rules.rehearsal.verdict import summarise
from tests.rules.morval.cast import stage
from tests.rules.morval.troupe import sentences, troupe
from tests.rules.rehearsal.staging import allied, placed, post
from tests.rules.script import changed

TENTH = Fraction(1, 10)
# Me with the weapon and its strike; Me with bare hands, whose strike is −3; W, C and D; the D10 that a shield needs.
KNIGHT = {"me": 1, "strike": 2, "bare": 0, "margins": (5, 6, 7), "parry": 7}
GUARD = {"me": 3, "strike": 0, "bare": 1, "margins": (3, 4, 5), "parry": 10}
FRESH = (False, False, False)  # wounded, weapon broken, weapon dropped


def one_round(state):
    """From the rule text alone: the chance of each next state, or of (loser, "crippled" or "killed")."""
    cards, after = (KNIGHT, GUARD), defaultdict(Fraction)
    bonus = [
        card["bare" if broken else "me"] - 2 * wounded - 2 * dropped
        for card, (wounded, broken, dropped) in zip(cards, state, strict=True)
    ]
    rested = [(wounded, broken, False) for wounded, broken, _ in state]
    for first, second in product(range(10), repeat=2):
        lead = first + bonus[0] - second - bonus[1]
        if lead == 0:
            weapons = [
                [((w, True, False), 1)]
                if b
                else [((w, True, False), TENTH), ((w, b, True), 2 * TENTH), ((w, b, False), 7 * TENTH)]
                for w, b, _ in rested
            ]
            for (one, chance), (other, too) in product(*weapons):
                after[one, other] += chance * too / Fraction(100)
            continue
        winner, loser = (0, 1) if lead > 0 else (1, 0)
        strike = abs(lead) + (-3 if state[winner][1] else cards[winner]["strike"])
        parries = (10 - cards[loser]["parry"]) * TENTH
        for blow, chance in ((strike - 4, parries), (strike, 1 - parries)):
            wound, cripple, death = cards[loser]["margins"]
            then = list(rested)
            then[loser] = (rested[loser][0] or blow >= wound, *rested[loser][1:])
            end = (loser, "killed" if blow >= death else "crippled")
            after[end if blow >= cripple else tuple(then)] += chance / 100
    return after


@cache
def exact_duel():
    """The chain's absorbing chances from a fresh start, by eliminating one state after another."""
    start, steps = (FRESH, FRESH), {}
    waiting = [start]
    while waiting:
        if (state := waiting.pop()) not in steps and isinstance(state[0], tuple):
            steps[state] = one_round(state)
            waiting += steps[state]
    for state in reversed(list(steps)):
        row = steps.pop(state)
        leaving = 1 - row.pop(state, 0)
        row = {to: chance / leaving for to, chance in row.items()}
        for other in steps.values():
            if through := other.pop(state, 0):
                for to, chance in row.items():
                    other[to] += through * chance
    return row


def test_a_duel_matches_its_markov_chain():
    tireless = {"tired": 99, "collapsed": 199}
    knight = changed(*troupe("party", "Sir Hardasbras"), card=tireless)
    card = {"basic_melee": 3, "melee": 3, "wounded": 3, "crippled": 4, "dead": 5}
    guard = changed(*troupe("foes", "Bandit"), card=tireless | card)
    exact, fights = exact_duel(), 6000

    report = Series(MORVAL, Setup(stage(knight, guard), "party", 1), 7).play(fights).report()

    assert sum(exact.values()) == 1
    pairs = [(report.wins["party"], exact[1, "crippled"] + exact[1, "killed"])]
    for loser, figure in enumerate((knight, guard)):
        pairs += zip(report.harms[figure.id][1:], (exact[loser, "crippled"], exact[loser, "killed"]), strict=True)
    for measured, chance in pairs:
        assert abs(measured.chance - chance) < 3 * sqrt(chance * (1 - chance) / fights)


def skirmish(bandits=3, **house):
    party = troupe("party", "Sir Hardasbras", "Wide Will", "Madame Miste")
    return Setup(stage(*party, *troupe("foes", *["Bandit"] * bandits), house=house), "party", 18)


def test_equal_sides_win_equally_whichever_is_listed_first():
    names = ("Bandit", "Bandit", "Bandit archer")
    report = (
        Series(MORVAL, Setup(stage(*troupe("party", *names), *troupe("foes", *names)), "party", 12), 1).play().report()
    )

    assert abs(report.wins["party"].hits - report.wins["foes"].hits) < 3 * sqrt(1000)


def test_the_same_seed_gives_the_same_fights_and_changes_nothing():
    setup = skirmish()
    before = msgspec.json.encode([setup.scene.figures, setup.scene.sides])
    at_once, in_two, other = (Series(MORVAL, setup, seed) for seed in (5, 5, 6))

    assert at_once.play(40).report() == in_two.play(15).play(40).report() != other.play(40).report()
    assert at_once.watch(at_once.worst()).log == in_two.watch(in_two.worst()).log
    assert msgspec.json.encode([setup.scene.figures, setup.scene.sides]) == before


def test_house_rules_decide_the_fights():
    printed, amended = (
        Series(MORVAL, skirmish(**house), 1).play(100).report()
        for house in ({}, {"weapons": {"sword": {"first_round": -50}}})
    )

    assert amended.wins["party"].hits > printed.wins["party"].hits + 15


def test_the_worst_fight_is_the_costliest_and_its_log_shows_it():
    series = Series(MORVAL, skirmish(), 1).play(200)

    def deaths(outcome):
        return sum(" kills party" in line for line in sentences(series.watch(outcome).log))

    assert deaths(series.worst()) == max(map(deaths, series.outcomes)) > deaths(series.typical())
    assert series.winners(series.typical()) == [max(wins := series.report().wins, key=lambda side: wins[side].hits)]


def test_allies_win_together_and_every_fight_is_accounted_for():
    figures = [each for side in ("party", "friends", "foes", "wild") for each in troupe(side, "Bandit", "Bandit")]
    report = Series(MORVAL, Setup(allied(stage(*figures), "party", "friends"), "party", 9), 1).play(150).report()

    wins = {side: share.hits for side, share in report.wins.items()}
    assert wins["party"] == wins["friends"] == 150 - report.risks["defeat"].hits
    assert min(wins.values()) > 0
    assert wins["party"] + wins["foes"] + wins["wild"] + report.deserted.hits + report.undecided.hits == 150


def test_a_fight_that_nobody_can_win_is_undecided_and_no_defeat():
    report = Series(MORVAL, Setup(stage(post(side="party"), post()), "party", 9), 1).play(3).report()

    assert (report.undecided.hits, report.risks["defeat"].hits, report.lengths) == (3, 0, {TACTICS.max_turns: 3})
    assert summarise(report, "party", "Us", "killed").startswith("A stalemate: 0% of fights go to Us")


def test_what_cannot_be_rehearsed_is_refused_with_its_cause():
    setup = skirmish()
    dead = [changed(each, status={"harm": "dead"}) for each in troupe("party", "Bandit")]
    cases = {
        "nobody to fight": replace(setup, scene=allied(setup.scene, "party", "foes")),
        "Nobody on the side party can fight": replace(setup, scene=stage(*dead, post())),
        "Wide Will has no place": placed(setup.scene, {"party1": (1, 1)}),
    }
    for message, case in cases.items():
        with pytest.raises(Refusal, match=message):
            Series(MORVAL, case, 1)


@pytest.mark.parametrize("sides", [("party", "foes"), ("party", "foes", "wild")])
def test_sides_start_the_typed_distance_apart(sides):
    places = starting_positions(stage(*(post(side=side) for side in sides)), 14)

    assert {round(dist(one, other), 3) for one, other in product(places.values(), repeat=2)} == {0, 14}


@pytest.mark.parametrize(("hits", "fights"), [(500, 1000), (15, 200), (0, 1000), (200, 200)])
def test_the_interval_ends_at_the_chances_from_which_the_count_is_just_plausible(hits, fights):
    low, high = Share(hits, fights).interval

    assert low < high
    for end in (low, high):
        assert abs(hits / fights - end) == pytest.approx(1.96 * sqrt(end * (1 - end) / fights), abs=1e-5)


def test_only_never_and_always_are_shown_as_such():
    assert [str(Share(hits, 1000)) for hits in (0, 4, 5, 994, 995, 1000)] == ["0%", "<1%", "1%", "99%", ">99%", "100%"]
    assert [quantile({1: 5, 2: 4, 7: 1}, share) for share in (0.5, 0.51, 0.9, 0.91)] == [1, 2, 2, 7]


def lottery(stage, seekers):
    """In place of a fight: the party loses 2 in 100 for each foe."""
    chance = len(stage.scene.members("foes")) / 50
    return FightEnding(frozenset(["foes" if stage.random.random() < chance else "party"]), 1)


@pytest.mark.parametrize(("wanted", "most", "best"), [(0.01, 60, 1), (0.1, 60, 5), (0.74, 60, 37), (0.9, 10, 10)])
def test_balance_finds_the_nearest_number(wanted, most, best, monkeypatch):
    monkeypatch.setattr(series_module, "fight", lottery)
    curve = balance(MORVAL, skirmish(), 1, Question(("foes1", "foes2", "foes3"), "defeat", wanted, most), fights=1000)

    assert abs(curve.best - best) <= (best > 30)
    assert curve.points[curve.best].fights == 1000
    assert {1, 3} <= curve.points.keys() <= set(range(1, most + 1))
    assert list(risks(TACTICS)) == ["defeat", "killed", "crippled", "wounded"]


def test_a_point_of_the_curve_is_the_rehearsal_of_that_many_foes():
    curve = balance(MORVAL, skirmish(1), 3, Question(("foes1",), "killed", 0.6, 4), fights=40)

    assert curve.points[4] == Series(MORVAL, skirmish(4), 3).play(40).risk("killed")
    assert curve.points[4].hits > curve.points[1].hits


def test_on_a_board_more_foes_start_beside_their_kind():
    places = {"party1": (1, 1), "party2": (1, 2), "party3": (1, 3), "foes1": (9, 1), "foes2": (20, 5)}
    setup = placed(skirmish(2).scene, places)

    more, fewer = (with_foes(MORVAL, setup, ("foes1", "foes2"), number) for number in (5, 1))

    spots = [each.at for each in more.scene.members("foes")]
    assert [round(dist(spot, fellow)) for spot, fellow in zip(spots, spots[:2] * 3, strict=False)] == [0, 0, 1, 1, 1]
    assert len(set(spots)) == 5
    assert [each.id for each in fewer.scene.members("foes")] == ["foes1"]

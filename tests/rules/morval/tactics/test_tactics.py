"""How Morval Earth's figures behave in a rehearsal."""

from random import Random

import pytest

from rules.engine.explain import Throw
from rules.morval.cards.ready_made import ready_made
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Effect
from rules.morval.tactics.tactics import TACTICS
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from tests.rules.morval.cast import RULES, stage
from tests.rules.morval.troupe import sentences, troupe
from tests.rules.rehearsal.staging import allied, placed, post, rock
from tests.rules.script import changed


def setup_of(scene, start):
    """`start` is a distance, or everyone's place from the middle of a bare board."""
    if isinstance(start, dict):
        return placed(scene, {key: (x + 70, y + 20) for key, (x, y) in start.items()}, width=140, height=40)
    return Setup(scene, "party", start)


def logs(scene, start, fights=1):
    series = Series(MORVAL, setup_of(scene, start), 1).play(fights)
    return [series.watch(each).log for each in series.outcomes]


def story(scene, start):
    return sentences(logs(scene, start)[0])


def in_move(told, move):
    ends = [-1, *(index for index, line in enumerate(told) if line.startswith("Move ") and line.endswith(" ends"))]
    return told[ends[move - 1] + 1 : ends[move]]


def throws(log, label, by):
    lines = (line for beat in log for line in beat.lines if isinstance(line, Throw))
    return [line for line in lines if (line.label, line.by) == (label, by)]


def labels(throw):
    return [each.label for each in throw.modifiers]


def test_a_charge_counts_in_its_first_round_only_and_two_rounds_make_a_move():
    [log] = logs(stage(rock(*troupe("party", "Bandit")), post()), 10)

    assert [beat.kind for beat in log[1:6]] == ["step", "engage", "fight", "fight", "end_move"]
    assert ["charge" in labels(each) for each in throws(log, "melee", "party1")[:3]] == [True, False, False]


def test_a_crossbow_shoots_at_the_true_range_and_runs_out():
    will = rock(*troupe("party", "Wide Will"))
    [log] = logs(stage(changed(will, kit=will.kit | {"Quarrel": 1}), post(wounded=5, crippled=6, dead=7)), 12)

    assert [each.note for each in throws(log, "to hit", "party1")] == ['latch crossbow at 12": needs 7+']


def test_the_weapon_in_hand_is_never_thrown():
    [knifeman] = troupe("party", "Bandit archer")
    [log] = logs(stage(changed(rock(knifeman, missile="knife"), kit={"Knife": 1}), post()), 3)

    assert not throws(log, "to hit", "party1")


def test_terror_is_faced_once_and_only_within_six_inches():
    places = {"party1": (6, 0), "party2": (0, 6.1), "foes1": (0, 0)}
    party = [rock(each, move=0) for each in troupe("party", "Bandit", "Bandit")]
    [log] = logs(stage(*party, post("Tiger")), places)

    assert [len(throws(log, "terror", each.id)) for each in party] == [1, 0]


def test_one_helpless_with_fear_is_struck():
    [coward], [tiger] = troupe("party", "Bandit"), troupe("foes", "Tiger")
    told = story(stage(changed(coward, card={"tr": -20}), tiger), 5)

    assert "party1 faints" in told
    assert "foes1 kills party1" in told


def test_the_stunned_are_spared_and_a_side_with_nobody_else_is_beaten():
    first, second = troupe("party", "Bandit", "Bandit")
    sleeper = changed(first, status={"effects": (Effect("stunned", "moves", 99),)})
    scene = stage(sleeper, changed(second, card={"tr": 50}), rock(*troupe("foes", "Bandit"), melee=30))

    report = Series(MORVAL, Setup(scene, "party", 3), 1).play(20).report()

    assert [share.hits for share in report.harms["party1"]] == [0, 0, 0]
    assert report.wins["foes"].hits == 20


def test_a_side_that_routs_is_beaten_with_its_runaways_unhurt():
    places = {"party1": (0, 0), "foes1": (1, 0), "foes2": (60, 0)}
    foes = [changed(each, card={"tr": -3, "move": 0}) for each in troupe("foes", "Bandit", "Bandit")]
    scene = stage(rock(*troupe("party", "Bandit"), melee=30), *foes)

    report = Series(MORVAL, setup_of(scene, places), 1).play(50).report()

    # At half lost the best total is 9 − 4 − 3 = 2, a retreat; anything less is a rout.
    assert report.wins["party"].hits == 50
    assert report.lengths[1] > 35
    assert sum(share.hits for share in report.harms["foes2"]) == 50 - report.lengths[1]


@pytest.mark.parametrize(("inches", "tests"), [(6, 1), (6.1, 0)])
def test_an_allys_defeat_shakes_only_those_near_it(inches, tests):
    friend = troupe("friends", "Bandit")[0]
    scene = allied(stage(post(side="party"), changed(friend, card={"move": 0}), post(melee=30)), "party", "friends")
    [log] = logs(scene, {"party1": (-inches, 0), "friends1": (0, 0), "foes1": (1, 0)})

    assert len(throws(log, "morale", "party")) == tests


def test_a_hidden_figure_waits_unharmed_and_strikes_with_surprise():
    places = {"party1": (0, 0), "foes1": (30, 0), "foes2": (25, 0)}
    bait, lurker = troupe("foes", "Bandit", "Bandit")
    scene = stage(rock(*troupe("party", "Bandit")), rock(bait, move=0), changed(rock(lurker), hidden=True))
    [log] = logs(scene, places)
    told = sentences(log)

    assert not any("foes2" in line for move in (1, 2) for line in in_move(told, move))
    assert "full surprise" in labels(throws(log, "melee", "foes2")[0])


def test_the_hidden_come_out_when_no_fight_is_in_view():
    figures = [changed(each, hidden=True) for each in (*troupe("party", "Bandit"), *troupe("foes", "Bandit"))]

    assert Series(MORVAL, Setup(stage(*figures), "party", 40), 1).play(20).report().undecided.hits == 0


def test_it_says_what_it_ignores():
    party = troupe("party", "Madame Miste", "Bandit", "Horse")
    empty = changed(*troupe("foes", "Bandit archer"), kit={"Self bow": 1, "Knife": 1})

    ignored = {each.figure: each.what for each in TACTICS.ignored(stage(*party, empty))}

    assert {"Detect Magic", "Wood Crumble", "charm (CI 3)", "striking to stun"} < set(ignored["party1"])
    assert "Blinding Flash" not in ignored["party1"]
    assert "party2" not in ignored
    assert "steed" in ignored["party3"][0]
    assert "self bow (no self bow arrow in the kit)" in ignored["foes1"]


def test_an_old_wound_is_not_counted_but_a_second_is():
    hurt = changed(troupe("party", "Bandit")[0], status={"harm": "wounded", "wounds": 1})

    assert TACTICS.harm(hurt, hurt) == 0
    assert TACTICS.harm(hurt, changed(hurt, status={"wounds": 2})) == 1
    assert TACTICS.harm(hurt, changed(hurt, status={"harm": "dead"})) == 3


def any_encounter(random):
    def anyone(figure):
        spells = {"spells": tuple(random.sample(list(RULES.spells), 4)), "mpu_max": 12, "mpu_per_move": 3}
        effect = Effect(random.choice(list(RULES.conditions)), "moves", 2)
        return changed(
            figure,
            card=spells if random.random() < 0.3 else {},
            status={"mounted": random.random() < 0.1, "effects": (effect,) * (random.random() < 0.2)},
            hidden=random.random() < 0.2,
        )

    names = [each.name for each in ready_made()]
    sides = ["party", "foes", "third", "fourth"][: random.randint(2, 4)]
    figures = [anyone(each) for side in sides for each in troupe(side, *random.choices(names, k=random.randint(1, 5)))]
    house = {
        "chosen": {key: random.choice(list(option.choices)) for key, option in RULES.options.items()},
        "tables": {},
    }
    for key in random.sample(list(RULES.tables), 6):
        house["tables"][key] = {"rows": {random.choice(list(RULES.tables[key].rows)): {"value": random.randint(-9, 9)}}}
    scene = stage(*troupe("a", "Bandit"), *troupe("b", "Bandit"), *figures, house=house, leaders={"foes": "foes1"})
    for _ in range(random.randint(0, 2)):
        scene = allied(scene, *random.sample(sides, 2))
    return Setup(scene, "a", random.choice([0, 3, 9, 18, 40]))


@pytest.mark.parametrize("seed", range(40))
def test_the_rules_never_refuse_what_the_tactics_try_and_watching_changes_nothing(seed):
    series = Series(MORVAL, any_encounter(Random(seed)), 1).play(1)

    watched = series.watch(series.outcomes[0])

    assert watched.refusals == []
    assert watched.hurts == series.outcomes[0].hurts
    assert watched.scene != series.opening

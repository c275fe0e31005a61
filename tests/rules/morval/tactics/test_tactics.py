"""How Morval Earth's figures behave in a rehearsal."""

from random import Random

import pytest
from msgspec.structs import replace

from rules.engine.explain import Throw
from rules.interface.stage import Stage
from rules.morval.cards.ready_made import ready_made
from rules.morval.state.effect import Effect
from rules.morval.tactics.tactics import TACTICS
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from tests.rules.morval.cast import RULES, stage
from tests.rules.morval.troupe import sentences, troupe
from tests.rules.script import changed

# Nothing hurts, tires or shakes it, so what it does first goes on for as long as a test looks.
ROCK = {"wounded": 90, "crippled": 91, "dead": 92, "tired": 99, "collapsed": 199, "tr": 50, "sr": 0}


def rock(who, **card):
    return changed(who, card=ROCK | card)


def post(name="Bandit", side="foes", **card):
    return rock(troupe(side, name)[0], move=0, **card)


def logs(scene, start, fights=1):
    series = Series(TACTICS, Setup(scene, "party", start), 1).play(fights)
    return [series.log(each) for each in series.outcomes]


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


def allied(scene, one, other):
    sides = {each: replace(scene.sides[each], allies=(ally,)) for each, ally in ((one, other), (other, one))}
    return replace(scene, sides=scene.sides | sides)


@pytest.mark.parametrize(
    ("inches", "deed"),
    [
        (7, "party1 closes with foes1"),
        (7.1, 'party1 charges 6.1" at foes1'),
        (13, 'party1 charges 12" at foes1'),
        (13.1, 'party1 moves 6" towards foes1'),
    ],
)
def test_a_fighter_with_mo_6_walks_unless_only_a_run_reaches(inches, deed):
    assert story(stage(rock(*troupe("party", "Bandit")), post()), inches)[1] == deed


def test_a_charge_counts_in_its_first_round_only_and_two_rounds_make_a_move():
    [log] = logs(stage(rock(*troupe("party", "Bandit")), post()), 10)

    assert [beat.kind for beat in log[:4]] == ["move", "fight", "fight", "end_move"]
    assert ["charge" in labels(each) for each in throws(log, "melee", "party1")[:3]] == [True, False, False]


def test_free_foes_are_taken_on_first_and_no_more_than_four_gang_up():
    party, foes = map(rock, troupe("party", *["Bandit"] * 10)), troupe("foes", "Bandit", "Bandit")

    for log in logs(stage(*party, *(rock(each, move=0) for each in foes)), 5):
        first_round = [beat for beat in log if beat.kind == "fight"][:2]
        scores = [[line for line in beat.lines if getattr(line, "label", "") == "melee"] for beat in first_round]
        assert [len(each) for each in scores] == [5, 5]


def test_a_crossbow_shoots_at_the_true_range_reloads_and_runs_out():
    will = rock(*troupe("party", "Wide Will"))
    [log] = logs(stage(changed(will, kit=will.kit | {"Quarrel": 2}), post()), 12)

    assert [each.note for each in throws(log, "to hit", "party1")] == ['latch crossbow at 12": needs 7+'] * 2
    assert [beat.kind for beat in log[:7]] == ["shoot", "end_move", "end_move", "shoot", "end_move", "move", "fight"]


def test_an_archer_walks_only_as_far_as_its_range():
    told = story(stage(rock(*troupe("party", "Bandit archer")), post()), 23)

    assert in_move(told, 1) == ["Movement in move 1", 'party1 moves 3" towards foes1']
    assert "with a shot" in in_move(told, 2)[0]


def test_nobody_shoots_into_a_melee():
    places = {"party1": (0, 0), "party2": (-15, 0), "foes1": (1, 0)}
    [log] = logs(stage(*map(rock, troupe("party", "Bandit", "Bandit archer")), post()), places)

    assert not throws(log, "to hit", "party2")
    assert throws(log, "melee", "party2")


def test_the_weapon_in_hand_is_never_thrown():
    [knifeman] = troupe("party", "Bandit archer")
    [log] = logs(stage(changed(rock(knifeman, missile="knife"), kit={"Knife": 1}), post()), 3)

    assert not throws(log, "to hit", "party1")


def test_a_wizard_casts_its_best_spell_in_range_as_its_mpu_allow():
    scene = stage(rock(*troupe("party", "Hedge wizard")), post("Sir Hardasbras"))
    proof = {"tables": {"fire_factors": {"rows": {"full_armour": {"value": -99}}}}}
    far, near = (logs(stage(*scene.figures.values(), house=proof), inches)[0] for inches in (12, 6))

    assert throws(far, "casting Fire Missile", "party1")
    assert not throws(far, "casting Magic Bolt", "party1")
    # 8 MPU, 4 a bolt and 2 back each move: moves 1, 2, 3 and 5.
    kinds = [beat.kind for beat in near[:9]]
    assert kinds == ["cast", "end_move"] * 3 + ["end_move", "cast", "end_move"]
    assert len(throws(near[:9], "casting Magic Bolt", "party1")) == 4


def test_a_campaigns_own_spell_is_cast_for_what_it_does():
    house = {"spells": {"zap": {"name": "Zap", "cost": 1, "inches": 20, "effect": "stun"}}}
    [log] = logs(stage(rock(*troupe("party", "Healer"), spells=("ease_pain", "zap")), post(), house=house), 15)

    assert throws(log, "casting Zap", "party1")


def test_a_hindering_magician_hangs_back_until_the_foe_is_in_melee():
    told = story(stage(*map(rock, troupe("party", "Bandit", "Madame Miste")), post()), 18)

    assert not any(line.startswith("party2 moves") for line in in_move(told, 1))
    assert any("Blinding Flash" in line for line in told)
    assert not any("Strike Dumb" in line for line in told)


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

    report = Series(TACTICS, Setup(scene, "party", 3), 1).play(20).report()

    assert [share.hits for share in report.harms["party1"]] == [0, 0, 0]
    assert report.wins["foes"].hits == 20


def test_a_side_that_routs_is_beaten_with_its_runaways_unhurt():
    places = {"party1": (0, 0), "foes1": (1, 0), "foes2": (60, 0)}
    foes = [changed(each, card={"tr": -3, "move": 0}) for each in troupe("foes", "Bandit", "Bandit")]
    scene = stage(rock(*troupe("party", "Bandit"), melee=30), *foes)

    report = Series(TACTICS, Setup(scene, "party", places), 1).play(50).report()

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
    assert 'foes2 charges 12" at party1 from hiding' in in_move(told, 3)
    assert "full surprise" in labels(throws(log, "melee", "foes2")[0])


def test_the_hidden_come_out_when_no_fight_is_in_view():
    figures = [changed(each, hidden=True) for each in (*troupe("party", "Bandit"), *troupe("foes", "Bandit"))]

    assert Series(TACTICS, Setup(stage(*figures), "party", 40), 1).play(20).report().undecided.hits == 0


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
    setup = any_encounter(Random(seed))
    fight = TACTICS.prepare(setup.scene, setup.positions())

    for number in range(4):
        unwatched, watched = Stage(setup.scene, number), Stage(setup.scene, number, watched=True)
        assert fight(unwatched) == fight(watched)
        assert unwatched.scene == watched.scene != setup.scene

"""How Mythus's figures fight when they play themselves."""

import pytest
from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.dice.sources import Dice, Face
from rules.engine.briefs import Brief
from rules.engine.resolve import odds, resolve
from rules.mythus.fight.acting import Act
from rules.mythus.fight.averages import chance_to_land, mean_damage
from rules.mythus.fight.giving_up import GiveUp
from rules.mythus.fight.planning import Plan
from rules.mythus.fight.suggesting import likely_plan
from rules.mythus.figure.condition import conditions
from rules.mythus.ruleset import MYTHUS
from rules.mythus.turn.moves import moves
from rules.mythus.turn.timeline import why_not_its_turn
from tests.dungeons import dungeon, room_centres
from tests.rules.mythus.arena import OPEN_GROUND, charging, fight, play_ct, standing, troop
from tests.rules.mythus.dojo import MISS, RULES, artist, dummy, held, stage, swordsman
from tests.rules.script import changed, throw

HOLD = Brief(duty="hold")


class Misses(Dice):
    """Every attack misses. Initiative is 1 for those who are named, and otherwise 10."""

    def __init__(self, *quick):
        self.quick = quick

    def face(self, die):
        return Face(die, MISS if die.sides == 100 else 1 if die.by in self.quick else die.sides)


def field(*figures, board=OPEN_GROUND):
    return stage(*figures, board=board)


def acts(made, actor=None):
    commands = (decision.command for decision, _ in made)
    return [(each.using, each.target) for each in commands if isinstance(each, Act) and actor in (None, each.actor)]


def acts_of_kai(scene):
    """What Kai does in a CT, once everyone else has chosen only to defend."""
    for other in scene.figures.values():
        if other.id != "kai":
            scene = resolve(Plan(actor=other.id), scene, Misses()).scene
    return acts(play_ct(scene, Misses("kai"), ["kai"])[1])


def test_the_mean_damage_counts_misses_special_hits_locations_and_armour():
    # A Jab at FAC 41 less 1 for the leather: 4 Special Successes do 4+2, and 36 hits do 2.5+2, less 2 for the leather.
    # The locations multiply that by 0.1×4 + 0.15×3 + 0.15×2 + 0.6 = 1.75.
    scene = stage(artist("jab", steep=30, perception=1), dummy("Leather armour"))
    jab = moves(scene["kai"], RULES)["jab"]

    assert mean_damage(scene, scene["kai"], jab, scene["foe"]) == pytest.approx((0.04 * 4 + 0.36 * 2.5) * 1.75)


@pytest.mark.parametrize("using", ["break_free", "finger_peel"])
def test_the_chance_of_an_escape_is_that_of_the_exact_odds(using):
    scene = stage(held(artist("finger_peel"), "foe"), dummy("Chain armour"), move=2)
    exact = sum(p for verdict, p in odds(Act(actor="kai", using=using), scene).chances.items() if verdict.success)

    assert chance_to_land(scene, scene["kai"], moves(scene["kai"], RULES)[using], scene["foe"]) == pytest.approx(exact)


@pytest.mark.parametrize(
    ("armour", "using"), [("Chain armour", "pierce:Long sword"), ("Scale armour", "cut:Long sword")]
)
def test_the_due_strip_and_the_tactics_both_strike_where_the_armour_is_weak(armour, using):
    scene = stage(swordsman(), dummy(armour))

    assert [move.key for move in likely_plan(scene, scene["kai"], "foe")] == [using]
    assert acts_of_kai(scene) == [(using, "foe")]


@pytest.mark.parametrize(("foe", "first"), [("Guardsman", "grab"), ("Smith", "2_handed:Bo stick")])
def test_a_martial_artist_grapples_only_where_its_blows_would_do_little(foe, first):
    assert acts_of_kai(stage(troop("Martial artist", "kai", "party"), troop(foe, "foe", "foes")))[0][0] == first


def test_a_holder_goes_for_a_sleeper_and_its_victim_struggles():
    scene = stage(troop("Martial artist", "kai", "party"), held(troop("Guardsman", "foe", "foes"), "kai"))

    made = play_ct(scene, Misses())[1]

    assert (acts(made, "kai")[0], acts(made, "foe")) == (("sleeper_hold", "foe"), [("break_free", "kai")])


@pytest.mark.parametrize(("played", "differs"), [(True, False), (False, True)])
def test_a_players_figure_goes_by_a_foes_looks_and_not_by_its_card(played, differs):
    def choice(sturdy):
        foes = [changed(troop("Watchman", each, "foes"), status={"damage": 10}) for each in ("one", "two")]
        foes[sturdy] = replace(foes[sturdy], card=replace(foes[sturdy].card, attributes=(30,) * 18, skills=()))
        return acts_of_kai(stage(troop("Armar", "kai", "party", played=played), *foes))

    assert (choice(0) != choice(1)) == differs


def test_they_gang_up_on_one_foe():
    party = [troop("Watchman", f"kai{each}", "party", (20, 20 + 1.5 * each)) for each in range(3)]
    foes = [troop("Watchman", f"foe{each}", "foes", (25, 20 + 1.5 * each), HOLD) for each in range(3)]

    made = play_ct(field(*party, *foes), Misses("kai0", "kai1", "kai2"))[1]

    targets = [target for each in party for _, target in acts(made, each.id)]
    assert (len(targets), len(set(targets))) == (3, 1)


@pytest.mark.parametrize(("kind", "thrown"), [("Watchman", True), ("Smith", False)])
def test_a_spare_dagger_is_thrown_from_afar_but_not_ones_best_weapon(kind, thrown):
    scene = field(troop(kind, "kai", "party", (10, 10)), troop("Watchman", "foe", "foes", (26, 10)))

    assert acts_of_kai(scene) == [("thrown:Dagger", "foe")] * thrown


def test_one_who_cannot_reach_lets_the_foe_come_and_then_strikes_first():
    foe = troop("Watchman", "foe", "foes", (24, 10), Brief(duty="advance", temper="reckless"))

    made = play_ct(field(troop("Watchman", "kai", "party", (10, 10)), foe), Misses("kai"))[1]

    assert acts(made) == [("pierce:Short sword", "foe"), ("pierce:Short sword", "kai")]


def test_a_lost_weapon_is_fetched():
    kai = changed(replace(swordsman(), at=(10, 10)), stance={"dropped": ("Long sword",), "dropped_at": ((4, 10),)})

    assert acts_of_kai(field(kai, replace(dummy(), at=(14, 10))))[0][0] == "pick_up"


def test_a_guard_gets_to_the_doorway_and_lets_nobody_by():
    ends = {"wall": [((12, 0), (12, 6.5)), ((12, 7.5), (12, 14))], "door": [((12, 6.5), (12, 7.5))]}
    lines = [Feature(f"{k}{n}", k, "line", each, open=k == "door") for k in ends for n, each in enumerate(ends[k])]
    party = [troop("Watchman", f"kai{each}", "party", (5, 6 + each)) for each in range(3)]
    guard = troop("Watchman", "foe", "foes", (15, 7), Brief(duty="guard"))
    board = Board(laid=True, width=24, height=14, features=tuple(lines))

    scene, made = play_ct(field(*party, guard, board=board), Misses("foe"))

    assert max(scene[each.id].at[0] for each in party) < 12 < scene["foe"].at[0] < 13
    assert len(acts(made, "foe")) == 1


@pytest.mark.parametrize(
    ("temper", "damage", "foes", "gap", "state"),
    [
        ("cautious", 60, 1, 1, "yielded"),
        ("cautious", 60, 1, 6, "fleeing"),
        ("cautious", 29, 3, 1, None),
        ("cautious", 30, 2, 1, "yielded"),
        ("steady", 30, 2, 1, None),
        ("steady", 30, 3, 1, "yielded"),
        ("steady", 60, 1, 1, "yielded"),
        ("beast", 60, 1, 1, "fleeing"),
        ("reckless", 60, 3, 1, None),
    ],
)
def test_when_each_temper_gives_up(temper, damage, foes, gap, state):
    kai = changed(
        troop("Watchman", "kai", "party", (20, 20), Brief(duty="advance", temper=temper)), status={"damage": damage}
    )
    others = [troop("Watchman", f"foe{each}", "foes", (20 + gap, 20 + each), HOLD) for each in range(foes)]

    after = play_ct(field(kai, *others), Misses())[0]["kai"]

    assert after.status.conditions == ((state,) if state else ())
    assert (after.at != kai.at) == (state == "fleeing")


def test_nobody_gives_up_for_a_player():
    kai = changed(troop("Smith", "kai", "party", played=True), status={"damage": 70})

    assert acts_of_kai(stage(kai, troop("Guardsman", "foe", "foes")))


def test_giving_up_lets_go_and_with_no_board_one_who_flees_is_gone():
    scene = throw(stage(artist("grab"), held(dummy(), "kai")), GiveUp(actor="kai", flee=True)).scene

    assert (conditions(scene["kai"]), conditions(scene["foe"])) == (["yielded"], [])


def test_the_foes_play_up_to_a_players_segment_and_go_on_after_it():
    foes = [troop("Watchman", each, "foes", (12, 10 + n)) for n, each in enumerate(("quick", "slow"))]
    scene, dice, ids = (
        field(troop("Watchman", "kai", "party", (10, 10), played=True), *foes),
        Misses("quick"),
        ["quick", "slow"],
    )

    scene, before_her_plan = play_ct(scene, dice, ids)
    scene = throw(scene, Plan.of("kai", "quick", ["pierce:Short sword"]), 5).scene
    scene, before_her_blow = play_ct(scene, dice, ids)
    scene = resolve(Act(actor="kai", using="pierce:Short sword", target="quick"), scene, dice).scene
    scene, after_it = play_ct(scene, dice, ids)

    stretches = (before_her_plan, before_her_blow, after_it, play_ct(scene, dice, ids)[1])
    assert [[each.figure for each, _ in made if isinstance(each.command, Act)] for made in stretches] == [
        [],
        ["quick"],
        ["slow"],
        [],
    ]
    assert (before_her_blow[-1][0].figure, before_her_blow[-1][0].reason) == ("slow", "waits for Kai to act")


def test_a_preview_shows_the_move_and_the_blow_that_follow_initiative():
    scene = field(troop("Watchman", "kai", "party", (10, 10)), troop("Watchman", "foe", "foes", (16, 10), HOLD))

    steps = [each.command.key for each in MYTHUS.autopilot.preview(scene, ["kai", "foe"]) if each.figure == "kai"]

    assert steps == ["plan", "step", "act"]


def test_a_leader_goes_on_when_its_own_squad_stands_on_its_waypoint():
    brief = Brief(duty="advance", squad="band", places=((12, 10), (30, 10)))
    band = [troop("Watchman", f"kai{n}", "party", (10 + n, 10), brief) for n in range(3)]

    assert play_ct(field(*band), Misses())[0]["kai0"].at == (18, 10)


def test_one_who_has_yielded_is_no_lookout_for_its_side():
    board = Board(laid=True, sight=True, features=(Feature("wall", "wall", "line", ((12, 0), (12, 99))),))
    prisoner = changed(troop("Watchman", "prisoner", "foes", (6, 5)), status={"conditions": ("yielded",)})
    kai, foe = troop("Armar", "kai", "party", (5, 5), HOLD), troop("Watchman", "foe", "foes", (15, 5), Brief())

    assert not any(decision.command for decision, _ in play_ct(field(kai, prisoner, foe, board=board), Misses())[1])


MIXED = ("Watchman", "Martial artist", "Civilar", "Master")


def mixed(places, board):
    sides = zip(("party", "foes"), places, strict=True)
    brief = Brief(duty="advance", stranger=True)
    return stage(
        *(
            troop(kind, f"{side}{n}", side, at and (at[0] - n % 2, at[1] - n // 2), brief)
            for side, at in sides
            for n, kind in enumerate(MIXED)
        ),
        board=board,
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("ground", ["none", "open", "dungeon"])
def test_a_whole_fight_is_decided_with_no_refusal_and_every_action_in_its_turn(ground, seed):
    board = {"none": None, "open": OPEN_GROUND, "dungeon": dungeon(seed, 48, wall="wall")}[ground]
    places = room_centres(board)[:2] if ground == "dungeon" else [(10, 10), (35, 20)] if board else [None, None]

    scene, turns = fight(mixed(places, board), seed)

    made = [each for turn in turns for each in turn]
    assert len(standing(scene)) <= 1
    assert all(decision.reason for decision, _ in made)
    assert {why_not_its_turn(then, then[each.figure]) for each, then in made if isinstance(each.command, Act)} == {""}


def test_they_beat_a_side_that_only_charges_the_nearest():
    kinds, wins = ("Watchman", "Martial artist", "Guardsman"), 0
    ranks = (("party", 20), ("foes", 36))
    scene = field(*(troop(kind, f"{side}{n}", side, (x, 20 + n)) for side, x in ranks for n, kind in enumerate(kinds)))

    for seed in range(10):
        side = ranks[seed % 2][0]
        wins += side not in standing(fight(scene, seed, pilot=charging(side))[0])

    assert wins >= 7

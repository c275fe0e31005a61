from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.dice.sources import KeptDice, RandomDice
from rules.mythus.card import Skill
from rules.mythus.clock import EndCT, Finish
from rules.mythus.condition import conditions, joss_left
from rules.mythus.fight.acting import Act
from rules.mythus.fight.moves import moves
from rules.mythus.fight.planning import Forgo, Initiative, Plan
from rules.mythus.fight.readiness import Defend, Equip
from rules.mythus.fight.timeline import timeline
from rules.mythus.referee import Harm, SetStatus
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from rules.resolve import odds, resolve
from tests.rules.cast import chances, changed, choosing, sums, throw, told
from tests.rules.mythus.dojo import (
    FUMBLE,
    HIT,
    MISS,
    NON,
    NUMBERS,
    RULES,
    SPECIAL,
    SUPER,
    ULTRA,
    UNSTUNNED,
    VITAL,
    act,
    artist,
    attributes,
    dummy,
    guard,
    held,
    persona,
    stage,
    step_total,
)


def plan(scene, *keys, face=5, actor="kai", target="foe"):
    return throw(scene, Plan.of(actor, target, keys), face).scene


def fits(kai, *keys, **fields):
    try:
        plan(stage(kai, dummy(), **fields), *keys)
    except Refusal:
        return False
    return True


def order(scene):
    return [(beat.segment, beat.who, beat.step and beat.step.name) for beat in timeline(scene) if not beat.done]


def swordsman(steep=40, kit=None, **card):
    return persona("kai", "party", kit or {"Long sword": 1}, skills=(Skill("Combat, Hand Weapons", steep),), **card)


# Sequences and the timeline


def test_initiative_and_later_actions_fall_as_the_text_says():
    scene = plan(stage(artist("jab", "cross", steep=45), guard(id="foe")), "jab", "jab", "cross", face=7)
    scene = plan(scene, "pierce:Short sword", face=6, actor="foe", target="kai")

    assert order(scene) == [(-4, "kai", "Jab"), (-2, "foe", "Short sword"), (-1, "kai", "Jab"), (6, "kai", "Cross")]


def test_a_tie_goes_to_the_higher_pnspd_and_the_dazed_are_slower():
    scene = plan(stage(guard(id="foe"), artist("jab")), "pierce:Dagger", face=3, actor="foe", target="kai")
    dazed = stage(changed(artist("jab"), status={"damage": 75}), dummy())

    assert order(plan(scene, "jab", face=5)) == [(-6, "kai", "Jab"), (-6, "foe", "Dagger")]
    assert order(plan(dazed, "jab", face=5)) == [(-1, "kai", "Jab")]


@pytest.mark.parametrize(
    ("attacks", "speed"), list(NUMBERS["under_proposed_readings"]["least_pnspd_for_attacks"].items())[1:]
)
def test_the_least_pnspd_for_so_many_attacks(attacks, speed):
    keys = (["jab"] * 3 + ["martial_jab"] * 3)[: int(attacks)]
    if attacks == "6":  # only florentine allows a sixth
        keys[3:] = ["1_handed:Baton"] * 3

    def kai(pnspd):
        return artist("jab", "martial_jab", "1_handed", steep=61, kit={"Baton": 2}, attributes=attributes(PNSpd=pnspd))

    assert fits(kai(speed), *keys)
    assert not fits(kai(speed - 1), *keys)


def test_one_action_is_always_allowed():
    assert fits(artist("distance_kick", attributes=attributes(PNSpd=3)), "distance_kick")


@pytest.mark.parametrize(
    ("steep", "ct", "most"), [(15, 2, 1), (16, 1, 1), (16, 2, 2), (31, 1, 2), (41, 1, 3), (61, 1, 3)]
)
def test_attacks_come_from_steep_up_to_the_techniques_own_limit(steep, ct, most):
    assert fits(artist("jab", steep=steep), *["jab"] * most, move=ct)
    assert not fits(artist("jab", steep=steep), *["jab"] * (most + 1), move=ct)


def test_a_techniques_attacks_can_be_the_base_instead():
    house = choosing(attacks="base")

    assert fits(artist("jab", steep=31), *["jab"] * 4, house=house)
    assert not fits(artist("jab", steep=31), *["jab"] * 5, house=house)


@pytest.mark.parametrize(
    ("item", "style", "number", "most"),
    [("Baton", "1_handed", 1, 2), ("Baton", "1_handed", 2, 3), ("Bo stick", "2_handed", 2, 2)],
)
def test_florentine_needs_a_pair_of_weapons_that_can_be_paired(item, style, number, most):
    kai = artist(style, steep=31, kit={item: number})

    assert fits(kai, *[f"{style}:{item}"] * most)
    assert not fits(kai, *[f"{style}:{item}"] * (most + 1))


@pytest.mark.parametrize(("steep", "ct", "most", "bonus"), [(40, 2, 1, 0), (41, 1, 1, 2), (50, 2, 2, 2), (51, 1, 2, 4)])
def test_weapon_skill_gives_attacks_and_damage(steep, ct, most, bonus):
    assert fits(swordsman(steep), *["cut:Long sword"] * most, move=ct)
    assert not fits(swordsman(steep), *["cut:Long sword"] * (most + 1), move=ct)
    assert moves(swordsman(steep), RULES)["cut:Long sword"].damage.plus == bonus


def test_a_blade_on_a_chain_follows_with_no_switch():
    skills = (*artist(steep=45).card.skills, Skill("Combat, Hand Weapons", 55))
    kai = changed(artist("rope_chain_weapons", kit={"Chain and sickle": 1, "Dagger": 1}), card={"skills": skills})

    def gap(second):
        first, then = order(plan(stage(kai, dummy()), "rope_chain_weapons:Chain and sickle", second))
        return then[0] - first[0]

    assert (gap("cut:Chain and sickle"), gap("pierce:Dagger")) == (4, 6)


def test_each_attack_after_the_second_is_five_worse_and_the_count_ends_with_the_ct():
    scene, facs = stage(artist("jab", "martial_jab", steep=51), dummy()), []
    for key in ("jab", "jab", "jab", "martial_jab"):
        play = act(scene, key, MISS)
        scene = play.scene
        facs.append(step_total(play, "FAC"))

    assert facs == [61, 61, 56, 51]
    assert step_total(act(throw(scene, EndCT()).scene, "jab", MISS), "FAC") == 61


def test_a_fumble_loses_the_rest_of_the_ct():
    scene = plan(stage(artist("jab", steep=45), dummy()), "jab", "jab")

    assert order(act(scene, "jab", 98).scene) == [(-3, "kai", "Jab")]
    assert order(act(scene, "jab", 99).scene) == []
    with pytest.raises(Refusal, match="Special Failure"):
        act(act(scene, "jab", FUMBLE).scene, "jab")


# Damage and armour


@pytest.mark.parametrize(
    ("roll", "damage"), [(ULTRA, 24), (ULTRA + 1, 18), (SUPER, 18), (SUPER + 1, 36), (VITAL, 36), (NON, 18)]
)
def test_armour_comes_off_before_the_location_multiplies(roll, damage):
    scene = stage(swordsman(), dummy("Leather armour", "Helmet"), house=choosing(ultra_stun="plain"))

    assert act(scene, "cut:Long sword", HIT, roll, 5, 5, 5, 5)["foe"].status.damage == damage


def test_the_multiplier_can_come_first():
    scene = stage(swordsman(), dummy("Leather armour", "Helmet"), house=choosing(order="multiplier"))

    assert act(scene, "cut:Long sword", HIT, SUPER, 5, 5, 5, 5)["foe"].status.damage == 60 - 14


def test_a_special_success_does_the_most_that_the_dice_can():
    scene = stage(swordsman(), dummy())

    assert act(scene, "cut:Long sword", 4, NON)["foe"].status.damage == 24
    assert act(scene, "cut:Long sword", 5, NON, 1, 1, 1, 1)["foe"].status.damage == 4


def test_a_crafted_weapon_fights_with_its_grade_and_a_poor_one_can_do_nothing():
    scene = stage(swordsman(kit={"Long sword (Unsurpassed)": 1, "Dagger (Poor)": 1}), dummy())

    assert act(scene, "cut:Long sword (Unsurpassed)", 48, NON, 1, 1, 1, 1)["foe"].status.damage == 8
    assert act(scene, "cut:Long sword (Unsurpassed)", 49)["foe"].status.damage == 0
    assert act(scene, "pierce:Dagger (Poor)", 44, ULTRA, 1, 1)["foe"].status.damage == 0


@pytest.mark.parametrize(
    ("damage", "state"),
    [(74, []), (75, ["dazed"]), (89, ["dazed"]), (90, ["helpless"]), (99, ["helpless"]), (100, ["dying"])],
)
def test_wound_levels(damage, state):
    assert conditions(throw(stage(dummy()), Harm(actor="foe", points=damage, location="non"))["foe"]) == state


def test_the_referee_confirms_a_death_or_spares_the_figure():
    scene = stage(changed(dummy(), status={"damage": 100}), in_encounter=False)
    (due,) = MYTHUS.dues(scene)

    assert not due.owners
    assert [conditions(throw(scene, each.command)["foe"]) for each in due.choices] == [["dead"], ["helpless"]]


def test_negative_protection_adds_to_the_blow_and_does_not_wear_the_armour():
    foe = throw(
        stage(dummy("Plate suit (Unsurpassed)")), Harm(actor="foe", points=10, harm="electrical", location="non")
    )["foe"]

    assert (foe.status.damage, foe.status.wear) == (28, {})


def test_armour_is_destroyed_by_as_many_full_blows_as_its_damage_rating():
    scene = stage(changed(dummy("Chain armour (Poor)", "Helmet"), kit={"Chain armour (Poor)": 2, "Helmet": 1}))

    def cut(scene, points):
        return throw(scene, Harm(actor="foe", points=points, harm="cut", location="non")).scene

    assert cut(scene, 11)["foe"].status.wear == {}  # it stops 12
    for _ in range(3):
        scene = cut(scene, 12)
    assert (scene["foe"].status.wear, scene["foe"].status.damage) == ({"Chain armour (Poor)": 3}, 0)
    scene = cut(scene, 12)
    assert (scene["foe"].kit, scene["foe"].status.wear) == ({"Chain armour (Poor)": 1, "Helmet": 1}, {})
    assert cut(scene, 12)["foe"].status.damage == 12


def test_only_one_suit_from_the_kit_is_worn():
    scene = stage(changed(dummy("Leather armour"), kit={"Leather armour": 1, "Chain armour (Exceptional)": 1}))
    worn = throw(scene, Equip(actor="foe", wearing=("Chain armour (Exceptional)",))).scene

    assert throw(worn, Harm(actor="foe", points=20, harm="cut", location="non"))["foe"].status.damage == 2
    with pytest.raises(Refusal, match="together"):
        throw(scene, Equip(actor="foe", wearing=("Chain armour (Exceptional)", "Leather armour")))
    with pytest.raises(Refusal, match="in the kit"):
        throw(scene, Equip(actor="foe", wearing=("Plate suit",)))


def test_magical_armour_does_not_hamper_martial_arts():
    scene = stage(artist("jab"), dummy("Plate suit"), house={"armour": {"plate_suit": {"magical": True}}})

    assert step_total(act(scene, "jab", MISS), "FAC") == 40


def test_a_thrown_dagger_uses_its_missile_numbers_and_is_then_out_of_hand():
    scene = stage(swordsman(kit={"Dagger (Poor)": 1}), dummy())

    play = act(scene, "thrown:Dagger (Poor)", MISS, distance=16)

    assert (step_total(play, "FAC"), play["kai"].stance.dropped) == (41, ("Dagger (Poor)",))
    with pytest.raises(Refusal, match="no further than 16"):
        act(scene, "thrown:Dagger (Poor)", distance=17)


def test_joss_eases_an_attack_and_moves_its_location_either_way():
    scene = stage(swordsman(joss=2), dummy(joss=1))
    warded = throw(scene, Defend(actor="foe", guard="never", wards=True)).scene

    aimed = act(scene, "cut:Long sword", 90, NON, 1, 1, 1, 1, joss=1, aim=True)
    turned = act(warded, "cut:Long sword", HIT, SUPER, 1, 1, 1, 1)["foe"]

    assert (aimed["foe"].status.damage, joss_left(aimed["kai"])) == (8, 0)
    assert joss_left(act(scene, "cut:Long sword", MISS, aim=True)["kai"]) == 2
    assert (turned.status.damage, joss_left(turned)) == (8, 0)
    with pytest.raises(Refusal, match="leaves none"):
        act(scene, "cut:Long sword", joss=2, aim=True)


# Stun


def test_a_stun_needs_more_than_rl_and_a_second_one_rolls_four_dice():
    scene = stage(artist("trip_push", steep=35), dummy())
    stunned = act(scene, "trip_push", HIT, 5, 6).scene

    again = act(stunned, "trip_push", 50, 3, 3, 3, 3)

    assert act(scene, "trip_push", HIT, 5, 5)["foe"].stance.delay == 0
    assert (stunned["foe"].stance.delay, again["foe"].stance.delay) == (1, 3)
    assert sums(again, "FAC")["foe prone"] == 20
    with pytest.raises(Refusal, match="is stunned"):
        act(stunned, "break_free", actor="foe")


def test_any_damage_to_an_ultra_vital_location_rolls_a_stun():
    assert act(stage(swordsman(), dummy()), "cut:Long sword", HIT, ULTRA, 1, 1, 1, 1, 9, 9)["foe"].stance.delay == 8
    assert act(stage(swordsman(), dummy("Helmet")), "cut:Long sword", HIT, ULTRA, 3, 3, 3, 3)["foe"].stance.delay == 0


def tripped(*stun):
    scene = plan(stage(artist("trip_push"), guard(id="foe")), "trip_push", face=1)
    return act(plan(scene, "pierce:Short sword", face=10, actor="foe", target="kai"), "trip_push", HIT, *stun).scene


def test_a_stun_puts_the_victims_action_later_while_it_still_fits_pnspd():
    late, lost = tripped(9, 8), tripped(9, 9)  # 9 or 10 segments, with SF 3 and PNSpd 12

    assert (order(late), conditions(late["foe"])) == ([(11, "foe", "Short sword")], [])
    assert (order(lost), conditions(lost["foe"])) == ([(3, "foe", None)], ["stunned"])
    assert conditions(throw(lost, EndCT())["foe"]) == []


def test_what_a_ct_has_no_room_for_is_served_in_the_next():
    scene = stage(artist("jab"), changed(guard(id="foe"), stance={"delay": 22}))

    scene = throw(scene, EndCT()).scene

    assert scene["foe"].stance.delay == 10
    with pytest.raises(Refusal, match="10 of stun"):
        plan(scene, "pierce:Short sword", actor="foe", target="kai")
    assert order(plan(scene, "pierce:Dagger", face=1, actor="foe", target="kai")) == [
        (0, "foe", None),
        (2, "foe", "Dagger"),
    ]


def test_stunning_a_holder_frees_the_victim():
    scene = stage(artist("trip_push"), dummy(), held(persona("friend", "party"), "foe"))

    assert conditions(act(scene, "trip_push", HIT, 9, 9)["friend"]) == []
    assert conditions(act(scene, "trip_push", HIT, *UNSTUNNED)["friend"]) == ["held"]


# Parries and grips


def lunge(scene, *faces):
    return act(scene, "pierce:Dagger", 45, *faces, actor="foe", target="kai")


@pytest.mark.parametrize(("kit", "chance"), [({"Long sword": 1}, 22), ({"Long sword": 1, "Shield": 1}, 40)])
def test_a_parry_is_difficult_with_a_weapon_and_hard_with_a_shield(kit, chance):
    scene = stage(changed(swordsman(kit=kit), status={"guard": "always"}), guard(id="foe"))

    assert lunge(scene, chance)["kai"].status.damage == 0
    assert lunge(scene, chance + 1, NON, 1, 1)["kai"].status.damage == 4


def test_bare_hands_parry_hands_but_not_weapons():
    boxer = changed(persona("kai", "party", skills=(Skill("Combat, HTH, Lethal", 40),)), status={"guard": "always"})
    scene = stage(boxer, guard(id="foe"))

    assert told(act(scene, "jab", HIT, 20, actor="foe", target="kai"))[0] == "Kai parries Foe's Jab"
    assert lunge(scene, NON, 1, 1)["kai"].status.damage == 4


def test_a_parry_costs_an_attack_which_only_a_wary_guard_takes_from_its_plan():
    def planned(guard_order):
        return plan(stage(changed(swordsman(), status={"guard": guard_order}), guard(id="foe")), "cut:Long sword")

    assert len(lunge(planned("spare"), NON, 1, 1)["kai"].stance.plan) == 1
    assert lunge(planned("always"), HIT)["kai"].stance.plan == ()
    assert lunge(throw(planned("spare"), Forgo(actor="kai")).scene, HIT)["kai"].status.damage == 0


@pytest.mark.parametrize(("ct", "fac"), [(3, 30), (4, 20), (5, 10)])
def test_escaping_is_ten_harder_for_each_ct_held(ct, fac):
    scene = stage(held(artist("finger_peel"), "foe", since=3), dummy(), move=ct)

    assert step_total(act(scene, "finger_peel", MISS), "FAC") == fac


@pytest.mark.parametrize(
    ("ours", "theirs", "free"), [(12, 13, True), (12, 12, False), (13, 24, False), (36, 37, True), (37, 37, False)]
)
def test_the_harder_rating_met_wins_a_contest(ours, theirs, free):
    scene = stage(held(artist(), "foe"), dummy())

    assert (act(scene, "break_free", ours, theirs)["kai"].stance.held is None) == free


def test_attacking_someone_else_lets_the_victim_go():
    scene = stage(artist("jab"), held(dummy(), "kai"), dummy(id="other"))

    assert conditions(act(scene, "jab", MISS)["foe"]) == ["held"]
    assert conditions(act(scene, "jab", MISS, target="other")["foe"]) == []


def test_a_hold_ends_when_the_holder_leaves_and_when_the_fight_does():
    victim = changed(held(dummy(), "kai"), status={"damage": 5, "conditions": ("prone", "broken_joint")})

    assert MYTHUS.mend(stage(victim))["foe"].stance.held is None
    assert MYTHUS.mend(stage(victim, changed(artist(), hidden=True)))["foe"].stance.held is None
    after = throw(stage(victim, artist()), Finish())["foe"]
    assert (conditions(after), after.status.damage) == (["broken_joint"], 5)


# The Due strip


def strip(scene):
    return [(due.text, [choice.label for choice in due.choices]) for due in MYTHUS.dues(scene)]


def test_the_due_strip_leads_through_a_ct_and_offers_the_same_plan_in_the_next():
    scene = stage(changed(artist("jab", "cross", steep=35), played=True), guard(id="foe"))
    assert [text for text, _ in strip(scene)] == ["Initiative for Foe", "Kai plans CT 1"]

    scene = plan(throw(scene, Initiative(), 6).scene, "jab", "cross", face=6)
    seen = []
    for _ in range(3):
        seen += strip(scene)
        scene = throw(scene, MYTHUS.dues(scene)[0].choices[0].command, MISS).scene

    assert seen == [
        ("Segment −5: Kai against Foe", ["Jab", "Hold back"]),
        ("Segment −2: Foe against Kai", ["Short sword", "Hold back"]),
        ("Segment 2: Kai against Foe", ["Cross", "Hold back"]),
    ]
    assert strip(scene) == [("Everyone has acted in CT 1", ["Next CT"])]
    assert strip(throw(scene, EndCT()).scene)[1] == ("Kai plans CT 2", ["Jab, Cross against Foe", "Only defend"])


def test_a_plan_that_has_gone_wrong_is_replaced_by_what_can_be_done():
    kai = changed(artist("grab", "joint_lock", steep=35), played=True)
    scene = plan(
        throw(stage(kai, changed(guard(id="foe"), status={"guard": "never"})), Initiative(), 10).scene,
        "grab",
        "joint_lock",
        face=1,
    )
    missed, grabbed = act(scene, "grab", MISS).scene, act(scene, "grab", HIT).scene

    assert strip(missed) == [("Segment 0: Kai against Foe", ["Grab", "Hold back"])]
    assert not MYTHUS.dues(missed)[0].routine
    assert strip(act(grabbed, "joint_lock", HIT).scene) == [("Segment 2: Foe against Kai", ["Break free", "Hold back"])]


def test_a_hidden_figure_changes_nothing_that_a_player_is_shown():
    scene = plan(
        throw(stage(changed(artist("jab"), played=True), guard(id="foe")), Initiative(), 10).scene, "jab", face=9
    )
    lurking = stage(*scene.figures.values(), changed(guard(id="lurker"), hidden=True))
    ready = plan(lurking, "thrown:Dagger", face=1, actor="lurker", target="kai")

    for each in (lurking, ready):
        assert [due for due in MYTHUS.dues(each) if "lurker" not in due.about] == MYTHUS.dues(scene)
        assert [note for note in MYTHUS.ground_notes(each) if note.about != "lurker"] == MYTHUS.ground_notes(scene)
    shot = act(ready, "thrown:Dagger", MISS, actor="lurker", target="kai")
    assert (told(shot)[0], shot["lurker"].hidden) == ("Lurker's missile misses Kai", True)
    assert not act(lurking, "pierce:Dagger", MISS, actor="lurker", target="kai")["lurker"].hidden


def test_the_timeline_shows_only_when_a_referees_figure_next_acts():
    scene = stage(changed(artist("jab", steep=35), played=True), guard("guardsman", "foe"))
    thrown = throw(scene, Initiative(), 1)

    notes = [each.text for each in MYTHUS.ground_notes(plan(thrown.scene, "jab", "jab", face=9))]

    assert notes == ["Segment −3: Foe", "Segment −2: Kai, Jab", "Segment 1: Kai, Jab"]
    assert all(face.die.secret for face in thrown.faces)


# Odds and overrules


def test_the_odds_equal_a_count_of_every_way_the_dice_can_fall():
    foe = changed(guard(id="foe"), status={"guard": "always", "damage": 40})
    scene = stage(guard("armar", "kai", "party"), foe)
    expected = Counter({"miss": Fraction(42, 100), "fumble": Fraction(2, 100), "parried": Fraction(56 * 23, 10_000)})
    places = {(4, 7): 10, (3, 7): 15, (2, 2): 15, (1, 2): 60}
    for ((times, armour), share), faces, special in product(
        places.items(), product(range(1, 7), repeat=3), (True, False)
    ):
        damage = 40 + max(0, (18 if special else sum(faces)) + 5 - armour) * times
        state = next(
            name
            for least, name in ((80, "dying"), (72, "helpless"), (60, "dazed"), (41, "hurt"), (0, "unhurt"))
            if damage >= least
        )
        expected[state] += Fraction((5 if special else 51) * 77 * share, 100**3 * 216)

    ours = chances(scene, Act(actor="kai", target="foe", using="pierce:Short sword"))

    assert {key: chance for (_, key), chance in ours.items()} == expected


def test_the_odds_of_the_most_involved_attack_take_few_runs(monkeypatch):
    foe = changed(
        artist("fall_roll", "sticky_hands", steep=61, id="foe", side="foes"),
        status={"guard": "always"},
        stance={"sticking": "kai"},
    )
    scene, runs, real = stage(artist("scissors_sweep", steep=61), foe), [], Act.resolve
    monkeypatch.setattr(Act, "resolve", lambda self, play: runs.append(1) or real(self, play))

    found = odds(Act(actor="kai", target="foe", using="scissors_sweep"), scene)

    assert sum(found.chances.values()) == 1
    assert found.gives_away == {"kai", "foe"}
    assert len(runs) < 250


@pytest.mark.parametrize("faces", [(MISS,), (SPECIAL, NON)])
def test_the_referee_can_impose_any_outcome(faces):
    scene, command = stage(swordsman(), dummy()), Act(actor="kai", target="foe", using="cut:Long sword")
    first = throw(scene, command, *faces)
    outcomes = {}
    for verdict in first.rulings[0].among:
        foe = resolve(command, scene, KeptDice(first.faces, RandomDice(3)), {0: verdict})["foe"]
        outcomes[verdict.key] = next(
            (each for each in conditions(foe) if each != "stunned"), "hurt" if foe.status.damage else ""
        )

    assert outcomes == dict.fromkeys(("miss", "fumble", "parried", "unhurt"), "") | {
        each: each for each in ("hurt", "dazed", "helpless", "dying")
    }


def test_set_status_changes_only_what_it_is_given():
    scene = stage(changed(held(dummy("Helmet", joss=3), "kai"), status={"damage": 80, "wear": {"Helmet": 9}}), artist())

    play = throw(
        scene, SetStatus(actor="foe", damage=10, joss=1, marks=("prone",), end=("held",), item="Helmet", wear=0)
    )

    assert (conditions(play["foe"]), joss_left(play["foe"]), play["foe"].status.wear) == (["prone"], 1, {})
    assert "Foe is no longer dazed and held" in told(play)
    assert throw(scene, SetStatus(actor="foe"))["foe"] == scene["foe"]

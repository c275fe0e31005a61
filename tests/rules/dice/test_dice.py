"""Where faces come from, dice typed in the chat, and the walk that gives exact odds."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.chat_dice.notation import Handful, parse_roll
from rules.dice.odds import walk
from rules.dice.sources import Die, Face, KeptDice, NeedsDie, RandomDice, Tally, TypedDice
from rules.engine.resolve import resolve
from rules.morval.melee.actions import Fight
from rules.morval.terms import d6, d10
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, WILL, armed, bandit, figure, stage
from tests.rules.morval.melee import oracle
from tests.rules.script import chances, changed, choosing

D10, D6 = d10("to hit", "will"), d6("to spot", "will")


@pytest.mark.parametrize("seed", [None, 7])
def test_random_dice_show_every_face_and_no_other(seed):
    dice = RandomDice(seed)

    assert {dice.roll(D10).value for _ in range(1000)} == set(range(10))
    assert {dice.roll(D6).value for _ in range(1000)} == set(range(1, 7))


def test_a_seed_repeats_its_throws():
    assert (
        RandomDice(1).roll_all([D10] * 30) == RandomDice(1).roll_all([D10] * 30) != RandomDice(2).roll_all([D10] * 30)
    )


def test_typed_dice_are_marked_and_name_the_die_they_lack():
    dice = TypedDice(0, 6)

    assert dice.roll_all([D10, D6]) == (Face(D10, 0, typed=True), Face(D6, 6, typed=True))
    with pytest.raises(NeedsDie) as needs:
        dice.roll(D10)
    assert needs.value.die == D10


@pytest.mark.parametrize(
    ("die", "value", "cause"), [(D10, 10, "counts as 0"), (D10, -1, "0 to 9"), (D6, 0, "1 to 6"), (D6, 7, "1 to 6")]
)
def test_a_face_that_the_die_lacks_is_explained(die, value, cause):
    with pytest.raises(Refusal, match=cause):
        TypedDice(value).roll(die)


def test_kept_faces_go_only_to_the_dice_that_they_fell_for():
    parry = d10("parry", "will")
    dice = KeptDice([Face(D10, 1), Face(parry, 2), Face(D10, 3)], TypedDice(8, 9))

    asked = [d10("to hit", "knight"), parry, D10, D10, D10]

    assert [face.value for face in dice.roll_all(asked)] == [8, 2, 1, 3, 9]


@pytest.mark.parametrize(
    ("text", "shown", "reason"),
    [
        ("2d6+1", "2D6 + 1", ""),
        ("D10 − 2 to spot the rope", "1D10 − 2", "to spot the rope"),
        (" 3 + 2 D6 - d4 - 3", "3 + 2D6 − 1D4 − 3", ""),
        ("-d6", "− 1D6", ""),
        ("d%", "1D100", ""),
        ("100d1000", "100D1000", ""),
        ("d2 - for luck", "1D2", "- for luck"),
        ("d6 3 goblins", "1D6", "3 goblins"),
        ("2d6+1.", "2D6 + 1", ""),
        ("2d6, to climb", "2D6", "to climb"),
    ],
)
def test_dice_as_people_write_them(text, shown, reason):
    roll = parse_roll(text)

    assert (str(roll), roll.reason) == (shown, reason)


def test_a_roll_keeps_the_sign_of_each_handful():
    assert parse_roll("2d6-d4").handfuls == (Handful(2, Die(6, 1), 1), Handful(1, Die(4, 1), -1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "which dice") for text in ("", "5", "dice", "1.5d6")),
        *((text, "not understood") for text in ("d6+", "d6*2", "d6 x2", "d6 + -1", "d6 —1", "d6+1.5", "d6+1,5")),
        *((text, "not understood") for text in ("d6 d6", "d6, d8", "d6 2", "d6+(2)")),
        *((text, "1 to 100 dice") for text in ("0d6", "101d6", "50d6+51d4")),
        *((text, "2 to 1000 sides") for text in ("d1", "d1001")),
        ("d6+" + "9" * 5000, "too large"),
    ],
    ids=lambda value: value[:12],
)
def test_no_part_of_a_sum_is_silently_ignored(text, cause):
    with pytest.raises(Refusal, match=cause):
        parse_roll(text)


def walked(outcome):
    """The chance of each value of `outcome(dice)`, and the number of runs that it took."""
    seen, found = [], Counter()
    for chance in walk(lambda dice: seen.append(outcome(dice))):
        found[seen[-1]] += Fraction(*chance)
    return found, len(seen)


def test_a_walk_of_a_sum_equals_icepool_in_one_run_a_total():
    found, runs = walked(lambda dice: sum(face.value for face in dice.roll_all([D6] * 5)))

    assert found == {total: (5 @ icepool.d6).probability(total) for total in range(5, 31)}
    assert runs == 26


def test_a_walk_follows_dice_that_depend_on_earlier_ones():
    found, runs = walked(lambda dice: dice.roll(D6).value if dice.roll(D10, lambda face: face >= 7).value >= 7 else 0)

    assert found == {0: Fraction(7, 10)} | dict.fromkeys(range(1, 7), Fraction(1, 20))
    assert runs == 7


def test_a_walk_with_no_dice_is_certain_and_stops_where_the_outcome_is_settled():
    def run(dice):
        dice.roll(D6)
        dice.settled()
        dice.roll(D10)

    assert walked(lambda dice: dice.roll_all([])) == ({(): 1}, 1)
    assert list(walk(run)) == [(1, 6)] * 6


@given(st.lists(st.builds(Die, st.integers(1, 6), st.integers(-1, 1)), min_size=1, max_size=4))
def test_a_tally_equals_brute_force(dice):
    tally = Tally((-9, 0), lambda so_far, index, value: (max(so_far[0], value), so_far[1] + value * index))

    def outcome(values):
        return max(values), sum(value * index for index, value in enumerate(values))

    throws = list(product(*(die.faces for die in dice)))
    found, runs = walked(lambda source: outcome([face.value for face in source.roll_all(dice, tally)]))

    assert found == {key: Fraction(ways, len(throws)) for key, ways in Counter(map(outcome, throws)).items()}
    assert runs == len(found)


def brute_force(scene, command, faces=()):
    """Every face of every die up to the verdict, with none of the walk's short cuts."""

    class Settled(Exception):
        pass

    class Stopping(TypedDice):
        def settled(self):
            raise Settled

    try:
        resolve(command, scene, Stopping(*faces))
    except NeedsDie as needs:
        found = Counter()
        for value in needs.die.faces:
            for key, chance in brute_force(scene, command, (*faces, value)).items():
                found[key] += chance / needs.die.sides
        return found
    except Settled:
        verdict = resolve(command, scene, TypedDice(*faces, *[5] * 12)).verdicts[0]
        return {(verdict.who, verdict.key): Fraction(1)}
    raise AssertionError("nothing was settled")


@pytest.mark.parametrize(
    ("lone", "house"),
    [
        (WILL, None),
        (changed(WILL, card={"melee": 4}), choosing(group_victim="random")),
        (changed(WILL, stance={"aim": "dodge"}), None),
        (changed(KNIGHT, status={"fatigue": 10}), None),
    ],
    ids=["plain", "random victim", "dodging", "helpless"],
)
@pytest.mark.parametrize("aim", ["stun", "dodge"])
def test_melee_odds_equal_brute_force(lone, house, aim):
    first = changed(armed(bandit(1), "staff"), stance={"aim": aim})
    second = changed(armed(bandit(2), "axe"), card={"wounded": 3, "crippled": 5, "dead": 6})
    scene, command = (
        stage(first, second, lone, house=house),
        Fight(actor="bandit1", targets=(lone.id,), allies=("bandit2",)),
    )

    assert chances(scene, command) == brute_force(scene, command)


FIGHTERS = st.tuples(
    st.integers(-6, 8),
    st.integers(-3, 4),
    st.lists(st.integers(1, 8), min_size=3, max_size=3).map(sorted),
    st.none() | st.integers(0, 10),
)


@settings(max_examples=30)
@given(st.lists(FIGHTERS, min_size=2, max_size=5))
def test_melee_odds_equal_icepool(fighters):
    lone, *group = figures = [
        figure(
            f"f{index}",
            f"side{min(index, 1)}",
            melee=me,
            strike=strike,
            wounded=w,
            crippled=c,
            dead=d,
            parry_melee=parry,
        )
        for index, (me, strike, (w, c, d), parry) in enumerate(fighters)
    ]

    found = chances(stage(*figures), Fight(actor=lone.id, targets=tuple(each.id for each in group)))

    assert found == oracle.melee(oracle.Fighter.of(lone), [oracle.Fighter.of(each) for each in group])

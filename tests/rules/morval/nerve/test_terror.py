from collections import defaultdict
from fractions import Fraction

import pytest

from rules.dice.sources import TypedDice
from rules.engine.explain import Verdict
from rules.engine.resolve import odds, resolve
from rules.morval.clock.moves import EndMove, PassMoves
from rules.morval.nerve.monsters import FaceTerror, neuserk_due, terror_due
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, KNOWN_ODDS, MISTE, TIGER, WILL, bandit, figure, stage
from tests.rules.script import chances, changed, sums, throw, told

HORSE = figure("horse", "party", nature="steed", tr=-2, tired=3, collapsed=6)


def face_tiger(*ids):
    return FaceTerror(figures=ids, source="tiger")


def afraid(fear, who=WILL):
    return changed(who, stance={"fear": fear})


@pytest.mark.parametrize(
    ("case", "who"),
    [("Will TR0 v Terror 5", "will"), ("Miste TR1 v Terror 5", "miste"), ("Hardasbras TR3 v Terror 5", "knight")],
)
def test_the_odds_are_the_known_ones(case, who):
    found = chances(stage(WILL, MISTE, KNIGHT, TIGER), face_tiger(who))

    assert {key.replace("fainted", "faint"): chance for (_, key), chance in found.items()} == KNOWN_ODDS[case]


@pytest.mark.parametrize(
    ("total", "person", "steed"),
    [
        (0, "", ""),
        (-1, "demoralised", "demoralised"),
        (-2, "terrified", "terrified"),
        (-3, "paralysed", "paralysed"),
        (-4, "prostrate", "stampeding"),
        (-5, "fainted", "stampeding"),
    ],
)
def test_each_total_has_its_result(total, person, steed):
    play = throw(stage(WILL, HORSE, TIGER), face_tiger("will", "horse"), total + 5, total + 7)

    assert (play["will"].stance.fear, play["horse"].stance.fear) == (person, steed)


def test_magic_terror_is_resisted_with_sr():
    wraith = changed(TIGER, card={"magic_terror": True})
    typed = FaceTerror(figures=("miste",), infliction=5, magic=True, what="{a} ghost")

    for command in (face_tiger("miste"), typed):
        assert sums(throw(stage(MISTE, wraith), command, 9), "terror") == {"SR": 3, "Terror Infliction": -5}
    assert told(throw(stage(MISTE), typed, 9))[0] == "Miste faces {a} ghost unafraid"


def test_each_figure_faces_each_source_once():
    scene = stage(WILL, bandit(), TIGER, changed(TIGER, id="mate"))

    after = throw(scene, face_tiger("will"), 9).scene

    assert [due.choices[0].command.figures for due in terror_due(after)] == [("bandit",), ("will", "bandit")]
    assert not any(due.routine or due.owners for due in terror_due(after))
    with pytest.raises(Refusal, match="already faced"):
        throw(after, face_tiger("will"))


@pytest.mark.parametrize(
    "scene",
    [
        stage(WILL, changed(TIGER, hidden=True)),
        stage(WILL, changed(TIGER, status={"harm": "dead"})),
        stage(changed(WILL, status={"harm": "crippled"}), TIGER),
        stage(WILL, TIGER, in_encounter=False),
    ],
)
def test_no_test_is_due_without_a_source_in_sight_and_someone_to_see_it(scene):
    assert not list(terror_due(scene))


def test_the_form_picks_everyone_untested_and_asks_for_a_number_only_with_no_source():
    def defaults(source):
        fields = FaceTerror.fields(stage(WILL, MISTE, TIGER), defaultdict(str, source=source))
        return {field.name: field.default for field in fields}

    assert defaults("tiger") == {"source": "tiger", "figures": ("will", "miste")}
    assert "infliction" in defaults(None)


def test_each_of_a_crowd_has_its_own_full_odds():
    scene = stage(WILL, KNIGHT, TIGER, *map(bandit, range(30)))
    command = next(terror_due(scene)).choices[0].command

    found = odds(command, scene)
    unafraid = {verdict.who: chance for verdict, chance in found.chances.items() if verdict.success}

    assert (unafraid["will"], unafraid["knight"]) == (Fraction(1, 2), Fraction(4, 5))
    for each in command.figures:
        assert sum(chance for verdict, chance in found.chances.items() if verdict.who == each) == 1
    assert found.gives_away >= set(command.figures)


def test_the_headline_does_not_count_hidden_figures():
    play = throw(stage(WILL, changed(bandit(), hidden=True), TIGER), face_tiger("will", "bandit"), 9, 0)

    assert told(play)[0] == "Will faces Tiger unafraid"


def test_one_who_is_still_terrified_is_not_called_unafraid():
    play = throw(stage(afraid("terrified"), TIGER), face_tiger("will"), 9)

    assert told(play) == ["Will faces Tiger with no new fear", "Will is still terrified"]


def test_a_milder_fright_leaves_the_worse_one():
    assert throw(stage(afraid("terrified"), TIGER), face_tiger("will"), 4)["will"].stance.fear == "terrified"


def test_an_overruled_rider_faints_from_the_saddle():
    scene = stage(changed(WILL, status={"mounted": True}), TIGER)

    play = resolve(face_tiger("will"), scene, TypedDice(9, 9), {0: Verdict("fainted", "{who} faints", "will")})

    assert (play["will"].stance.fear, play["will"].status.mounted) == ("fainted", False)
    assert told(play)[0] == "Fear of Tiger grips Will"


@pytest.mark.parametrize(
    ("fear", "faces", "after"),
    [
        ("fainted", [7], "fainted"),
        ("fainted", [8], "dazed"),
        ("dazed", [], "demoralised"),
        ("prostrate", [], "paralysed"),
        ("paralysed", [], "terrified"),
        ("terrified", [4], "terrified"),
        ("terrified", [5], "demoralised"),
        ("demoralised", [4], "demoralised"),
        ("demoralised", [5], ""),
    ],
)
def test_fear_eases_by_at_most_one_step_a_move(fear, faces, after):
    assert throw(stage(afraid(fear)), EndMove(), *faces)["will"].stance.fear == after


@pytest.mark.parametrize(("moves", "fear"), [(2, "stampeding"), (3, "")])
def test_a_stampede_lasts_until_the_steed_is_tired(moves, fear):
    horse = throw(stage(afraid("stampeding", HORSE)), PassMoves(moves=moves))["horse"]

    assert (horse.stance.fear, horse.status.fatigue) == (fear, moves)


def test_neuserk_prompts_the_referee_until_the_beast_is_engaged():
    (due,) = neuserk_due(stage(WILL, changed(TIGER, hidden=True)))

    assert (due.text, due.owners, due.choices) == ('Tiger attacks anyone who comes within 8"', (), ())
    assert not list(neuserk_due(stage(WILL, changed(TIGER, stance={"foes": ("will",)}))))

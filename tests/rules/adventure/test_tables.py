"""Throw tables: their modifiers, their odds, and what is pointed out about their bands."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.checks import Check
from rules.adventure.faults import band_faults
from rules.adventure.script import Script
from rules.adventure.tables import Band, Bonus, ThrowTable, read_dice, read_totals
from rules.adventure.words import table_words
from rules.dice.sources import TypedDice
from rules.engine.progress import Mark, Progress
from rules.engine.resolve import dice_wanted, odds, resolve
from rules.morval.ruleset import MORVAL
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, MISTE, RULES, WILL, bandit, stage
from tests.rules.script import changed, heard, sums, throw, told

PARTY = ("will", "knight", "miste")
IN_PLATE, NO_LIGHT = Check("trait", "plate"), Check("trait", "light", negated=True)
FALL = fx.Harm(hazard="fall", values={"inches": 2, "landing": "soft"})
LOFT = ThrowTable(
    "Loft",
    bonuses=(Bonus("if", 1, check=IN_PLATE),),
    bands=(Band(1, 4, "the floor holds"), Band(5, 5, "it creaks"), Band(6, None, "it gives way", (FALL,))),
)
SCENE = stage(WILL, KNIGHT, MISTE, bandit())


def command(table, who=("will",), party=PARTY, ruleset=MORVAL, **others):
    return Script(ruleset, tables={"it": table, **others}).happen([fx.ThrowOn(table="it")], who=who, party=party)


def odds_by_text(scene, made):
    return {(verdict.who, verdict.text): chance for verdict, chance in odds(made, scene).chances.items()}


@pytest.mark.parametrize(("party", "sixths"), [(PARTY, (3, 1, 2)), (("will", "miste"), (4, 1, 1))])
def test_the_odds_follow_whether_anyone_there_is_in_plate(party, sixths):
    found = odds_by_text(SCENE, command(LOFT, party=party))

    texts = ("1–4: the floor holds", "5: it creaks", "6+: it gives way")
    assert found == {(None, text): Fraction(each, 6) for text, each in zip(texts, sixths, strict=True)}


def test_a_band_is_told_and_its_effects_befall_the_thrower():
    play = throw(SCENE, command(LOFT), 5, 7)  # 7 − 5 + 1 is Will's W of 3

    assert told(play) == ["Will throws on Loft: it gives way", "Will is wounded by the fall"]
    assert [each.status.harm for each in play.scene.figures.values()] == ["wounded", "unhurt", "unhurt", "unhurt"]


@pytest.mark.parametrize(
    ("bonus", "expected"),
    [
        (Bonus("fixed", -1, "dusk"), {"dusk": -1}),
        (Bonus("ticked", 2, "rope"), {}),
        (Bonus("member", -1), {"3 of the party": -3}),
        (Bonus("helper", 1), {"2 helpers": 2}),
        (Bonus("card", 1, number="tr", whose="best"), {"tr": 3}),
        (Bonus("card", -2, number="CI", whose="best"), {"CI": -6}),
        (Bonus("card", 1, number="Me", whose="worst"), {"Me": MISTE.card.melee}),
        (Bonus("card", 1, number="TR"), {}),
        (Bonus("if", -2, check=NO_LIGHT), {"nobody has a light": -2}),
        (Bonus("if", 1, check=replace(IN_PLATE, of="everyone")), {}),
        (Bonus("if", 1, check=replace(IN_PLATE, of="actor")), {}),
        (Bonus("if", 1, check=Check("carries", "quarrel")), {"anyone carries quarrel": 1}),
        (Bonus("if", 1, check=Check("flag", "Zzalarm", negated=True)), {"circumstances": 1}),
    ],
)
def test_each_kind_of_modifier(bonus, expected):
    assert sums(throw(SCENE, command(ThrowTable("T", bonuses=(bonus,), bands=(Band(),))), 1), "T") == expected


def test_a_light_a_flag_and_a_tick_count_once_they_are_there():
    bonuses = (
        Bonus("if", -2, check=NO_LIGHT),
        Bonus("ticked", 2, "rope"),
        Bonus("if", 3, "wet", check=Check("flag", "rain")),
    )
    made = command(ThrowTable("T", bonuses=bonuses, bands=(Band(),)))
    made = replace(made, setting=replace(made.setting, ticked={"it": (1,)}), bonus=-1, reason="haste")
    lit = changed(KNIGHT, kit={"Torch": 1}, status={"holding": "Torch"})

    play = throw(stage(WILL, lit, progress=Progress(flags=(Mark("Rain"),))), made, 1)

    assert sums(play, "T") == {"rope": 2, "wet": 3, "haste": -1}


@pytest.mark.parametrize(("ruleset", "low_band"), [(MORVAL, 4), (MYTHUS, 3)])
def test_a_d10_is_numbered_as_the_game_numbers_it(ruleset, low_band):
    table = ThrowTable("T", sides=10, bands=(Band(None, 3), Band(4, None)))

    assert odds_by_text(stage(), command(table, (), (), ruleset))[None, "3 or less"] == Fraction(low_band, 10)


def test_each_figure_throws_for_itself_in_one_handful():
    table = ThrowTable("Ice", 2, 6, (Bonus("card", 1, number="TR"),), (Band(None, 7, "slips"), Band(8)), for_each=True)
    made = command(table, who=("will", "knight"))

    found = odds_by_text(SCENE, made)

    assert found["will", "{who}, 7 or less: slips"] == Fraction(21, 36)
    assert found["knight", "{who}, 7 or less: slips"] == Fraction(6, 36)
    assert [die.by for die in dice_wanted(made, SCENE, [])] == ["will", "will", "knight", "knight"]
    assert told(throw(SCENE, made, 3, 3, 3, 3)) == ["Will throws on Ice: slips", "Knight throws on Ice"]


def test_the_odds_go_on_into_a_further_table():
    outer = ThrowTable("Road", bands=(Band(1, 4, "quiet"), Band(5, 6, "met", (fx.ThrowOn(table="met"),))))
    inner = ThrowTable("Met", sides=4, bands=(Band(1, 3, "a pedlar"), Band(4, 4, "a {wolf}")))
    made = command(outer, met=inner)

    assert odds_by_text(SCENE, made)[None, "then on Met, 4: a {{wolf}}"] == Fraction(1, 12)
    assert told(throw(SCENE, made, 6, 4)) == ["Will throws on Road: met", "Will throws on Met: a {wolf}"]


def test_a_table_that_always_leads_to_itself_is_stopped_and_named():
    table = ThrowTable("Again", bands=(Band(effects=(fx.ThrowOn(table="it"),) * 3),))

    play = resolve(command(table), SCENE, TypedDice(*[1] * 200))

    assert len(play.faces) <= 101
    assert any(
        each.startswith("These tables lead on to one another, and were stopped: Again → Again") for each in told(play)
    )
    assert sum(odds(command(table), SCENE).chances.values()) == 1


def test_an_overruled_band_has_its_own_effects_and_not_the_thrown_ones():
    thrown = throw(SCENE, command(LOFT), 1)

    play = resolve(command(LOFT), SCENE, TypedDice(1, 9), {0: thrown.rulings[0].among[2]})

    assert play["will"].status.harm == "dead"


def test_players_learn_only_what_a_secret_tables_effects_show():
    secret = replace(LOFT, secret=True)

    assert heard(throw(SCENE, command(secret), 4), None) == []
    assert heard(throw(SCENE, command(secret), 5, 0), None) == ["Will is unhurt by the fall"]


def test_a_total_with_no_band_does_nothing_and_tells_the_referee():
    play = throw(SCENE, command(ThrowTable("T", bands=(Band(1, 2, "low"),))), 3)

    assert told(play) == ["Will throws on T: nothing comes of it", "T has no band for 3"]


@pytest.mark.parametrize(
    ("ranges", "bonuses", "faults"),
    [
        (["1-4", "5", "6"], [], []),
        (["1-4", "5", "6"], [Bonus("if", 1, check=IN_PLATE)], ["No band covers 7,"]),
        (["1-4", "5-6"], [Bonus("helper", 1)], ["No band covers 7+,"]),
        (["1-2", "5+"], [], ["No band covers 3–4,"]),
        (["3-", "3-5", "5+"], [], ["Bands overlap at 3.", "Bands overlap at 5."]),
        (["1-6", "9+"], [], ["No throw reaches the band 9+."]),
        (["0-5"], [Bonus("fixed", -1)], []),
    ],
)
def test_gaps_and_overlaps_are_pointed_out(ranges, bonuses, faults):
    table = ThrowTable("T", bonuses=tuple(bonuses), bands=tuple(Band(*read_totals(each)) for each in ranges))

    found = list(band_faults(table, MORVAL))

    assert len(found) == len(faults)
    assert all(map(str.startswith, found, faults))


@pytest.mark.parametrize("ends", [(None, 3), (4, 6), (7, None), (0, 0), (-3, -1), (None, -2), (-1, None), (None, None)])
def test_totals_are_read_as_they_are_written(ends):
    assert read_totals(Band(*ends).totals) == ends


@pytest.mark.parametrize(
    ("read", "text"),
    [(read_totals, "6-4"), (read_totals, "many"), (read_dice, "d1"), (read_dice, "2d6+1"), (read_dice, "11d6")],
)
def test_what_cannot_be_read_is_refused(read, text):
    with pytest.raises(Refusal):
        read(text)


def test_a_table_reads_back_as_the_notes_wrote_it():
    assert table_words(replace(LOFT, secret=True), MORVAL, RULES) == "A secret D6, +1 if anyone is in plate"

"""Reading cards in the rulebook's notation, as printed and as people type or save them."""

import re
import textwrap
import time

import pytest
from msgspec.structs import replace

from rules.morval.cards.reading import read_cards
from rules.morval.rulebook import rulebook
from rules.morval.state.card import Band
from rules.refusal import Refusal
from rules.text.cleaning import text_of
from tests.rules.morval.cast import KNIGHT, MISTE, RULES, TIGER, WILL
from tests.rules.script import EXAMPLES

SPECIMENS = (EXAMPLES / "specimen-cards.txt").read_text(encoding="utf-8")
STATS = 'Fol, Mo 6", Fa 6/12, TR 0, SR 0, D-4, C-3, W-2, Ob 1.4'
SWORD = "Me 0 +0 = 0 sword strike 0"


def orc(*more, heading="Orc, Raider. Light", stats=STATS, melee=SWORD):
    return "\n".join((heading, stats, melee, *more))


def one(text, rules=RULES):
    (read,) = read_cards(text, rules)
    return read


def remarks(read):
    return [(remark.line, remark.text) for remark in read.remarks]


def refusal(text):
    with pytest.raises(Refusal) as refused:
        read_cards(text, RULES)
    return refused.value.message


def test_the_specimens_read_unchanged_into_four_complete_cards():
    knight, will, miste, tiger = cards = read_cards(SPECIMENS, RULES)

    assert [each.name for each in cards] == ["Sir Hardasbras", "Wide Will", "Madame Miste", "Tiger"]
    assert not any(each.remarks for each in cards)
    cruelty = "Cruelty, Torments prisoners D10 -4 moves"
    tongues = {"speaks": ("Simnith", "Edin"), "reads": ("Tengthin",)}
    assert knight.card == replace(
        KNIGHT.card, description="Thentian knight", align="N", weaknesses=(cruelty,), **tongues
    )
    alcohol = "Alcohol, -3 to temptation Needs D10 8+ to stop"
    assert will.card == replace(
        WILL.card, description="Perigordan Arbalister", align="N", speaks=("Edin",), weaknesses=(alcohol,)
    )
    tongues = {"speaks": ("Simnith", "Quenith"), "reads": ("Tengthin", "Lerumint")}
    assert miste.card == replace(MISTE.card, description="Alpenais Sorceress", align="L", **tongues)
    assert tiger.card == replace(TIGER.card, description="Wild Beast", skills=("Scent Tracker +3",))
    assert [each.kit for each in cards] == [
        {"Axe": 1, "Shield": 1, "Plate armour": 1},
        {"Sword": 1, "Medium armour": 1, "Latch crossbow": 1, "Quarrel": 8, "Tinderbox": 1},
        {"Staff": 1},
        {},
    ]


TYPINGS = {
    "curly inch marks": lambda text: text.replace('"', "”"),
    "primes": lambda text: text.replace('"', "″"),
    "two apostrophes": lambda text: text.replace('"', "''"),
    "no inch marks": lambda text: text.replace('"', ""),
    "inches in words": lambda text: text.replace('"', " inches"),
    "en dashes": lambda text: text.replace("-", "–"),
    "minus signs": lambda text: text.replace("-", "−"),
    "D7": lambda text: re.sub(r"\b([DCW]) ?-", r"\1", text),
    "D - 7": lambda text: re.sub(r"\b([DCW]) ?-", r"\1 - ", text),
    "colons": lambda text: re.sub(r"\b(Mo|Fa|TR|SR|Ob|Me) ", r"\1: ", text),
    "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
    "no commas in the stat line": lambda text: re.sub(r"(?m)^.*Mo .*$", lambda line: line[0].replace(",", ""), text),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "tabs and double spaces": lambda text: text.replace(", ", ",\t").replace(" ", "  "),
    "zero-width spaces": lambda text: text.replace("a", "a\u200b"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n \n"),
    "indented": lambda text: textwrap.indent(text, "    "),
    "bullets": lambda text: textwrap.indent(text, "- "),
    "ruled off": lambda text: re.sub(r"(?m)^(?=Wide|Madame|Tiger)", "-----\n", text),
    "control characters": lambda text: text.replace("\nWide", "\n\fWide") + "\x1a",
    "colour codes": lambda text: re.sub(r"(?m)^.+$", "\x1b[1;32m\\g<0>\x1b[0m", text),
    "a value to a line": lambda text: text.replace(", ", ",\n"),
    "a card to a line": lambda text: re.sub(r"\n(?!Wide|Madame|Tiger)", " ", text),
    "all on one line": lambda text: text.replace("\n", " "),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_cards_as_people_type_them_read_the_same(typing):
    assert read_cards(TYPINGS[typing](SPECIMENS), RULES) == read_cards(SPECIMENS, RULES)


def gist(text):
    return [(each.name, each.card, each.kit) for each in read_cards(text, RULES)]


@pytest.mark.parametrize("width", range(24, 130))
def test_wrapped_and_reflowed_cards_read_the_same(width):
    wrapped = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in SPECIMENS.splitlines())

    assert gist(wrapped) == gist(SPECIMENS)
    assert gist(textwrap.fill(SPECIMENS, width, break_on_hyphens=False)) == gist(SPECIMENS)


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title, str.swapcase])
def test_letter_case_changes_only_peoples_own_words(case):
    assert repr(read_cards(case(SPECIMENS), RULES)).lower() == repr(read_cards(SPECIMENS, RULES)).lower()


@pytest.mark.parametrize("title", ["Specimen Cards", "Cards, for session 3\n", "Room C3\n=======", "Party:", "# Cards"])
def test_a_title_is_left_out_and_pointed_out(title):
    text = f"{title}\n{SPECIMENS}"

    assert gist(text) == gist(SPECIMENS)
    ((line, remark),) = remarks(read_cards(text, RULES)[0])
    assert line == 1
    assert "title" in remark


@pytest.mark.parametrize(
    ("heading", "name", "description"),
    [
        ("Zoë d’Éon, Rôdeuse. Light", "Zoë d’Éon", "Rôdeuse"),
        ("Zoe\u0308, Light", "Zoë", ""),
        ("Орк, Light", "Орк", ""),
        ("Orc. Light", "Orc", ""),
        ("Orc Light", "Orc", ""),
        ("Orc (Light)", "Orc", ""),
        ("St. Osric, Hermit. Light", "St. Osric", "Hermit"),
        ("Bandit leader, Light", "Bandit leader", ""),
        ("Officer, Light", "Officer", ""),
        ("Heavy Harry, Light", "Heavy Harry", ""),
        ("Will Plate, smith. Light", "Will Plate", "smith"),
        ("Sword, heavy drinker, Light", "Sword", "heavy drinker"),
        ("Osric, bearer of holy light. Light", "Osric", "bearer of holy light"),
        ('Will "the Wide" Smith, in light armour', 'Will "the Wide" Smith', ""),
        ('"Will, the Wide", Light', "Will, the Wide", ""),
        ("2. Orc, Light", "Orc", ""),
        ("Name: Orc, Light", "Orc", ""),
        ("Bandit 3, Light", "Bandit 3", ""),
    ],
)
def test_the_name_runs_to_the_first_comma_less_any_terms(heading, name, description):
    for before in ("", SPECIMENS, orc() + "\n"):
        read = read_cards(before + orc(heading=heading), RULES)[-1]

        assert (read.name, read.card.description, read.card.armour, read.remarks) == (name, description, "light", ())


def test_a_name_that_ends_like_a_margin_is_not_one():
    read = one(orc(heading="Guard C7", stats=STATS.removeprefix("Fol, ")))

    assert (read.name, read.card.crippled) == ("Guard C7", 3)


@pytest.mark.parametrize(
    ("heading", "nature"),
    [
        ("Madame X, Light", "woman"),
        ("Ann, Sorceress of the north, Light", "woman"),
        ("Ann, Light, long gown", "woman"),
        ("Ann, Light, woman", "woman"),
        ("Osric, wizard, Light, long gown", "man"),
        ("Tom, Horse thief, Light", "man"),
        ("Beast master, Light", "man"),
        ("Dobbin, Cart horse", "steed"),
        ("Skeleton", "undead"),
    ],
)
def test_words_in_the_heading_say_what_kind_of_figure_it_is(heading, nature):
    assert one(orc(heading=heading)).card.nature == nature


def test_printed_values_rule_where_the_formulas_disagree():
    read = one(orc(melee="Me +2 -1 = +4 axe strike +3, breach 0", stats=STATS.replace("6/12", "9/10")))

    assert (read.card.melee, read.card.strike, read.card.breach, read.card.collapsed) == (4, 3, 0, 10)
    assert not read.remarks


def test_what_is_not_understood_is_kept_and_pointed_out_with_its_line():
    read = one(orc("", "Hates dogs, rope and light.", "TC 2, Fireball, Magic Bolt", stats=STATS + ", XP 12"))

    assert read.card.notes == "XP 12\nHates dogs, rope and light.\nFireball"
    assert [line for line, _ in remarks(read)] == [2, 5, 6]
    assert (read.card.tc, read.card.spells, read.kit) == (2, ("magic_bolt",), {"Sword": 1})


@pytest.mark.parametrize(
    "line",
    ["TR +2 against the undead", "Light sleeper", "Shield bearer to the king", "Has a scar", "Throws D10 for luck"],
)
def test_a_sentence_that_begins_like_a_term_changes_nothing(line):
    read = one(orc(line))

    assert (read.card, read.kit) == (replace(one(orc()).card, notes=line), {"Sword": 1})


def test_no_term_is_read_out_of_a_weakness():
    read = one(orc("Weakness spiders, TR -2, Mo 3, D6 moves", "Weaknesses: gold; dice"))

    assert read.card.weaknesses == ("Spiders, TR -2, Mo 3, D6 moves", "Gold", "Dice")
    assert (read.card.tr, read.card.move, read.remarks) == (0, 6, ())


def test_missing_values_come_from_the_formulas_and_are_pointed_out():
    read = one("Sir Guy, a knight. Plate\nOff, D-7, C-6, W-5\nAxe, shield\n2nd level magic")
    card = read.card

    assert (card.move, card.tired, card.collapsed, card.tr, card.sr, card.ob) == (5, 5, 10, 2, 2, 0.7)
    assert (card.basic_melee, card.melee, card.strike, card.breach) == (2, 1, 2, -2)
    assert (card.parry_melee, card.parry_missile, card.shield_strength, card.mpu_max) == (7, 7, 4, 8)
    assert (2, "Mo is not given, so it is taken as 5.") in remarks(read)
    assert len(read.remarks) == 14


def test_a_missing_margin_keeps_in_step_with_those_given():
    read = one(orc(stats=STATS.replace("D-4, C-3, W-2", "C-8, W-6")))

    assert remarks(read) == [(2, "D is not given, so it is taken as 9.")]


@pytest.mark.parametrize(
    ("melee", "expected"),
    [
        ("Me +1 axe strike +2, breach -2", ("axe", 2, -1, 1)),
        ("Me +2 -1 axe St +2 breach -2", ("axe", 2, -1, 1)),
        ("Me 2 + -2 = 0 2H sword strike 4", ("two_handed_sword", 2, -2, 0)),
        ("Me 0-2=-2, Morningstar, strike +3, shield parries -2", ("morning_star", 0, -2, -2)),
        ("Spear, Me 0 -1 = -1 strike 0, 1st round +2", ("spear", 0, -1, -1)),
    ],
)
def test_ways_of_writing_me(melee, expected):
    read = one(orc(melee=melee))

    assert (read.card.weapon, read.card.basic_melee, read.card.weapon_melee, read.card.melee) == expected
    assert not read.remarks


def test_an_unknown_weapon_keeps_its_printed_numbers():
    read = one(orc(melee="Me +1 -3 = -2 war flail strike +5"))

    assert (read.card.melee, read.card.strike, read.card.weapon_name, read.card.skills) == (-2, 5, "War flail", ())
    assert len(read.remarks) == 1


@pytest.mark.parametrize(
    ("line", "missile", "kit"),
    [
        ('Crossbow & 5 bolts, 6" 5+, 12" 6+, 18" 7+, 24" 8+ strike -3', "heavy_crossbow", {"Quarrel": 5}),
        ("Longbow and 20 arrows", "long_bow", {"Long bow arrow": 20}),
        ("Has self bow, 6 arrows", "self_bow", {"Self bow arrow": 6}),
        ('Dagger 3" 6+ strike -3, 2 daggers', "dagger", {"Dagger": 2}),
        ("4 javelins", "javelin", {"Javelin": 4}),
    ],
)
def test_ways_of_writing_a_missile_weapon(line, missile, kit):
    read = one(orc(line))

    assert (read.card.missile, read.card.missile_bands, read.card.missile_strike) == (missile, (), None)
    assert kit.items() <= read.kit.items()
    assert (read.card.strike, read.remarks) == (0, ())


def test_a_missiles_printed_ranges_and_strike_rule():
    read = one(orc('Sling, 3" 4+, 9" 7+ strike -1', "+2 if rested"))

    assert (read.card.missile_bands, read.card.missile_strike) == ((Band(3, 4), Band(9, 7)), -1)
    assert (read.kit["Sling stone"], read.card.notes, len(read.remarks)) == (12, "+2 if rested", 2)


def test_a_spare_weapons_numbers_are_not_taken_for_the_main_ones():
    read = one(orc("Mace strike +2"))

    assert (read.card.strike, read.kit, read.card.notes) == (0, {"Sword": 1, "Mace": 1}, "strike +2")


@pytest.mark.parametrize("melee", [f"{SWORD}\nHas a shield", "Me 0 +0 = 0 sword and shield, strike 0"])
def test_a_shield_that_is_only_mentioned_parries_as_usual(melee):
    read = one(orc(melee=melee))

    assert (read.card.parry_melee, read.card.parry_missile, read.kit["Shield"], len(read.remarks)) == (7, 7, 1, 3)


def test_a_kit_list_takes_anything():
    read = one(orc("Kit: 3 torches, rope and tinderbox, pen and ink, Bandage x2, 1,200 beads, no sword"))

    assert read.kit == {"Torch": 3, "Rope": 1, "Tinderbox": 1, "Pen and ink": 1, "Bandage": 2, "Beads": 1200}


def test_a_campaigns_own_weapons_missiles_and_spells_are_known():
    blowpipe = {"name": "Blowpipe", "bands": [{"inches": 4, "hits_on": 5}], "strike": -5, "ammunition": "Thorn"}
    rules = rulebook(
        {
            "weapons": {"own_1": {"name": "Épée", "melee": 1, "strike": -1}},
            "missiles": {"own_2": blowpipe},
            "spells": {"own_3": {"name": "Witch's Itch", "cost": 1}, "own_4": {"name": "Light", "cost": 1}},
        }
    )

    read = one(orc("Blowpipe & 9 thorns", "Witch’s itch", "Spells: Light", melee="Me 0 +1 = +1 epee strike -1"), rules)

    assert (read.card.weapon, read.card.missile, read.card.spells) == ("own_1", "own_2", ("own_3", "own_4"))
    assert (read.kit, read.remarks) == ({"Épée": 1, "Blowpipe": 1, "Thorn": 9}, ())


def without_line(number):
    return "\n".join(line for index, line in enumerate(SPECIMENS.splitlines(), 1) if index != number)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no card"),
        ("\n\nDear Tom,\nsee you on Friday.", 3, "no card"),
        ('Orc\nMo 6", Fa 6/12', 2, "at least three"),
        (STATS, 1, "no name"),
        (f"{orc()}\n{STATS}", 4, "no name"),
        (without_line(2), 2, "stat line"),
        (without_line(8), 7, "stat line"),
        (without_line(15), 14, "stat line"),
        (without_line(23), 22, "stat line"),
        (orc("Elf", SWORD), 5, "stat line"),
        (orc(stats=STATS.replace("W-2", "W-5")), 2, "out of order"),
        (orc(stats=STATS.replace("6/12", "12/6")), 2, "out of order"),
        (orc(stats=STATS.replace("W-2", "W-0")), 2, "W is 0"),
        (orc(stats=STATS.replace("Mo 6", "Mo 100")), 2, "Mo is 100"),
        (orc(stats=STATS.replace("Mo 6", "Mo -6")), 2, "Mo is -6"),
        (orc(stats=STATS.replace("Mo 6", "Mo 6.5")), 2, "whole number"),
        (orc(stats=STATS.replace("Mo 6", "Mo " + "9" * 5000)), 2, "from 0 to 99"),
        (orc(stats=STATS.replace('Mo 6"', "Mo six")), 2, "no number"),
        (orc(stats=STATS.replace("6/12", "6/l2")), 2, "no number"),
        (orc(stats=STATS.replace("D-4", "D-?")), 2, "no number"),
        (orc(stats=STATS.replace("1.4", "x")), 2, "no number"),
        (orc(melee="Me +2 -1 = x sword"), 3, "no number"),
        (orc(stats=STATS + ", TR +1"), 2, "TR is given twice"),
        (orc("SR +2"), 4, "line 2"),
        (orc("Sling 8 6+, 4 5+"), 4, "ranges must grow"),
        (orc("10000 torches"), 4, "9,999"),
        (orc("2 torches", "Kit: 3 torches"), 5, "twice"),
        (orc("a\x00b"), 4, "not plain text"),
        (orc(heading="x" * 61), 1, "60 characters"),
        (orc(heading="Orc, " + "x" * 121), 1, "120 characters"),
        (orc("Weakness " + "x" * 401), 4, "400 characters"),
        (orc("Note: " + "x" * 2000, "Note: " + "x" * 2000), 5, "4,000 characters"),
        (f"{orc()}\n" * 201, 602, "200 cards"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_refusal_names_the_line_and_the_cause(text, line, cause):
    message = refusal(text)

    assert message.startswith(f"Line {line}: ")
    assert cause in message


def test_everything_at_its_limit_is_read():
    heading = f"{'n' * 60}, {'d' * 120}"
    read = one(orc("9999 torches", "Weakness " + "x" * 400, "Note: " + "x" * 4000, "TC -99, CI 99", heading=heading))

    assert (read.kit["Torch"], len(read.card.notes), read.card.tc, read.card.ci) == (9999, 4000, -99, 99)
    assert len(read_cards((f"{orc()}\n" * 200).ljust(100_000), RULES)) == 200
    assert "100,000 characters" in refusal(orc().ljust(100_001))


@pytest.mark.parametrize(
    "piece",
    [" ", "\r", "9", "a", "a ", "a,", "a\n", "(", '"', ', "', "- ", "Mo 6 ", "TC2 ", "axe ", "Light, ", "Speaks a. ",
     "Weakness a ", "Weakness a. ", "Note:\n", "Kit: a, ", "a +1 ", "Me ", "Light\n", "\u0301\u0316"],
)  # fmt: skip
def test_no_long_text_takes_long(piece):
    filler = piece * (99_000 // len(piece))
    for text in (filler + orc(), orc(filler), orc(filler + orc()), orc("Weakness " + filler), orc("Kit: " + filler)):
        began = time.process_time()
        try:
            assert read_cards(text, RULES)
        except Refusal as refused:
            assert len(refused.message) < 300  # noqa: PT017
        assert time.process_time() - began < 3


def test_bytes_are_unicode_or_refused():
    assert text_of("\ufeffZoë".encode()) == "Zoë"
    assert text_of("Zoë’s “card”".encode("cp1252")) == "Zoë’s “card”"
    with pytest.raises(Refusal, match="not plain text"):
        text_of("Zoë".encode("utf-16")[:-1])
    assert text_of("Zoë".encode("utf-16")) == text_of("Zoë".encode("utf-16-le")) == "Zoë"
    assert text_of("\ufeffZoë".encode("utf-16-be")) == "Zoë"

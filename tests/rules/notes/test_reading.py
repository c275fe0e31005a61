"""A referee's notes, in the usual ways of keying rooms and writing bands."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from morval_site.cli import main
from rules.adventure.words import table_words
from rules.notes.reading import read_notes
from rules.refusal import Refusal
from rules.registry import RULE_SETS

MORVAL, MYTHUS = RULE_SETS["morval"], RULE_SETS["mythus"]
KEYS = [
    "{}. {}.",
    "{})   {}.",
    "({}) {}:",
    "[{}] {} -",
    "Room {}: {}.",
    "AREA {} — {}.",
    "#{} {}.",
    "{}: {}.",
    "{} - {}.",
    "{}\t{}\t",
    "## {}. {}\n",
    "### Room {} {}\n\n",
    "**{}. {}.**",
    "**{})** {}.",
    "- **{}** {}:",
]
TOWER = """THE TOWER
Nobody has lit it for a year.

1)    Jetty. Rotten planks.
2)    Net shed
      Nets hide anyone behind them.

\tA girl sleeps here.
5) # marks the winch. A stout door.
8)  Lamp room.  Whoever searches throws D10, +1 for each helper, -2 without a light:
    2-      only glass
    3 > 6   a key to 11)
    7+      the key, and 9 florins
11) Cellar. Three wreckers.
"""


def places(text, ruleset=MORVAL):
    return read_notes(text, ruleset).places


def bands(table):
    return [(band.low, band.high, band.text) for band in table.bands]


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("style", KEYS)
def test_every_way_of_keying_gives_the_same_places(style, gap):
    rooms = [("1", "Gate", "It is shut."), ("2", "Old hall", "A key to 12) lies here."), ("12", "Crypt", "Bones.")]

    read = places(gap.join(f"{style.format(key, title)} {text}" for key, title, text in rooms))

    assert [(each.key, each.title, each.text) for each in read] == rooms


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("A1 Gate\nA2. Hall\nB1: Crypt", "A1 A2 B1"),
        ("Area 4 Gate\nArea 4a Niche\n4b) Shelf", "4 4a 4b"),
        ("1) The way in\n2) Hall\nAC5 Chain\n**3 guards** wait.", "1 2"),
        ("1 Gate\n2 Hall\nRoll d6\n1-3 a\n4-6 b\n3 Crypt", "1 2 3"),
        ("A. Gate\nB. Hall", "A B"),
        ("1. Gate\n2) Hall\nRoom 3: Crypt\n(4) Well", "1 2 3 4"),
        ("7) Gate\n4) Hall\n\n1) Crypt", "7 4 1"),
        ("# Tomb\n## Gate\nShut.\n## Hall\nOpen.", "1 2"),
        ("1. Gate\n2. Hall\n\n## Lower level\n\n1. Crypt\n2. Well", "1 2 1-2 2-2"),
        ("1. Gate. A key to\n12) is here.\n2. Hall\nRoom 1 is behind it.\n3.5 feet deep.", "1 2"),
        ("1. Gate\nLevers:\n1. Up\n2. Down\n3. Out\n2. Hall\n3. Crypt", "1 2 3"),
        ("1. Gate\n   1. Up\n   2. Down\n2. Hall", "1 2"),
        ("1) Gate\n1. Up\n2. Down\n2) Hall", "1 2"),
        ("1. Gate\n\n2. Hall\n1. Up\n2. Down\n\n3. Crypt\n1. a\n2. b\n3. c\n4. d", "1 2 3"),
        ("## 1 Gate\n1. Up\n2. Down\n3. Out\n## 2 Hall", "1 2"),
        ("Hooks:\n1. Gold\n2. Glory\n\n1. Gate\n2. Hall", "1 2"),
        ("We use a d6.\n1. Gate. D6 rats live here.\n2. Hall\n3. Crypt", "1 2 3"),
        ("1. Gate\nRoll d4:\n1. a\n2. b\n3. c\n4. d\n5. Hall", "1 5"),
        ("1. Gate\nRoll d6:\n1-3 a\n4-6 b\n7. Hall\n8-9. Cells", "1 7 8-9"),
    ],
)
def test_places_are_told_from_lists_bands_and_references(text, keys):
    assert [each.key for each in places(text)] == keys.split()


@pytest.mark.parametrize(
    ("written", "ends"),
    [
        ("3- a\n4 > 6 b\n7+ c", [(None, 3), (4, 6), (7, None)]),
        ("2 or less: a\n3–5: b\n6 or more: c", [(None, 2), (3, 5), (6, None)]),
        ("01-50 a\n51-99 b\n00 c", [(1, 50), (51, 99), (100, 100)]),
        ("01–10 a\n11 to 95 b\n96–00 c", [(1, 10), (11, 95), (96, 100)]),
        ("- **1-2** a\n- **3** b\n- **4+** c", [(1, 2), (3, 3), (4, None)]),
        ("1 - a\n2 - b\n3 - c", [(1, 1), (2, 2), (3, 3)]),
        ("1- a\n2- b\n3- c", [(1, 1), (2, 2), (3, 3)]),
        ("≤2 a\n3, 4 b\n>4 c", [(None, 2), (3, 4), (5, None)]),
        ("7+ a\n4-6 b\n3- c", [(7, None), (4, 6), (None, 3)]),
        ("1-3 a\n\n3-4 b\n\n6 c", [(1, 3), (3, 4), (6, 6)]),
        ("\n| Roll | Result |\n|---|:--|\n| 1-3 | a |\n| 4 | b |\n| 5+ | c |", [(1, 3), (4, 4), (5, None)]),
        ("1-3 a; 4-5 b; 6 c", [(1, 3), (4, 5), (6, 6)]),
    ],
)
def test_every_way_of_writing_bands(written, ends):
    well, hall = places(f"1) Well. Throw D6:\n{written}\n14 florins lie here.\n2) Hall")

    assert bands(*well.tables) == [(*each, text) for each, text in zip(ends, "abc", strict=True)]
    assert well.text.endswith("14 florins lie here.")
    assert hall.tables == []


@pytest.mark.parametrize(
    "line", ["Roll d6: 1-3 rats, big; 4-6 bats. It is wet.", "It is wet (d6: 1-3 rats, big; 4-6 bats)."]
)
def test_a_table_along_a_line_leaves_the_rest_of_the_line(line):
    [well] = places(f"1. Well. {line}")

    assert [(low, high, text.rstrip(".")) for low, high, text in bands(*well.tables)] == [
        (1, 3, "rats, big"),
        (4, 6, "bats"),
    ]
    assert "It is wet" in well.text


@pytest.mark.parametrize(
    ("ruleset", "lead", "words"),
    [
        (MORVAL, "Throw a secret D6, +1 if anyone is in plate", "A secret D6, +1 if anyone is in plate"),
        (MYTHUS, "Throw a secret D6, +1 if anyone is in plate", "A secret D6, +1 if ticked: anyone is in plate"),
        (MORVAL, "By the secret door roll 2d6+1 (−2 at night):", "An open 2D6, +1, −2 if ticked: at night"),
        (MORVAL, "D4 rats. Each character rolls d10 + TR", "An open D10 for each figure, + the thrower's TR"),
        (MYTHUS, "Roll d% secretly, -5 per person", "A secret D100, −5 for each of the party"),
        (MYTHUS, "What is found", "An open D6"),
    ],
)
def test_dice_secrecy_and_modifiers(ruleset, lead, words):
    [well] = places(f"1. Well\n{lead}\n1-3 a\n4-6 b", ruleset)

    assert table_words(*well.tables, ruleset, ruleset.rulebook({})) == words


@pytest.mark.parametrize(
    "boxed",
    [
        "> Rain\n> falls.",
        "“Rain\nfalls.”",
        "Read aloud: Rain\nfalls.",
        "**Read aloud:**\n\n> Rain\n> falls.",
        "+--------+\n| Rain   |\n| falls. |\n+--------+",
        "*Rain\nfalls.*",
    ],
)
def test_boxed_or_quoted_text_is_for_reading_aloud(boxed):
    [gate] = places(f'1. Gate\n{boxed}\nHe says "go" and lies.\n> [!secret] A spy\n> watches')

    assert gate.aloud_and_notes == ("Rain\nfalls.", 'He says "go" and lies.\n> [!secret] A spy\n> watches')


def test_a_table_that_is_too_long_is_kept_as_text():
    notes = read_notes("1. Well\nRoll d100:\n" + "".join(f"{n}-{n + 1} a\n" for n in range(1, 203, 2)), MORVAL)

    assert notes.places[0].text.count(" a") == 101
    assert "kept as text" in notes.remarks[0]


def test_a_total_that_no_table_can_hold_is_text():
    [well] = places("1. Well\nRoll d6\n1-3 a\n4-9999 b\nover 9999 c")

    assert (len(well.tables[0].bands), well.text) == (2, "Roll d6\n\nover 9999 c")


SHAPES = [
    *(f"{style.format('{n}', '{w}')} {{v}}" for style in KEYS),
    *("{n}- {w}", "{n} > 9 {w} {v}", "{n}+ {w}", "{n} or less {w}", "{n} {w}", "{n} - 7 {w}", "| {n} | {w} | {v} |"),
    *("{w} d6, +1 {v}:", "{w} roll d6: 1-3 {v}; 4-6 {u}. Then", "| d6 | {w} |", "|---|---|", "{w} (d6: 1 {v}, 2 {u})"),
    *("", "{w} {v}", "> {w}", '"{w}', '{w}"', "Read aloud: {w}", "# {w}", "---", "```{w}", "> [!note] {w}", "{w} to"),
]


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(SHAPES), st.integers(1, 6), st.sampled_from(["", "    ", "\t"])), max_size=14)
)
def test_every_word_of_the_notes_is_in_what_is_read(lines):
    filled = (
        indent + shape.format(n=n, w=f"Zw{at}", v=f"zv{at}", u=f"zu{at}") for at, (shape, n, indent) in enumerate(lines)
    )
    text = "\n".join([*filled, "Zend"])

    notes = read_notes(text, MORVAL)

    kept = [notes.introduction.text]
    kept += [words for each in notes.places for words in (each.title, *each.aloud_and_notes)]
    kept += [band.text for each in (notes.introduction, *notes.places) for table in each.tables for band in table.bands]
    assert not Counter(re.findall(r"[Zz]\w+", text)) - Counter(re.findall(r"[Zz]\w+", " ".join(kept)))
    assert len({each.key for each in notes.places}) == len(notes.places)


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "no notes"), ("x" * 500_001, "500,000"), ("{\\rtf1 x}", "plain")], ids=len
)
def test_what_cannot_be_read_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_notes(text, MORVAL)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_command_lists_the_places(tmp_path, capsys, encoding):
    (file := tmp_path / "notes.txt").write_bytes(TOWER.replace("\n", "\r\n").encode(encoding))

    assert main(["notes", str(file), "--json"]) == 0

    read = json.loads(capsys.readouterr().out)
    assert [each["key"] for each in read] == ["1", "2", "5", "8", "11"]
    assert read[0]["introduction"]["text"] == "THE TOWER\nNobody has lit it for a year."
    text = "Nets hide anyone behind them.\n\nA girl sleeps here."
    assert read[1] == {"key": "2", "title": "Net shed", "text": text, "tables": []}
    assert read[3]["tables"][0]["modifiers"] == ["+1 for each helper", "−2 if nobody has a light"]
    assert read[3]["tables"][0]["rows"] == [
        {"low": None, "high": 2, "text": "only glass"},
        {"low": 3, "high": 6, "text": "a key to 11)"},
        {"low": 7, "high": None, "text": "the key, and 9 florins"},
    ]
    assert main(["notes", str(file)]) == 0
    assert "3–6        a key to 11)" in capsys.readouterr().out
    assert main(["notes", str(tmp_path / "none.txt")]) == 2

import json
import random
import re

import msgspec
import pytest
from msgspec.structs import replace

from rules.mythus.cards.report import card_json, card_table
from rules.mythus.martial.own_techniques import read_design
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.card import Card, Skill, SubArea, WeaponRow
from rules.mythus.turn.moves import moves
from rules.refusal import Refusal
from tests.rules.mythus.dojo import GUARDS, GUARDS_TEXT, RULES, persona, swordsman

WATCHMAN = GUARDS_TEXT[: GUARDS_TEXT.index("Armar")]


def read(text):
    return MYTHUS.cards.read(text, RULES)


def answers(card):
    return {field.name: field.default for field in MYTHUS.cards.fields(card, RULES)}


def edited(card=Card(), **values):  # noqa: B008
    return MYTHUS.cards.from_values(answers(card) | values, RULES)


def test_the_printed_guards_are_read_and_only_the_guardsman_is_remarked_on():
    *sound, guardsman = GUARDS.values()
    remarks = [(each.line, each.text) for each in guardsman.remarks]

    assert [each.name for each in GUARDS.values()] == ["Standard Watchman", "Armar", "Civilar", "Standard Guardsman"]
    assert [each.remarks for each in sound] == [(), (), ()]
    assert [line for line, text in remarks if "row is short" in text and "Stun 30" in text] == [126]
    assert [re.findall(r"\d+", text) for _, text in remarks if "average" in text] == [
        ["45", "35"],
        ["43", "32"],
        ["35", "25"],
        ["23", "13"],
    ]
    assert guardsman.card.notes == "Scale armor of black, silver and gold."


def test_the_ready_made_guards_have_the_printed_numbers():
    for ready, printed in zip(MYTHUS.cards.ready_made(), GUARDS.values(), strict=False):
        assert (replace(ready.card, description=""), ready.kit) == (
            replace(printed.card, description="", notes=""),
            printed.kit,
        )
    assert [each.name for each in MYTHUS.cards.ready_made()[:4]] == ["Watchman", "Armar", "Civilar", "Guardsman"]


def test_the_guardsmans_face_shows_the_printed_average_beside_the_true_one():
    tables = MYTHUS.cards.face(GUARDS["guardsman"].card, RULES).tables
    rows = {row[0]: row[1:] for table in tables for row in table.rows}

    assert rows["Vital"] == ("26", "23", "25", "25", "23", "30", "25 (35)")
    assert rows["Halberd"] == ("68", "5D6+8 C/P", "2", "6", "8(x3)", "W 10/20")
    assert rows["Power"] == ("13", "13", "16", "16", "9", "9")


def test_the_terminals_objects_and_table():
    armar = json.loads(json.dumps(card_json(GUARDS["armar"], RULES)))

    assert [armar[key] for key in ("name", "m", "p", "s", "wl", "cl")] == ["Armar", 66, 90, 60, 67, 81]
    assert [(each["name"], each["bac"]) for each in armar["weapons"]] == [
        ("Rod", 55),
        ("Dagger", 55),
        ("Short sword", 56),
    ]
    assert card_table([GUARDS["armar"]], RULES)[1][:6] == ("Armar", "66", "90", "60", "67", "81")


TYPINGS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: re.sub(" {2,}", "\t", text),
    "single spaces": lambda text: re.sub(" +", " ", text),
    "web page": lambda text: text.replace(" ", "\u00a0").replace("-", "–").replace("(x3)", " (×3)"),
    "no blank lines": lambda text: re.sub("\n+", "\n", text.replace("Waterdhavian City Guard", "")),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "capitals": str.upper,
    "small letters": str.lower,
    "british": lambda text: text.replace("Armor", "Armour"),
    "no colons": lambda text: re.sub(r"(Cap|Pow|Spd):", r"\1", text),
    "tight": lambda text: re.sub(r": +", ":", text).replace("1d6 - ", "d6-"),
    "bonus joined to the dice": lambda text: re.sub(r"D6 +\+", "D6+", text),
    "titled": lambda text: "Waterdhavian City Watch\n\n" + text,
}


@pytest.mark.parametrize("typing", TYPINGS.values(), ids=TYPINGS)
def test_text_as_people_type_and_save_it_gives_the_same_guards(typing):
    def essence(each):
        return msgspec.json.encode([each.name, replace(each.card, notes=""), each.kit]).decode().lower()

    assert [essence(each) for each in read(typing(GUARDS_TEXT))] == [essence(each) for each in GUARDS.values()]


@pytest.mark.parametrize(
    ("old", "new", "remark"),
    [
        ("WL: 60", "WL: 61", "WL is printed as 61. The attributes give 60"),
        ("PMPow: 14", "PMPow: l4", "PMPow is missing. PM 40 leaves 14"),
        ("Heka: Nil", "Heka: Nil  Luck: lots", "“Luck: lots” is not understood"),
        ("Police Work                             40", "Police Work forty", "“Police Work forty” is not understood"),
        ("Non    3     2 ", "Non    3     4 ", "kept as one piece"),
        ("Standard Watchman", "", "no name"),
    ],
)
def test_what_is_doubtful_is_remarked_on(old, new, remark):
    (card,) = read(WATCHMAN.replace(old, new))

    assert any(remark in each.text for each in card.remarks)
    assert card.card["P"] == 80


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Line 1: there is no stat block"),
        ("Sir Hardasbras\nMo 5, Fa 5/10", "Line 1: there is no stat block"),
        (WATCHMAN.replace("PMPow: 14", "").replace("PMSpd: 12", ""), "Line 1: this persona lacks PMPow and PMSpd"),
        (WATCHMAN.replace("PMPow: 14", "PMPow: 140"), "Line 7: PMPow must be a number from 0 to 99"),
        (WATCHMAN.replace("PNPow", "PMPow"), "Line 7: PMPow is given twice"),
        (WATCHMAN.replace("2   P   2D6", "2   X   2D6"), "Line 21: “X” is not a type of damage"),
        (WATCHMAN.replace("5   2   P   2D6", "5   P   2D6"), "Line 21: .*whole row"),
        (WATCHMAN.replace("2D6", "200D6"), "Line 21: Use 1 to 20 dice"),
        (
            WATCHMAN.replace("Leather", "Hide").replace("5   2     1\n         Non", "\n         Non"),
            "Line 28: .*Vital row is short",
        ),
        (WATCHMAN + "Techniques: Jab, Eye poke", "Line 31: “Eye poke” is not a technique"),
        (WATCHMAN + "Techniques: Leg Sweep", "Line 1: Leg Sweep cannot be learnt"),
        ("x" * 200_001, "too long"),
        (WATCHMAN + "Kit: " + "rope, " * 501, "Line 31: .*no more than 500"),
    ],
    ids=lambda each: each[-30:],
)
def test_what_cannot_be_read_is_refused_by_line_and_cause(text, message):
    with pytest.raises(Refusal, match=message):
        read(text)


def test_a_printed_bac_rules_and_is_pointed_out_while_a_derived_one_follows_steep():
    card = read(WATCHMAN.replace("+2     46", "+2     50"))[0].card

    better = edited(card, hand_weapons=55, weapon_areas=["Dagger", "Short Sword"])

    assert [each.text for each in MYTHUS.cards.advice(card, RULES)] == ["Short sword: BAC is 50. STEEP and WP give 46."]
    rows = card_json(replace(GUARDS["watchman"], card=better), RULES)["weapons"]
    assert [(each["bac"], each["bonus"]) for each in rows] == [(27 + 5, 2), (60, 6), (50, 6)]


ODDITY = edited(
    description="Of the (old) school",
    sec="4",
    joss="5",
    heka=120,
    perception=-3,
    move=33,
    averaged_armour=7,
    notes="First: a line.\n\n  PMPow: 3\nKit: none",
    lethal=20,
    skills=["Perception: 30", "Lore 45: Herbs, rare*; Stars = 12", "Move 40"],
    martial=True,
    related_areas=4,
    martial_areas=["6", "4"],
    specialised="6",
    steep_4=50,
    techniques_1=["cross", "jab"],
    techniques_6=["2_handed"],
    katas=["bo_stick"],
    weapons=["exceptional long sword", "Bite 0 1 P/C 2d4+1 -1 70", "Tail 2 3 B d8 - -"],
    own_name="troll leather",
    own_ultra="1 2 3 4 5 6 -7",
    own_non="1,1,1,1,1,1",
    own_sfp=2,
)
ODDITY = replace(
    ODDITY,
    designs=(read_design('Beak, (odd) (Sweeps/Throws): 2D8-1 and stun, cost 5, 2 in a CT, BAC -5, SF 2, reach 1.5"'),),
)
CARDS = {
    **{each.name: (each.card, each.kit) for each in (*GUARDS.values(), *MYTHUS.cards.ready_made())},
    "Blank": (Card(), {}),
    "Weapons": (edited(armour=["Helmet (Exceptional)", "Plate suit"]), {}),
    "P: 3 (the 2nd)": (ODDITY, {"Rope, 50 ft; knotted": 2, "10 foot pole": 1}),
}


@pytest.mark.parametrize("name", CARDS)
def test_a_card_survives_writing_the_editor_and_storage(name):
    card, kit = CARDS[name]

    twice = read(MYTHUS.cards.write(name, card, kit, RULES) * 2)

    assert [(each.name, each.card, each.kit) for each in twice] == [(name, card, kit)] * 2
    assert edited(card) == card
    assert msgspec.convert(json.loads(msgspec.json.encode(card)), Card) == card


def test_the_editor_gives_the_starting_steep_when_it_is_left_blank():
    areas = (SubArea("Sweeps/Throws", steep=50), SubArea("Weapon Styles", True))

    assert ODDITY.skills[-1] == Skill("Martial Arts", 10 + 2 + 4, areas)


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"skills": ["Police Work"]}, "skills"),
        ({"skills": ["Lore 201"]}, "skills"),
        ({"skills": ["Lore 20", "lore 30"]}, "skills"),
        ({"weapons": ["Spoon"]}, "weapons"),
        ({"joss": "plenty"}, "joss"),
        ({"sec": "high"}, "sec"),
        ({"armour": ["Leather armour", "Chain armour"]}, "armour"),
        ({"own_vital": "1 2 3"}, "own_vital"),
        ({"martial_areas": ["4"]}, "martial"),
        ({"martial": True, "martial_areas": ["4"], "techniques_4": ["scissors_sweep", "leg_sweep"]}, "techniques_4"),
        ({"martial": True, "martial_areas": ["1", "2", "3", "4"]}, "martial_areas"),
    ],
)
def test_the_editor_refuses_beside_the_field(values, field):
    with pytest.raises(Refusal) as refusal:
        edited(**values)

    assert refusal.value.field == field


def test_mangled_text_is_refused_or_gives_cards_that_can_be_shown_and_edited():
    chance, outcomes = random.Random(5), set()
    sources = [
        WATCHMAN,
        GUARDS_TEXT[GUARDS_TEXT.index("Standard Guardsman") :],
        MYTHUS.cards.write("Odd", ODDITY, {"Rope": 2}, RULES),
    ]
    for _ in range(400):
        words = re.split(r"(\s+)", chance.choice(sources))
        for _ in range(chance.randint(1, 4)):
            words[chance.randrange(len(words))] = chance.choice(
                ["", "\n", "999", "-5", "²", "٣", "(", "*", ":", "{0}", chance.choice(words)]
            )
        try:
            cards = read("".join(words))
        except Refusal as refusal:
            outcomes.add(refusal.message[:5])
            continue
        for each in cards:
            outcomes.add(bool(MYTHUS.cards.face(each.card, RULES).stats))
            assert edited(each.card).attributes == each.card.attributes

    assert outcomes == {True, "Line "}


@pytest.mark.parametrize("item", ["Leather armour, wear 5", "Old Hide: Leather armour (Poor)"])
def test_armour_that_is_worn_or_named_still_protects_once_written_and_read(item):
    written = MYTHUS.cards.write("Kai", Card(armour=(item,)), {item: 1}, RULES)

    (read,) = MYTHUS.cards.read(written, RULES)

    assert (read.card.armour, read.kit) == ((item,), {item: 1})


def test_a_sheet_gives_a_graded_weapon_the_numbers_that_it_is_used_with():
    own = WeaponRow("Dagger", 5, 2, ("pierce",), "3D6", bonus=1, bac=70)
    kai = persona("kai", "party", {"Dagger (Unsurpassed)": 1}, weapons=(own,))

    weapons = MYTHUS.cards.face(MYTHUS.kit.as_armed(kai, RULES), RULES).tables[1]

    assert weapons.rows[1][:3] == ("Dagger (Unsurpassed)", "73", "3D6+4 P")  # WP 8 for 5; 0.3 of 10.5, and the bonus


def test_stat_blocks_copied_from_a_terminal_read_the_same():
    text = GUARDS_TEXT + "\nNote: On the night shift"
    coloured = re.sub(r"\S+", "\x1b[1;32m\\g<0>\x1b[0m", text)

    assert MYTHUS.cards.read(coloured, RULES) == MYTHUS.cards.read(text, RULES)


@pytest.mark.parametrize("item", ["Long sword", "Long sword (Exceptional)"])
@pytest.mark.parametrize("row", ["Long sword", "Long sword (Exceptional)"])
def test_a_weapon_that_is_given_a_name_keeps_the_numbers_on_its_owners_card(item, row):
    def numbers(name):
        kai = swordsman(kit={name: 1}, weapons=(WeaponRow(row, 9, 2, ("cut",), "5D6", bonus=7, bac=77),))
        move = moves(kai, RULES)[f"cut:{name}"]
        return move.chance, move.damage, move.step.sf

    assert numbers(f"Biter: {item}") == numbers(item)
    assert (numbers(item)[0] == 77) == (item == row)

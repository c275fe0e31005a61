"""A written card reads back the same, and no text makes the reader crash."""

import re
import unicodedata
from functools import cache
from typing import get_args

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from rules.engine.briefs import TEMPERS
from rules.interface.cards import ReadCard
from rules.morval.cards.editing import card_fields, card_from
from rules.morval.cards.kit import starting_kit
from rules.morval.cards.names import Names, lookup_key
from rules.morval.cards.reading import read_cards
from rules.morval.cards.ready_made import ready_made
from rules.morval.cards.writing import write_card
from rules.morval.state.card import UNLISTED, Armour, Band, Card, CardWeapon, Nature, Rank
from rules.refusal import Refusal
from tests.rules.morval.cast import RULES, WILL
from tests.rules.script import EXAMPLES

SPECIMENS = (EXAMPLES / "specimen-cards.txt").read_text(encoding="utf-8")
OURS = "Kit: Note: Spells: Skills: Weapon: none fixed x3 “ ” − é"
PIECES = sorted({*re.findall(r"\w+|\W", SPECIMENS), *OURS.split()})

small, natural, positive = st.integers(-99, 99), st.integers(0, 99), st.integers(1, 99)


@cache
def words(limit):
    """People's own words: plain, or full of what looks like notation."""
    tricky = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
    anything = st.text(st.characters(categories=("L", "N", "P", "S"), include_characters=" "), max_size=20)
    texts = st.sampled_from(["Edin", "Old soldier"]) | tricky | anything
    return texts.map(lambda text: unicodedata.normalize("NFC", text).replace("\n", " ")[:limit].strip())


@cache
def fields_with(missile_key):
    missile = RULES.missiles.get(missile_key)
    bands = st.dictionaries(positive, natural, max_size=4).map(lambda row: tuple(Band(*b) for b in sorted(row.items())))
    fields = {
        "description": words(120),
        "nature": st.sampled_from(get_args(Nature)),
        "armour": st.sampled_from(get_args(Armour)),
        "rank": st.sampled_from(get_args(Rank)),
        "align": st.sampled_from(["", "N"]) | words(20),
        "ob": st.integers(0, 9900).map(lambda hundredths: hundredths / 100),
        "missile_bands": bands | st.just(missile.bands if missile else ()),
        "missile_strike": st.none() | small | st.just(missile.strike if missile else None),
        "spells": st.lists(st.sampled_from(list(RULES.spells)), unique=True, max_size=4).map(tuple),
        "notes": st.lists(words(100), max_size=3).map("\n".join),
        **dict.fromkeys(("long_gown", "magic_terror"), st.booleans()),
        **dict.fromkeys(("tr", "sr", "tc", "ci"), small),
        **dict.fromkeys(("size", "move", "shield_strength", "terror", "neuserk", "dark_sight"), natural),
        **dict.fromkeys(("magic_level", "mpu_per_move", "mpu_max"), natural),
        **dict.fromkeys(("parry_melee", "parry_missile"), st.none() | natural),
        **dict.fromkeys(
            ("speaks", "reads", "skills", "weaknesses"), st.lists(words(400).filter(bool), max_size=2).map(tuple)
        ),
        "temper": st.sampled_from(["", *TEMPERS]),
    }
    own = {"missile_name": unlisted_names(), "missile_ammunition": st.just("") | words(60)}
    if missile_key == UNLISTED:
        fields |= own | {"missile_bands": bands.filter(bool), "missile_strike": small}
    else:
        fields |= dict.fromkeys(own, st.just(""))
    return st.fixed_dictionaries(fields)


@cache
def unlisted_names():
    tables = Names(RULES)
    names = st.sampled_from(["Lance", "Magic sword", "Horns", "Two-handed flail", "Blowpipe"]) | words(60)
    return names.filter(lambda name: name and lookup_key(name) not in tables.weapons | tables.missiles)


@cache
def me_lines():
    numbers = dict.fromkeys(("basic_melee", "weapon_melee", "melee", "strike"), small)
    numbers |= dict.fromkeys(("stun", "breach"), st.none() | small)
    traits = dict.fromkeys(("first_round", "foe_parry"), small) | dict.fromkeys(
        ("two_handed", "natural"), st.booleans()
    )
    listed = st.builds(CardWeapon, weapon=st.sampled_from(list(RULES.weapons)), **numbers)
    unlisted = st.builds(CardWeapon, weapon=st.just(UNLISTED), weapon_name=unlisted_names(), **numbers, **traits)
    return st.lists(listed | unlisted, min_size=1, max_size=3, unique_by=lambda line: line.key)


@st.composite
def cards(draw):
    tired, collapsed = sorted(draw(st.tuples(positive, positive)))
    wounded, crippled, dead = sorted(draw(st.tuples(positive, positive, positive)))
    key = draw(st.sampled_from(["", "", UNLISTED, UNLISTED, *RULES.missiles]))
    fields = draw(fields_with(key))
    drawn = {"tired": tired, "collapsed": collapsed, "wounded": wounded, "crippled": crippled, "dead": dead}
    assert {*fields, *drawn, "missile", "other_weapons", *CardWeapon.__struct_fields__} == set(Card.__struct_fields__)
    return Card(**fields, **drawn, missile=key).with_weapons(*draw(me_lines()))


@st.composite
def written(draw):
    card = draw(cards())
    usual = starting_kit(card, RULES)
    items = st.sampled_from([*usual, "Torch", "Sword", "Quarrel", "Sling"]) | words(80).filter(bool)
    kit = draw(st.sampled_from([usual, {}])) | draw(st.dictionaries(items, st.integers(1, 9999), max_size=3))
    return ReadCard(draw(words(60).filter(bool)), card, kit)


def is_a_doubt(remark):
    return "so it keeps its name" not in remark.text


@settings(max_examples=300)
@given(st.lists(written(), min_size=1, max_size=2))
def test_any_cards_read_back_the_same(originals):
    text = "\n\n".join(write_card(each.name, each.card, each.kit, RULES) for each in originals)

    assert [
        replace(each, remarks=tuple(filter(is_a_doubt, each.remarks))) for each in read_cards(text, RULES)
    ] == originals


@settings(max_examples=60)
@given(cards().filter(lambda card: card.missile))
def test_any_card_comes_back_the_same_from_the_editors_fields(card):
    assert card_from({field.name: field.default for field in card_fields(card, RULES)}, RULES) == card


def test_an_ordinary_card_is_written_as_the_rulebook_would():
    assert write_card("Will", WILL.card, WILL.kit | {"Medium armour": 1, "Torch": 2}, RULES).splitlines() == [
        "Will, Medium",
        'Fol, Mo 6", Fa 6/12, TR 0, SR 0, D-5, C-4, W-3, Ob 1.3',
        "Me 0 +0 = 0 sword strike 0",
        'Latch crossbow & 8 quarrels, 5" 5+, 10" 6+, 15" 7+, 20" 8+, strike -4',
        "Kit: Torch x2",
    ]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_the_ready_made_cards_read_back_from_one_text_with_no_quotes(between):
    texts = [write_card(each.name, each.card, each.kit, RULES) for each in ready_made()]

    assert read_cards(between.join(texts), RULES) == [ReadCard(each.name, each.card, each.kit) for each in ready_made()]
    assert not any(text.startswith('"') for text in texts)


UNMANGLED = read_cards(SPECIMENS, RULES)


@settings(max_examples=400)
@example([])
@given(st.lists(st.tuples(st.integers(0, len(SPECIMENS)), st.integers(0, 60), st.sampled_from(PIECES) | st.text())))
def test_a_mangled_text_is_refused_by_line_or_gives_cards_that_can_be_written(edits):
    text = SPECIMENS
    for position, cut, piece in edits:
        text = text[:position] + piece + text[position + cut :]
    try:
        found = read_cards(text, RULES)
    except Refusal as refusal:
        assert re.match(r"Line \d+: ", refusal.message)  # noqa: PT017
        return
    for read in found:
        if read in UNMANGLED and edits:  # most cards are, and the example with no edits tries those
            continue
        (again,) = read_cards(write_card(read.name, read.card, read.kit, RULES), RULES)
        assert (again.name, again.card, again.kit) == (read.name, read.card, read.kit)

from fractions import Fraction

import pytest
from msgspec.structs import replace

from rules.dice.sources import TypedDice
from rules.engine.play import Play
from rules.interface import money
from rules.interface.market import Haggler
from rules.morval.cards.advice import advice
from rules.morval.cards.editing import card_fields, card_from
from rules.morval.coins import COINS
from rules.morval.figure.arms import lose_weapon
from rules.morval.figure.harm import parry
from rules.morval.figure.missiles import spend_missile
from rules.morval.house import HOUSE
from rules.morval.magic.repertoire import artefacts
from rules.morval.market import haggling, outfit, prices
from rules.morval.market.prices import MEASURES
from rules.morval.rulebook import rulebook
from rules.morval.ruleset import MORVAL
from rules.morval.state.card import Card
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, KNOWN_ODDS, RULES, WILL, stage
from tests.rules.script import changed

BOTH = rulebook({"chosen": {"haggling": "both"}})


@pytest.mark.parametrize(
    ("typed", "pfenni"),
    {
        "3 pezzi 4 fl": 340,
        "34fl": 340,
        "12.5": 125,
        "12,5": 125,
        " 12,50 Florins ": 125,
        "1 Gilden Pezzo": 100,
        "2 gold pieces, 3 silver and 1 copper": 231,
        "3pz4fl5pf": 345,
        "1\u00a0200 fl.": 12_000,
        "1,200.5": 12_005,
        "1.200,5": 12_005,
        "1,200,000 pfennis": 1_200_000,
        "0,500 pezzi": 50,
        "+.5": 5,
        "１２": 120,
    }.items(),
)
def test_a_sum_is_read_as_people_write_it(typed, pfenni):
    assert money.read(typed, COINS) == pfenni


@pytest.mark.parametrize(
    ("typed", "answer"),
    {
        "1,200": "Is “1,200” 1200 or 1.2?",
        "1.250 pezzi": "1250 or 1.25?",
        "3p": "pezzi or pfenni?",
        "3 pezzi 4": "4 of which",
        "12.55": "whole number of pfenni",
        "3 dollars": "not one of pezzi, florins or pfenni",
        "-3": "minus",
        "1,2,3": "not a number",
        "2²": "not a number",
        "": "not a number",
    }.items(),
)
def test_what_is_unclear_gets_a_question(typed, answer):
    with pytest.raises(Refusal) as refused:
        money.read(typed, COINS)
    assert answer in refused.value.message


def test_every_sum_and_measure_reads_back_as_it_is_written():
    for units in (COINS, *MEASURES[:3]):
        for amount in range(1, 3900, 7):
            assert money.read(money.write(amount, units), units) == amount


@pytest.mark.parametrize(
    ("larger", "smaller"),
    [
        *[("1 phial", "50 drops"), ("1 draught", "2 phials"), ("1 bottle", "4 draughts"), ("1 keg", "20 bottles")],
        *[("1 barrel", "2 kegs"), ("1 spoon", "10 pinches"), ("1 bag", "10 spoons"), ("1 sack", "10 bags")],
        ("1 het", "4 kets"),
    ],
)
def test_the_measures_are_the_printed_ones(larger, smaller):
    units = money.measure_of(larger, MEASURES)
    assert money.read(larger, units) == money.read(smaller, units)


def test_the_prices_are_the_printed_ones_in_the_printed_order():
    ours = [120, 160, 80]  # for the drugs, which are printed with no price
    printed = {
        "arms": [60, 80, 120, 100, 180, 300, 400, 60, 60, 20, 48, 16, 80, 16],
        "armour": [120, 400, 800, 1200],
        "gear": [100, 100, 60, 80, 4, 8, 100, 4, 8, 16, 60, 100, 4, 8, 12, 4, 12, 80, 120, *ours],
        "drink": [4, 6, 6, 8, 6, 4],
        "meals": [2, 4, 4, 8],
        "lodging": [4, 10, 15, 5],
        "hirelings": [20, 16, 24, 20, 28, 36, 36, 44, 60],
        "animals": [3, 5, 7, 7, 8, 14],
        "boats": [30, 100, 50, 60, 100, 80, 120, 200, 400, 400],
    }
    priced = [each for each in prices.listings(RULES) if each.ask]
    assert {key: [each.ask / 10 for each in priced if each.section == key] for key in printed} == printed
    assert {Fraction(each.bid, each.ask) for each in priced if each.kind == "goods"} == {Fraction(3, 4)}
    assert all(prices.hireling(each.name, RULES) for each in priced if each.kind == "hireling")


def test_a_campaign_changes_a_price_and_gives_one_that_is_missing():
    amended = HOUSE.amend({}, "prices", "mace", {"section": "arms", "sells": 150, "buys": None, "note": ""})
    amended = HOUSE.amend(amended, "prices", "sword", {"section": "arms", "sells": None, "buys": 200, "note": ""})
    listed = {each.name: (each.ask, each.bid) for each in prices.listings(rulebook(amended))}
    assert (listed["Mace"], listed["Sword"], listed["Cord"]) == ((1500, None), (None, 2000), (None, None))


@pytest.mark.parametrize(("who", "ability"), [("Knight", -2), ("Adventurer", 0), ("Expert", 1)])
def test_the_known_odds_of_haggling(who, ability):
    names = {"gains": "10% better", "stands": "no deal", "forced": "must accept"}
    odds = haggling.odds(Haggler("a", ability), Haggler("b", 2), RULES)
    assert {names[verdict.key]: chance for verdict, chance in odds.items()} == KNOWN_ODDS[
        f"{who} haggles with Merchant"
    ]


@pytest.mark.parametrize(
    ("rules", "steps", "faces", "after"),
    [
        *[(RULES, 0, [2], (0, "forced")), (RULES, 0, [3], (0, "")), (RULES, 0, [4], (0, ""))],
        *[(RULES, 0, [5], (1, "")), (RULES, 2, [6], (2, "")), (BOTH, 0, [2], (0, "forced"))],
        *[(BOTH, 0, [5, 5], (0, "")), (BOTH, 0, [3, 5], (-1, "")), (BOTH, -2, [3, 6], (-2, ""))],
        *[(BOTH, 0, [5, 2], (1, "firm")), (BOTH, 0, [5, 3], (1, ""))],
    ],
)
def test_an_exchange(rules, steps, faces, after):
    dice = TypedDice(*faces)
    result = haggling.haggle_once(Haggler("a", 0), Haggler("b", 0), steps, dice, dice, rules)
    assert ((result.steps, result.ending), dice.all_used) == (after, True)


def test_a_cards_ability_is_its_skill_or_its_calling():
    cards = [Card(), Card(description="Thentian knight"), Card(description="Foot soldier")]
    cards.append(Card(description="Knight", skills=("haggling: +1",)))
    assert [haggling.ability(card, RULES) for card in cards] == [0, -2, -1, 1]


def refitted(figure, item, verb):
    [offer] = [each for each in outfit.refits(figure, RULES) if (each.item, each.verb) == (item, verb)]
    values = {field.name: field.default for field in card_fields(figure.card, RULES)}
    return replace(figure, card=card_from(values | offer.card_values, RULES))


def test_plate_counts_once_and_taking_it_off_restores_the_card():
    will = changed(WILL, kit=WILL.kit | {"Plate armour": 1, "Medium armour": 1})
    plated = refitted(will, "Plate armour", "Wear")

    slower = {"move": 5, "tired": 5, "collapsed": 10, "ob": 0.9}
    assert plated.card == replace(will.card, armour="plate", wounded=5, crippled=6, dead=7, **slower)
    assert [each.verb for each in outfit.refits(plated, RULES) if each.item == "Plate armour"] == ["Take off"]
    assert refitted(plated, "Medium armour", "Wear") == will


def test_a_weapon_and_a_shield_bring_their_numbers():
    will = refitted(changed(WILL, kit=WILL.kit | {"Axe": 1, "Shield": 1}), "Axe", "Wield")
    card = refitted(will, "Shield", "Wield").card
    assert (card.weapon, card.melee, card.strike, card.breach, card.parry_melee, card.ob) == ("axe", -1, 2, -2, 7, 1.2)
    assert refitted(will, "Axe", "Put away").card == WILL.card


def test_a_printed_parry_counts_and_the_kit_points_out_a_missing_shield():
    bare = changed(KNIGHT, kit={"Axe": 1, "Plate armour": 1})
    assert parry(Play(stage(bare), TypedDice(7)), bare, 7)
    assert [each.item for each in outfit.refits(bare, RULES) if each.overdue] == ["Shield"]


def test_an_artefact_works_by_its_name_or_by_a_nature_that_is_known():
    kit = {"Wand of Magic Bolt": 1, "Plain ring": 1, "Old key": 1}
    bearer = changed(WILL, kit=kit, natures={"Plain ring": "It casts Smoke Screen.", "Old key": ""})
    assert artefacts(bearer, RULES) == {"magic_bolt": "Wand of Magic Bolt", "smoke_screen": "Plain ring"}


def test_a_parry_beside_a_two_handed_weapon_is_pointed_out():
    def pointed_out(weapon):
        return "parry_melee" in [each.field for each in advice(replace(KNIGHT.card, weapon=weapon), RULES)]

    assert (pointed_out("halberd"), pointed_out("axe")) == (True, False)


def test_a_named_thing_is_wielded_before_plain_ones_and_shot_after_them():
    will = changed(WILL, kit={"Sword": 1, "Thorn (sword)": 1, "Quarrel": 1, "Doom (quarrel)": 1, "Sword hilt": 1})
    play = Play(stage(will), TypedDice())
    assert "Thorn (sword)" in outfit.items_in_use(will, RULES)

    assert lose_weapon(play, will.id).name == "Sword"
    spend_missile(play, will.id, RULES.missiles["latch_crossbow"])
    assert {item for item, count in play[will.id].kit.items() if count} == {"Sword", "Doom (quarrel)", "Sword hilt"}
    assert lose_weapon(play, will.id).name == "Bare hands"


def test_a_named_weapon_reads_back_from_rulebook_text():
    kit = {"Thorn (sword)": 1, "Doom (quarrel)": 2}
    [read] = MORVAL.cards.read(MORVAL.cards.write("Will", WILL.card, kit, RULES), RULES)
    assert (read.card, read.kit) == (WILL.card, kit)

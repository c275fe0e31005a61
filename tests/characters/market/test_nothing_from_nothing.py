"""However players play, coins and goods appear only by the referee's approval, from a merchant or from the fallen."""

from collections import Counter
from fractions import Fraction
from types import SimpleNamespace
from uuid import uuid4

import pytest

from characters.cards.services import Newcomer, add_characters
from characters.models import Character, Party
from rules.dice.sources import RandomDice
from rules.registry import RULE_SETS
from tests import factories
from tests.characters.market.random_play import RandomPlay

SEED, ROUNDS = 1, 3
LEATHER = "Leather armour"
COMMON = (
    *("give", "give", "stow", "drop", "put_back", "give_coins", "split", "ask", "loot", "buy", "buy", "sell", "sell"),
    *("edit", "refit", "revert", "write", "paste", "copy", "ready_made", "retire", "bring_back"),
    *("approve", "approve", "undo", "undo", "pass_time"),
)
GAMES = {
    "morval": SimpleNamespace(
        steps=(*COMMON, "haggle", "haggle", "hire", "dismiss"),
        cards=("Wide Will", "Sir Hardasbras", "Bandit"),
        fallen={"harm": "dead"},
        status={},
        wares=("Torch", "Dagger", "Shield", "Heavy armour", "Oil"),
        cheapest=Fraction(50, 100) * Fraction(80, 100),  # haggled down twice, at the cheaper stall
        edits=({"missile": "long_bow"}, {"armour": "plate"}, {"skills": "Merchant +5"}, {"weapon": "axe"}),
        pasted=f"{factories.NED}\nMe 0 sword\nHas 12 Pezzi",
    ),
    "mythus": SimpleNamespace(
        steps=(*COMMON, "craft", "craft", "train", "train", "admit"),
        cards=("Smith", "Master", "Watchman"),
        fallen={"fate": "dead", "wear": {LEATHER: 4}},
        status={"ap": 5},
        wares=(LEATHER, "Dagger", "Helmet"),
        cheapest=Fraction(50, 100),
        edits=({"steep_in_smithing": 95}, {"armour": ["Plate suit"]}, {"joss": "14"}, {"description": "Tall"}),
        pasted=None,
    ),
}


@pytest.fixture
def campaign(db, game):
    return factories.CampaignFactory(ruleset_key=game, players_type_dice=True)


@pytest.fixture
def world(game, campaign, referee, player, other_player, party, monkeypatch):
    """Two players' characters, a cheap merchant and a dear one, and a foe who fell in a finished fight."""
    dice, ruleset, world = RandomDice(1), RULE_SETS[game], SimpleNamespace(**vars(GAMES[game]))
    monkeypatch.setattr("encounters.play.services.server_dice", lambda: dice)
    ready = [next(each for each in ruleset.cards.ready_made() if each.name == name) for name in world.cards]
    places = [{"party_id": party.pk, "controller_id": each.member.pk} for each in (player, other_player)]
    newcomers = [
        Newcomer(each.name, each.card, each.kit, **place) for each, place in zip(ready, [*places, {}], strict=True)
    ]
    *heroes, foe = (add_characters(referee.member, uuid4(), [each])[0] for each in newcomers)
    world.fight = factories.EncounterFactory(by=referee.member, party=party)
    factories.add_figures(referee.member, world.fight, foe)
    factories.start(referee.member, world.fight)
    referee.post("encounter-step", world.fight, step="finish")
    for each, status in ((heroes[0], world.status), (heroes[1], world.status), (foe, world.fallen)):
        wear = {"wear": {LEATHER: 3}} if LEATHER in each.read_kit() and game == "mythus" else {}
        Character.objects.filter(pk=each.pk).update(coins=20_000, status=each.status | wear | status)
    Party.objects.update(coins=20_000)
    sections = list(ruleset.trade.sections)
    world.merchants = [
        factories.MerchantFactory(campaign=campaign, sections=sections, percent=each, ability=-3) for each in (50, 150)
    ]
    world.pasted = world.pasted or ruleset.cards.write("Pasted", ready[2].card, ready[2].kit, campaign.rules)
    world.campaign, world.party, world.dearest = campaign, party, Fraction(150, 100)
    world.referee, world.players = referee, (player, other_player)
    return world


@pytest.mark.parametrize("game", GAMES)
def test_random_play_mints_nothing(world):
    play = RandomPlay(SEED, world)

    play.run(world.steps, ROUNDS)

    assert play.done == set(world.steps)


def _nothing(*args):
    return {}


@pytest.mark.parametrize(
    ("game", "guard", "broken", "steps"),
    [
        ("mythus", "rules.mythus.plans.crafting.CraftItem.approval", "", ["craft", "pass_time"]),
        (
            "mythus",
            "characters.goods.wear.move_into_names",
            lambda wear, held, items: Counter(items),
            ["refit", "give"],
        ),
        ("mythus", "characters.cards.services._must_apply", _nothing, ["paste"]),
        ("morval", "characters.market.stock.Stall._cheapest", {}, ["buy", "sell"]),
        ("morval", "characters.goods.kits.hirelings_own_kit", _nothing, ["hire", "refit", "give", "give"]),
    ],
    ids=["crafting", "wear", "typed personas", "round trips", "hirelings' arms"],
)
def test_random_play_finds_a_guard_that_is_missing(world, monkeypatch, guard, broken, steps):
    monkeypatch.setattr(guard, broken)

    with pytest.raises(AssertionError, match=r"minted|made a profit"):
        RandomPlay(SEED, world).run(steps, 30)

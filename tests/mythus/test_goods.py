"""Prices, and armour as it passes from hand to hand."""

from uuid import uuid4

import pytest

from characters.belongings import services
from characters.belongings.artefacts import set_nature
from characters.goods import transfers
from characters.goods.kits import holdings
from characters.market import deals
from characters.market.baskets import Basket
from characters.market.merchants import save_merchant
from characters.market.stock import Stall
from encounters.loot.services import loot
from rules.mythus.market.trade import SECTIONS
from rules.refusal import Refusal
from tests.mythus.conftest import add_persona
from tests.state import fresh, game_state, last_entry

LEATHER = "Leather armour"


def test_a_merchant_has_the_articles_prices_in_every_grade(campaign, referee, player, ilse):
    values = {"name": "Harl", "sections": ["weapons", "armour"], "is_open": True}
    merchant = save_merchant(referee.member, uuid4(), None, values)
    stall = Stall(campaign, merchant)

    items = ("Long sword (Unsurpassed)", "Dagger (Poor)", "Plate suit (Unsurpassed)")
    assert [stall.price(item, selling=False) for item in items] == [2800, 23, 240_000]
    assert stall.price("Dagger", selling=True) == 45
    assert "2,800 BUCs" in player.get("merchant", merchant)


def test_the_kit_offers_to_wear_armour_and_write_down_a_weapon(campaign, referee, player, party):
    kit = {"Chain armour (Poor)": 1, "Long sword (Unsurpassed)": 1}
    smith = add_persona(referee, "Smith", "Smith", kit, party_id=party.pk, controller_id=player.member.pk)

    services.refit(player.member, uuid4(), smith.pk, "Chain armour (Poor)", "Wear")
    services.refit(player.member, uuid4(), smith.pk, "Long sword (Unsurpassed)", "Write down")

    assert fresh(smith).read_card(campaign).armour == ("Chain armour (Poor)",)
    assert "Long sword (Unsurpassed) 23 4D6+10 C/P 1 4 8" in player.get("character", smith)
    with pytest.raises(Refusal, match="is worn"):
        services.change_kit(player.member, uuid4(), smith.pk, "Chain armour (Poor)", -1)


def test_armour_keeps_its_wear_when_it_is_looted_and_given_away(referee, player, party, ilse, fight, watchmen):
    smith = add_persona(referee, "Oru", "Master", party_id=party.pk)
    referee.act(fight, watchmen[0], "harm", points=90)

    loot(player.member, uuid4(), fight.pk, ilse.pk, [f"{watchmen[0].pk}/1/{LEATHER}"])
    assert fresh(ilse).status["wear"] == {LEATHER: 1}

    before = game_state()
    transfers.give_item(player.member, uuid4(), ilse.pk, smith.pk, LEATHER, 1)
    assert (fresh(ilse).status["wear"], fresh(smith).status["wear"]) == ({}, {LEATHER: 1})
    referee.undo(last_entry())
    assert game_state() == before


@pytest.fixture
def battered(referee, party, between_fights):
    """A smith whose leather has taken three blows."""
    smith = add_persona(referee, "Smith", "Smith", party_id=party.pk)
    referee.act(between_fights, smith, "set_status", item=LEATHER, wear=3)
    return smith


def test_armour_keeps_its_wear_through_the_pool(referee, party, ilse, battered):
    transfers.give_item(referee.member, uuid4(), battered.pk, party.pk, LEATHER, 1)
    assert (holdings(party), fresh(battered).status["wear"]) == ({f"{LEATHER}, wear 3": 1}, {})

    transfers.give_item(referee.member, uuid4(), party.pk, ilse.pk, f"{LEATHER}, wear 3", 1)
    assert (holdings(ilse)[LEATHER], fresh(ilse).status["wear"]) == (1, {LEATHER: 3})


def test_worn_armour_stays_apart_from_a_sound_suit(referee, party, battered):
    other = add_persona(referee, "Other", "Smith", party_id=party.pk)

    transfers.give_item(referee.member, uuid4(), battered.pk, other.pk, LEATHER, 1)

    assert holdings(other).items() >= {(LEATHER, 1), (f"{LEATHER}, wear 3", 1)}
    assert not fresh(other).status.get("wear")


def test_armour_keeps_its_wear_under_a_name_of_its_own(referee, battered):
    set_nature(referee.member, uuid4(), battered.pk, LEATHER, name="Old Hide", nature="", revealed=False)

    assert fresh(battered).status["wear"] == {f"Old Hide: {LEATHER}": 3}


def test_a_merchant_pays_for_what_is_left_of_worn_armour_and_never_stocks_it_as_new(referee, battered):
    merchant = save_merchant(referee.member, uuid4(), None, {"name": "Harl", "sections": ["armour"], "is_open": True})
    coins = fresh(battered).coins

    def sell(item, price):
        deals.trade(referee.member, uuid4(), merchant.pk, battered.pk, Basket({item: 1}, selling=True), price)

    with pytest.raises(Refusal, match="at its own price"):
        sell(LEATHER, 200)
    sell(f"{LEATHER}, wear 3", 140)  # seven tenths of half of 400

    assert (fresh(battered).coins - coins, fresh(battered).status["wear"]) == (140, {})
    assert LEATHER not in holdings(battered)


def test_everything_in_the_tables_can_be_bought_and_any_grade_of_it_sold(campaign, referee):
    stall = Stall(campaign, save_merchant(referee.member, uuid4(), None, {"name": "Harl", "sections": list(SECTIONS)}))
    names = [each.name for each in (*campaign.rules.weapons.values(), *campaign.rules.armour.values())]

    assert all(stall.price(name, selling=False) for name in names)
    assert [stall.price("Sai (Exceptional)", selling=each) for each in (False, True)] == [None, 200]


def test_a_weapon_that_is_given_a_name_keeps_its_numbers(referee, party, ilse, between_fights):
    item = "Long sword (Unsurpassed)"
    smith = add_persona(referee, "Smith", "Smith", {item: 1}, party_id=party.pk)

    set_nature(referee.member, uuid4(), smith.pk, item, name="Biter", nature="It hums.", revealed=True)

    assert f"Biter: {item} (cut) BAC 23, SF 4, 4D6+10" in referee.look(between_fights, smith, "act", target=ilse)

"""Prices, and armour as it passes from hand to hand."""

from uuid import uuid4

import pytest

from characters.belongings import services, transfers
from characters.belongings.artefacts import set_nature
from characters.market.keeping import save_merchant
from characters.market.stock import Stall
from encounters.loot import loot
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
    assert "Long sword (Unsurpassed) 23 4D6+10 C/P 4 8" in player.get("character", smith)
    with pytest.raises(Refusal, match="is worn"):
        services.change_kit(player.member, uuid4(), smith.pk, "Chain armour (Poor)", -1)


def test_armour_keeps_its_wear_when_it_is_looted_and_given_away(referee, player, party, ilse, fight, watchmen):
    smith = add_persona(referee, "Smith", "Smith", party_id=party.pk)
    referee.act(fight, watchmen[0], "harm", points=90)

    loot(player.member, uuid4(), fight.pk, ilse.pk, [f"{watchmen[0].pk}/1/{LEATHER}"])
    assert fresh(ilse).status["wear"] == {LEATHER: 1}

    before = game_state()
    transfers.give_item(player.member, uuid4(), ilse.pk, smith.pk, LEATHER, 1)
    assert (fresh(ilse).status["wear"], fresh(smith).status["wear"]) == ({}, {LEATHER: 1})
    referee.undo(last_entry())
    assert game_state() == before


def test_a_weapon_that_is_given_a_name_keeps_its_numbers(referee, party, ilse, between_fights):
    item = "Long sword (Unsurpassed)"
    smith = add_persona(referee, "Smith", "Smith", {item: 1}, party_id=party.pk)

    set_nature(referee.member, uuid4(), smith.pk, item, name="Biter", nature="It hums.", revealed=True)

    assert f"Biter: {item} (cut) BAC 23, SF 4, 4D6+10" in referee.look(between_fights, smith, "act", target=ilse)

import re
from uuid import uuid4

import pytest

from campaigns.access import current_members
from characters.market import merchants
from characters.models import Deal
from tests.characters.market.shopping import basket, coins, deal, fund, trade
from tests.driver import Stream
from tests.factories import CharacterFactory, MerchantFactory
from tests.state import everything_stored, fresh, game_state, last_entry

pytestmark = pytest.mark.usefixtures("real_dice")


def test_a_basket_is_all_or_nothing_and_exact_funds_suffice(player, odo, will):
    wanted = {"Torch": 3, "Oil": 5, "Shield": 1}
    fund(will, 1639)
    before = everything_stored()
    assert "1 pfenni too little" in trade(player, odo, will, wanted)
    assert everything_stored() == before

    fund(will, 1640)
    form = basket(player, odo, will, wanted)
    assert [form.send(do="trade").status for _ in range(2)] == [302, 302]
    assert coins(will) == [0]
    assert will.read_kit().items() >= {"Torch": 3, "Oil (drops)": 500, "Shield": 1}.items()
    assert "Oil 1 bottle and 1 draught" in player.get("character", will)


def test_a_price_that_changed_since_the_page_was_drawn_is_not_charged(referee, player, odo, will):
    fund(will, 1000)
    form = basket(player, odo, will, {"Torch": 1})
    referee.post("wares", odo, item="torches", ask="9")

    page = form.send(do="trade")
    assert ("The price is now 9 florins" in page, coins(will)) == (True, [1000])
    page.form("quoted").send(do="trade")
    assert coins(will) == [910]


def test_what_has_no_price_is_not_traded_until_it_is_given_one(referee, player, odo, will):
    fund(will, 10_000)
    assert "Mace" not in player.get("merchant", odo)
    referee.post("wares", odo, item="mace", ask="15 pezzi", stock=1)
    stale = basket(player, odo, will, {"Mace": 1})

    assert "has 1 left" in trade(player, odo, will, {"Mace": 2})
    trade(player, odo, will, {"Mace": 1})
    assert "has none left" in stale.send(do="trade")
    referee.post("wares", odo, drop="Mace")
    assert "no longer to be had" in stale.send(do="trade")
    assert (coins(will), will.read_kit()["Mace"]) == ([8500], 1)


def test_a_closed_merchant_is_unknown_to_players(referee, player, will):
    stream = player.watch()
    referee.get("new-merchant", shop="Inn").form("name").send(name="Zzmark the fence")
    fence = referee.campaign.merchants.get()
    referee.post("wares", fence, item="Zzmarked vial", ask=1)
    fund(will, 100)
    trade(referee, fence, will, {"Lunch": 1})

    assert player.get("merchant", fence).status == 404
    pages = (player.get("market"), player.get("home"), player.get("character", will), player.get("ledger-csv", will))
    assert "Zzmark" not in "".join(each.everything for each in pages) + stream.next()
    referee.post("edit-merchant", fence, open="yes")
    assert "Zzmarked vial" in player.get("merchant", fence)


def test_haggling_moves_the_price_a_tenth_at_a_time_as_far_as_four_fifths(player, odo, will):
    fund(will, 1200)
    basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    assert "33% Wide Will wins a better price" in player.get("merchant", odo)
    seen = []
    for face in (5, 4, 6, 6):
        deal(player, odo, will).send(do="throw", face=face)
        seen += deal(player, odo, will).fields["quoted"]

    assert seen == ["1080", "1080", "960", "960"]
    deal(player, odo, will).send(do="accept")
    assert (coins(will), will.read_kit()["Shield"]) == ([240], 1)


def test_a_condition_counts_in_haggling(referee, player, odo, will, between_fights):
    referee.get("amend", "conditions").form("haggling").send(name="Jinxed", every=-1, haggling=2)
    referee.get("table", between_fights)
    referee.act(between_fights, will, "set_status", add="own_001")
    fund(will, 1200)

    basket(player, odo, will, {"Shield": 1}).send(do="haggle")

    assert "50% Wide Will wins a better price" in player.get("merchant", odo)


def test_a_forced_deal_is_struck_with_the_throw_and_no_other_tab_escapes_it(referee, player, odo, will):
    fund(will, 2000)
    other_basket = basket(player, odo, will, {"Torch": 1})
    basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    tabs, before = [deal(player, odo, will) for _ in range(3)], game_state()
    assert "must first finish" in other_basket.send(do="haggle")
    assert "must first finish" in other_basket.send(do="trade")

    tabs[0].send(do="throw", face=2)
    assert "That deal is over" in tabs[1].send(do="throw", face=6)
    assert "That deal is over" in tabs[2].send(do="leave")
    assert (coins(will), will.read_kit()["Shield"]) == ([800], 1)
    referee.undo(last_entry())
    assert game_state() == before


def test_a_stale_tab_gets_no_throw(player, odo, will):
    fund(will, 2000)
    basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    stale = deal(player, odo, will)
    deal(player, odo, will).send(do="throw", face=3)
    assert "has moved on" in stale.send(do="throw", face=6)


def test_a_forced_deal_that_cannot_be_paid_is_a_debt(referee, player, odo, inn, will):
    fund(will, 959)
    assert "Even the best price" in basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    fund(will, 1000)
    basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    deal(player, odo, will).send(do="throw", face=1)

    assert "Wide Will is bound to a deal with Odo" in referee.get("home")
    assert "The deal binds." in deal(player, odo, will).send(do="leave")
    assert "2 pezzi too little" in deal(player, odo, will).send(do="accept")
    assert "must first pay Odo" in trade(player, inn, will, {"Lunch": 1})
    trade(player, odo, will, {"Tinderbox": 1}, sell=True)
    deal(player, odo, will).send(do="accept")
    assert (coins(will), Deal.objects.get().state) == ([400], "done")


def test_walking_away_keeps_the_merchants_gains_for_a_day(referee, player, campaign, odo, will):
    referee.get("amend", "options").form("haggling").send(haggling="both")
    fund(will, 2000)
    basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    deal(referee, odo, will).send(do="throw", face=3, reply=5)
    deal(player, odo, will).send(do="leave")

    for hour, price in ((23, "1320"), (24, "1200")):
        type(campaign).objects.update(hour=hour)
        form = basket(player, odo, will, {"Shield": 1})
        assert form.fields["quoted"] == [price]
        assert ("will not haggle again" in form.send(do="haggle")) == (hour < 24)


def test_a_player_types_a_die_only_if_allowed(player, campaign, odo, will):
    type(campaign).objects.update(players_type_dice=False)
    fund(will, 2000)
    basket(player, odo, will, {"Shield": 1}).send(do="haggle")
    assert "not allowed real dice" in deal(player, odo, will).send(do="throw", face=6)
    deal(player, odo, will).send(do="throw")
    assert Deal.objects.get().throws == 1


def test_no_round_trip_makes_money_even_between_merchants(player, campaign, odo, will):
    basket(player, odo, will, {"Tinderbox": 1}, sell=True).send(do="haggle")
    for _ in range(2):
        deal(player, odo, will).send(do="throw", face=6)
    assert deal(player, odo, will).fields["quoted"] == ["640"]

    MerchantFactory(campaign=campaign, name="Cheap Jack", percent=50)
    deal(player, odo, will).send(do="accept")
    assert coins(will) == [320]


def test_what_is_in_use_is_put_by_before_it_is_sold(player, odo, will):
    assert "is worn" in trade(player, odo, will, {"Medium armour": 1}, sell=True)
    offer = player.get("item", will, item="Medium armour").form("verb")
    offer.send()
    assert "already been changed" in offer.send(key="another")
    trade(player, odo, will, {"Medium armour": 1}, sell=True)
    assert (coins(will), fresh(will).card["wounded"]) == ([3000], 2)


def test_one_inn_bill_for_the_party(referee, player, campaign, inn, party, knight, will, miste):
    CharacterFactory(campaign=campaign, party=party, status={"harm": "dead"})
    for each in (party, knight, will, miste):
        fund(each, 1000)
    night = {"Dinner": 1, "Shared room": 1}

    trade(player, inn, will, night, everyone=True, purse="pool")
    assert coins(party, will) == [460, 1000]
    assert "no longer be used" in trade(player, inn, will, night, purse="shared")
    trade(referee, inn, will, {"Snack": 1}, purse="shared")
    assert coins(knight, will, miste) == [993, 993, 994]
    assert "Dinner" not in will.read_kit()


def test_a_purchase_during_a_fight_shows_in_its_turn_log(referee, player, odo, will, fight):
    fund(will, 160)
    trade(player, odo, will, {"Quarrel": 1})
    assert "Wide Will pays Odo" in referee.get("table", fight)


def test_a_debt_waits_while_its_debtor_is_retired(referee, player, odo, will):
    Deal.objects.create(merchant=odo, customer=will, basket={"counts": {"Shield": 1}}, ability=0, state="bound")
    player.post("archive", will, retire="yes")
    assert referee.get("market").response.context["bound"] == []
    player.post("archive", will, restore="yes")
    assert len(referee.get("market").response.context["bound"]) == 1


def test_a_deal_in_a_running_encounter_takes_the_move(referee, player, odo, will, fight, bandits):
    fund(will, 1000)
    trade(player, odo, will, {"Torch": 1})

    assert "already made a deal this move" in player.look(fight, will, "shoot")
    assert "a deal takes a move" in trade(player, odo, will, {"Torch": 1})
    assert coins(will) == [920]
    referee.undo(last_entry())
    assert "already made a deal" not in player.look(fight, will, "shoot")
    referee.post("encounter-step", fight, step="pause")
    for _ in range(2):
        trade(player, odo, will, {"Torch": 1})
    assert coins(will) == [840]


def test_the_markets_stream_tells_a_player_of_nothing_secret(referee, player, odo, will, bandit_type):
    stream = Stream(player, player.url("changes-stream"))

    referee.post("purse", bandit_type, amount="5", direction="in")
    assert stream.next() == ""
    referee.post("edit-merchant", odo, open="no")
    assert "live-log-version" in stream.next()


def test_a_change_made_while_a_page_is_drawn_is_still_news_to_it(referee, player, odo, monkeypatch):
    def rates_meanwhile(coins):
        merchants.save_merchant(referee.member, uuid4(), odo.pk, {"is_open": False})

    monkeypatch.setattr("characters.market.views.rates", rates_meanwhile)
    page = player.get("market")

    assert odo.name in page
    assert re.search('data-log-version="(.+?)"', page.html)[1] not in Stream(player, player.url("changes-stream")).first


def test_a_change_made_while_the_people_are_listed_is_still_news_to_that_page(referee, player, odo, monkeypatch):
    def members_meanwhile():
        merchants.save_merchant(referee.member, uuid4(), odo.pk, {"is_open": False})
        return current_members()

    monkeypatch.setattr("campaigns.people.views.current_members", members_meanwhile)
    log_version = re.search('data-log-version="(.+?)"', player.get("people").html)[1]

    assert log_version not in Stream(player, player.url("changes-stream")).first


def test_an_imported_merchant_with_an_unknown_price_list_is_still_shown(player, campaign):
    merchant = MerchantFactory(campaign=campaign, sections=["moonbeams", "meals"], description="")

    assert merchant.name in player.get("market")
    assert player.get("merchant", merchant).status == 200

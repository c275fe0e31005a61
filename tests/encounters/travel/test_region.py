"""Drawing the region, what players may know of it, and what belongs to its places."""

from io import BytesIO
from uuid import uuid4

import pytest
from PIL import Image

from campaigns.journal.services import Version, write_page
from campaigns.pictures.services import encode_picture
from characters.market import deals, hiring
from characters.market.baskets import Basket
from characters.models import Character
from encounters.access import standing_table
from encounters.adventures import services as adventures
from encounters.travel import editing, services
from encounters.travel.picture import set_picture
from rules.adventure.effects import Meet
from rules.refusal import Refusal
from tests import factories
from tests.campaigns.jobs.running import run_tasks
from tests.campaigns.journal.writing import png
from tests.encounters.travel.conftest import press, travel
from tests.state import fresh, last_entry


def test_a_place_and_the_way_to_it_are_one_form_and_one_undo(campaign, referee):
    referee.get("new-location").form("name").send(name="Ash")
    form = referee.get("new-location", x=800, y=500).form("name")

    assert form.fields["miles"] == ["45"]
    assert form.send(name="ash").errors == {"name": "There is already a place called ash."}
    assert form.send(name="Birch", miles="").errors == {"miles": "Say how long the way is."}
    assert form.send(name="Birch", way_kind="river", miles=40).status == 204
    assert "The party is at Ash" in referee.get("region")
    assert "River to Birch, 40 miles" in referee.get("region")
    referee.undo(last_entry())
    assert "Birch" not in referee.get("region")


def test_a_place_is_moved_edited_and_removed_but_not_from_under_the_party(referee, region, company):
    form = referee.get("edit-location", region.birch).form("name")
    referee.post("edit-location", region.birch, step="move", x=10, y=20)
    form.send(name="Beech")

    assert (fresh(region.birch).name, fresh(region.birch).x) == ("Beech", 10)
    assert referee.post("edit-location", region.birch, step="move", x=5000, y=20).status == 409
    assert [referee.post("edit-location", region.ash, step=step).status for step in ("hide", "remove")] == [409, 409]
    referee.post("edit-location", region.birch, step="remove")
    assert "No way leads from here to Cove" in referee.get("region", to=region.cove)


def seen_by(player, region):
    pages = [player.get(route) for route in ("region", "camp", "market", "log", "home")]
    pages += [player.get("location", region.ash), player.get("region", to=region.ash)]
    pages += [player.get("search", q="lair"), player.get("search", q="trail"), player.get("jump", q="lair")]
    return "".join(each.everything for each in pages)


def test_players_learn_nothing_of_a_place_until_the_party_reaches_it(campaign, referee, player, region, company):
    stall = factories.MerchantFactory(campaign=campaign, name="Zzfence")
    referee.get("edit-merchant", stall).form("name").send(location_id=region.lair)
    secrets = ("Zzlair", "Zztrail", "Zzbones", "Zzfence", str(region.lair.pk), str(region.trail.pk))

    travel(referee, region.lair, one_day=True)

    seen = seen_by(player, region)
    assert [each for each in secrets if each in seen] == []
    assert "The party is on the track, 12 miles from Ash. It is on its way." in player.get("camp")
    assert player.get("location", region.lair).status == player.get("merchant", stall).status == 404
    asked = [player.send(f"{player.url('propose-journey')}?to={each}", {}).text for each in (region.lair.pk, uuid4())]
    assert asked[0] == asked[1]
    press(referee.get("camp"), "go-on")
    seen = seen_by(player, region)
    assert all(each in seen for each in ("Zzlair", "Zztrail", "Zzbones", "Zzfence"))


def test_a_route_keeps_to_known_ways_unless_the_referee_takes_a_short_cut(referee, player, region, company):
    ends = {"start_id": region.ash.pk, "end_id": region.cove.pk}
    editing.add_way(referee.member, uuid4(), ends | {"kind": "road", "miles": 15, "name": "Zzcut", "found": False})

    assert "3 days," in referee.get("region", to=region.cove)
    assert "3 days," in player.get("region", to=region.cove, unfound=True)
    travel(referee, region.cove, unfound=True)
    assert "Zzcut to Cove" in player.get("region")


def test_a_place_is_linked_from_the_journal_once_it_is_revealed(referee, player, region):
    page = write_page(referee.member, uuid4(), Version("Rumours", "other", "Keep away from [[Zzlair]]."))
    address = region.lair.get_absolute_url()
    assert address not in player.get("page", page).html

    referee.get("location", region.lair).button("/edit/").send()

    assert address in player.get("page", page).html
    assert "Mentioned in: Rumours" in player.get("location", region.lair)


def test_players_get_the_same_picture_whatever_lies_in_its_unfound_parts(referee, player, region):
    def sent(shown, secret_colour):
        image, file = Image.new("RGB", (500, 320), "green"), BytesIO()
        image.paste(secret_colour, (432, 0, 500, 320))
        image.save(file, "PNG")
        set_picture(referee.member, uuid4(), shown, encode_picture(BytesIO(file.getvalue()), 500))
        link = player.get("region").tree.css_first("image")
        return link and Image.open(BytesIO(player.client.get(link.attributes["href"]).content)).convert("RGB")

    assert sent("none", "red") is None
    red, blue = sent("found", "red"), sent("found", "blue")
    assert red.getpixel((450, 160)) == blue.getpixel((450, 160))
    assert red.getpixel((50, 160))[0] < 20
    assert "covers places" not in referee.get("region")
    assert player.open(referee.get("region").tree.css_first("image").attributes["href"]).status == 404
    assert sent("all", "red").getpixel((450, 160))[0] > 240
    assert "covers places that they have not found: Zzlair" in referee.get("region")


def test_a_merchant_who_is_elsewhere_cannot_be_dealt_with(campaign, referee, player, region, will):
    Character.objects.update(coins=5000)
    odo = factories.MerchantFactory(campaign=campaign, location=region.ash, sections=["gear", "hirelings"])
    basket, by = Basket({"Torch": 1}), player.member
    deals.open_deal(by, uuid4(), odo.pk, will.pk, basket)
    deal = odo.deals.get()
    services.put_party(referee.member, uuid4(), region.birch.pk)

    for attempt in (
        lambda: deals.trade(referee.member, uuid4(), odo.pk, will.pk, basket, 80),
        lambda: deals.open_deal(by, uuid4(), odo.pk, will.pk, basket),
        lambda: deals.haggle(by, uuid4(), deal.pk, 0, 80),
        lambda: deals.accept(by, uuid4(), deal.pk, 80),
        lambda: hiring.hire(by, uuid4(), odo.pk, will.pk, kind="Soldier", name="Hob", purse="own", quoted=280),
    ):
        with pytest.raises(Refusal, match="Odo is at Ash"):
            attempt()
    assert "Away at Ash" in player.get("market")
    assert "must be there to deal" in player.get("merchant", odo)
    pedlar = factories.MerchantFactory(campaign=campaign, name="Pedlar")
    assert deals.open_deal(by, uuid4(), pedlar.pk, will.pk, basket)


def test_an_adventure_starts_only_at_its_place(referee, player, region, company):
    adventure = adventures.create(referee.member, uuid4(), "Zzmill", company.pk)
    referee.get("adventure", adventure).form("notes").send(location_id=region.birch)

    assert "Zzmill is at Birch" in referee.post("adventure-step", adventure, step="start")
    travel(referee, region.birch)
    assert ("Zzmill" in referee.get("camp"), "Zzmill" in player.get("camp")) == (True, False)
    assert referee.post("adventure-step", adventure, step="start").status == 302


def test_a_picture_is_uploaded_for_the_referee_alone_and_removed(campaign, referee, player, region):
    assert referee.post("edit-region-picture", shown="none").errors == {"picture": "Choose a picture."}

    referee.client.post(referee.url("edit-region-picture"), {"shown": "none", "picture": png()})
    run_tasks()

    assert [len(each.get("region").tree.css("image")) for each in (referee, player)] == [1, 0]
    referee.post("edit-region-picture", remove="yes")
    assert fresh(campaign).region_picture is None


def test_a_ways_table_keeps_its_encounter_through_the_editor(campaign, referee, region):
    ambush = factories.EncounterFactory(by=referee.member)
    editing.edit_way(referee.member, uuid4(), region.road.pk, {"meets": ambush.pk, "chance": 2})
    table = fresh(region.road).table

    page = referee.get("edit-throw-table", standing_table(campaign), table)
    saved = page.form("version").send(save="yes")

    assert saved.status == 302, saved
    assert [(band.totals, band.effects) for band in fresh(table).read().bands] == [
        ("4 or less", ()),
        ("5+", (Meet(encounter=str(ambush.pk)),)),
    ]

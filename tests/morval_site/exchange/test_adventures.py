"""An adventure as one file, for another referee."""

import re
from uuid import uuid4

import pytest

from campaigns.journal.pictures import pictures_in
from encounters.adventures import places, services
from encounters.board import services as board
from encounters.models import Place
from rules.adventure import effects as fx
from rules.adventure.triggers import When
from tests import factories
from tests.campaigns.journal.writing import illustrated_page
from tests.driver import Person
from tests.encounters.adventuring import add_place, build_mill, walk
from tests.encounters.boards import upload_map
from tests.encounters.effects.preparing import add_table, add_trigger
from tests.morval_site.exchange.files import edited, exported, row_counts, unzipped, upload
from tests.state import drawings_of, fresh


@pytest.fixture
def otto(outsider):
    return Person(outsider.member.campaign, outsider.user, outsider.member)


@pytest.fixture
def mill(referee, party, will):
    return build_mill(referee.member, party)


def take(person, file):
    return upload(person, file, person.url("share"))


def test_an_adventure_travels_as_prepared_and_importing_it_again_leaves_the_first_alone(referee, otto, mill, will):
    by, campaign = referee.member, referee.campaign
    upload_map(referee, mill.cellar, 20)
    page, _ = illustrated_page(by)
    [rat] = factories.add_figures(by, mill.cellar, factories.TypeFactory(campaign=campaign, name="Rat"))
    board.draw(by, uuid4(), mill.cellar.pk, "chest", [(5, 5)])
    board.alter(by, uuid4(), mill.cellar.pk, drawings_of(mill.cellar)[-1]["id"], {"goods": {"Lamp": 1}})
    door, weather = drawings_of(mill.yard)[-1]["id"], add_table(mill.yard, encounter_id=None)
    add_table(mill.yard, place=mill.gate)
    effects = fx.Handout(source=str(page.pk)), fx.ThrowOn(table=str(weather.pk)), fx.GoToBoard(place=str(mill.foot.pk))
    add_trigger(mill.yard, When("opens", subject=door), *effects)
    add_trigger(mill.cellar, When("enters", str(mill.foot.pk)), fx.Alert(whom=fx.Whom("figure", str(rat.pk))))
    add_place(by, mill.yard, "Well", (5, 5), notes="See [[Map]] and [[3]].")
    services.start(by, uuid4(), mill.adventure.pk)
    walk(referee, mill.yard, will, "20 5")
    assert drawings_of(mill.yard)[-1]["open"]
    before = row_counts()

    file = exported(referee, "export-adventure", mill.adventure)
    assert row_counts() == before
    assert not re.search(b"Wide Will|Rhea", b"".join(unzipped(file).values()))
    answer = take(otto, file)

    new = otto.campaign.adventures.get()
    yard, cellar = new.boards.all()
    assert answer.location == new.get_absolute_url()
    assert (yard.state, drawings_of(yard)[-1].get("open")) == ("preparing", None)
    assert cellar.map.campaign == otto.campaign
    assert drawings_of(cellar)[-1]["goods"] == {"Lamp": 1}
    assert yard.places.get(key="2").leads_to == cellar.places.get()
    assert [each.place and each.place.title for each in yard.throw_tables.all()] == [None, "Zzgate"]
    assert "Nothing was found" in otto.get("check-adventure", new)  # so no effect names what is not there
    handout = otto.campaign.pages.get()
    assert handout.secret
    assert set(yard.places.get(title="Well").ties.values()) == {str(handout.pk), str(cellar.places.get().pk)}
    assert otto.get("page-picture", *pictures_in(handout.text)).status == 200
    assert (
        otto.client.get(
            re.search('<image href="(.*?)"', otto.get("booklet", new).html)[1].replace("&amp;", "&")
        ).status_code
        == 200
    )

    places.edit_place(otto.member, uuid4(), cellar.places.get().pk, {"notes": "Mine."})
    mine = list(Place.objects.filter(encounter__adventure=new).values())
    take(otto, file)

    assert list(Place.objects.filter(encounter__adventure=new).values()) == mine
    assert [each.name for each in otto.campaign.adventures.all()] == ["The Mill", "The Mill (2)"]


def test_a_named_foe_travels_with_what_was_looted_from_him(referee, otto, mill):
    grim = factories.CharacterFactory(campaign=referee.campaign, name="Grim", kit={"Mill key": 1})
    factories.add_figures(referee.member, mill.yard, grim)
    services.start(referee.member, uuid4(), mill.adventure.pk)
    referee.post("kit", grim, item="Mill key", count=-1)
    assert "Mill key" not in fresh(grim).read_kit()

    take(otto, exported(referee, "export-adventure", mill.adventure))

    assert otto.campaign.characters.get(name="Grim").read_kit()["Mill key"] == 1


def test_a_bad_file_changes_nothing_and_says_why(referee, otto, mill):
    file = exported(referee, "export-adventure", mill.adventure)

    def repeat(times):
        return lambda rows: rows.extend([rows[0] | {"id": str(uuid4())} for _ in range(times)])

    files = {
        "no more than 20 boards, and The Mill has 21": edited(file, "encounter", repeat(19)),
        "no more than 500 places, and The Mill has 501": edited(file, "place", repeat(498)),
        "That file is for Mythus": edited(file, "manifest", lambda manifest: manifest.update(ruleset="mythus")),
        "names a row that is not in the file": edited(
            file, "place", lambda rows: rows[0].update(encounter_id=str(uuid4()))
        ),
        "not properly drawn": edited(file, "place", lambda rows: rows[0].update(outline=[[1, 1]])),
        "there must be one adventure": edited(file, "adventure", list.clear),
    }
    before = row_counts()

    for cause, bad in files.items():
        assert cause in take(otto, bad)
        assert row_counts() == before
    assert "holds one adventure" in upload(otto, file)
    assert referee.get("export-encounter", mill.yard).location == referee.url("export-adventure", mill.adventure)

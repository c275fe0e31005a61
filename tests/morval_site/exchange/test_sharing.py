"""An encounter or types for another referee, and a player's copy."""

import random
import re
from uuid import uuid4

import pytest

from campaigns.house.services import amend_rules
from campaigns.journal.services import Version, write_page
from campaigns.log import talk
from campaigns.models import Campaign
from campaigns.pictures.cutting import cut_map
from campaigns.pictures.services import encode_picture, store_picture
from characters.cards.services import Newcomer, add_characters
from characters.models import Character
from characters.personal import set_portrait
from encounters import services
from encounters.board import services as board
from encounters.board.laying import lay
from encounters.board.setting_out import set_out
from morval_site.exchange.playable import check_card
from rules.registry import RULE_SETS
from tests import factories
from tests.campaigns.journal.writing import illustrated_page, png
from tests.driver import Person, words
from tests.morval_site.exchange.files import edited, exported, row_counts, unzipped, upload
from tests.morval_site.exchange.test_refusals import mangled
from tests.state import drawings_of, fresh, last_entry


@pytest.fixture
def otto(outsider):
    return Person(outsider.member.campaign, outsider.user, outsider.member)


def take(person, file):
    page = upload(person, file, person.url("share"))
    assert page.status == 302, page
    return person.open(page.location)


def add_weapon(person, name, strike=2):
    amend_rules(person.member, uuid4(), "weapons", "", {"name": name, "melee": 1, "strike": strike})


def weapon_of(character):
    campaign = fresh(character.campaign)
    return campaign.rules.weapons[character.read_card(campaign).weapon]


def types_file(person, *types):
    return person.client.post(person.url("export-types"), {"types": [each.pk for each in types]}).getvalue()


def test_an_encounter_arrives_as_it_was_prepared_without_the_party(referee, otto, prepared, campaign, will):
    by = referee.member
    for name in ("War flail", "Unused glaive"):
        add_weapon(referee, name)
    add_weapon(otto, "Pike of ours")
    thug = factories.TypeFactory(campaign=campaign, name="Thug", values={"weapon": "own_001"}, coins=7)
    set_portrait(by, uuid4(), thug.pk, encode_picture(png(), 100))
    thugs = factories.add_figures(by, prepared, thug, 2)
    factories.add_figures(by, prepared, factories.CharacterFactory(campaign=campaign, name="Grim"), hidden=True)
    services.edit(by, uuid4(), prepared.pk, {"notes": "They want the chest."})
    lay(by, uuid4(), prepared.pk, 30, None, store_picture(by.campaign, cut_map(png())).pk)
    referee.post("board-light", prepared, sight="off")  # or the unseen thugs would have no numbers yet
    board.draw(by, uuid4(), prepared.pk, "door", [(1, 1), (5, 1)])
    set_out(by, uuid4(), prepared.pk, str(thugs[0].pk), (9, 9))
    factories.start(by, prepared)
    Character.objects.filter(pk=thugs[0].pk).update(status={"harm": "dead"})
    before = row_counts()

    file = exported(referee, "export-encounter", prepared)
    assert row_counts() == before
    assert not re.search(b"Wide Will|Hardasbras|Unused glaive|Pip|Rhea|The Marches", b"".join(unzipped(file).values()))
    page = take(otto, file)

    new = otto.campaign.encounters.get()
    first, _, grim = figures = new.figures.all()
    assert (new.name, new.state, new.notes) == ("The Ford", "preparing", "They want the chest.")
    assert [(str(each), each.number, each.hidden) for each in figures] == [
        *(("Thug", number, False) for number in (1, 2)),
        ("Grim", 0, True),
    ]
    assert (first.at, first.character.status["harm"], first.character.type.coins) == ([9, 9], "unhurt", 7)
    assert weapon_of(first.character).name == "War flail"
    assert first.character.read_kit() == thug.read_kit()
    assert [each["kind"] for each in drawings_of(new)] == ["door"]
    assert {each.pk for each in otto.campaign.pictures.all()} == {new.map_id, first.character.type.portrait_id}
    assert "Imported The Ford" in page
    assert not grim.character.is_public

    factories.add_figures(otto.member, new, factories.CharacterFactory(campaign=otto.campaign), side=new.sides.first())
    factories.start(otto.member, new)
    assert "Thug 2" in otto.get("table", new)


def test_only_the_chosen_types_travel_and_none_arrives_twice(referee, otto, campaign, bandit_type):
    factories.TypeFactory(campaign=campaign, like="Wolf")

    assert "Imported 1 new type." in take(otto, types_file(referee, bandit_type))
    assert "Imported 1 new type. 1 type that you already had" in take(otto, types_file(referee))

    assert [each.name for each in otto.campaign.characters.filter(archived=False)] == ["Bandit", "Wolf"]
    otto.undo(last_entry(kind="newcomer"))
    assert otto.campaign.characters.get(name="Wolf").archived


def test_our_own_weapon_of_that_name_stands_and_we_are_told(referee, otto, campaign):
    add_weapon(referee, "War flail")
    add_weapon(otto, "Pike of ours")
    add_weapon(otto, "war flail", strike=5)
    factories.TypeFactory(campaign=campaign, values={"weapon": "own_001"})

    assert "Your own war flail will be used" in take(otto, types_file(referee))
    assert weapon_of(otto.campaign.characters.get()).strike == 5


def test_we_are_told_of_a_printed_weapon_that_the_cards_use_and_their_campaign_has_amended(referee, otto, campaign):
    def amend(person, key):
        form = person.get("amend", "weapons", key).form("strike")
        assert form.send(strike=4).status == 302

    for key in ("sword", "mace"):
        amend(referee, key)
    factories.TypeFactory(campaign=campaign, values={"weapon": "sword"})
    file = types_file(referee)

    assert b"mace" not in unzipped(file)["tables/campaign.jsonl"]
    assert "Your own Sword will be used" in take(otto, file)
    assert fresh(otto.campaign).house_rules == {}
    amend(otto, "sword")
    assert "Your own" not in take(otto, file)


def test_a_mythus_type_brings_the_house_weapon_that_it_names(db):
    ours, theirs = (factories.MemberFactory(role="referee", campaign__ruleset_key="mythus") for _ in range(2))
    for member, names in ((ours, ("Unused hook", "Tiger fork")), (theirs, ())):
        for name in names:
            amend_rules(member, uuid4(), "weapons", "", {"name": name, "damage": "2D6", "harms": ["pierce"], "wp": 3})
    newcomer = Newcomer("Monk", RULE_SETS["mythus"].stored.card(katas=("own_002",)), {"Tiger fork": 1}, is_type=True)
    add_characters(ours, uuid4(), [newcomer])

    take(Person(theirs.campaign, theirs.user), types_file(Person(ours.campaign, ours.user)))

    weapons = fresh(theirs.campaign).house_rules["weapons"]
    assert {key: row["name"] for key, row in weapons.items()} == {"own_001": "Tiger fork"}
    assert theirs.campaign.characters.get().card["katas"] == ["own_001"]


def test_the_wrong_file_is_refused(referee, otto, bandit_type):
    types, before = types_file(referee), row_counts()

    for cause, file in {
        "for Mythus, and this campaign plays Morval Earth": edited(
            types, "manifest", lambda it: it.update(ruleset="mythus")
        ),
        "holds a whole campaign": exported(referee),
        "must be from 0 to 99": edited(types, "character", lambda rows: rows[0]["card"].update(move=100)),
    }.items():
        assert cause in upload(otto, file, otto.url("share"))
    assert row_counts() == before


def test_a_mangled_encounter_is_refused_or_can_be_prepared(referee, otto, fight):
    file, rng, statuses = exported(referee, "export-encounter", fight), random.Random(3), set()

    for _ in range(40):
        before = row_counts()
        page = upload(otto, mangled(rng, file), otto.url("share"))
        statuses.add(page.status)
        assert otto.open(page.location).status == 200 if page.status == 302 else row_counts() == before
    assert statuses == {302, 200}


@pytest.mark.parametrize("key", RULE_SETS)
def test_every_ready_made_card_passes_the_checks(key):
    for each in RULE_SETS[key].cards.ready_made():
        check_card(Campaign(ruleset_key=key), each.card)


def test_a_players_copy_holds_what_they_may_see_and_nothing_else(referee, player, prepared, campaign, will, miste):
    by, secret = referee.member, "Xyzzy"
    hidden = factories.CharacterFactory(campaign=campaign, name=secret)
    set_portrait(by, uuid4(), hidden.pk, encode_picture(png(), 100))
    factories.add_figures(by, prepared, hidden, hidden=True)
    factories.add_figures(by, prepared, factories.TypeFactory(campaign=campaign, values={"notes": secret}))
    factories.start(by, prepared)
    factories.EncounterFactory(by=by, name=secret)
    factories.PartyFactory(campaign=campaign, name=secret)
    campaign.artefacts.create(name="Quarrel", nature=secret)
    Character.objects.filter(pk=will.pk).update(referee_notes=secret, private_notes="Afraid of geese")
    Character.objects.filter(pk=miste.pk).update(private_notes=secret)
    shown, picture_id = illustrated_page(by)
    write_page(by, uuid4(), Version(secret, secret=True))
    write_page(by, uuid4(), Version("Inn", text=f"See [[Map]], [[Nowhere]].\n\n:::secret\n{secret}\n:::"))
    talk.say(player.member, uuid4(), prepared.pk, "Who goes <there>?")
    assert secret.encode() in b"".join(unzipped(exported(referee)).values())

    for person in (player, referee):
        files = unzipped(exported(person, "export-copy"))
        assert not re.search(f"{secret}|{hidden.pk}".encode(), b"".join(files.values()), re.IGNORECASE)
        assert [name for name in files if name.startswith("pictures/")] == [f"pictures/{picture_id}.webp"]
        index, log = files["index.html"].decode(), files["log-1.html"].decode()
        assert ("Afraid of geese" in index) == (person is player)
        assert all(each in words(index) for each in ("Madame Miste", "Quarrel", "cannot be imported"))
        assert "Who goes <there>?" in words(log)
        assert f'href="#{shown.pk}"' in index
        assert {each.partition("#")[0] for each in re.findall(r'(?:href|src)="(.*?)"', index + log)} <= {"", *files}

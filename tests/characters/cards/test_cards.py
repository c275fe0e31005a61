"""Writing, pasting and editing cards."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Entry
from characters.models import Character
from rules.morval.ruleset import MORVAL
from tests.driver import Page
from tests.factories import NED, CharacterFactory, PartyFactory, ready_made
from tests.rules.script import EXAMPLES
from tests.state import everything_stored, fresh, last_entry

SPECIMENS = (EXAMPLES / "specimen-cards.txt").read_text(encoding="utf-8")
NAMES = ["Sir Hardasbras", "Wide Will", "Madame Miste", "Tiger"]


def upload(person, content):
    url = person.url("paste")
    return Page(person, url, person.client.post(url, {"file": SimpleUploadedFile("cards.txt", content)}))


def editor(person, character):
    return person.get("edit-card", character).form("name")


@pytest.mark.parametrize("how", ["pasted", "uploaded"])
def test_the_specimens_are_previewed_and_added_on_confirming(referee, player, campaign, party, how):
    if how == "pasted":
        preview = referee.get("paste").form("text").send(text=SPECIMENS)
    else:
        preview = upload(referee, SPECIMENS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert all(name in preview for name in NAMES)
    assert not Character.objects.exists()

    places = {"home-0": party, "home-1": party, "controller-1": player.member, "home-2": "skip", "home-3": "type"}
    preview.form("text").send(confirm="yes", **places)

    knight, will, tiger = campaign.characters.all()
    assert [(each.name, each.role, each.party, each.controller) for each in (knight, will, tiger)] == [
        ("Sir Hardasbras", "character", party, None),
        ("Wide Will", "character", party, player.member),
        ("Tiger", "type", None, None),
    ]
    assert [knight.card[key] for key in ("wounded", "crippled", "dead", "melee", "strike")] == [5, 6, 7, 1, 2]
    assert (will.read_kit()["Quarrel"], tiger.card["terror"]) == (8, 5)


def test_what_is_not_understood_is_pointed_out_and_kept_and_the_text_can_be_mended(player, campaign):
    text = f"{NED}\nHums when nervous"
    preview = player.post("paste", text=text)
    assert "Line 3" in preview
    assert preview.form("text").send(back="yes").form("text").fields["text"] == [text.replace("\n", "\r\n")]

    preview.form("text").send(confirm="yes")

    assert "Hums when nervous" in campaign.characters.get().card["notes"]


@pytest.mark.parametrize(
    ("content", "field", "cause"),
    [
        (b"Ned\n\x81", "file", "not plain text"),
        (b"Shopping list", "text", "card"),
        (NED.encode() + b"\0", "file", "not plain text"),
    ],
)
def test_a_file_that_holds_no_cards_is_refused_with_the_cause(player, content, field, cause):
    page = upload(player, content)

    assert page.status == 422
    assert cause in page.errors[field]


def test_every_ready_made_card_survives_being_added_shown_and_saved_untouched(referee, campaign):
    shelf = referee.get("ready-made").form("home")
    for each in MORVAL.cards.ready_made()[:4]:
        shelf.send(card=each.name, home="type")
    for each in MORVAL.cards.ready_made()[4:]:
        CharacterFactory(campaign=campaign, like=each.name)
    before = everything_stored()

    for character in campaign.characters.all():
        assert (character.read_card(campaign), character.read_kit()) == (
            ready_made(character.name).card,
            ready_made(character.name).kit,
        )
        assert editor(referee, character).send().status == 302
    assert everything_stored() == before
    assert all(name in referee.get("types") for name in NAMES)


def test_a_players_new_card_is_their_own_and_never_a_type_or_in_a_closed_party(player, other_player, campaign, party):
    form = player.get("new-card").form("name")
    for home in ("type", PartyFactory(campaign=campaign)):
        assert "home" in form.send(name="Nell", home=home).errors

    form.send(name="Nell", weapon="sword", controller=other_player.member)

    nell = campaign.characters.get()
    assert (nell.controller, nell.party, nell.read_kit()) == (player.member, party, {})
    assert nell.proposals.get().items == {"Sword": 1}


def test_a_referees_new_card_is_unseen_by_default(referee, player, campaign):
    referee.get("new-card").form("name").send(name="Zzspy")

    assert player.get("character", campaign.characters.get()).status == 404
    assert "Zzspy" not in player.get("characters").everything + player.get("home").everything


def test_the_preview_follows_the_typing_and_saves_nothing(player, will):
    page = editor(player, will).send(preview="yes", name="Thin Will", tr="not yet", melee=7)

    assert "Thin Will" in page
    assert "+7" in page
    assert not Entry.objects.exists()


def test_a_printed_value_rules_and_the_formula_only_advises(player, will):
    editor(player, will).send(melee=7)

    assert fresh(will).card["melee"] == 7
    assert "melee" in [each.field for each in player.get("character", will).response.context["advice"]]


def test_an_impossible_card_is_refused_beside_the_field_and_keeps_what_was_typed(player, will):
    page = editor(player, will).send(name="Thin Will", crippled=2)

    assert "C cannot be less than W" in page.errors["crippled"]
    assert page.form("name").fields["name"] == ["Thin Will"]
    assert fresh(will).name == "Wide Will"


def test_stale_forms_that_change_different_fields_both_survive(referee, player, will):
    hers, his = editor(referee, will), editor(player, will)

    hers.send(tr=2, long_gown=True, spells=["ignite"])
    his.send(sr=3)

    card = fresh(will).card
    assert (card["tr"], card["long_gown"], card["spells"], card["sr"]) == (2, True, ["ignite"], 3)


def test_stale_forms_that_change_one_field_show_both_values_and_lose_neither(referee, player, will):
    hers, his = editor(referee, will), editor(player, will)
    hers.send(description="Hers", tr=2)

    clash = his.send(description="His", sr=3)

    assert "changed this to “Hers”" in clash.errors["description"]
    assert fresh(will).card["description"] == "Hers"
    clash.form("name").send()
    assert [fresh(will).card[key] for key in ("description", "tr", "sr")] == ["His", 2, 3]


def test_putting_a_list_in_another_order_is_a_change(other_player, miste):
    editor(other_player, miste).send(speaks="Quenith, Simnith")

    assert fresh(miste).card["speaks"] == ["Quenith", "Simnith"]


def test_a_players_save_leaves_alone_what_they_cannot_see(referee, player, will, between_fights, campaign):
    cabal = PartyFactory(campaign=campaign, name="Zzcabal")
    form = editor(player, will)
    referee.get("character", will).form("referee_notes").send(party=cabal, referee_notes="Zztraitor")
    referee.act(between_fights, will, "give_dose", kind="poison")
    referee.act(between_fights, will, "set_status", harm="wounded")
    status = fresh(will).status

    form.send(name="Thin Will", party="", referee_notes="")

    will = fresh(will)
    assert (will.name, will.party, will.referee_notes, will.status) == ("Thin Will", cabal, "Zztraitor", status)
    assert "Zz" not in "".join(player.get(*route).text for route in (["character", will], ["characters"], ["home"]))


def test_an_edit_is_told_and_can_be_undone_unless_the_field_has_changed_again(referee, player, will):
    editor(player, will).send(tr=2)
    first = last_entry()
    editor(player, will).send(tr=3)
    second = last_entry()
    assert "0 → 2" in player.get("character", will)

    refused = referee.undo(first)
    assert (refused.status, "“tr” for Wide Will" in refused) == (409, True)
    referee.undo(second)
    referee.undo(first)
    assert fresh(will).card == will.card

"""A request sent again, because its answer was lost, does nothing more and is answered as the first was."""

from characters.models import Proposal
from encounters.models import Encounter
from tests.factories import NED, InvitationFactory, PartyFactory, add_side
from tests.state import everything_stored, last_entry


def twice(form, **answers):
    before = everything_stored()
    first, after = form.send(**answers), everything_stored()
    again = form.send(**answers)

    assert first.status < 400, first
    assert after != before
    assert (again.status, again.location) == (first.status, first.location), again
    assert everything_stored() == after


def test_people_and_house_rules(referee, player, outsider, campaign):
    twice(referee.open("/").form("name"), name="Another")
    twice(outsider.open(InvitationFactory(campaign=campaign).get_absolute_url()).form("csrfmiddlewaretoken"))
    twice(referee.get("people").form("days"))
    twice(referee.get("people").button("/revoke/"))
    twice(referee.form("change-member", player.member), change="remove")
    twice(referee.get("settings").form("name"), name="The Fens")
    twice(referee.get("amend", "weapons").form("name"), name="Flail", melee=1, strike=1)
    twice(referee.get("amend", "weapons", "sword").form("melee"), melee=1)
    twice(referee.form("amend", "weapons", "sword"), reset="yes")


def test_cards(referee, player, will, campaign):
    twice(player.get("new-card").form("name"), name="Nell")
    twice(player.get("ready-made").form("home"), card="Scout")
    twice(player.form("paste"), text=NED, confirm="yes")
    twice(player.get("edit-card", will).form("name"), name="Thin Will", tr=2)
    twice(player.form("kit", will), item="Rope", count=2)
    twice(referee.form("proposal", Proposal.objects.get(character=will)), approve="yes")
    twice(referee.form("purse", will), amount="3 florins", direction="in")
    twice(referee.get("character", will).form("referee_notes"), referee_notes="Owes money")
    twice(player.form("archive", will))
    twice(referee.get("new-party").form("name"), name="Rivals")
    twice(referee.form("party", PartyFactory(campaign=campaign)), disband="yes")


def test_an_encounter_from_first_to_last(referee, player, will):
    twice(referee.get("encounters").form("name"), name="The Ford")
    ford = Encounter.objects.get()
    twice(referee.get("prepare", ford).form("who"), who="ready:Bandit", count=3)
    bandit = ford.figures.last().character
    twice(referee.get("figure", ford, bandit).form("name"), name="Black Bob")
    twice(referee.get("new-side", ford).form("name"), name="Wolves")
    twice(referee.form("side", ford, add_side(referee.member, ford, "Spare")), step="remove_side")
    twice(referee.form("encounter-step", ford), step="copy")
    twice(referee.form("encounter-step", Encounter.objects.last()), step="delete")
    twice(referee.form("encounter-step", ford), step="start")
    twice(player.form("chat", ford), text="/roll 2d6")
    twice(player.order(ford, will, "fight", targets=bandit), do="throw")
    twice(referee.get("undo", last_entry()).button("/undo/"))
    twice(referee.form("redo", last_entry()))
    twice(referee.form("end-move", ford), move=1)
    twice(referee.form("figure", ford, bandit), step="remove")
    twice(referee.form("encounter-step", ford), step="finish")


def test_experience_quests_and_people(referee, player, will, fight, bandits):
    twice(referee.get("award").form("points"), points=9, reason="valour")
    twice(player.form("advance", will), advance="tr")
    quest = referee.post("new-page", title="Errand", kind="quest").location.split("/")[-2]
    twice(player.form("quest-steps", quest), words="Knock")
    twice(referee.form("quest-reward", quest), experience=1)
    twice(referee.form("give-reward", quest), company="yes")
    twice(referee.form("survivors", fight), figure=bandits[0])
    twice(referee.form("meetings", bandits[0]), text="A word")
    twice(referee.form("cast-person", bandits[0]))

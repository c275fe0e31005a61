"""Survivors who become people, and what each viewer knows of them."""

from uuid import uuid4

import pytest

from encounters import services
from encounters.models import Encounter
from encounters.persons.naming import name_survivor
from encounters.play.figures import change_figure
from tests import factories
from tests.driver import Person
from tests.morval_site.exchange.files import exported, upload
from tests.state import fresh, game_state, last_entry


def finish(referee, encounter):
    services.finish(referee.member, uuid4(), encounter.pk)


@pytest.fixture
def corwin(referee, fight, bandits):
    """Bandit 2, who was wounded, got away, and was named once the fight was over."""
    bandit = bandits[1]
    referee.act(fight, bandit, "set_status", harm="wounded")
    change_figure(referee.member, uuid4(), fight.pk, bandit.pk, "remove")
    finish(referee, fight)
    name_survivor(referee.member, uuid4(), fight.pk, bandit.pk, "Corwin")
    return fresh(bandit)


def test_one_click_at_the_table_keeps_wounds_kit_and_history_and_one_undo_takes_it_back(referee, fight, bandits):
    bandit = bandits[0]
    referee.act(fight, bandit, "set_status", harm="wounded")
    was, before = fresh(bandit), game_state()

    dialog = referee.get("panel", fight, actor=bandit).button("/survivors/").send()

    named, entry = fresh(bandit), last_entry()
    assert (named.role, named.status, named.read_kit()) == ("character", was.status, was.read_kit())
    assert named.name != was.name
    assert dialog.form("name").fields["name"] == [named.name]
    assert "Bandit 1 is wounded" in referee.get("character", bandit)
    assert f"{named.name} " in referee.get("table", fight)
    dialog.form("name").send(name="Corwin")
    assert fresh(bandit).name == "Corwin"
    referee.undo(last_entry())
    referee.undo(entry)
    assert game_state() == before
    assert referee.get("person", bandit).status == 404


def test_the_dead_are_no_survivors_and_nobody_is_named_twice(referee, fight, bandits):
    referee.act(fight, bandits[0], "set_status", harm="dead")
    form = referee.get("survivors", fight).form("name")

    assert "Bandit 1" not in form.send()
    assert "is dead" in referee.post("survivors", fight, figure=bandits[0])
    assert "already a named character" in referee.post("survivors", fight, figure=bandits[2])
    assert "already a figure called" in referee.post("survivors", fight, figure=bandits[1], name="wide will")


def test_he_heals_and_is_met_again(referee, player, fight, corwin):
    referee.get("camp").form("clock").send(days=60)
    assert fresh(corwin).status["harm"] == "unhurt"

    referee.get("person", corwin).form("side").send()
    again = Encounter.objects.get(name="Meeting Corwin")
    assert "Meeting Corwin" not in player.get("person", corwin)
    factories.start(referee.member, again)

    page = player.get("person", corwin)
    assert "under way Meeting Corwin" in page
    assert "The Ford , as Bandit 2" in page
    assert "hostile" in page
    assert player.get("character", corwin).status == 404
    assert "Bandit 2" in player.get("replay", fight, step=1)
    assert fresh(corwin).engaged_in == again.pk


def test_one_who_is_named_long_after_has_healed_meanwhile(referee, fight, bandits):
    referee.act(fight, bandits[0], "set_status", harm="wounded")
    finish(referee, fight)
    referee.get("camp").form("clock").send(days=60)

    referee.post("survivors", fight, figure=bandits[0])

    assert fresh(bandits[0]).status["harm"] == "unhurt"


def test_a_naming_is_not_undone_while_he_is_in_another_encounter(referee, fight, corwin, between_fights):
    naming = referee.campaign.entries.filter(place=fight.pk).latest("id")
    assert "Corwin" in referee.get("table", between_fights)
    referee.get("person", corwin).form("side").send()

    assert "has since been put in Meeting Corwin" in referee.get("undo", naming)
    again = Encounter.objects.get(name="Meeting Corwin")
    change_figure(referee.member, uuid4(), again.pk, corwin.pk, "remove")
    referee.undo(naming)

    assert fresh(corwin).role == "extra"
    assert "Bandit" not in referee.get("table", between_fights).tree.css_first(".roster").text()


def test_players_get_only_what_they_may_know(referee, player, party, corwin):
    form = referee.get("person", corwin).form("attitude")
    form.send(attitude="devoted", attitude_known=False, whereabouts="in the MARKER", about="Limps.")
    referee.post("meetings", corwin, text="Spied on the MARKER", secret=True)
    referee.post("meetings", corwin, text="Begged at the gate")
    ambush = factories.EncounterFactory(by=referee.member, name="The MARKER ambush", party=party)
    referee.post("cast-person", corwin, side=ambush.sides.last(), hidden=True)
    services.edit(referee.member, uuid4(), ambush.pk, {"name": "A quiet road"})
    factories.start(referee.member, ambush)

    page = player.get("person", corwin)
    others = [player.get(each) for each in ("persons", "camp", "home", "log")] + [player.get("search", q="Corwin")]
    assert "Limps." in page
    assert "Begged at the gate" in page
    assert "A quiet road" not in page
    assert "A quiet road" in referee.get("person", corwin)
    assert not any(word in each.everything for word in ("MARKER", "devoted") for each in (page, *others))
    assert page.url in others[-1].html


def test_one_whom_no_player_saw_stays_unknown(referee, player, prepared, bandits, bandit_type):
    [lurker] = factories.add_figures(referee.member, prepared, bandit_type, hidden=True)
    factories.start(referee.member, prepared)
    finish(referee, prepared)

    referee.post("survivors", prepared, figure=lurker, name="MARKER")

    assert "unknown to players" in referee.get("persons")
    assert player.get("person", lurker).status == 404
    assert not any("MARKER" in player.get(each).everything for each in ("persons", "camp", "home", "log"))


def test_a_copy_of_his_first_encounter_has_a_new_extra_in_his_place(referee, fight, corwin):
    copy = services.copy(referee.member, uuid4(), fight.pk)

    assert not copy.figures.filter(character=corwin).exists()
    assert "Bandit 2" in referee.get("prepare", copy)


def test_an_encounter_with_him_in_it_can_be_shared(referee, outsider, corwin):
    referee.get("person", corwin).form("side").send()
    otto = Person(outsider.member.campaign, outsider.user, outsider.member)

    file = exported(referee, "export-encounter", Encounter.objects.get(name="Meeting Corwin"))

    assert upload(otto, file, otto.url("share")).status == 302
    assert "Corwin" in otto.get("persons")

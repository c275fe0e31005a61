"""Training and crafting, which are plans."""

from uuid import uuid4

import pytest

from campaigns.database.json_values import as_json
from campaigns.log.changes import Set
from campaigns.models import Campaign
from characters.models import Proposal
from encounters import services
from rules.mythus.figure.skills import martial_arts
from rules.mythus.state.card import Skill
from tests import factories
from tests.characters.plans.planning import add_plan, ask_for_plan, decide, give_coins, pass_days, report, set_status
from tests.mythus.conftest import add_persona
from tests.state import fresh, game_state, last_entry

LEATHER, PLATE = "Leather armour", "Plate suit"


@pytest.fixture
def smith(referee, player, party):
    return add_persona(referee, "Smith", "Smith", {"Steel": 1}, party_id=party.pk, controller_id=player.member.pk)


@pytest.fixture
def pupil(referee, player, party):
    """With a STEEP of 20, and 3 AP."""
    card = {"skills": (Skill("Martial Arts", 20),), "techniques": (), "katas": ()}
    pupil = add_persona(referee, "Kai", "Martial artist", card=card, party_id=party.pk, controller_id=player.member.pk)
    set_status(pupil, ap=3)
    return pupil


@pytest.fixture
def oru(referee):
    """A master whom the players do not know."""
    return add_persona(referee, "Oru", "Master")


def steep(character):
    return martial_arts(fresh(character).read_card(character.campaign)).steep


def undo_the_time(referee):
    assert referee.post("undo", last_entry(), through=last_entry().uuid, scope="lot").status == 204


def test_what_a_player_crafts_waits_for_the_referee(referee, player, smith, dice):
    add_plan(player, smith, "craft", item=PLATE, uses="Steel")
    dice(30)

    pass_days(referee, 300)

    assert not {PLATE, "Steel"} & fresh(smith).read_kit().keys()
    assert "waits for the referee's approval" in report(player)
    assert all(each in referee.get("home") for each in ("it took 300 days and Steel", "is worth 30,000 BUCs"))
    referee.post("proposal", Proposal.objects.get(), approve="yes")
    assert fresh(smith).read_kit()[PLATE] == 1


def test_a_real_die_decides_and_undoing_the_time_withdraws_the_request(referee, player, smith, dice):
    give_coins(smith, 350)
    decide(referee, add_plan(player, smith, "craft", item="Long sword", grade="exceptional"), "die", face=1)
    assert "The die shows" not in player.get("plans")
    pass_days(referee, 14)
    assert (Proposal.objects.get().items, fresh(smith).coins) == ({"Long sword (Unsurpassed)": 1}, 0)

    undo_the_time(referee)

    assert (fresh(smith).coins, Proposal.objects.get().state) == (350, "withdrawn")


def test_crafting_a_worn_thing_from_itself_does_not_wash_off_its_wear(referee, player, smith, dice):
    set_status(smith, wear={LEATHER: 9})
    add_plan(player, smith, "craft", item=LEATHER, uses=LEATHER)
    dice(30)

    pass_days(referee, 4)

    assert (LEATHER in fresh(smith).read_kit(), Proposal.objects.get().items) == (False, {LEATHER: 1})


def test_only_the_referee_can_have_an_acrobat_make_a_helmet(referee, player, ilse, dice):
    give_coins(ilse, 125)
    for answers in ({}, {"skill": "Acrobatics"}, {"other_skill": "Acrobatics"}):
        assert "takes a fitting K/S area" in ask_for_plan(player, ilse, "craft", item="Helmet", **answers)
    add_plan(referee, ilse, "craft", item="Helmet", other_skill="Acrobatics")
    dice(30)

    pass_days(referee, 5)

    assert (fresh(ilse).read_kit()["Helmet"], Proposal.objects.count()) == (1, 0)


def test_changing_the_item_keeps_the_other_choices(player, smith):
    form = player.get("new-plan", smith, kind="craft").form("item")

    page = form.send(item="Helmet", grade="poor", uses="Steel", joss=0, preview="yes")

    assert "Making Helmet (Poor) Takes 2 days Costs Nothing" in page


def test_each_full_week_with_a_master_turns_one_ap_into_steep_unasked(referee, pupil, oru):
    add_plan(referee, pupil, "martial_arts", points=2, master=oru)
    found = []

    for days, hours in ((6, 23), (0, 1), (63, 0)):
        pass_days(referee, days, hours)
        found.append(steep(pupil))

    assert (found, fresh(pupil).status["ap"], Proposal.objects.count()) == ([20, 21, 22], 1, 0)


def test_a_point_of_steep_can_cost_several_ap_and_a_master_needs_no_teacher(referee, player, ilse):
    Campaign.objects.update(house_rules={"numbers": {"skills": {"ap": 2}}})
    set_status(ilse, ap=3)
    add_plan(player, ilse, "martial_arts", points=3)
    assert "no Accomplishment Points (AP) left" in ask_for_plan(player, ilse, "martial_arts", points=1)

    pass_days(referee, 21)

    assert (steep(ilse), fresh(ilse).status["ap_banked"]) == (43, 1)


def test_with_no_master_at_hand_one_is_hired_if_the_referee_agrees(referee, player, pupil, oru):
    give_coins(pupil, 175)
    assert "Oru" not in player.get("new-plan", pupil, kind="martial_arts").html
    assert ask_for_plan(player, pupil, "martial_arts", points=1, master=oru).status == 422
    plan = add_plan(player, pupil, "martial_arts", points=1, master="elsewhere")
    pass_days(referee, 7)
    assert (steep(pupil), "waits for the referee's approval" in report(player)) == (20, True)

    referee.post("approve-plans", plan=plan)
    pass_days(referee, 7)

    assert (steep(pupil), fresh(pupil).coins) == (21, 0)


def test_training_ends_with_its_master(referee, player, pupil, oru):
    add_plan(referee, pupil, "martial_arts", points=2, master=oru)
    pass_days(referee, 7)
    referee.post("archive", oru)

    pass_days(referee, 7)

    assert (steep(pupil), fresh(pupil).status["ap"], pupil.plans.get().state) == (21, 2, "failed")
    assert "It takes a master" in report(player)


def test_an_encounter_loses_only_the_week_that_it_falls_in(referee, party, pupil, oru, watchman_type):
    add_plan(referee, pupil, "martial_arts", points=2, master=oru)
    pass_days(referee, 13)
    fight = factories.EncounterFactory(by=referee.member, party=party)
    factories.add_figures(referee.member, fight, watchman_type)
    factories.start(referee.member, fight)
    referee.act(fight, None, "pass_hours", weeks=2)
    services.finish(referee.member, uuid4(), fight.pk)

    pass_days(referee, 6)
    assert steep(pupil) == 21
    pass_days(referee, 1)
    assert steep(pupil) == 22


@pytest.fixture
def in_training(referee, pupil, oru):
    """As version 0.2.0 left it, five days into the first of two weeks. Returns the entry of its action, Train."""
    referee.open(referee.get("between-fights").location)
    referee.act(referee.campaign.encounters.get(), pupil, "set_status", damage=1)
    training = {"points": 2, "since": 0, "teacher": str(oru.pk)}
    change = as_json(Set("character", str(pupil.pk), "status.training", None, training))
    entry = last_entry()
    entry.kind, entry.changes = "train", [change]
    entry.data["command"] = {"actor": str(pupil.pk), "points": 2, "teacher": str(oru.pk), "other_teacher": ""}
    entry.save()
    Campaign.objects.update(hour=120)
    set_status(pupil, damage=0, training=training)
    return entry


@pytest.mark.parametrize("days_since", [0, 2])
def test_undoing_an_old_train_entry_takes_back_the_course_and_its_gains(
    referee, player, pupil, in_training, days_since
):
    if days_since:
        pass_days(referee, days_since)

    assert referee.undo(in_training).status == 204

    assert "Training in Martial Arts" not in player.get("plans")
    assert (steep(pupil), fresh(pupil).status["ap"], fresh(pupil).status["training"]) == (20, 3, None)
    referee.post("redo", last_entry())
    assert f"Training in Martial Arts {9 - days_since} days to go" in player.get("plans")


def test_training_that_was_stored_before_plans_goes_on_as_one(referee, player, pupil, in_training):
    assert "Training in Martial Arts 9 days to go" in player.get("plans")
    before = game_state()
    pass_days(referee, 2)
    assert (steep(pupil), fresh(pupil).status["training"]) == (21, None)
    undo_the_time(referee)
    assert game_state()["character"] == before["character"]

    pass_days(referee, 9)

    assert (steep(pupil), pupil.plans.get().state) == (22, "done")


def test_that_training_can_be_cancelled(referee, player, pupil, in_training):
    player.get("plans").button("/").send()

    pass_days(referee, 14)

    assert (steep(pupil), fresh(pupil).status["training"]) == (20, None)


def test_a_persona_works_by_a_ks_area_and_learns_a_casting(referee, player, party):
    mage = add_persona(referee, "Mage", "Smith", card={"heka": 9}, party_id=party.pk, controller_id=player.member.pk)
    add_plan(player, mage, "work", job="skill:Smithing", days=9)
    add_plan(player, mage, "spell", casting="Lock Charm", grade=2)

    pass_days(referee, 23)
    referee.post("proposal", Proposal.objects.get(), approve="yes")

    assert fresh(mage).card["notes"].endswith("Knows the Casting Lock Charm (Grade 2).")
    assert fresh(mage).coins == 9 * 60 - 14 * 25

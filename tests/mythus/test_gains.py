"""What a player makes, types or trains for, and which of it waits for the referee."""

from typing import ClassVar

import pytest
from msgspec.structs import replace

from campaigns.models import Campaign
from characters.models import Character, Proposal
from encounters.models import UnfinishedThrow
from rules.mythus.action import FigureAction
from rules.mythus.figure.skills import martial_arts
from rules.mythus.market.crafts import can_make
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.card import Skill
from tests import factories
from tests.mythus.conftest import READY, add_persona
from tests.rules.mythus.dojo import RULES
from tests.state import fresh, last_entry

LEATHER, PLATE = "Leather armour", "Plate suit"


@pytest.fixture
def smith(referee, player, party):
    return add_persona(referee, "Smith", "Smith", {"Steel": 1}, party_id=party.pk, controller_id=player.member.pk)


def edit(person, character, **answers):
    return person.get("edit-card", character).form("lethal").send(**answers)


def steep(character):
    return martial_arts(fresh(character).read_card(character.campaign)).steep


def test_what_a_player_crafts_waits_for_the_referee(referee, player, smith, between_fights, dice):
    dice(30)

    player.act(between_fights, smith, "craft", item=PLATE, uses="Steel")

    assert not {PLATE, "Steel"} & fresh(smith).read_kit().keys()
    assert "waits for the referee's approval" in player.get("table", between_fights)
    assert f"{PLATE}: Craft an item, using up Steel" in referee.get("home")
    referee.post("proposal", Proposal.objects.get(), approve="yes")
    assert fresh(smith).read_kit()[PLATE] == 1


def test_the_referee_is_told_what_a_crafted_item_is_worth(referee, player, smith, between_fights, dice):
    dice(30)

    player.act(between_fights, smith, "craft", item=PLATE)

    assert f"{PLATE} is worth 30,000 BUCs" in referee.get("home")


def test_undoing_the_crafting_withdraws_its_request(referee, player, smith, between_fights, dice):
    dice(30)
    player.act(between_fights, smith, "craft", item=PLATE, uses="Steel")

    referee.undo(last_entry())

    assert (fresh(smith).read_kit(), Proposal.objects.get().state) == (smith.read_kit(), "withdrawn")


def test_it_waits_even_if_the_referee_finishes_the_players_throw(referee, player, smith, between_fights, dice):
    player.act(between_fights, smith, "craft", do="type", item=PLATE)
    dice(30)

    url = referee.url("give-die", between_fights, UnfinishedThrow.objects.get())
    referee.get("table", between_fights).form("step", url).send(answer="rest")

    assert (PLATE in fresh(smith).read_kit(), Proposal.objects.get().items) == (False, {PLATE: 1})


def test_crafting_a_worn_thing_from_itself_does_not_wash_off_its_wear(referee, player, smith, between_fights, dice):
    referee.act(between_fights, smith, "set_status", item=LEATHER, wear=9)
    dice(30)

    player.act(between_fights, smith, "craft", item=LEATHER, uses=LEATHER)

    assert (LEATHER in fresh(smith).read_kit(), Proposal.objects.get().items) == (False, {LEATHER: 1})


def test_only_the_referee_can_have_an_acrobat_make_plate(referee, player, ilse, between_fights, dice):
    for answers in ({}, {"skill": "Acrobatics"}, {"other_skill": "Acrobatics"}):
        player.order(between_fights, ilse, "craft", item=PLATE, **answers).send(do="throw")
    assert last_entry().kind != "craft"
    assert "Ilse has no trade that makes this" in player.look(between_fights, ilse, "craft", item=PLATE)
    dice(30)

    referee.act(between_fights, ilse, "craft", item=PLATE, other_skill="Acrobatics")

    assert (fresh(ilse).read_kit()[PLATE], Proposal.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("item", "serve", "do_not"),
    [
        (PLATE, ["Smithing", "Smithing: Armour", "Arms & Armor"], ["Smithing: Weapons", "Appraisal: Armour", "Tanner"]),
        ("Biter: Long sword (Poor)", ["blacksmith", "Smithing/Welding: Blades"], ["Forgery", "Carpentry", "Goldsmith"]),
        ("Bo stick", ["Carpentry", "Handicrafts/Handiwork"], ["Combat, Hand Weapons", "Martial Arts: Weapon Styles"]),
        (LEATHER, ["Leatherwork", "Smithing"], ["Cooking"]),
        ("Horseshoe", ["Smithing: Locks", "Brewing"], ["Witchcraft", "Police Work", ""]),
    ],
)
def test_which_areas_make_what(item, serve, do_not):
    assert [skill for skill in (*serve, *do_not) if can_make(skill, item, RULES)] == serve


class Wish(FigureAction, frozen=True, kw_only=True):
    """An action whose author gave no thought to approval."""

    key: ClassVar[str] = "wish"
    label: ClassVar[str] = "Wish"
    throws: ClassVar[bool] = False

    def resolve(self, play):
        play.change_kit(self.actor, "Ruby", 2)
        play.set_card(self.actor, skills=(Skill("Sailing", 90), *play[self.actor].card.skills))
        play.tell("{who} makes a wish", who=play[self.actor])


def test_any_action_of_a_players_meets_the_same_check(referee, player, ilse, between_fights, monkeypatch):
    monkeypatch.setitem(MYTHUS.play.actions, Wish.key, Wish)

    player.act(between_fights, ilse, "wish")

    assert (fresh(ilse).card, fresh(ilse).read_kit()) == (ilse.card, READY["Martial artist"].kit)
    referee.post("proposal", Proposal.objects.get(), approve="yes")
    assert fresh(ilse).read_kit()["Ruby"] == 2
    assert "Sailing 90" in player.get("character", ilse)


@pytest.mark.parametrize(
    "answers",
    [
        {"martial_steep": 90},
        {"steep_in_smithing": 90},
        {"skills": "Sailing 90"},
        {"steep_4": 90},
        {"PMCap": 30},
        {"joss": "14"},
        {"perception": 20},
        {"weapons": "Bo stick 20 1 B 9D6"},
        {"averaged_armour": 0},
        {"techniques_4": []},
    ],
    ids=lambda answers: next(iter(answers)),
)
def test_what_is_worth_something_waits_while_words_do_not(referee, player, ilse, answers):
    assert edit(player, ilse, description="Tall", **answers).status == 302

    assert fresh(ilse).card == ilse.card | {"description": "Tall"}
    referee.post("proposal", Proposal.objects.get(), approve="yes")
    assert fresh(ilse).card != ilse.card | {"description": "Tall"}


def test_a_technique_within_the_budget_and_armour_at_hand_apply_at_once(referee, player, party):
    placed = {"party_id": party.pk, "controller_id": player.member.pk}
    kai = add_persona(referee, "Kai", "Martial artist", {"Helmet": 1}, {"techniques": ("leg_sweep",)}, **placed)

    edit(player, kai, techniques_4=["leg_sweep", "hip_throw"], armour=["Helmet"])

    card = fresh(kai).card
    assert (card["techniques"], card["armour"], Proposal.objects.count()) == (["leg_sweep", "hip_throw"], ["Helmet"], 0)


def test_two_requests_that_name_one_suit_bring_one(referee, player, ilse):
    for _ in range(2):
        edit(player, ilse, armour=[PLATE])

    for proposal in Proposal.objects.all():
        referee.post("proposal", proposal, approve="yes")

    assert fresh(ilse).read_kit()[PLATE] == 1


@pytest.mark.parametrize("way", ["written", "pasted", "copied"])
def test_a_new_persona_with_typed_numbers_waits_too(player, ilse, way):
    if way == "pasted":
        ready = READY["Smith"]
        text = MYTHUS.cards.write("Kai", replace(ready.card, skills=(Skill("Smithing", 200),)), {}, RULES)
        player.get("paste").form("text").send(text=text).form("text").send(confirm="yes")
    else:
        page = player.get("copy-card", ilse) if way == "copied" else player.get("new-card")
        page.form("lethal").send(name="Kai", steep_in_smithing=200)

    assert Character.objects.filter(name="Kai").values_list("archived", "applying").get() == (True, True)


def test_a_persona_from_the_guide_joins_at_once(player):
    player.get("guided-card").form("calling").send(name="Kai", calling="smith")

    assert not Character.objects.get(name="Kai").archived


@pytest.fixture
def pupil(referee, player, party, between_fights):
    """In training for two weeks under Oru, with a STEEP of 20."""
    skills = (Skill("Martial Arts", 20),)
    card = {"skills": skills, "techniques": (), "katas": ()}
    pupil = add_persona(referee, "Kai", "Martial artist", card=card, party_id=party.pk, controller_id=player.member.pk)
    oru = add_persona(referee, "Oru", "Master")
    referee.post("award", who=pupil, points=2, reason="practice")
    referee.act(between_fights, pupil, "train", points=2, other_teacher=oru)
    return pupil


def oru():
    return Character.objects.get(name="Oru")


@pytest.mark.parametrize("days", [1, 7])
def test_training_ends_once_time_passes_under_an_archived_master(referee, player, pupil, between_fights, days):
    referee.act(between_fights, None, "pass_hours", weeks=1)
    referee.post("archive", oru())

    referee.act(between_fights, None, "pass_hours", days=days)

    assert (steep(pupil), fresh(pupil).status["ap"], fresh(pupil).status["training"]) == (21, 1, None)
    assert "cut short for want of a master" in player.get("table", between_fights)


def test_a_week_under_an_archived_master_cannot_be_recorded(referee, player, pupil, between_fights):
    Campaign.objects.update(hour=168)
    form = player.order(between_fights, pupil, "complete_training")
    referee.post("archive", oru())

    form.send(do="throw")

    assert steep(pupil) == 20


def test_training_cannot_begin_under_an_archived_master(referee, pupil, between_fights):
    referee.act(between_fights, pupil, "train", points=0)
    form = referee.order(between_fights, pupil, "train", points=1, other_teacher=oru())
    referee.post("archive", oru())

    form.send(do="throw")

    assert fresh(pupil).status["training"] is None


def test_a_master_who_is_only_away_in_a_fight_still_counts(referee, pupil, between_fights):
    elsewhere, thug = factories.EncounterFactory(by=referee.member), add_persona(referee, "Thug", "Smith")
    for each, side in zip((thug, oru()), elsewhere.sides.all(), strict=True):
        factories.add_figures(referee.member, elsewhere, each, side=side)
    factories.start(referee.member, elsewhere)

    referee.act(between_fights, None, "pass_hours", weeks=1, despite_fights=True)

    assert steep(pupil) == 21


def test_steep_that_is_bought_by_training_needs_no_approval(player, pupil, between_fights):
    Campaign.objects.update(hour=168)

    player.act(between_fights, pupil, "complete_training")

    assert (steep(pupil), Proposal.objects.count()) == (21, 0)

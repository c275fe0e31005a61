"""What a player types or wishes for, and which of it waits for the referee."""

from typing import ClassVar

import pytest
from msgspec.structs import replace

from characters.models import Character, Proposal
from rules.mythus.action import FigureAction
from rules.mythus.market.crafts import can_make
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.card import Skill
from tests.mythus.conftest import READY, add_persona
from tests.rules.mythus.dojo import RULES
from tests.state import fresh

LEATHER, PLATE = "Leather armour", "Plate suit"


def edit(person, character, **answers):
    return person.get("edit-card", character).form("lethal").send(**answers)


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

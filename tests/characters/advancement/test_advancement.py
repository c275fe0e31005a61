"""Awarding experience, and spending it by request."""

from itertools import permutations

import pytest

from characters.models import Proposal
from tests import factories
from tests.morval_site.exchange.files import exported
from tests.morval_site.exchange.test_campaigns import imported
from tests.state import fresh, game_state, last_entry


def award(referee, points, *who, reason="the ford"):
    return referee.get("award").form("points").send(points=points, reason=reason, **({"who": who} if who else {}))


def experience(character):
    return fresh(character).status.get("experience", 0)


def test_one_award_goes_to_the_whole_company_with_its_reason_and_is_undone_whole(referee, player, will, miste):
    stranger = factories.CharacterFactory(campaign=referee.campaign, name="Zed")
    before = game_state()

    assert award(referee, 3).status == 204

    assert [experience(each) for each in (will, miste, stranger)] == [3, 3, 0]
    assert "Rhea awards 3 experience: the ford" in player.get("character", will)
    assert "Wide Will has 3" in player.get("camp")
    referee.undo(last_entry())
    assert game_state() == before


def test_an_earlier_award_is_undone_unless_its_points_are_spent_even_after_an_import(referee, will):
    award(referee, 4)
    first = last_entry()
    award(referee, 2)
    second = last_entry()
    referee.post("advance", will, advance="tr")
    advance = last_entry()

    assert "Wide Will has 3 experience, and that takes 4. First undo" in referee.get("undo", first)
    referee.undo(second)
    assert experience(will) == 1
    award(referee, 5)
    referee.undo(advance)
    assert (experience(will), fresh(will).card["tr"]) == (9, will.card["tr"])

    importer = imported(referee, exported(referee))
    importer.undo(importer.campaign.entries.filter(kind="award").earliest("id"))
    assert experience(importer.campaign.characters.get(name=will.name)) == 5


def test_an_award_to_the_referees_own_character_tells_players_nothing(referee, player, will):
    stranger = factories.CharacterFactory(campaign=referee.campaign, name="Zed")

    award(referee, 2, stranger, reason="treachery")
    award(referee, 1, stranger, will)

    assert not any(word in player.get(page).everything for word in ("Zed", "treachery") for page in ("log", "camp"))


@pytest.mark.parametrize(
    ("answers", "error"),
    [({"points": 0}, "more or less than nothing"), ({"points": -1}, "has 0 experience"), ({"who": []}, "Choose who")],
)
def test_an_impossible_award_says_why(referee, will, answers, error):
    assert error in referee.get("award").form("points").send(**{"points": 1, "reason": "luck"} | answers)
    assert experience(will) == 0


def test_a_player_asks_and_the_card_grows_once_the_referee_approves(referee, player, other_player, will):
    award(referee, 7)
    tr = will.card["tr"]

    assert other_player.post("advance", will, advance="tr").status == 404
    assert player.post("advance", will, advance="tr").status == 302
    assert (fresh(will).card["tr"], experience(will)) == (tr, 7)
    assert "3 would go on what is waiting" in player.get("advance", will)
    assert "After them: Wide Will has 4 experience" in player.post("advance", will, advance="ci", steps=2)
    referee.post("proposal", Proposal.objects.first(), approve="yes")

    assert (fresh(will).card["tr"], experience(will)) == (tr + 1, 4)
    history = player.get("character", will)
    assert "1 step in TR, against terror, for 3 experience" in history
    assert f"{tr} → {tr + 1}" in history
    assert "Revert" not in history
    referee.undo(last_entry())
    assert (fresh(will).card["tr"], experience(will)) == (tr, 7)


@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_requests_approved_in_any_order_never_overspend(referee, player, will, order):
    award(referee, 10)
    for advance in ("ci", "ci", "sr"):
        player.post("advance", will, advance=advance)
    award(referee, -3)
    requests = list(Proposal.objects.all())

    answers = [referee.post("proposal", requests[index], approve="yes").status for index in order]

    card = fresh(will).card
    assert answers == [204, 204, 409]
    assert experience(will) == 7 - 3 * (card["ci"] - will.card["ci"]) - 4 * (card["sr"] - will.card["sr"]) >= 0
    assert "It no longer fits the card" in referee.get("camp")


def test_the_house_table_sets_the_prices_and_takes_advances_off(referee, player, will):
    form = referee.get("amend", "tables", "advance_costs").form("melee")
    assert form.send(melee=1, tr=0).status == 302
    award(referee, 1)

    assert "TR, against terror" not in player.get("advance", will)
    assert "not open to Wide Will" in player.post("advance", will, advance="tr")
    referee.post("advance", will, advance="melee")

    assert (fresh(will).card["melee"], experience(will)) == (will.card["melee"] + 1, 0)

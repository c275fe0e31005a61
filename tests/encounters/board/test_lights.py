"""Lights through the pages."""

import pytest

from characters.models import Item, Proposal
from encounters.state.table import Table
from tests import factories
from tests.state import fresh


@pytest.fixture
def dark(laid, will, knight, miste, bandit_type):
    laid.board = fresh(laid).board | {"sight": True, "dark": True}
    laid.save(update_fields=["board"])
    Item.objects.bulk_create(Item(owner=each, name="Torch", count=1) for each in (will, miste, bandit_type))
    return laid


def lights(encounter):
    table = Table(fresh(encounter))
    return sorted((each.at, bool(each.bearer)) for each in table.ruleset.board.lights(table.scene))


def test_those_who_start_in_the_dark_light_up_unless_they_are_lit_already_or_hidden(referee, dark, bandits):
    referee.post("figure", dark, bandits[2], step="hide")

    factories.start(referee.member, dark)

    ours, theirs = lights(dark)
    assert ours in [((5, 5), True), ((3, 5), True)]
    assert theirs == ((14, 5), True)


def test_a_torch_that_a_player_picks_up_needs_no_approval(referee, player, dark, will, miste):
    miste.items.filter(name="Torch").delete()
    factories.start(referee.member, dark)

    player.act(dark, will, "light", deed="set_down")
    assert lights(dark)[0] == ((5, 5), False)
    assert not fresh(will).read_kit().get("Torch")

    player.act(dark, will, "light")
    assert lights(dark)[0] == ((5, 5), True)
    assert (fresh(will).read_kit()["Torch"], Proposal.objects.count()) == (1, 0)


@pytest.mark.parametrize("has_torch", [True, False])
def test_the_referee_is_told_of_a_party_that_starts_with_no_light(referee, dark, has_torch):
    if not has_torch:
        Item.objects.filter(name="Torch").delete()
    factories.start(referee.member, dark)

    assert ("in the dark with no light" in referee.get("table", dark)) != has_torch


def test_a_figure_with_no_light_in_the_dark_is_told_why_it_cannot_light_one(referee, player, dark, will):
    will.items.filter(name="Torch").delete()
    factories.start(referee.member, dark)

    assert "has no torch, lantern or candle" in player.get("panel", dark, actor=will.pk).html

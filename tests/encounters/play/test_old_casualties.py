from encounters.state.table import Table
from tests import factories


def morale_tests_due(referee, encounter):
    return [each.text for each in Table.of(referee.member, encounter.pk).due if "orale" in each.text]


def test_only_those_who_fall_in_this_fight_shake_a_side(referee, between_fights, prepared, bandits, knight, will):
    referee.act(between_fights, knight, "set_status", harm="crippled")
    factories.start(referee.member, prepared)
    assert morale_tests_due(referee, prepared) == []

    referee.act(prepared, will, "set_status", harm="crippled")
    assert len(morale_tests_due(referee, prepared)) == 1

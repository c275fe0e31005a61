"""The reference, and the forms that change what it says."""

import pytest

from campaigns.models import Entry
from rules.morval.house import KINDS
from rules.morval.reference.articles import topics
from rules.morval.rulebook import as_printed
from rules.morval.ruleset import ACTIONS, MORVAL
from tests.state import fresh

PRINTED = as_printed()


def amend(referee, *where, **answers):
    return referee.get("amend", *where).form("key", referee.url("amend", *where)).send(**answers)


def test_every_action_has_a_topic_and_every_table_condition_and_option_is_shown(player):
    pages = {key: player.get("topic", key) for key in topics()}
    text = " ".join(page.text for page in (*pages.values(), player.get("house-rules"))).casefold()
    named = {
        part: {key for each in topics().values() for key in getattr(each, part)} for part in ("tables", "conditions")
    }

    assert {page.status for page in pages.values()} == {200}
    assert "moving cautiously −2 Per cent of the rate, moving furtively 50 " in pages["movement"].text
    assert {action.rule for action in (*ACTIONS.values(), MORVAL.play.finish)} <= set(pages)
    assert named["tables"] == {*PRINTED.tables, "weapons", "missiles", "spells", "prices", "own_conditions"}
    assert named["conditions"] == set(PRINTED.conditions)
    labels = [row.label for table in PRINTED.tables.values() for row in table.rows.values()]
    labels += [each.label for each in (*PRINTED.conditions.values(), *PRINTED.options.values())]
    labels += [each.name for kind in (PRINTED.weapons, PRINTED.missiles, PRINTED.spells) for each in kind.values()]
    assert [label for label in labels if label.casefold() not in text] == []


@pytest.mark.parametrize("query", ["morning star", "  STAR   Mörning ", "“morning star”?"])
def test_search_finds_rows_of_tables_however_it_is_typed(player, query):
    assert "Morning star · −2 · +3" in player.get("reference", q=query)
    assert "Morning star" not in player.get("reference", q="halberd")


def test_every_form_holds_the_printed_rules_and_gives_them_back():
    parts = [("options", "")] + [(section, key) for section in ("tables", *KINDS) for key in getattr(PRINTED, section)]
    for section, key in parts:
        form = MORVAL.reference.house_form(PRINTED, section, key)
        assert {field.name: field.default for field in form.fields} == form.printed
        assert MORVAL.rulebook(MORVAL.reference.amend({}, section, key, form.printed)) == PRINTED


def test_every_form_can_be_saved_as_it_stands(referee, campaign):
    for section in ("tables", *KINDS):
        for key in getattr(PRINTED, section):
            assert amend(referee, section, key).status == 302, (section, key)

    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    ("where", "answers", "read"),
    [
        (["options"], {"rally": "tr"}, lambda rules: rules.option("rally") == "tr"),
        (["tables", "melee"], {"dodging": "+ 4"}, lambda rules: rules.number("melee", "dodging") == 4),
        (["weapons", "club"], {"stun": ""}, lambda rules: rules.weapons["club"].stun is None),
        (["missiles", "sling"], {"bands": "30” 9+"}, lambda rules: rules.missiles["sling"].bands[-1].inches == 30),
        (["spells", "ignite"], {"cost": 1}, lambda rules: rules.spells["ignite"].cost == 1),
        (["conditions", "tired"], {"melee": "−5"}, lambda rules: rules.conditions["tired"].melee == -5),
    ],
)
def test_a_change_is_this_campaigns_alone_until_it_is_reset(referee, player, outsider, campaign, where, answers, read):
    assert amend(referee, *where, **answers).status == 302

    assert read(fresh(campaign).rules)
    assert not read(fresh(outsider.member.campaign).rules)
    assert "House rule" in player.get("home")
    assert "changed" in player.get("house-rules")
    referee.post("amend", *where, reset="yes")
    assert fresh(campaign).rules == PRINTED


@pytest.mark.parametrize(
    ("where", "answers", "field", "cause"),
    [
        (["tables", "terror"], {"terrified": 0}, "terrified", "must be less than -1"),
        (["weapons"], {"name": "SWORD", "melee": 0, "strike": 0}, "name", "already one of that name"),
        (["missiles", "sling"], {"bands": '9" 5+, 5" 6+'}, "bands", "longer than the one before"),
        (["missiles", "sling"], {"bands": ","}, "bands", "at least one range"),
        (["spells"], {"name": "Zap", "cost": 1, "effect": "breach"}, "__all__", "door or wall"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused_with_its_cause(referee, campaign, where, answers, field, cause):
    page = amend(referee, *where, **answers)

    assert cause in page.errors[field]
    assert fresh(campaign).house_rules == {}


def test_two_referees_changes_to_one_table_both_survive(referee, campaign):
    stale = referee.get("amend", "tables", "melee").form("dodging")
    amend(referee, "tables", "melee", mounted=5)

    stale.send(dodging=1)

    assert [fresh(campaign).rules.number("melee", row) for row in ("mounted", "dodging")] == [5, 1]


def test_the_campaigns_own_weapon_is_wielded_and_outlasts_its_retirement(referee, player, fight, will, bandits, dice):
    amend(referee, "weapons", name="Flail {0}", melee=1, strike=3)
    referee.post("kit", will, item="flail {0}", count=1)
    player.act(fight, will, "equip", weapon="own_001")
    amend(referee, "weapons", "own_001", retired=True)

    dice(3, 3)  # 3 + 1 against 3 wins by 1, and the strike of 3 makes it the 4 that kills
    player.act(fight, will, "fight", targets=bandits[0])

    assert fresh(bandits[0]).status["harm"] == "dead"
    assert "Flail {0}" in player.get("reference", q="flail")
    assert "Flail" not in player.get("new-card")


def test_the_campaigns_own_spell_is_learnt_and_cast(referee, other_player, fight, miste, bandits, dice):
    amend(referee, "spells", name="Sleep {who}", cost=3, condition="asleep", duration="fixed", length=4)
    referee.get("edit-card", miste).form("name").send(spells=["own_001"])

    dice(9)
    other_player.act(fight, miste, "cast", spell="own_001", target=bandits[0])

    assert [(each["condition"], each["left"]) for each in fresh(bandits[0]).status["effects"]] == [("asleep", 4)]
    assert fresh(miste).status["mpu_spent"] == 3
    assert "Sleep {who}" in other_player.get("table", fight)

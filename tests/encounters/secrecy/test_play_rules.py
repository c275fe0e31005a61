"""Counter Spell, work between fights, the gate and loot, where they meet a secret."""

import pytest
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from characters.models import Character
from encounters.loot.services import spoils
from encounters.models import UnfinishedThrow
from encounters.play.orders import questions
from encounters.state.table import Table
from rules.morval.board.passing import approaches_a_foe
from rules.morval.figure.condition import penalties, why_helpless
from rules.morval.figure.gate import GATE
from rules.morval.state.effect import Casting, Effect
from rules.morval.state.status import LastSpell, Status, Victim
from tests import factories
from tests.encounters.boards import draw, lay_without_sight, put
from tests.state import fresh


def set_status(who, **values):
    Character.objects.filter(pk=who.pk).update(status=as_json(Status(**values)))


@pytest.fixture
def witch(referee, campaign, fight, miste):
    Character.objects.filter(pk=miste.pk).update(card=miste.card | {"spells": ["counter_spell"]})
    witch = factories.CharacterFactory(campaign=campaign, like="Madame Miste", name="Zzwitch")
    factories.add_figures(referee.member, fight, witch)
    return witch


def has_just_cast(fight, caster, *victims, serial=1, unexplained=True):
    last = LastSpell(Casting("magic_bolt", str(caster.pk), 3, 1, serial=serial), victims, unexplained=unexplained)
    fight.figures.filter(character=caster).update(stance={"last_spell": as_json(last)})


def victim(who, before, after):
    return Victim(str(who.pk), before, after, "", "", ())


def to_counter(person, fight, miste):
    table, values = Table.of(fresh(person.member), fight.pk), {}
    for spec in questions(person.member, table, table.ruleset.play.actions["cast"], str(miste.pk), values):
        if spec.name == "undo":
            return {each.label: each.value for each in spec.options[:-1]}
        values[spec.name] = "counter_spell" if spec.name == "spell" else spec.default
    raise AssertionError("Counter Spell asked for no spell")


@pytest.mark.parametrize("before", [Status(effects=(Effect("charmed"),)), Status(mpu_spent=3)], ids=["state", "mpu"])
def test_an_unseen_spell_that_left_no_sign_is_not_offered_to_counter(
    referee, other_player, fight, witch, miste, will, before
):
    has_just_cast(fight, witch, victim(will, before, Status()))

    assert to_counter(other_player, fight, miste) == {}
    assert len(to_counter(referee, fight, miste)) == 1


def test_an_unseen_spell_is_offered_by_the_wound_that_it_left_and_not_by_its_caster(
    referee, other_player, fight, witch, miste, will
):
    paid, wounded = victim(witch, Status(), Status(mpu_spent=3)), victim(will, Status(), Status(harm="wounded"))
    has_just_cast(fight, witch, paid, wounded)
    referee.post("figure", fight, witch, step="reveal_card")

    offered = to_counter(other_player, fight, miste)

    assert list(offered) == ["What has just struck Wide Will"]
    [key] = offered.values()
    assert "its margin" not in other_player.look(fight, miste, "cast", spell="counter_spell", undo=key)
    has_just_cast(fight, witch, paid, wounded, serial=7)  # as if six more had been cast in secret
    assert to_counter(other_player, fight, miste) == offered


@pytest.mark.parametrize("on_the_hidden", [True, False], ids=["a hidden figure", "a secret spell"])
def test_a_player_at_work_between_fights_never_waits_for_a_die_that_they_cannot_know_of(
    campaign, player, will, between_fights, on_the_hidden
):
    type(campaign).objects.filter(pk=campaign.pk).update(players_type_dice=True)
    spy = factories.CharacterFactory(campaign=campaign, like="Bandit", name="Zzspy")
    spell = next(key for key, each in campaign.rules.spells.items() if each.lapses_on is not None)
    casting = Casting(spell, str(spy.pk), 3, 1)
    if on_the_hidden:
        set_status(spy, effects=(Effect("clinging", casting=casting),))
    else:
        set_status(will, effects=(Effect("charmed", casting=casting, secret=True),))
    offered = player.look(between_fights, will, "toil").text
    player.act(between_fights, will, "toil")

    assert ("Use my dice" in player.look(between_fights, will, "toil")) == ("Use my dice" in offered)
    player.act(between_fights, will, "toil", do="type")

    assert not UnfinishedThrow.objects.exists()
    assert fresh(between_fights).move == between_fights.move + 1
    page = player.get("table", between_fights).everything
    assert [each for each in ("Zzspy", "unseen", "lasting", "charmed") if each in page] == []


def test_a_state_that_a_house_rule_gives_teeth_is_named_only_to_those_who_know_of_it(fight, will, bandits):
    scene = Table(fresh(fight)).scene
    charmed = replace(scene.rules.conditions["charmed"], helpless=True, melee=-2, move=-1)
    rules = replace(scene.rules, conditions={**scene.rules.conditions, "charmed": charmed})

    def said(who, *, secret):
        figure = replace(scene[str(who.pk)], status=Status(effects=(Effect("charmed", secret=secret),)))
        sums = penalties(figure, rules, "melee") + penalties(figure, rules, "move")
        assert [each.value for each in sums] == [-2, -1]
        return [GATE.forbidden(figure, rules, "hear"), why_helpless(figure, rules), *(each.label for each in sums)]

    assert ["charmed" in each for each in said(will, secret=False)] == [True] * 4
    assert ["charmed" in each for each in said(will, secret=True)] == [False] * 4
    assert ["charmed" in each for each in said(bandits[0], secret=False)] == [False, False, True, True]  # its card


def test_a_hidden_figures_looting_is_not_told(referee, player, fight, witch, bandits):
    referee.post("figure", fight, witch, step="hide")
    set_status(bandits[0], harm="dead")
    Character.objects.filter(pk=bandits[0].pk).update(coins=5)

    referee.post("loot", fight, to=witch, take=list(spoils(Table(fresh(fight)))))

    assert "From Bandit" in referee.get("table", fight)
    assert "From Bandit" not in player.get("table", fight)


def test_whether_a_move_is_an_advance_does_not_depend_on_a_wall_that_is_unrevealed(referee, prepared, will, bandits):
    lay_without_sight(referee, prepared, 30, 20)
    draw(referee, prepared, "veil", "11 0,14 8")
    put(referee, prepared, will, "5 5")
    put(referee, prepared, bandits[0], "16 5")
    draw(referee, prepared, "inner_wall", "12 0.5,12 7.5")
    scene = Table(fresh(prepared)).scene

    assert approaches_a_foe(scene, scene[str(will.pk)], ((5, 5), (7, 5)))


def test_a_counter_spell_is_not_measured_to_one_who_cast_in_secret(referee, other_player, fight, witch, miste, will):
    referee.post("board", fight, width=60, height=20)
    for who, place in ((miste, "2 5"), (witch, "4 5"), (will, "58 5")):
        put(referee, fight, who, place)
    paid, wounded = victim(witch, Status(), Status(mpu_spent=3)), victim(will, Status(), Status(harm="wounded"))
    has_just_cast(fight, witch, paid, wounded)
    [key] = to_counter(other_player, fight, miste).values()

    assert "Wide Will is 56″ away" in other_player.look(fight, miste, "cast", spell="counter_spell", undo=key)

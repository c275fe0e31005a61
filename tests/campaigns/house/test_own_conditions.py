"""A campaign's own conditions, through the pages: making, giving, secrets, time and sharing."""

from campaigns.models import Campaign
from rules.adventure import effects as fx
from rules.adventure.checks import Check
from rules.adventure.triggers import When
from tests.campaigns.house.test_house_rules import amend
from tests.driver import Person
from tests.encounters.effects.preparing import add_trigger
from tests.morval_site.exchange.files import exported, unzipped, upload
from tests.state import fresh, game_state, last_entry


def make(referee, **answers):
    page = amend(referee, "conditions", **answers)
    assert page.status == 302, page.errors
    return max(fresh(referee.campaign).house_rules["conditions"])


def test_agony_is_made_given_thrown_for_with_a_real_die_and_undone(referee, player, will, fight):
    pain = make(referee, name="Pain", label="in pain", melee="−1")
    agony = make(referee, name="Agony", label="in agony", melee=-2, missile=-2, spell=-2, die=10, needs=8, becomes=pain)
    assert (
        "−2 in melee; −2 to hit; −2 to cast On a D10 of 8+, thrown each move, leaving the figure in pain"
        in player.get("topic", "conditions")
    )
    assert "Agony" in player.get("search", q="agony")

    referee.act(fight, will, "set_status", add=agony)
    given = game_state()
    assert "until a D10 of 8+, then in pain" in player.get("table", fight)
    referee.get("table", fight).button("/end-move/").send(real_dice="on")
    [throw] = fight.unfinished_throws.all()
    assert (throw.die["sides"], throw.die["purpose"]) == (10, "to stop being in agony")
    referee.get("table", fight).form("step").send(face=8)

    assert "Wide Will is now in pain" in player.get("table", fight)
    referee.undo(last_entry())
    assert game_state() == given


def test_an_edit_applies_at_once_and_a_loop_is_refused(referee, player, will, between_fights):
    weak = make(referee, name="Weak", time=1, unit="days")
    fever = make(referee, name="Fever", label="feverish", time=3, unit="days", die="", becomes=weak)
    referee.get("table", between_fights)
    referee.act(between_fights, will, "set_status", add=fever)

    assert "Weak → Fever → Weak" in amend(referee, "conditions", weak, becomes=fever).errors["becomes"]
    amend(referee, "conditions", weak, time=2)
    referee.act(between_fights, None, "pass_hours", days=4, hours=1)

    assert [(each.label, each.detail) for each in player.get("character", will).response.context["of"].badges] == [
        ("weak", "23 hours")
    ]


def test_a_secret_one_is_on_none_of_a_players_pages(referee, player, will, fight):
    curse = make(referee, name="Zzcurse", help="Zzluck", seen_by="referee", every=-2, time=9, unit="days")
    blessed = make(referee, name="Blessed", time=1, becomes=curse, wards_off=[curse])
    amend(referee, "spells", "ease_pain", condition=curse)
    referee.act(fight, will, "set_status", add=blessed)
    referee.end_move(fight)

    pages = [
        player.get(*where)
        for where in (["topic", "conditions"], ["house-rules"], ["home"], ["table", fight], ["character", will])
    ]
    pages += [player.get("search", q="luck"), player.get("search", q="every throw"), player.look(fight, will, "shoot")]
    assert [page for page in pages if "zz" in page.everything.lower().replace("fuzz", "")] == []
    assert "Wide Will is under Zzcurse (9 days)" in referee.get("table", fight)
    assert "Zzcurse" in referee.get("topic", "conditions")


def test_a_player_keeps_a_modifier_and_it_survives_an_export(referee, player, will, bandits, fight, dice):
    dice(9, 9)
    player.act(fight, will, "fight", targets=[bandits[0]], aim="dodge", bonus=-1, reason="mud", keep_for="melee")
    assert "−1 in melee (mud)" in player.get("table", fight)

    upload(referee, exported(referee))

    copy = Campaign.objects.exclude(pk=referee.campaign.pk).get()
    assert copy.characters.get(name=will.name).status["kept"] == fresh(will).status["kept"] != []


def test_a_shared_encounter_takes_the_conditions_that_it_needs_and_no_others(referee, outsider, prepared):
    make(referee, name="Zzunused")
    weak = make(referee, name="Weak", melee=-1)
    fever = make(referee, name="Fever", time=3, unit="days", becomes=weak)
    amend(referee, "conditions", weak, wards_off=[fever])
    add_trigger(prepared, When("asked"), fx.GiveCondition(condition=fever), checks=(Check("condition", weak),))
    otto = Person(outsider.member.campaign, outsider.user, outsider.member)
    make(otto, name="Blessed")

    file = exported(referee, "export-encounter", prepared)
    for _ in range(2):
        upload(otto, file, otto.url("share"))

    table = fresh(otto.campaign).rules.conditions
    trigger = otto.campaign.encounters.exclude(triggers=None).first().triggers.get().read()
    given = table[trigger.effects[0].condition]
    assert b"Zzunused" not in b"".join(unzipped(file).values())
    assert sorted(each.name for each in table.values() if each.name) == ["Blessed", "Fever", "Weak"]
    assert (given.name, table[given.ends.becomes].name, table[trigger.checks[0].name].name) == ("Fever", "Weak", "Weak")
    assert table[given.ends.becomes].wards_off == (trigger.effects[0].condition,)

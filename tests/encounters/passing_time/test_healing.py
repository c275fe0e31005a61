from tests.encounters.passing_time.calendar import add_event, pass_time
from tests.factories import CharacterFactory
from tests.state import fresh, last_entry


def test_the_date_on_the_card_follows_the_care_and_comes_true(referee, player, other_player, will, between_fights):
    referee.act(between_fights, will, "set_status", harm="crippled")
    assert "Fit on Day 22 of moon 1, year 1, 08:00, in 21 days" in player.get("character", will)

    for name in ("bed", "healer"):
        referee.post("care", will, give=name)

    assert "Fit on Day 11 of moon 1, year 1, 20:00" in player.get("characters")
    assert "Resting, with a bed and a healer" in player.get("camp")
    assert player.post("care", will, withdraw="bed").status == 404
    assert other_player.post("care", will, give="spares_dressings").status == 404
    pass_time(referee, days=10, hours=11)
    assert "in 1 hour" in player.get("camp")
    pass_time(referee, hours=1)
    assert (fresh(will).status["harm"], "Who is hurt" in player.get("camp")) == ("unhurt", False)
    assert "no hurt" in referee.post("care", will, give="bed")


def test_time_can_be_undone_after_the_care_has_changed(referee, will, between_fights):
    referee.act(between_fights, will, "set_status", harm="wounded")
    pass_time(referee, days=2)
    referee.post("care", will, give="bed")

    referee.undo(last_entry(kind="pass_hours"))

    assert "in 4 days and 16 hours" in referee.get("camp")


def test_the_referees_own_characters_heal_unseen(referee, player, campaign, will):
    spy = CharacterFactory(campaign=campaign, name="Zzspy", status={"harm": "wounded", "wounds": 1})
    assert ("Zzspy" in referee.get("camp"), "hurt" in player.get("camp")) == (True, False)

    pass_time(referee, days=7)

    assert fresh(spy).status["harm"] == "unhurt"
    assert "fit" not in player.get("log")


def test_nobody_heals_in_a_fight_but_events_come_there(referee, player, fight, will):
    referee.act(fight, will, "set_status", harm="wounded")
    add_event(referee.member, "The tide turns", 200, stops=True)

    referee.act(fight, None, "pass_hours", days=10)

    assert (fresh(will).status["harm"], fresh(referee.campaign).hour) == ("wounded", 200)
    assert "Will not heal until the fight is over" in player.get("character", will)
    assert "The tide turns" in player.get("table", fight)

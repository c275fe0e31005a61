import pytest

from encounters.access import standing_table
from rules.adventure import effects as fx
from rules.adventure.dated import Schedule
from rules.interface.calendar import Calendar, Date, Month
from tests.campaigns.web.test_bad_input import survives
from tests.encounters.effects.preparing import add_table
from tests.encounters.passing_time.calendar import add_event, pass_time
from tests.state import everything_stored, fresh, game_state, last_entry

DAY = 24
UNEVEN = Calendar((Month("Long", 31), Month("Short", 28), Month("Odd", 5)))


@pytest.mark.parametrize(
    ("period", "every", "times", "dates"),
    [
        ("", 1, None, []),
        ("day", 10, 3, [(1, 2, 9), (1, 2, 19)]),
        ("month", 1, None, [(1, 2, 28), (1, 3, 5), (2, 1, 30)]),
        ("month", 2, None, [(1, 3, 5), (2, 2, 28), (3, 1, 30)]),
        ("year", 1, None, [(2, 1, 30), (3, 1, 30), (4, 1, 30)]),
    ],
)
def test_an_event_recurs_on_the_same_day_or_the_last_of_a_shorter_month(period, every, times, dates):
    schedule = Schedule(UNEVEN.clock_at(Date(1, 1, 30, 6)), period, every, times)
    hours = [UNEVEN.clock_at(Date(*each, 6)) for each in dates]

    for passed, expected in zip(
        [schedule.first, *hours], [*hours, None][: 3 if len(hours) == 3 else None], strict=False
    ):
        assert next(schedule.after(UNEVEN, passed), None) == expected
        assert next(schedule.after(UNEVEN, passed - 1)) == passed


def test_an_event_is_written_by_form_and_its_effects_come_each_time(referee, player, will):
    form = referee.get("new-event", year=1, month=1, day=3).form("event-title")
    answers = {"event-title": "Rent day", "event-text": "<b>Pay up</b>", "when-repeats": "day", "effects": "0"}
    answers |= {"effects-0-kind": "goods", "effects-0-goods-item": "Receipt", "when-days": 7}

    assert form.send(save="yes", **answers).status == 302

    assert "<b>Pay up</b>" in player.get("calendar", year=1, month=1, day=24)
    assert "in 2 days" in player.get("camp")
    assert "Day 3 of moon 1" in player.get("search", q="rent")
    pass_time(referee, days=16)
    assert fresh(will).read_kit()["Receipt"] == 3
    assert "Day 17 of moon 1: Rent day" in player.get("log")


def test_bad_input(referee, campaign, will):
    referee.get("calendar").form("months").send(months="A, 30\nB, 5")
    form = referee.get("new-event").form("event-title")

    refused = form.send(save="yes", **{"event-title": "Fair", "when-month": 2, "when-day": 6})

    assert "The last day of B is day 5" in refused.errors["when-day"]
    survives(form, ["calendar"], ["camp"], save="yes", **{"event-title": "Fair"})
    assert referee.get("calendar", year="x", month=99, day=-1).status == 200


def test_time_stops_at_the_first_event_that_needs_the_referee_and_one_click_passes_the_rest(referee, player, campaign):
    add_event(referee.member, "A feast", 1 * DAY)
    add_event(referee.member, "Zzplot", 3 * DAY, stops=True, secret=True)
    add_event(referee.member, "The ransom", 6 * DAY, is_deadline=True)

    pass_time(referee, days=10)

    assert fresh(campaign).hour == 3 * DAY
    assert "stopped for: Zzplot Pass the other 7 days" in referee.get("home")
    for route in ("home", "camp", "calendar", "log"):
        assert not any(word in player.get(route).everything for word in ("Zzplot", "stopped", "7 days"))
    referee.get("home").form("hours").send()
    assert "the deadline has come for The ransom" in player.get("calendar")
    referee.get("home").form("hours").send()
    assert (fresh(campaign).hour, "stopped" in referee.get("home")) == (10 * DAY, False)


def test_a_secret_event_leaves_no_trace_in_what_a_player_reads(referee, player, will, campaign, dice):
    table = add_table(standing_table(campaign), encounter_id=None)
    whisper = fx.Show(text="Zzspy", whom=fx.Whom("referee"))
    will.status |= {"harm": "wounded", "wounds": 2}
    will.save()

    def read_after_a_week():
        pass_time(referee, days=8)
        read = [each for each in last_entry().story["lines"] if not each.get("secret")]
        assert "Zz" not in player.get("calendar").everything + player.get("search", q="plot").everything
        referee.undo(last_entry())
        return read

    without = read_after_a_week()
    add_event(referee.member, "Zz plot", 30, every=2, secret=True, effects=(whisper,))
    assert read_after_a_week() == without
    add_event(referee.member, "Weather", 30, effects=(fx.ThrowOn(table=str(table.pk)),))
    dice(5)
    pass_time(referee, days=2)
    assert "foul" in referee.get("log")


def test_editing_deleting_and_undoing(referee, player, will):
    event = add_event(referee.member, "Fair", 30)
    mine, theirs = (referee.get("edit-event", event).form("event-title") for _ in range(2))

    theirs.send(save="yes", **{"event-title": "Zzfair", "event-secret": "on"})

    assert "Someone else has just changed this" in mine.send(save="yes", **{"event-title": "Great fair"})
    assert "Fair is taken off the calendar" in player.get("log")
    assert "Zzfair" not in player.get("log").everything
    referee.post("delete-event", event)
    assert "Zzfair" not in referee.get("calendar")
    referee.undo(last_entry())
    assert "Zzfair" in referee.get("calendar")


def test_a_double_crop_goes_on_the_calendar(referee, player, miste, between_fights, dice):
    miste.card["spells"] = ["double_crop"]
    miste.save()
    dice(9, 2)
    referee.act(between_fights, miste, "cast", spell="double_crop", thing="the barley")

    assert "Double Crop has done its work on the barley Day 7 of moon 1" in player.get("camp")
    referee.undo(last_entry())
    assert "has done its work" not in player.get("camp")


def test_the_preview_says_what_will_happen_and_changes_nothing(referee, will, between_fights):
    referee.act(between_fights, will, "set_status", harm="crippled")
    add_event(referee.member, "Alms", DAY, effects=(fx.Coins(amount=5),))
    add_event(referee.member, "The assize", 15 * DAY, stops=True)
    before = everything_stored()

    page = referee.get("time-preview", weeks=4)

    assert everything_stored() == before
    assert "If 15 days pass, it will be Day 16 of moon 1" in page
    assert "Still hurt: Wide Will. Fit on Day 22 of moon 1" in page
    pass_time(referee, weeks=4)
    lines = [each.text(strip=False) for each in page.tree.css("li:not(.quiet)")]
    assert len(lines) == 5
    assert all(" ".join(line.split()) in referee.get("log") for line in lines)
    assert "Pass up to 364 days" in referee.get("time-preview", days=400)


def test_the_preview_gives_away_no_dice(referee, campaign, will):
    table = add_table(standing_table(campaign), encounter_id=None)
    add_event(referee.member, "The sky", DAY, effects=(fx.ThrowOn(table=str(table.pk)),))

    page = referee.get("pass-time", days=2)

    assert "The sky Day 2 of moon 1: dice are thrown" in page
    assert "fair" not in page
    assert "foul" not in page


def test_an_hour_passed_at_home_shows_at_a_running_table_and_reaches_those_there(referee, player, fight, will):
    page = referee.campaign.pages.create(title="Summons", text="Come at once", deleted=False)
    him = fx.Whom("figure", str(will.pk))
    add_event(
        referee.member, "Alms", 1, effects=(fx.Coins(amount=5, whom=him), fx.Handout(source=str(page.pk), whom=him))
    )
    referee.get("table", standing_table(referee.campaign))
    before, stream = game_state(), player.watch(fight)

    pass_time(referee, hours=1)

    assert "1 hour passes at The Ford" in stream.next()
    assert fresh(will).coins == will.coins + 5
    assert "does nothing" not in referee.get("log")
    referee.undo(last_entry(kind="time_elsewhere"))
    assert game_state() == before

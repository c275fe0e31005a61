"""A campaign's home, people, rules, journal, calendar and region."""

from uuid import uuid4

from campaigns.people.services import go_blind
from tests.bench.wide.rows.declaring import BOTH, EITHER, PLAYER, Rows, its, upload
from tests.bench.wide.situations import in_camp
from tests.campaigns.jobs.running import run_tasks
from tests.encounters.boards import a_map
from tests.encounters.passing_time.calendar import pass_time
from tests.encounters.travel.conftest import travel
from tests.state import fresh, last_entry

[camp] = ROWS = [Rows(in_camp)]

camp.get("home camp", by=BOTH, rules=EITHER)
camp.get("home-stream changes-stream people log hearers", by=BOTH)
camp.get("log", figure=its.hero, note="of one figure", by=BOTH)
camp.get("search jump", q="ford", by=BOTH)
camp.post("news-read", through=lambda w: last_entry(campaign=w.campaign, for_everyone=True).uuid, by=PLAYER)
camp.get("settings discord tokens next-session")
camp.form("settings", name="The Fens")
camp.form("discord", address=lambda w: w.discord.new_hook().url)
camp.post("tokens", name="A bot", status=200)
camp.form("next-session", when="2100-01-01T19:00")
camp.post("delete-campaign")

camp.post("invite", role="player", days=7)
camp.post("revoke", its.invitation)
camp.post("change-member", its.other_player, change="remove")
camp.post("leave", by=PLAYER)
camp.post("look", given=lambda w: go_blind(fresh(w.by)))

camp.get("reference house-rules", rules=EITHER)
camp.get("reference", q="wound", note="searched", rules=EITHER)
camp.get("topic", "melee")
camp.get("amend", "options", rules=EITHER)
camp.form("amend", "weapons", "sword", melee=1)

camp.get("journal new-page", by=BOTH)
camp.get("page edit-page page-history handout", its.page, by=BOTH)
camp.get("page", its.quest, note="a quest", by=BOTH)
camp.get("page-picture", its.picture, by=BOTH)
camp.form("new-page", title="The mill", text=lambda w: w.page.text, by=BOTH)
camp.form("edit-page", its.page, text=lambda w: f"{w.paragraph(w.titles)}\n\n{w.page.text}", by=BOTH)
camp.post("preview-page", text=lambda w: w.page.text, status=200, writes=False)
camp.post("page-history", its.page, undo=lambda w: w.revision.uuid)
camp.post("delete-page", its.page)
camp.job(
    "add-page-picture",
    lambda w, me: upload(me, me.url("add-page-picture"), "picture", a_map().read(), "map.png"),
    status=200,
)

camp.post("quest-steps", its.quest, words="Knock", by=BOTH)
camp.post("quest-state", its.quest, state="done")
camp.get("quest-reward give-reward", its.quest)
camp.post("quest-reward", its.quest, experience=1)
camp.post("give-reward", its.quest, company="yes", rules=EITHER)

camp.get("persons", by=BOTH)
camp.get("person", its.person, by=BOTH)
camp.form("edit-person", its.person, on="person", attitude="wary")
camp.post("meetings", its.person, text="A word")
camp.post("cast-person", its.person)

camp.get("calendar", by=BOTH, rules=EITHER)
camp.form("calendar", day=9)
camp.get("pass-time")
camp.get("time-preview", weeks=2, rules=EITHER)
camp.add("POST", "pass-time", lambda w, me: pass_time(me, hours=1), note="an hour", rules=EITHER)
camp.add("POST", "pass-time", lambda w, me: pass_time(me, weeks=2), note="two weeks", rules=EITHER)
camp.post("care", its.patient, give="bed")
camp.get("new-event")
camp.get("edit-event", its.event)
camp.form("new-event", **{"event-title": "A fair"}, save="yes")
camp.form("edit-event", its.event, **{"event-title": "A fair"}, save="yes")
camp.post("delete-event", its.event, status=200)


def send_region_picture(w, me):
    upload(me, me.url("edit-region-picture"), "picture", a_map().read(), "map.png", shown="found")


def get_region_picture(w, me):
    send_region_picture(w, w.referee)
    run_tasks()
    me.open(me.get("region").tree.css_first("image").attributes["href"])


camp.get("region", by=BOTH, rules=EITHER)
camp.get("region", to=its.destination, note="with a journey", by=BOTH)
camp.get("location", its.location, by=BOTH)
camp.get("new-location new-way edit-region-picture")
camp.get("edit-location", its.location)
camp.get("way", its.way)
camp.form("new-location", name="Newtown")
camp.form("edit-location", its.location, name="Newtown")
camp.form("new-way", miles=9, start_id=its.location, end_id=its.destination)
camp.form("way", its.way, miles=99)
camp.job("edit-region-picture", send_region_picture)
camp.add("GET", "region-picture", get_region_picture, by=BOTH)
camp.add("POST", "travel", lambda w, me: travel(me, w.destination), rules=EITHER)
camp.add(
    "POST",
    "propose-journey",
    lambda w, me: me.send(f"{me.url('propose-journey')}?to={w.destination.pk}", {"key": uuid4()}),
    by=PLAYER,
)

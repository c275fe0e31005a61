"""The table: in a fight, by post, afterwards, and in an adventure."""

import json

from msgspec.structs import replace

from encounters.models import UnfinishedThrow
from rules.adventure.effects import ThrowOn
from rules.adventure.tables import Bonus
from rules.adventure.triggers import When
from tests.bench.wide.rows.declaring import BOTH, EITHER, PLAYER, Rows, its
from tests.bench.wide.situations import afterwards, by_post, exploring, fighting, in_camp, with_no_referee
from tests.encounters.adventuring import press, walk
from tests.encounters.boards import drag, map_url
from tests.encounters.effects.preparing import WEATHER, add_table, add_trigger
from tests.encounters.foes.playing import plan_of
from tests.encounters.post.posting import done
from tests.state import last_entry

ROWS = [Rows(each) for each in (in_camp, fighting, by_post, afterwards, exploring, with_no_referee)]
camp, fight, post, over, delve, alone = ROWS

camp.get("between-fights", status=302)
camp.get("table", its.standing_table, note="between fights", by=BOTH, rules=EITHER)


def selection(w):
    return ",".join(str(foe.character_id) for _, foe in w.pairs)


def with_undone(w):
    w.referee.undo(w.entry)
    w.undoing = last_entry()


def with_throw(w):
    w.player.act(w.encounter, w.hero, "shoot", do="type", target=w.foe)
    w.throw = UnfinishedThrow.objects.get(encounter=w.encounter)


def give_die(w, me):
    me.get("table", w.encounter).form("face").send(face=3)


def melee(w, me):
    """The second of the company is in contact with a foe from the start."""
    form = w.referee.order(w.encounter, w.friend, "fight", targets=w.pairs[1][1].character_id)
    me.send(form.url, form.fields | {"do": "throw"})


def shoot(w, me):
    form = w.player.order(w.encounter, w.hero, "shoot", target=w.foe)
    me.send(form.url, form.fields | {"do": "throw"})


def overrule(w, me):
    page = me.get("overrule", w.entry)
    page.form("through").send(verdict=page.tree.css_first("[name=verdict][value*='.']").attributes["value"])


def do_deed(w, me):
    offered = json.loads(me.get("deeds", w.encounter, figure=w.hero).html)
    deed = next(each for each in offered["deeds"] if not each["why_not"])
    where = {each: offered[each] for each in ("figure", "start", "move")}
    me.post("deeds", w.encounter, deed=deed["key"], target=deed["target"], guard=deed["guard"], **where)


def play_foes(w, me):
    form = plan_of(w.referee, w.encounter)
    me.send(form.url, form.fields | {"do": "play"})


fight.get("table table-stream", its.encounter, by=BOTH, rules=EITHER)
fight.get("log-filters recap shared-screen shared-stream", its.encounter, by=BOTH)
fight.get("session-note prepare", its.encounter)
fight.get("home", by=BOTH)
fight.get("earlier", its.encounter, before=lambda w: w.entry.uuid, by=BOTH)
fight.post("chat", its.encounter, text="Hold the ford!", by=BOTH)
fight.post("chat", its.encounter, text="/roll 3d6+2", note="a roll", by=PLAYER)
fight.get("panel", its.encounter, actor=its.hero, by=BOTH, rules=EITHER)
fight.get("panel", its.encounter, actor=selection, note="a whole side", rules=EITHER)
fight.add("POST", "panel", melee, note="fight", status=200)
fight.add("POST", "panel", shoot, note="shoot", by=PLAYER, status=200)
fight.post("change-selected", its.encounter, actor=selection, step="hide")
fight.get("due-odds", its.encounter, due=its.due, rules=EITHER)
fight.post("settle", its.encounter, due=its.due, choice=0, move=1, rules=EITHER)
fight.add("POST", "settle", lambda w, me: me.get("table", w.encounter).button("/due/").send(), note="all", exempt=True)
fight.add("POST", "give-die", give_die, given=with_throw, by=PLAYER)
fight.post("end-move", its.encounter, move=1, rules=EITHER)
fight.get("undo overrule", its.entry)
fight.add("POST", "undo", lambda w, me: me.undo(w.entry), rules=EITHER)
fight.post("redo", its.undoing, given=with_undone)
fight.add("POST", "overrule", overrule)
fight.post("encounter-step", its.encounter, step="pause", note="pause")
fight.form("pace", its.encounter, by_post=True)

fight.get("move-figure", its.encounter, figure=its.hero, to="4 4", by=BOTH, rules=EITHER)
fight.add("POST", "move-figure", lambda w, me: drag(me, w.encounter, w.hero, "4 4"), by=BOTH)
fight.get("deeds in-sight", its.encounter, figure=its.hero, by=BOTH)
fight.add("POST", "deeds", do_deed, by=PLAYER)
fight.post("door", its.encounter, its.door, figure=its.hero, by=BOTH)
fight.post("point", its.encounter, at="5 5", writes=False)
fight.get("token-portrait", its.encounter, its.hero, by=BOTH)
fight.get("plan", its.encounter, exempt=True)
fight.add("POST", "plan", play_foes, exempt=True)
fight.post("play-own", its.encounter, actor=its.hero, move=1, by=PLAYER)
fight.post("foes-switch", its.encounter, switch="plays_at_end_move", on="yes")


def with_missed_move(w):
    w.player.get("table", w.encounter)
    drag(w.referee, w.encounter, w.foe, "6 4")


post.get("table", its.encounter, by=BOTH)
post.get("home", by=PLAYER)
post.get("your-turn", its.encounter, given=with_missed_move, by=PLAYER)
post.add("POST", "done", lambda w, me: done(w.encounter, me), by=PLAYER)
post.add("POST", "panel", shoot, note="shoot", by=PLAYER, status=200)

over.get("table recap replay loot", its.encounter, by=BOTH)
over.get("survivors", its.encounter)
over.post("survivors", its.encounter, figure=its.foe, status=200)
over.form("loot", its.encounter, to=its.party)


def beside_the_entrance(w):
    return f"{w.entrance[0] + 1} {w.entrance[1] + 1}"


def with_trigger_fired(w):
    w.referee.post("fire-trigger", w.board, w.trigger, do="throw")


def with_trigger_due(w):
    asking = replace(WEATHER, bonuses=(Bonus("ticked", label="winter"),))
    add_trigger(w.board, When("flag", subject="alarm"), ThrowOn(table=str(add_table(w.board, asking).pk)))
    w.referee.post("flag", w.board, set="alarm")
    w.due = w.referee.get("table", w.board).form("due").fields["due"][0]


delve.get("table table-stream", its.board, by=BOTH)
delve.get("adventure-table", its.adventure, by=BOTH, status=302)
delve.get("adventure reset-adventure", its.adventure)
delve.post("reset-adventure", its.adventure)
delve.post("adventure-step", its.adventure, step="finish", note="finish")
delve.add("GET", "map", lambda w, me: me.open(map_url(me.get("table", w.board))), by=BOTH)
delve.get("walk", its.board, figure=its.hero, to=beside_the_entrance, by=PLAYER)
delve.add("POST", "walk", lambda w, me: walk(me, w.board, w.hero, beside_the_entrance(w)), by=BOTH)
delve.post("take-exit", its.board, its.stairs, by=BOTH)
delve.post("party-step", its.board, leave=its.hero, by=PLAYER)
delve.post("hand-out", its.board, source=its.place)
delve.get("tables-at-hand", its.board)
delve.post("flag", its.board, set="alarm", status=200)
delve.get("throw-on-table", its.board, its.table)
delve.get("fire-trigger", its.board, its.trigger)
delve.get("fire-due", its.board, due=its.due, given=with_trigger_due)
delve.post("throw-on-table", its.board, its.table, do="throw")
delve.post("fire-trigger", its.board, its.trigger, do="throw")
delve.add(
    "POST",
    "fire-due",
    lambda w, me: me.send(me.get("fire-due", w.board, due=w.due).url, {"do": "throw"}),
    given=with_trigger_due,
)
delve.post("arm-trigger", its.board, its.trigger, given=with_trigger_fired)

alone.get("table", its.board, by=PLAYER)
alone.add("POST", "walk", lambda w, me: walk(me, w.board, w.hero, beside_the_entrance(w)), by=PLAYER)
alone.add("POST", "unrefereed-step", lambda w, me: press(me, w.board, "rest").send(), by=PLAYER)

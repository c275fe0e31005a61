"""Preparing encounters and adventures, drawing their boards, and rehearsing them."""

from uuid import uuid4

import msgspec

from encounters.board import services as drawing
from encounters.rehearsal.models import Rehearsal
from rules.rehearsal.balance import Curve
from tests.bench.wide.rows.declaring import BOTH, EITHER, Rows, its, upload
from tests.bench.wide.situations import balanced, in_camp, rehearsed
from tests.map_files import large_uvtt

NEW_TRIGGER = {"when-kind": "asked", "effects": "0", "effects-0-kind": "goods", "effects-0-goods-item": "Rope"}

camp, findings, curve = ROWS = Rows(in_camp), Rows(rehearsed), Rows(balanced)

camp.get("encounters", by=BOTH)
camp.form("encounters", name="Another")
camp.get("prepare print-encounter", its.encounter, rules=EITHER)
camp.get("new-side orders pace", its.encounter)
camp.get("side", its.encounter, its.their_side)
camp.get("figure", its.encounter, its.foe)
camp.form("prepare", its.encounter, notes="They wait in the willows.")
camp.form("new-side", its.encounter, name="Wolves")
camp.form("side", its.encounter, its.their_side, name="Wolves")
camp.post("side", its.encounter, its.their_side, step="hide", note="hide")
camp.form("figure", its.encounter, its.foe, name="Black Bob")
camp.post(
    "add-figures",
    its.encounter,
    its.their_side,
    who=lambda w: f"character:{w.types[0].pk}",
    count=lambda w: len(w.many(5)),
    rules=EITHER,
)
camp.post("orders", its.encounter, who=lambda w: f"side:{w.their_side.pk}", do="hold")
for step in ("start", "copy", "delete"):
    camp.post("encounter-step", its.encounter, step=step, note=step, rules=EITHER)


def with_drawing(kind, *points):
    def draw(w):
        drawing.draw(w.by, uuid4(), w.board.pk, kind, points)
        w.feature = w.board.drawings.latest("layer").key

    return draw


def with_wall_undone(w):
    with_wall(w)
    w.referee.post("board-undo", w.board)


def with_gap(w):
    for points in (((0.2, 0.2), (0.2, 2)), ((0.2, 2.2), (0.2, 4))):
        with_drawing("inner_wall", *points)(w)


def send_map_file(w, me):
    content = large_uvtt(24, 18 * w.scale, pixels_per_square=20)
    upload(me, me.url("map-file", w.board), "picture", content, "map.dd2vtt", drawings="replace")


with_wall = with_drawing("inner_wall", (0.5, 1), (0.5, 3))
camp.get("board board-stream map-file", its.board)
camp.get("board", its.encounter, note="open ground")
camp.form("board", its.encounter, width=70)
camp.post("draw", its.board, kind="inner_wall", points="0.5 1,0.5 3")
camp.get("feature", its.board, its.feature, given=with_wall)
camp.form("feature", its.board, its.feature, name="The old wall", given=with_wall)
camp.post("board-undo", its.board, given=with_wall)
camp.post("board-redo", its.board, given=with_wall_undone)
camp.post("close-gaps", its.board, given=with_gap)
camp.post("reveal", its.board, its.feature, given=with_drawing("trap", (5, 3)))
camp.post("board-light", its.board, dark="on")
camp.post("board-scale", its.board, points="0 0,10 0", inches=11)
camp.post("set-out", its.encounter, who=its.their_side, points="30 12")
camp.job("map-file", send_map_file, status=200)


def notes_to_paste(w):
    table = "Roll 1d6:\n1-3 Nothing\n4-6 Rats"
    rooms = (f"## {500 + n}. {w.new_name()}\n\n> {w.words(30)}\n\n{w.words(40)}\n\n{table}" for n in w.many(10))
    return "\n\n".join(rooms)


camp.get("adventure check-adventure booklet no-referee adventure-pace", its.adventure)
camp.form("adventure", its.adventure, notes="The bell is rung at night.")
camp.form("adventure-pace", its.adventure, by_post=True)
for step in ("start", "copy"):
    camp.post("adventure-step", its.adventure, step=step, note=step)
camp.post("no-referee", its.adventure)
camp.get("place place-notes edit-place", its.place)
camp.get("new-place paste-notes effects new-throw-table new-trigger", its.board)
camp.form("new-place", its.board, title="The well")
camp.form("edit-place", its.place, title="The well")
camp.post("place-step", its.place, step="draw", points="3 3")
camp.post("paste-notes", its.board, text=notes_to_paste, note="preview", status=200, writes=False)
camp.post("paste-notes", its.board, text=notes_to_paste, confirm="yes")

camp.post("effects", its.board, triggers_fire="on")
camp.get("edit-throw-table", its.board, its.table)
camp.get("edit-trigger", its.board, its.trigger)
camp.form(
    "new-throw-table", its.board, **{"table-name": "Rats", "bands-0-totals": "1-3", "bands-1-totals": "4-6"}, save="yes"
)
camp.form("edit-throw-table", its.board, its.table, **{"table-name": "Rats"}, save="yes")
camp.form("new-trigger", its.board, **NEW_TRIGGER, save="yes")
camp.form("edit-trigger", its.board, its.trigger, **{"trigger-name": "The pit"}, save="yes")
camp.post("delete-throw-table", its.board, its.table, step="delete", status=200)
camp.post("delete-trigger", its.board, its.trigger, step="delete", status=200)


def with_rehearsal_waiting(w):
    w.referee.post("rehearse", w.encounter)
    w.waiting = Rehearsal.objects.get(state="active")


def number_tried(w):
    """One that differs from the single foe that is there."""
    return max(msgspec.json.decode(w.curve.result, type=Curve).points)


def about_progress(method, route, row):
    def ask(w, me):
        url = f"{me.url(route, row(w))}?of={w.waiting.pk}"
        return me.open(url) if method == "GET" else me.send(url, {})

    camp.add(method, route, ask, given=with_rehearsal_waiting)


# These only queue the work, which `bench rehearsal` and `bench tactics` time.
camp.post("rehearse", its.encounter, rules=EITHER)
camp.form("rehearsal", its.encounter, seed=5)
camp.form("playtest", its.adventure, seed=5)
for method in ("GET", "POST"):
    about_progress(method, "rehearsal-progress", its.encounter)
    about_progress(method, "playtest-progress", its.adventure)
findings.get("rehearsal", its.encounter)
findings.get("rehearsed-fight watch-rehearsal", its.encounter, its.rehearsal, "worst")
findings.get("rehearsal-heat", its.encounter, its.rehearsal)
findings.form("balance", its.encounter, on="rehearsal", per_cent=30)
findings.get("playtest", its.adventure)
findings.get("watch-playtest", its.adventure, its.playtest, "worst")
findings.get("playtest-heat", its.adventure, its.playtest, its.board)
curve.post("use-number", its.duel, its.curve, number_tried)

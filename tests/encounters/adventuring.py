"""A small adventure in either rule set, and its pages."""

import json
from dataclasses import dataclass
from uuid import uuid4

from encounters.adventures import boards, places, services
from encounters.board.laying import lay
from encounters.board.setting_out import set_out
from encounters.models import Adventure, Encounter, Place
from rules.board.state import Feature
from tests.driver import Form
from tests.encounters.boards import place_of, redraw
from tests.state import fresh, last_entry


@dataclass
class Mill:
    """A yard with a passage east behind a door at 12, whose stairs lead to a cellar. Players must not hear of “Zz”."""

    adventure: Adventure
    yard: Encounter
    cellar: Encounter
    gate: Place
    stairs: Place
    foot: Place


def line(by, kind, *points, **state):
    board_rules = by.campaign.ruleset.board
    kind = board_rules.wall if kind == "wall" else kind
    answers = {each.name: each.default for each in board_rules.kinds_by_key(by.campaign.rules)[kind].questions}
    return Feature(str(uuid4()), kind, "line", tuple((float(x), float(y)) for x, y in points), values=answers, **state)


def add_place(by, board, title, *points, **values):
    return places.add_place(by, uuid4(), board.pk, {"title": title, **values}, points)


def build_mill(by, party, *, locked=False):
    adventure = services.create(by, uuid4(), "The Mill", party.pk)
    yard, cellar = adventure.boards.get(), boards.add_board(by, uuid4(), adventure.pk, "Zzcellar")
    lay(by, uuid4(), yard.pk, 40, 10)
    lay(by, uuid4(), cellar.pk, 20, 10)
    walls = [line(by, "wall", (12, 0), (12, 4), (40, 4)), line(by, "wall", (12, 10), (12, 6), (40, 6))]
    redraw(by, yard, (*walls, line(by, "door", (12, 4), (12, 6), locked=locked)))
    redraw(by, cellar, (line(by, "wall", (8, 0), (8, 10)),))
    set_out(by, uuid4(), yard.pk, "rest", (3, 5))
    gate = add_place(by, yard, "Zzgate", (3, 5), read_aloud="A **wet** yard. %%Zzaside%%", notes="Zznote, see [[3]]")
    foot = add_place(by, cellar, "Zzfoot", (3, 5), key="3")
    stairs = add_place(by, yard, "Zzstairs", (30, 5), key="2", leads_to=foot.pk, exit_name="Stairs down", way_back=True)
    return Mill(adventure, yard, cellar, gate, stairs, fresh(foot))


def walk(person, board, leader, to, together=True):
    start = "{:g} {:g}".format(*place_of(board, leader))
    return person.post("walk", board, figure=leader, start=start, to=to, move=fresh(board).move, together=together)


def press_undo(referee, board):
    entry = last_entry(place=board.pk, chained=True, undone=False)
    return referee.post("undo", entry, through=entry.uuid, scope="lot")


def press(player, board, step):
    """One of the buttons that a player has by post or with no referee."""
    buttons = player.get("table", board).buttons
    [has] = [each for each in buttons if each["hx-post"].endswith(("/unrefereed/", "/done/")) and each["value"] == step]
    return Form(player, has["hx-post"], {"step": step} | json.loads(has["hx-vals"]))

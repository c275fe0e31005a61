"""Preparing traps and chests from the pages, and tapping them."""

import json
import re

from encounters.state.table import Table
from tests.state import drawings_of, fresh


def thing(board, thing_id):
    return Table(fresh(board)).board.find(thing_id)


def kit_of(character):
    return fresh(character).read_kit()


def spring(referee, board, at, often="once"):
    """Set a trap down, follow the offer to make it spring, and save."""
    offer = referee.post("draw", board, kind="trap", points=at)
    form = referee.open(re.search('href="(.*?)"', offer.html)[1]).form("when-kind")
    assert form.send(save="yes", **{"trigger-often": often}).status == 302
    return drawings_of(board)[-1]["id"]


def fill(referee, board, thing_id, **answers):
    assert referee.get("feature", board, thing_id).form("name").send(**answers).status == 204


def deeds_on(person, board, who, thing_id):
    return json.loads(person.get("deeds", board, figure=who.pk, door=thing_id).html)


def do_first(person, board, who, thing_id):
    offered = deeds_on(person, board, who, thing_id)
    deed, where = offered["deeds"][0], {each: offered[each] for each in ("figure", "start", "move")}
    assert deed["why_not"] == ""
    assert person.post("deeds", board, deed=deed["key"], door=thing_id, guard=deed["guard"], **where).status == 204

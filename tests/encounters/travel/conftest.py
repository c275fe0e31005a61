from types import SimpleNamespace
from uuid import uuid4

import pytest

from encounters.travel import editing


def draw_region(referee):
    """Ash, where the party is, two days by road from Birch and three from Cove. Zzlair is not found."""

    def place(name, x, **more):
        return editing.add_place(referee.member, uuid4(), {"name": name, "x": x, "y": 500, "found": True} | more)

    def way(start, end, kind, miles, **more):
        values = {"start_id": start.pk, "end_id": end.pk, "kind": kind, "miles": miles, "found": True}
        return editing.add_way(referee.member, uuid4(), values | more)

    ash, birch, cove = place("Ash", 100), place("Birch", 300), place("Cove", 500, has_beds=True, has_healer=True)
    isle, lair = place("Isle", 700), place("Zzlair", 900, found=False, description="Zzbones")
    road, _ = way(ash, birch, "road", 30), way(birch, cove, "road", 15)
    way(cove, isle, "sea", 60)
    trail = way(ash, lair, "track", 36, name="Zztrail")
    return SimpleNamespace(ash=ash, birch=birch, cove=cove, isle=isle, lair=lair, road=road, trail=trail)


@pytest.fixture
def region(referee):
    return draw_region(referee)


@pytest.fixture
def company(party, knight, will):
    """Two travellers, with 500 florins in their pool."""
    type(party).objects.filter(pk=party.pk).update(coins=5000)
    return party


def press(page, form_id, **answers):
    """Send the form that has this id."""
    form = page.tree.css_first(f"form#{form_id}")
    assert form, page
    fields = {each.attributes["name"]: each.attributes.get("value") or "" for each in form.css("input[name]")}
    return page.person.send(form.attributes["hx-post"], {"key": uuid4()} | fields | answers)


def travel(referee, to, one_day=False, **choices):
    page = press(referee.get("region", to=to, **choices), "set-out", **{"one_day": "yes"} if one_day else {})
    assert page.status == 302, page


def undo_last_move(referee):
    address = referee.get("region").tree.css_first("#party button[hx-get]").attributes["hx-get"]
    page = referee.open(address).button("/undo/").send()
    assert page.status == 204, page

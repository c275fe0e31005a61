"""A board worked through its pages."""

import json
import re
from io import BytesIO
from math import ceil
from uuid import uuid4

from msgspec.structs import replace
from PIL import Image

from encounters.board.services import change_board
from rules.board.state import Feature
from tests.campaigns.jobs.running import run_tasks
from tests.state import drawings_of, fresh

RED, GREEN = (220, 20, 20), (20, 200, 20)


def a_map():
    """Green on the left half and red on the right."""
    image, file = Image.new("RGB", (600, 400), GREEN), BytesIO()
    image.paste(RED, (300, 0, 600, 400))
    image.save(file, "PNG")
    file.name = "map.png"
    file.seek(0)
    return file


def lay_without_sight(referee, encounter, width, height):
    """A board that is all in view but for its unrevealed areas."""
    referee.post("board", encounter, width=width, height=height)
    assert referee.post("board-light", encounter, sight="off").status == 204


def upload_map(referee, encounter, width=30):
    assert referee.client.post(referee.url("board", encounter), {"picture": a_map(), "width": width}).status_code == 302
    run_tasks()


def pyramid_of(page):
    """What a page's script is told of the map, if it has one."""
    return scenery(page).get("picture")


def tile_urls(page):
    """The address of each tile that a page is offered, from the finest to the one that shows the whole map."""
    pyramid, urls = pyramid_of(page), []
    for level, versions in enumerate(pyramid["levels"] if pyramid else ()):
        columns = ceil(pyramid["width"] / (pyramid["tile"] * 2**level))
        for number, version in enumerate(versions):
            if version:
                urls.append(f"{pyramid['url']}&tile={level}-{number % columns}-{number // columns}&v={version}")
    return urls


def map_url(page):
    return tile_urls(page)[-1]


def shows_red(person, url):
    picture = Image.open(BytesIO(person.client.get(url).content)).convert("RGB")
    assert picture.getpixel((10, 10))[1] > 150
    return picture.getchannel("R").getextrema()[1] > 150


def draw(referee, encounter, kind, points):
    assert referee.post("draw", encounter, kind=kind, points=points).status in (200, 204)
    return drawings_of(encounter)[-1]["id"]


def walls(count, kind="inner_wall"):
    """So many short walls, in rows along the bottom of a board."""
    starts = [(1 + index % 100 / 4, 15 + index // 100 / 20) for index in range(count)]
    return tuple(
        Feature(str(uuid4()), kind, "line", ((x, y), (x + 0.2, y)), values={"strength": 12}) for x, y in starts
    )


def redraw(member, encounter, features):
    """Replace all that is drawn in one entry, as a map file does."""
    [entry] = change_board(
        member, uuid4(), encounter.pk, "A map", lambda it: replace(it.table.board, features=features)
    )
    return entry


def put(referee, encounter, who, point):
    assert referee.post("set-out", encounter, who=who, points=point).status == 204


def place_of(encounter, who):
    return encounter.figures.get(character=who).at


def drag(person, encounter, who, to, **more):
    start = "{:g} {:g}".format(*place_of(encounter, who))
    fields = {"figure": who, "start": start, "to": to, "move": fresh(encounter).move} | more
    return person.post("move-figure", encounter, **fields)


def tokens(page):
    return dict(re.findall(r'data-id="(.*?)" data-at="(.*?)"', page.html))


def scenery(page):
    """What the page's scripts are given to paint, by the name of its region."""
    found = re.findall(r"""id="live-scenery-(.*?)"[^>]*>(?:<data value='(.*?)')?""", page.html)
    return {name: json.loads(text or "null") for name, text in found}

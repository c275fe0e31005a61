"""An adventure as a keyed booklet for its referee: each board as it was prepared, and all that is written about it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from django.urls import reverse
from msgspec.structs import replace

from campaigns.journal.links import Directory, ties_of
from campaigns.journal.markup import render_text
from campaigns.models import Member
from campaigns.pictures.masking import WHOLE
from campaigns.pictures.pyramid import TILE_PIXELS
from characters.printing.showing import show_printed
from characters.showing import ShownCard
from encounters.access import boards_of
from encounters.adventures.belongings import handouts_of, tables_of
from encounters.adventures.writing import PlaceDirectory, render_place
from encounters.board.drawing import path_of, svg_number, svg_point
from encounters.board.maps import map_for
from encounters.effects.showing import show_prepared, show_table
from encounters.models import Adventure, Encounter, Figure, PreparedTable
from encounters.state.history import table_as_prepared
from encounters.state.places import places_at, places_of
from encounters.state.scripts import names_at, script_of
from encounters.state.table import Table
from rules.board.geometry import along
from rules.board.state import DARKNESS, DAYLIGHT, PAINT, Feature

MAP_PIXELS = 2048  # along its longer side, which is about 300 to the printed inch
MARKS_ACROSS = 70  # a pin's radius is the board's longer side over this


def show_booklet(member: Member, adventure: Adventure) -> dict[str, Any]:
    """Return the boards, and then the handouts."""
    boards, directory = list(boards_of(adventure)), Directory(member)
    tables = tables_of(boards)
    return {
        "name": adventure.name,
        "notes": adventure.notes,
        "back": adventure.get_absolute_url(),
        "boards": [_board(member, each, tables, is_last=each == boards[-1]) for each in boards],
        "handouts": [
            {"title": page.title, "text": render_text(page.text, directory, ties_of(page))}
            for page in handouts_of(boards, tables)
        ],
    }


def _board(member: Member, board: Encounter, tables: Sequence[PreparedTable], *, is_last: bool) -> dict[str, Any]:
    """Return one board's pages. The campaign's own tables come with the last."""
    today = Table(board)
    prepared = table_as_prepared(today)
    if not prepared.board.laid:
        prepared = today
    script, names, directory = script_of(today), names_at(today), PlaceDirectory(member, board)
    own = [each for each in tables if each.encounter_id == board.pk or (is_last and each.encounter_id is None)]
    triggers = show_prepared(today).triggers
    foes = [
        row for each, row in prepared.rows.items() if each in prepared.scene.figures and not row.character.is_public
    ]
    there: dict[Any, list[str]] = {}
    things = list(_things(prepared))
    for at, words in (*((prepared.scene[str(row.character_id)].at, _foe(prepared, row)) for row in foes), *things):
        there.setdefault(next((each.pk for each in places_at(prepared, at)), None), []).append(words)
    places = []
    for place in board.places.filter(deleted=False):
        read_aloud, notes = render_place(member, place, directory)
        beyond = str(place.leads_to_id)
        places.append(
            {
                "key": place.key,
                "title": place.title,
                "read_aloud": read_aloud,
                "notes": notes,
                "there": _counted(there.get(place.pk, [])),
                "exit_name": place.exit_name,
                "leads_to": place.leads_to_id and (names.places.get(beyond) or names.far_places.get(beyond)),
                "tables": [show_table(row, script, names) for row in own if row.place_id == place.pk],
                "triggers": [each for each in triggers if script.triggers[each.id].when.place == str(place.pk)],
            }
        )
    return {
        "name": board.name,
        "notes": board.notes,
        "map": _map(member, today, prepared, foes) if prepared.board.laid else None,
        "places": places,
        "there": _counted(there.get(None, [])),
        "tables": [show_table(row, script, names) for row in own if str(row.place_id) not in names.places],
        "triggers": [each for each in triggers if script.triggers[each.id].when.place not in names.places],
        "cards": _cards(member, foes),
    }


def _counted(names: Sequence[str]) -> list[str]:
    return [name if times == 1 else f"{name} × {times}" for name, times in Counter(names).items()]


def _foe(table: Table, row: Figure) -> str:
    return f"{row.character.pattern.name}{' (hidden)' if table.scene[str(row.character_id)].concealed else ''}"


def _things(table: Table) -> Iterator[tuple[Any, str]]:
    """Yield where each trap, chest, heap, secret door and door with a key is, and what the referee must know of it."""
    kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)
    for each in table.board.features if table.board.laid else ():
        kind = kinds[each.kind]
        if not (each.key or each.goods or each.coins or kind.secret or each.kind == "chest"):
            continue
        facts = [table.ruleset.trade.some(item, number) for item, number in each.goods.items()]
        if each.coins:
            facts.append(table.ruleset.money(each.coins))
        if each.locked and (kind.opens or each.kind == "chest"):
            facts.insert(0, f"locked, opened by {each.key}" if each.key else "locked")
        name = f"{kind.label} “{each.name}”" if each.name else kind.label
        yield along(each.points[0], each.points[-1], 0.5), f"{name} ({'; '.join(facts)})" if facts else name


def _cards(member: Member, foes: Sequence[Figure]) -> list[ShownCard]:
    """Return one card for each named foe, and one for all the extras of each type."""
    patterns = Counter(row.character.pattern for row in foes)
    return [replace(show_printed(member, each), count=times) for each, times in patterns.items()]


def _map(member: Member, today: Table, prepared: Table, foes: Sequence[Figure]) -> dict[str, Any]:
    board, kinds = prepared.board, prepared.ruleset.board.kinds_by_key(prepared.campaign.rules)
    tiles, unit = list(_tiles(member, today, board.width, board.height)), max(board.width, board.height) / MARKS_ACROSS
    areas = [each for each in board.areas if each.kind not in (*PAINT, DARKNESS, DAYLIGHT)]
    lines: dict[str, list[Sequence[Any]]] = {"wall": [], "other": [], "door": [], "door locked": [], "door secret": []}
    for line in board.lines:
        lines[_look(line, is_wall=kinds[line.kind].is_wall, opens=kinds[line.kind].opens)].append(line.points)
    spots = [each for each in board.features if each.shape == "spot"]
    drawn = [each for each in places_of(today) if each.site.middle]
    return {
        "width": svg_number(board.width),
        "height": svg_number(board.height),
        "scale": f"{unit:.4f}",
        "tiles": tiles,
        "areas": [
            (
                path_of([each.points], closed=True),
                _middle(each),
                kinds[each.kind].label,
            )
            for each in areas
            if not each.area.is_empty
        ],
        "lines": [(look, path_of(each)) for look, each in lines.items() if each],
        "spots": [(svg_point(each.points[0]), kinds[each.kind].label) for each in spots],
        "foes": [svg_point(at) for row in foes if (at := prepared.scene[str(row.character_id)].at)],
        "outlines": path_of([each.site.outline for each in drawn], closed=True),
        "pins": [(svg_point(each.site.middle or (0, 0)), each.key) for each in drawn],
    }


def _middle(area: Feature) -> str:
    inside = area.area.representative_point()
    return svg_point((inside.x, inside.y))


def _look(line: Feature, *, is_wall: bool, opens: bool) -> str:
    if not opens:
        return "wall" if is_wall else "other"
    if line.hidden:
        return "door secret"
    return "door locked" if line.locked else "door"


def _tiles(member: Member, table: Table, width: float, height: float) -> Iterator[tuple[str, ...]]:
    """Yield the address and the box, in inches, of each tile of a map at a size fit for a page."""
    if (shown := map_for(member, table)) is None:
        return
    pyramid, url = shown.pyramid, reverse("map", args=[member.campaign_id, table.encounter.pk])
    level = next(each for each in range(pyramid.levels) if max(pyramid.size(each)) <= MAP_PIXELS)
    across, down = width / pyramid.size(level)[0], height / pyramid.size(level)[1]
    for address in (each for each in pyramid.addresses() if each.level == level):
        wide, high = pyramid.tile_size(address)
        corner = address.column * TILE_PIXELS * across, address.row * TILE_PIXELS * down
        box = (*corner, (wide + 0.5) * across, (high + 0.5) * down)  # a little more, so that no seam shows
        yield (
            f"{url}?map={shown.key}&tile={level}-{address.column}-{address.row}&v={WHOLE}",
            *(f"{each:.4f}" for each in box),
        )

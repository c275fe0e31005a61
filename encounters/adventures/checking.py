"""Checking an adventure as it now stands, for its referee."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from encounters.access import boards_of
from encounters.models import Adventure, State
from encounters.state.places import places_of
from encounters.state.scripts import names_at, script_of
from encounters.state.table import Table
from rules.adventure.checking import Finding, check
from rules.adventure.reaching import Plan
from rules.interface.lights import TendLight

MAX_SHOWN = 200


def show_check(adventure: Adventure) -> dict[str, Any]:
    """Return what is wrong with an adventure, each thing with a link to where it is mended."""
    tables = [Table(board) for board in boards_of(adventure)]
    started = [each for each in tables if each.encounter.state != State.PREPARING]
    with_party = [each for each in started or tables if _party(each)][: None if started else 1]
    plans = [_plan(each, _party(each) if each in with_party else []) for each in tables]
    findings = check(plans, script_of(tables[0]).tables) if tables else []
    findings += [_no_light(each) for each in with_party if _lacks_light(each)]
    boards = {plan.id: plan.name for plan in plans}
    return {
        "name": adventure.name,
        "back": adventure.get_absolute_url(),
        "findings": [
            {"finding": each, "board": boards[each.board] if len(boards) > 1 else "", **_link(adventure, plans, each)}
            for each in findings[:MAX_SHOWN]
        ],
        "more": max(len(findings) - MAX_SHOWN, 0),
    }


def _party(table: Table) -> list[str]:
    return [each for each in table.scene.figures if table.rows[each].character.is_public]


def _lacks_light(table: Table) -> bool:
    """Return whether the party is to set out on a dark board with nothing to see by."""
    scene = table.scene
    if table.encounter.state != State.PREPARING or not (scene.board and scene.board.dark and scene.board.sight):
        return False
    party = [scene[each] for each in _party(table)]
    return not any(table.ruleset.board.dark_sight(scene, each) or TendLight.in_kit(each) for each in party)


def _no_light(table: Table) -> Finding:
    text = "The board is dark, and none of them carries a torch, a lantern or a candle."
    return Finding(str(table.encounter.pk), "The party", text, "kit", str(table.rows[_party(table)[0]].character.pk))


def _plan(table: Table, party: Sequence[str]) -> Plan:
    encounter, script = table.encounter, script_of(table)
    own_tables = encounter.throw_tables.filter(deleted=False).values_list("pk", "place")
    return Plan(
        str(encounter.pk),
        encounter.name,
        table.scene,
        names_at(table),
        script.sites,
        script.triggers,
        exits={str(each.pk): str(each.leads_to_id) for each in places_of(table) if each.leads_to_id},
        table_places={str(table_id): str(place_id or "") for table_id, place_id in own_tables},
        party=party,
    )


def _link(adventure: Adventure, plans: Sequence[Plan], finding: Finding) -> dict[str, Any]:
    """Return the address at which a finding is mended, the link's words, and whether it opens a dialog."""

    def url(route: str, *ids: str) -> str:
        return reverse(route, args=[adventure.campaign_id, *ids])

    match finding.mend:
        case "trigger":
            return {"url": url("edit-trigger", finding.board, finding.id), "label": "Edit the trigger"}
        case "table":
            return {"url": url("edit-throw-table", finding.board, finding.id), "label": "Edit the table"}
        case "place":
            return {"url": url("place", finding.id), "label": "Open the place"}
        case "drawing":
            return {"url": url("feature", finding.board, finding.id), "label": "Edit the lock", "is_dialog": True}
        case "kit":
            return {"url": url("character", finding.id), "label": "Add one to a kit"}
        case "pins":
            return {"url": f"{url('board', finding.board)}?pins", "label": "Set down the pins"}
        case "exits":
            first = next((site for plan in plans if plan.id == finding.board for site in plan.sites), None)
            where = url("edit-place", first) if first else url("new-place", finding.board)
            return {"url": where, "label": "Give it an exit", "is_dialog": True}
    return {"url": url("board", finding.board), "label": "Open the board"}

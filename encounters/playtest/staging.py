"""A prepared adventure as a playtest sees it."""

from collections.abc import Sequence

from msgspec.structs import replace

from encounters.access import boards_of, campaign_places
from encounters.models import Adventure, Place
from encounters.play.exits import party_side
from encounters.play.starting import has_party
from encounters.playtest.job import Prepared, PreparedBoard
from encounters.rehearsal.staging import snapshot_of
from encounters.state.scripts import script_of
from encounters.state.table import Table
from rules.refusal import Refusal


def places_in(adventure: Adventure) -> list[Place]:
    """Return an adventure's places, board by board."""
    places = campaign_places(adventure.campaign).filter(encounter__in=boards_of(adventure))
    return list(places.select_related("encounter").order_by("encounter__created_at", "position"))


def prepared_of(adventure: Adventure, places: Sequence[Place]) -> Prepared:
    """Return an adventure as it stands, beginning with the board that the party is on."""
    tables = [Table(each) for each in boards_of(adventure).order_by("created_at")]
    first = next((each for each in tables if has_party(each)), None)
    if first is None:
        raise Refusal("Put the party on the board where it starts.")
    boards = {str(each.encounter.pk): _board(each, is_first=each is first) for each in (first, *tables)}
    ids = {each.pk for each in places}
    exits = [each for each in places if each.leads_to_id in ids]
    return Prepared(
        boards,
        tables=dict(script_of(first).tables),
        exits={str(each.pk): str(each.leads_to_id) for each in exits},
        secret_exits=[str(each.pk) for each in exits if not each.exit_name],
    )


def _board(table: Table, *, is_first: bool) -> PreparedBoard:
    snapshot, script = snapshot_of(table), script_of(table)
    if not is_first:  # as at the table, the party comes by an exit
        others = [each for each in snapshot.figures if not table.rows[each["id"]].character.is_public]
        snapshot = replace(snapshot, figures=others)
    side = str(party_side(table).pk)
    return PreparedBoard(table.encounter.name, snapshot, side, dict(script.sites), dict(script.triggers))

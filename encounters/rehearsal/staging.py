"""A prepared encounter as a rehearsal sees it."""

from collections import Counter, defaultdict
from hashlib import sha256

import msgspec
from msgspec import Struct

from characters.models import Character
from encounters.models import Figure
from encounters.rehearsal.job import Snapshot
from encounters.state.table import Table
from rules.rehearsal.setup import without_the_players_view


def is_set_out(table: Table) -> bool:
    """Return whether an encounter has a board with anyone on it."""
    return bool(table.scene.board) and any(each.at for each in table.scene.figures.values())


def snapshot_of(table: Table) -> Snapshot:
    return Snapshot(table.campaign.ruleset_key, table.campaign.house_rules).of(without_the_players_view(table.scene))


def digest_of(snapshot: Struct) -> str:
    """Return a hash that tells whether an encounter or an adventure has changed since it was played."""
    return sha256(msgspec.json.encode(snapshot, order="sorted")).hexdigest()


def likely_party(table: Table) -> str:
    """Return the id of the side with most of the characters that players know as their own."""
    sides = Counter(table.side_of(row) for row in table.figures.values() if row.character.is_public)
    return max(table.sides, key=lambda side: (sides[side], bool(table.scene.members(side))), default="")


class Foes(Struct, frozen=True):
    """One side's extras of one type."""

    label: str
    name: str
    rows: list[Figure]  # the first to go is last, and a leader or one with a name is first


def kinds_of_foe(table: Table, party: str) -> dict[str, Foes]:
    """Return the extras who are hostile to the party, grouped by side and type, the most numerous first."""
    scene = table.scene
    groups: defaultdict[str, list[Figure]] = defaultdict(list)
    for row in table.figures.values():
        if row.character.role == Character.Role.EXTRA and not scene.are_friendly(party, table.side_of(row)):
            groups[f"{row.side_id}:{row.character.type_id}"].append(row)
    found = {}
    for key, rows in sorted(groups.items(), key=lambda group: -len(group[1])):
        side, name = scene.sides[table.side_of(rows[0])], str(rows[0].character.type)
        rows.sort(key=lambda row: (str(row.character_id) != side.leader, bool(row.series)))
        found[key] = Foes(f"{name}, of {side.name} (now {len(rows)})", name, rows)
    return found

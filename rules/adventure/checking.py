"""The check of an adventure: what cannot be reached, keys behind their own locks, and triggers that cannot fire."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from rules.adventure.faults import table_faults, trigger_faults
from rules.adventure.reaching import Plan, Reach
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.adventure.words import trigger_title
from rules.board.state import Feature
from rules.text.folding import name_key


class Finding(Struct, frozen=True):
    """Something that is wrong, and what must be edited to mend it."""

    board: str
    subject: str  # what it is about
    text: str
    mend: Literal["exits", "board", "pins", "place", "drawing", "trigger", "table", "kit"]
    id: str = ""  # of the place, drawing, trigger, table or figure


def check(plans: Sequence[Plan], tables: Mapping[str, ThrowTable]) -> list[Finding]:
    """Return all that is wrong with an adventure's boards. `tables` has every table that they can throw on."""
    forcing, with_keys = Reach(plans, tables, lambda lock: True), Reach(plans, tables, lambda lock: not lock.key)
    findings: list[Finding] = []
    for plan in plans:
        findings += _unreachable(plan, forcing)
        findings += _locks(plan, forcing, with_keys)
        for trigger_id, trigger in plan.triggers.items():
            findings += _trigger_findings(plan, trigger_id, trigger, forcing)
        for table_id in plan.table_places:
            faults = table_faults(tables[table_id], plan.names)
            findings += (Finding(plan.id, tables[table_id].name, each, "table", table_id) for each in faults)
    return findings


def _unreachable(plan: Plan, reach: Reach) -> Iterator[Finding]:
    if plan.id not in reach.rooms:
        yield Finding(plan.id, plan.name, "No exit that the party can reach leads to this board.", "exits")
    for site_id, site in plan.sites.items():
        if plan.id in reach.rooms and not reach.comes_to(plan, site_id):
            yield Finding(plan.id, site.name, "No way leads there, even with every door open.", "board", site_id)
        if site_id in plan.exits and plan.exits[site_id] not in reach.plan_of:
            yield Finding(plan.id, site.name, "It leads to a place that is no longer there.", "place", site_id)
    for hoard in plan.hoards:
        if plan.id in reach.rooms and not reach.comes_to(plan, hoard.id):
            yield Finding(plan.id, _name(plan, hoard), "No way leads there, even with every door open.", "board")


def _locks(plan: Plan, forcing: Reach, with_keys: Reach) -> Iterator[Finding]:
    """Point out the locks that the party comes to, and whose keys it cannot have without forcing them."""
    doors = [(door, not rooms.isdisjoint(with_keys.rooms.get(plan.id, ()))) for door, rooms in plan.rooms.locks]
    chests = [(each, with_keys.comes_to(plan, each.id)) for each in plan.hoards]
    for lock, is_reached in (*doors, *chests):
        if with_keys.opens(lock):
            continue
        if not forcing.has(lock.key):
            text = f"Its key, {lock.key}, is nowhere that the party can reach."
        elif is_reached and _reach_past(lock, with_keys).has(lock.key):
            text = f"Its key, {lock.key}, is behind its own lock."
        else:
            continue
        yield Finding(plan.id, _name(plan, lock), text, "drawing", lock.id)


def _reach_past(lock: Feature, reach: Reach) -> Reach:
    """Return what could be reached if one more lock were forced, with any others that take the same key."""
    return Reach(reach.plans, reach.tables, lambda each: not each.key or name_key(each.key) == name_key(lock.key))


def _name(plan: Plan, feature: Feature) -> str:
    name = plan.names.doors.get(feature.id) or feature.name or "Some goods"
    return name[:1].upper() + name[1:]


def _trigger_findings(plan: Plan, trigger_id: str, trigger: Trigger, reach: Reach) -> Iterator[Finding]:
    title, site = trigger_title(trigger, plan.names), plan.sites.get(trigger.when.place)
    faults = trigger_faults(trigger, plan.names)
    is_spent = not trigger.repeats and any(each.id == trigger_id for each in plan.scene.progress.fired)
    if not is_spent and plan.id in reach.rooms:
        for kind, name in reach.lacks(plan, trigger):
            if kind == "flag":
                faults.append(f"It can never fire: nothing that can happen sets the flag “{name}”.")
            elif kind == "item":
                faults.append(f"It can never fire: {name} is nowhere that the party can reach.")
            else:
                faults.append("It can never fire: the party cannot get there.")
    if not is_spent:
        yield from (Finding(plan.id, title, each, "trigger", trigger_id) for each in dict.fromkeys(faults))
        if site and plan.scene.board and not site.middle:
            yield Finding(plan.id, title, f"Nobody can walk into {site.name}, which has no pin.", "pins")

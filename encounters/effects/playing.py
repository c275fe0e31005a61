"""The referee's hand in play: throwing on a table, firing a trigger, arming it again, and setting a flag."""

from uuid import UUID

from msgspec.structs import replace

from campaigns.models import Member
from encounters.effects.services import access_table, access_trigger
from encounters.play.orders import Stale
from encounters.state.arrangement import Arrangement, arrange
from encounters.state.progress import set_progress
from encounters.state.scripts import script_of
from encounters.state.table import Table
from rules.adventure.effects import MAX_NAME, ThrowOn
from rules.adventure.figures import living, party_at
from rules.adventure.happening import Happen
from rules.engine.explain import Line
from rules.engine.progress import Firing, Progress
from rules.refusal import Refusal

MAX_FLAGS = 500


def table_command(table: Table, table_id: UUID) -> Happen:
    """Return a throw on a table by those of the party who are at its place, or else by all of it."""
    row = access_table(table.encounter, table_id)
    return script_of(table).happen([ThrowOn(table=str(row.pk))], who=_party_at(table, str(row.place_id)))


def trigger_command(table: Table, trigger_id: UUID) -> Happen:
    """Return the firing of a trigger that nothing has set off, as if the party had."""
    row = access_trigger(table.encounter, trigger_id)
    firing = Firing("", str(row.pk), _party_at(table, row.read().when.place))
    return script_of(table).command_for(firing, table.scene)


def due_command(table: Table, due_key: str) -> Happen:
    """Return the firing of a trigger that waits in the Due strip."""
    command = next((each.choices[0].command for each in table.due if each.key == due_key and each.asks), None)
    if not isinstance(command, Happen):
        raise Stale("That is no longer due, so nothing was done.")
    return command


def _party_at(table: Table, place_id: str) -> tuple[str, ...]:
    there = party_at(table.ruleset, table.scene, place_id, script_of(table).sites)
    return tuple(each.id for each in living(table.ruleset, table.scene, there))


def set_flag(by: Member, key: UUID, encounter_id: UUID, name: str, *, on: bool) -> None:
    """Set or clear a flag. In play, that sets off any trigger that waits for it."""
    name = " ".join(name.split())

    def change(arrangement: Arrangement) -> None:
        if not 0 < len(name) <= MAX_NAME or not name.isprintable():
            raise Refusal(f"Give the flag a name of up to {MAX_NAME} characters.")
        progress = arrangement.table.scene.progress.with_flag(name, on=on)
        if len(progress.flags) > MAX_FLAGS and on:
            raise Refusal(f"No more than {MAX_FLAGS} flags can be set at once.")
        _change_progress(arrangement, progress, f"The flag “{name}” is {'set' if on else 'cleared'}")

    arrange(by, key, encounter_id, change)


def arm_again(by: Member, key: UUID, encounter_id: UUID, trigger_id: UUID) -> None:
    """Let a trigger that has been set off be set off once more."""

    def change(arrangement: Arrangement) -> None:
        row, progress = access_trigger(arrangement.encounter, trigger_id), arrangement.table.scene.progress
        fired = tuple(each for each in progress.fired if each.id != str(row.pk))
        _change_progress(arrangement, replace(progress, fired=fired), f"{row} is armed again")

    arrange(by, key, encounter_id, change)


def _change_progress(arrangement: Arrangement, progress: Progress, text: str) -> None:
    set_progress(arrangement.draft, arrangement.encounter, progress)
    arrangement.lines.append(Line("{text}", values={"text": text}, secret=True))

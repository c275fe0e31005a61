"""Starting and cancelling rehearsals, and acting on one."""

import secrets
from collections.abc import Iterator
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django_tasks.base import Task
from msgspec import Struct
from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.recording import Outcome, record
from campaigns.models import Member
from campaigns.not_found import get_or_not_found
from encounters.board.setting_out import place_beside
from encounters.models import Encounter, State
from encounters.rehearsal import queue, staging, worker
from encounters.rehearsal.job import Asked, Job
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.staging import digest_of, kinds_of_foe, likely_party, snapshot_of
from encounters.state.arrangement import MAX_FIGURES, open_arrangement
from encounters.state.table import Table
from rules.refusal import Refusal
from rules.rehearsal.balance import Curve, Question
from rules.rehearsal.series import FIGHTS

MAX_SEED = 999_999
MAX_FOES = 60  # that a balance tries, unless there are already half as many
STARTED = "This encounter has started. To rehearse it afresh, copy it."


def rehearsals_of(encounter: Encounter) -> QuerySet[Rehearsal]:
    return encounter.rehearsals.exclude(kind=Rehearsal.Kind.PLAYTEST).defer("runs")


def last_asked(table: Table) -> Asked:
    """Return what the referee chose last time, as far as it still applies."""
    row = rehearsals_of(table.encounter).filter(kind=Rehearsal.Kind.FIGHTS).defer("result").last()
    asked = msgspec.convert(row.asked, Asked) if row else Asked("", table.ruleset.tactics.distance, new_seed())
    return asked if table.scene.members(asked.party) else replace(asked, party=likely_party(table))


def distance_to_reuse(table: Table, last: Asked) -> float | None:
    """Return the last distance, or None where a board takes over.

    It does unless that distance was typed in spite of it.
    """
    return None if staging.is_set_out(table) and not last.off_board else last.distance


def new_seed() -> int:
    return secrets.randbelow(MAX_SEED) + 1


def rehearse(by: Member, key: UUID, table: Table, party: str, distance: float | None, seed: int | None) -> None:
    """Queue a series of fights. With no distance, everyone starts from their place on the board."""
    asked = Asked(party, table.ruleset.tactics.distance, seed or new_seed())
    if distance is not None:
        asked = replace(asked, distance=distance, off_board=staging.is_set_out(table))
    _enqueue(by, key, table, Rehearsal.Kind.FIGHTS, asked)


def balance(by: Member, key: UUID, table: Table, foe: str, risk: str, per_cent: int) -> None:
    """Queue a search for the number of foes that gives a risk. It uses the last rehearsal's distance and seed."""
    asked = last_asked(table)
    foes = kinds_of_foe(table, asked.party)[foe]
    ids = tuple(str(row.character_id) for row in foes.rows)
    most = min(max(MAX_FOES, 2 * len(ids)), MAX_FIGURES - len(table.figures) + len(ids))
    asked = replace(asked, question=Question(ids, risk, per_cent / 100, most), foe=foe, foe_name=foes.name)
    _enqueue(by, key, table, Rehearsal.Kind.BALANCE, asked)


def _enqueue(by: Member, key: UUID, table: Table, kind: str, asked: Asked) -> None:
    """Check that the encounter can be rehearsed, and queue the job. A repeated key queues nothing."""
    require_referee(by)
    encounter = table.encounter
    if encounter.state != State.PREPARING:
        raise Refusal(STARTED)
    if not asked.party:
        raise Refusal("Add two sides, with figures, first.")
    snapshot = snapshot_of(table)
    on_board = staging.is_set_out(table) and not asked.off_board
    job = Job(snapshot, replace(asked, on_board=on_board), FIGHTS, str(encounter.pk) if on_board else "")
    job.setup().check(table.ruleset)
    enqueue(encounter, key, kind, worker.rehearse, job, job.asked, digest_of(snapshot))


def enqueue(
    encounter: Encounter, key: UUID, kind: str, task: "Task[[str, str], None]", job: Struct, asked: Struct, digest: str
) -> None:
    """Put a job in the line, with its row. The task is given the row's id and the job as JSON."""
    with transaction.atomic():
        # Held against its deletion, which would otherwise fail on the new row.
        get_or_not_found(Encounter.objects.select_for_update(no_key=True), pk=encounter.pk)
        queue.lock()
        if encounter.rehearsals.filter(key=key).exists():
            return
        queue.check_room_for(encounter.campaign_id)
        encounter.rehearsals.exclude(state=Rehearsal.State.DONE).delete()
        rehearsal_id = uuid4()
        Rehearsal.objects.create(
            id=rehearsal_id,
            task_id=task.enqueue(str(rehearsal_id), msgspec.json.encode(job).decode()).id,
            campaign_id=encounter.campaign_id,
            encounter=encounter,
            key=key,
            kind=kind,
            asked=as_json(asked),
            digest=digest,
        )


def cancel(by: Member, rehearsal_id: UUID) -> None:
    """Mark a rehearsal as cancelled. Its task sees this when it next reports its progress."""
    require_referee(by)
    queue.active().filter(campaign_id=by.campaign_id, pk=rehearsal_id).update(state=Rehearsal.State.CANCELLED)


def use_number(by: Member, key: UUID, encounter_id: UUID, rehearsal_id: UUID, number: int) -> None:
    """Give the encounter as many foes as one point of a balance had."""

    def decide(member: Member) -> Iterator[Outcome]:
        arrangement = open_arrangement(member, encounter_id)
        table = arrangement.table
        curves = rehearsals_of(table.encounter).filter(kind=Rehearsal.Kind.BALANCE, state=Rehearsal.State.DONE)
        row = get_or_not_found(curves, pk=rehearsal_id)
        if not arrangement.preparing:
            raise Refusal(STARTED)
        if row.digest != digest_of(snapshot_of(table)):
            raise Refusal("The encounter has changed since this was worked out. Balance it again.")
        if number not in msgspec.json.decode(row.result, type=Curve).points:
            raise Refusal("Choose one of the numbers that were tried.")
        asked = msgspec.convert(row.asked, Asked)
        rows = kinds_of_foe(table, asked.party)[asked.foe].rows
        last, more = rows[-1], number - len(rows)
        if not more:
            return
        for each in reversed(rows[number:]):
            arrangement.remove(each)
        if more > 0 and last.character.type:
            side = arrangement.side(last.side_id)
            hidden = table.is_concealed(last)
            added = arrangement.add_extras(last.character.type, more, side, hidden=hidden, revealed=last.revealed)
            place_beside(arrangement, added, last)
        yield arrangement.outcome()
        # The curve is about every number of these foes, so it is as true as it was.
        curves.filter(pk=row.pk).update(digest=digest_of(snapshot_of(Table.of(member, encounter_id))))

    record(by, key, decide)

"""Keeping each table's `Wait` and `Turn` rows in step with it, after every request."""

from collections.abc import Sequence
from uuid import UUID

from campaigns.log.talk import TALK_KEYS
from campaigns.models import Entry, Member
from campaigns.notices.kinds import Kind
from campaigns.notices.outbox import notify
from encounters.models import Encounter, State, Turn, Wait
from encounters.state.players import done_at, players_at, still_to_play
from encounters.state.scripts import encounters_by_post
from encounters.state.table import Table


def keep_tables_waiting(member: Member, key: UUID, entries: Sequence[Entry]) -> None:
    """Note who is now awaited at each table that is played by post. It is the last sequel to the log."""
    campaign = member.campaign
    if all(entry.kind in TALK_KEYS for entry in entries) or not (ids := encounters_by_post(campaign)):
        return
    for encounter in campaign.encounters.filter(pk__in=ids).select_related("adventure"):
        _note_wait(encounter, member)


def _note_wait(encounter: Encounter, by: Member) -> None:
    table = Table(encounter) if encounter.pace.by_post and encounter.state == State.RUNNING else None
    if table is None or not players_at(table):
        Wait.objects.filter(encounter=encounter).delete()
        return
    move = done_at(table).since or encounter.move
    wait, _ = Wait.objects.get_or_create(encounter=encounter, defaults={"move": move})
    if wait.move != move:
        wait.turns.all().delete()
    wait.move, wait.at_ease = move, table.at_ease
    wait.save()
    _note_turns(wait, _awaited(table), by)


def _awaited(table: Table) -> list[Member]:
    """Return the players who are still to play or, once there are none, the referees."""
    if (players := still_to_play(table)) or table.encounter.unrefereed:
        return players
    return [each for each in table.members or () if each.is_referee]


def _note_turns(wait: Wait, awaited: Sequence[Member], by: Member) -> None:
    """End the turns of those who are no longer awaited, and begin one for each who now is."""
    turns = {each.member_id: each for each in wait.turns.all()}
    wait.turns.exclude(member__in=awaited).update(is_over=True)
    for member in awaited:
        turn = turns.get(member.pk)
        if turn and not turn.is_over:
            continue
        if turn and member != by:  # it is a new turn, unless they have only taken back their Done
            turn.delete()
            turn = None
        turn = turn or Turn(wait=wait, member=member)
        turn.is_over = False
        turn.save()
        notify(Kind.TURN, [member.pk], key=str(turn.pk), path=turn.get_absolute_url())

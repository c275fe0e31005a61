"""After every request, each table that is played by post goes on as far as it can, and notes whom it waits for."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from campaigns.log.talk import TALK_KEYS
from campaigns.log.undoing import UNDO_AND_REDO_KEYS, UNDO_ENTRY
from campaigns.models import Entry, Member
from campaigns.notices.kinds import Kind
from campaigns.notices.outbox import asking_for, notify
from encounters.access import boards_of
from encounters.models import Encounter, Figure, HeldOrder, Presence, State, Turn, Wait
from encounters.post.clock import start_clock
from encounters.post.going_on import PostRun
from encounters.state.narrator import narrator_at
from encounters.state.players import has_foes_in_view, players_at, still_to_play, turn_move
from encounters.state.scripts import encounters_by_post
from encounters.state.table import Table


def keep_tables_waiting(member: Member, key: UUID, entries: Sequence[Entry]) -> None:
    """Go on with the tables that are played by post, and note who is then awaited. It is the last sequel to the log."""
    campaign = member.campaign
    if all(entry.kind in TALK_KEYS for entry in entries) or not (ids := encounters_by_post(campaign)):
        return
    encounters = campaign.encounters.filter(pk__in=ids).select_related("adventure")
    mid_fight: set[UUID] = set()
    if not any(entry.kind in UNDO_AND_REDO_KEYS for entry in entries):  # it would do at once what was taken back
        running = {each.pace: each for each in encounters.filter(state=State.RUNNING) if each.pace.by_post}
        for one in running.values():
            boards = boards_of(one.adventure) if one.adventure else campaign.encounters.filter(pk=one.pk)
            run = PostRun(narrator_at(one), key, boards, entries)
            run.go_on(entries)
            mid_fight |= run.mid_fight
    played = Figure.objects.filter(encounter=OuterRef("pk"), presence=Presence.PRESENT).exclude(
        character__controller=None
    )
    for encounter in encounters.filter(Q(Exists(played), state=State.RUNNING) | Q(wait__isnull=False)):
        # What players cannot read must not show by the clock.
        known = [each for each in entries if each.place == encounter.pk and (each.for_everyone or each.for_members)]
        _note_wait(encounter, member, known, began_with_foes=encounter.pk in mid_fight)


def _note_wait(encounter: Encounter, by: Member, entries: Sequence[Entry], *, began_with_foes: bool) -> None:
    table = Table(encounter) if encounter.pace.by_post and encounter.state == State.RUNNING else None
    if table is None or not players_at(table):
        Wait.objects.filter(encounter=encounter).delete()
        if encounter.state != State.PAUSED:
            encounter.held_orders.all().delete()
        return
    move, players = turn_move(table), still_to_play(table)
    wait, _ = Wait.objects.get_or_create(encounter=encounter, defaults={"move": move})
    is_new, is_undone = wait.move != move, any(each.kind == UNDO_ENTRY.key for each in entries)
    if is_new:
        wait.turns.all().delete()
        encounter.held_orders.exclude(move=move).delete()
    if not players:
        encounter.held_orders.filter(due=HeldOrder.ALL_DUE).delete()
    if is_new or is_undone or (wait.at_ease and not table.at_ease):
        wait.until = None
    if entries and not by.removed_at:  # a person's request, and not the clock's
        wait.unattended = 0
    wait.encounter, wait.move, wait.at_ease = encounter, move, table.at_ease
    wait.had_foes = began_with_foes or (wait.had_foes and not is_new) or has_foes_in_view(table)
    if players and wait.until is None and encounter.pace.wait_minutes and not wait.is_deserted:
        start_clock(wait, encounter.pace.wait_minutes)
    wait.save()
    needs_referee = not encounter.unrefereed and (wait.is_deserted or not players)
    referees = [each for each in table.members or () if each.is_referee and needs_referee]
    _note_turns(wait, list(dict.fromkeys([*players, *referees])), by)


def _note_turns(wait: Wait, awaited: Sequence[Member], by: Member) -> None:
    """End the turns of those who are no longer awaited, and begin one for each who now is."""
    turns = {each.member_id: each for each in wait.turns.all()}
    wait.turns.exclude(member__in=awaited).update(is_over=True)
    begun = [each for each in awaited if each.pk not in turns or turns[each.pk].is_over]
    if not begun:
        return
    # Each has a new turn, but for one who has only taken back their Done.
    wait.turns.filter(member__in=begun).exclude(member=by).delete()
    resumed = [turns[by.pk]] if by in begun and by.pk in turns else []
    if resumed:
        wait.turns.filter(member=by).update(is_over=False)
    new = Turn.objects.bulk_create(Turn(wait=wait, member=each) for each in begun if each != by or not resumed)
    asking = asking_for(Kind.TURN, [each.pk for each in begun])
    for turn in [*resumed, *new]:
        notify(Kind.TURN, asking & {turn.member_id}, key=str(turn.pk), path=turn.get_absolute_url())

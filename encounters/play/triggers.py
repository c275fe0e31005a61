"""Setting triggers off, and firing those that fire by themselves.

A hook sees every outcome on its way into the log, whichever service made it, and adds the triggers that it sets off to
its changes. So they are undone with it, and a retry, which records nothing, sets nothing off.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from uuid import UUID, uuid4

from msgspec.structs import replace

from campaigns.log.changes import Add, Change
from campaigns.log.recording import Outcome
from campaigns.log.undoing import BATCH_KEY
from campaigns.models import Campaign, Member
from encounters.models import Encounter, State
from encounters.play import services
from encounters.play.consent import Held
from encounters.play.errands import LATER
from encounters.play.holding import hold
from encounters.play.orders import Order
from encounters.play.outcomes import EVENTS_KEY
from encounters.state.draft import Draft
from encounters.state.following import Follower
from encounters.state.narrator import narrator_at, signed
from encounters.state.progress import set_progress
from encounters.state.scripts import encounters_with_triggers, script_of
from encounters.state.table import Table
from rules.adventure.happening import Happen
from rules.adventure.script import firing_key
from rules.adventure.watching import set_off
from rules.adventure.words import trigger_title
from rules.dice.sources import TypedDice
from rules.engine.actions import FigureAction
from rules.engine.explain import Line
from rules.engine.play import AnyPlay, Play
from rules.engine.progress import Event, Firing
from rules.refusal import Refusal

MAX_FIRED = 50  # by themselves in one request. Any more wait in the Due strip
MAX_NAMED = 5  # of the triggers that one entry sets off


class Watch:
    """One request's watch over a campaign's triggers. It keeps a table of its own in step with each outcome."""

    def __init__(self, campaign: Campaign) -> None:
        self.watched = encounters_with_triggers(campaign)
        self.followers: dict[UUID, Follower] = {}
        self.to_fire: dict[UUID, deque[str]] = {}  # by encounter, the ids of the firings that need no referee
        self.fired = 0
        self.batch = ""  # which those share with what set them off
        self.with_errands: deque[Outcome] = deque()  # that are still to be run
        self.cause: Outcome | None = None  # the one whose errands are being run

    def see(self, outcome: Outcome) -> Outcome:
        """Return an outcome with the triggers that it sets off."""
        if LATER in outcome.data:
            self.with_errands.append(outcome)
        if any(change.field == "presence" for change in outcome.changes):  # of a row that may be new
            self.followers.clear()
        concerned = [each for each, state, adventure in self.watched if _may_concern(outcome, each, state, adventure)]
        for encounter_id, follower in self.followers.items():
            if encounter_id not in concerned:
                follower.follow(outcome.changes)
        for encounter_id in concerned:
            outcome = self._see_at(self._follower(encounter_id), outcome)
        if not (self.batch or any(self.to_fire.values())):
            return outcome
        self.batch = outcome.data.get(BATCH_KEY) or self.batch or uuid4().hex
        return replace(outcome, data={**outcome.data, BATCH_KEY: self.batch})

    def _follower(self, encounter_id: UUID) -> Follower:
        """Return an encounter as the log has it so far. The service's own rows already hold the new outcome."""
        if encounter_id not in self.followers:
            encounter = Encounter.objects.select_related("campaign", "adventure").get(pk=encounter_id)
            self.followers[encounter_id] = Follower(Table(encounter))
        return self.followers[encounter_id]

    def _see_at(self, follower: Follower, outcome: Outcome) -> Outcome:
        table = follower.table
        before = table.scene if table.in_play or table.encounter.under_way else None
        follower.follow(outcome.changes)
        if not table.in_play:
            return outcome
        script, play = script_of(table), _as_play(table, outcome)
        command = (self.cause or outcome).data.get("command")
        firing = command.firing if isinstance(command, Happen) else None
        chain = (*firing.chain, firing.trigger) if firing else ()
        progress = set_off(script, before, play, _actors(command), chain)
        new = [each for each in progress.waiting if each not in table.scene.progress.waiting]
        if not new:
            return outcome
        all_fire = table.encounter.triggers_fire or table.encounter.unrefereed
        by_itself = [each for each in new if all_fire or script.triggers[each.trigger].by_itself]
        self.to_fire.setdefault(table.encounter.pk, deque()).extend(each.id for each in by_itself if not each.loop)
        story, draft = replace(outcome.story, lines=(*outcome.story.lines, *_lines(table, new))), Draft()
        set_progress(draft, table.encounter, progress)
        table.read_again(())
        return replace(outcome, story=story, changes=[*outcome.changes, *draft.changes])


def _may_concern(outcome: Outcome, encounter_id: UUID, state: str, adventure_id: UUID | None) -> bool:
    """Return whether an outcome is at an encounter's table, or changes its clock, its flags or its figures' goods."""
    if outcome.place == encounter_id:
        return outcome.chained or state != State.PREPARING
    if state == State.BETWEEN and outcome.place is None and any(each.store == "kit" for each in outcome.changes):
        return True
    shared = (each.field == "hour" or each.subject == str(adventure_id) for each in outcome.changes)
    return state in (State.RUNNING, State.BETWEEN) and any(shared)


def _as_play(table: Table, outcome: Outcome) -> AnyPlay:
    """Return the table's scene as the play of an outcome, with the paths that were taken and what was reported."""
    play: AnyPlay = Play(table.scene, TypedDice())
    if outcome.place == table.encounter.pk:
        travels = (cue for cue in reversed(outcome.story.cues) if cue.kind == "travel")
        play.trails = {cue.who: cue.path for cue in travels}  # a figure's first cue has its whole path
        play.events = [*outcome.data.get(EVENTS_KEY, ()), *_coins_taken(table, outcome.changes)]
    return play


def _coins_taken(table: Table, changes: Sequence[Change]) -> Iterator[Event]:
    """Report each figure that has gained coins which did not come from its own side."""
    figures, by_side = table.scene.figures, Counter[str]()
    paid = [each for each in changes if isinstance(each, Add) and each.field == "coins" and each.subject in figures]
    for change in paid:
        by_side[figures[change.subject].side] += change.amount
    for change in paid:
        if change.amount > 0 and by_side[figures[change.subject].side] > 0:
            yield Event("takes", change.subject)


def _actors(command: object) -> Sequence[str]:
    if isinstance(command, Happen):
        return command.setting.actors
    return command.actors if isinstance(command, FigureAction) else ()


def _lines(table: Table, firings: Sequence[Firing]) -> Iterator[Line]:
    """Yield the lines that tell the referee what was set off, and of any loop."""
    script = script_of(table)
    names = script.names(table.scene)
    for firing in sorted(firings, key=lambda each: not each.loop)[:MAX_NAMED]:
        title = trigger_title(script.triggers[firing.trigger], names)
        text = script.loop_words(firing, names) if firing.loop else f"This sets off a trigger: {title}"
        yield Line("{text}", values={"text": text}, secret=True, minor=True)


def watch_for_triggers(campaign: Campaign, outcome: Outcome) -> Outcome:
    """Add to an outcome the triggers that it sets off. It is a hook on every outcome."""
    if not (outcome.changes or EVENTS_KEY in outcome.data or LATER in outcome.data):
        return outcome
    if Watch not in campaign.under_lock:
        campaign.under_lock[Watch] = Watch(campaign)
    watch: Watch = campaign.under_lock[Watch]
    return watch.see(outcome)


def fire_by_themselves(member: Member, follower: Follower) -> Iterator[Outcome]:
    """Fire those triggers at a table that this request has set off and that need no referee, and follow them.

    It is done at the end of every request. A service that makes many moves in one can call it between them.
    """
    watch: Watch | None = member.campaign.under_lock.get(Watch)
    table = follower.table
    waiting = watch.to_fire.get(table.encounter.pk) if watch else None
    while watch and waiting and table.in_play and watch.fired < MAX_FIRED:
        firing_id, watch.fired = waiting.popleft(), watch.fired + 1
        if firing := next((each for each in table.scene.progress.waiting if each.id == firing_id), None):
            order = Order(script_of(table).command_for(firing, table.scene), batch=watch.batch)
            with suppress(Refusal):  # it then waits for the referee. A refusal would betray it
                try:
                    yield from follower.follow_each(signed(table, services.carry_out(member, table, order)))
                except Held as held:
                    hold(narrator_at(table.encounter), table, order, held.players, firing_key(firing))

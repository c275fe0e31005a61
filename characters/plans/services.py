"""Making, ordering and cancelling plans, and the referee's say in them."""

from collections.abc import Collection, Iterator
from uuid import UUID

from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.batches import as_one_line
from campaigns.log.changes import Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.models import Campaign, Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from characters.access import access_character
from characters.goods import holders
from characters.models import Character
from characters.outcomes import line_about
from characters.plans.loading import activity_of, changes_to_adopt, task_of
from characters.plans.models import Plan
from characters.plans.planner import NextPlan, Planner
from characters.plans.reports import REPORT_ENTRY, outcome_of_plans
from rules.engine.explain import Line
from rules.engine.fields import Values
from rules.interface.calendar import length_words
from rules.interface.plans import Activity
from rules.plans.queue import answer_lines
from rules.refusal import Refusal

PLAN_ENTRY = EntryKind("downtime_plan", LogFilter.TIME)

GONE = "That plan has ended or been cancelled, so nothing was done."


def kind_named(campaign: Campaign, key: str) -> type[Activity]:
    """Return one of the rule set's activities, or raise `NotFound`."""
    if kind := campaign.ruleset.plans.activities.get(key):
        return kind
    raise NotFound


def add_plan(by: Member, key: UUID, character_id: UUID, kind: str, values: Values) -> list[Entry]:
    """Put a plan at the end of a character's queue. One that the referee makes needs no approval."""

    def decide(member: Member) -> Iterator[Outcome]:
        character = access_character(member, character_id, to_change=True)
        coming = NextPlan(member, character)
        task = coming.consider(kind_named(member.campaign, kind), values)
        assert task.terms
        plan = Plan.objects.create(
            character=character,
            author=member,
            kind=kind,
            answers=as_json(task.activity),
            name=task.name,
            position=max((each.position for each in coming.planner.queue(character)), default=-1) + 1,
            approved=member.is_referee,
        )
        time = length_words(task.terms.hours)
        lines = [line_about(character, "{who} plans to spend {time} {name}", time=time, name=task.name)]
        if words := task.activity.own_words:
            lines.append(_private(character, "{text}", text=words))
        yield outcome_of_plans(PLAN_ENTRY, character, lines, column_changes(plan, state=Plan.State.WAITING))

    return record(by, key, decide)


def _private(character: Character, text: str, /, **values: object) -> Line:
    """Return a line for the character's player and the referee."""
    return replace(line_about(character, text, secret=False, **values), gives_away=(str(character.pk),))


def _in_queue(member: Member, character_id: UUID, plan_id: UUID) -> tuple[Planner, Plan, list[Change]]:
    """Return an open plan that the member may change, with its planner and the changes that must come first."""
    character = access_character(member, character_id, to_change=True)
    planner = Planner(member.campaign, [character])
    queue = planner.queue(character)
    plan = next((each for each in queue if each.pk == plan_id), None)
    if plan is None:
        get_or_not_found(character.plans, pk=plan_id)
        raise Refusal(GONE)
    return planner, plan, changes_to_adopt(member.campaign, queue[0], planner.figures[str(character.pk)])


def move_plan(by: Member, key: UUID, character_id: UUID, plan_id: UUID, *, earlier: bool) -> list[Entry]:
    """Change a plan's place with its neighbour's, unless that would make a plan impossible."""

    def decide(member: Member) -> Iterator[Outcome]:
        planner, plan, changes = _in_queue(member, character_id, plan_id)
        character, queue = plan.character, planner.queue(plan.character).copy()
        index = queue.index(plan)
        other = index - 1 if earlier else index + 1
        if not 0 <= other < len(queue):
            raise Refusal(f"That plan is {'first' if earlier else 'last'} already.")
        queue[index], queue[other] = queue[other], queue[index]
        doomed = {task.id for task in planner.forecast(character).tasks if task.problem}
        for task in planner.forecast(character, [task_of(member.campaign, each) for each in queue]).tasks:
            if task.problem and task.id not in doomed:
                raise Refusal(f"In that order, {character} could not begin {task.name}. {task.problem.message}")
        for position, each in enumerate(queue):
            changes += column_changes(each, position=position)
        first, second = queue[min(index, other)], queue[max(index, other)]
        line = line_about(character, "{who} puts {first} before {second}", first=first.name, second=second.name)
        yield outcome_of_plans(PLAN_ENTRY, character, [replace(line, minor=True)], changes)

    return record(by, key, decide)


def cancel_plan(by: Member, key: UUID, character_id: UUID, plan_id: UUID, reason: str = "") -> list[Entry]:
    """Take a plan out of its queue, returning the cost of the days not yet begun.

    If it is the referee who ends a player's plan, the player gets a report, with any `reason`.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        _, plan, changes = _in_queue(member, character_id, plan_id)
        character, campaign = plan.character, member.campaign
        changes += column_changes(plan, state=Plan.State.CANCELLED)
        declines = member.is_referee and character.controller_id not in (None, member.pk)
        text = "The referee calls off {who}'s plan of {name}" if declines else "{who} gives up the plan of {name}"
        lines = [line_about(character, text, name=plan.name)]
        if declines and reason:
            lines.append(_private(character, "The referee says: {text}", text=reason))
        if refund := task_of(campaign, plan).refund:
            changes.append(holders.credit(character, refund))
            lines.append(line_about(character, "{who} gets back {sum}", sum=campaign.ruleset.money(refund)))
        yield outcome_of_plans(REPORT_ENTRY if declines else PLAN_ENTRY, character, lines, changes)

    return record(by, key, decide)


def approve_plans(by: Member, key: UUID, plan_ids: Collection[UUID]) -> list[Entry]:
    """Approve plans, so that they go ahead and what they give needs no request."""

    def approvals(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        plans = Plan.objects.filter(pk__in=plan_ids, character__campaign=member.campaign, state__in=Plan.OPEN)
        unapproved = list(plans.filter(approved=False).select_related("character__party"))
        if not unapproved:
            raise Refusal("No such plan is waiting for approval, so nothing was done.")
        for plan in unapproved:
            line = line_about(plan.character, "The referee approves {who}'s plan of {name}", name=plan.name)
            outcome = outcome_of_plans(PLAN_ENTRY, plan.character, [line], column_changes(plan, approved=True))
            yield replace(outcome, followed=True)

    return record(by, key, lambda member: as_one_line(approvals(member), key.hex, "The referee approves plans"))


def access_plan(referee: Member, character_id: UUID, plan_id: UUID) -> Plan:
    """Return a plan that has a row, to a referee only."""
    require_referee(referee)
    character = access_character(referee, character_id)
    return get_or_not_found(character.plans.exclude(state=Plan.State.VOID), pk=plan_id)


def answer_plan(by: Member, key: UUID, character_id: UUID, plan_id: UUID, answer: str) -> list[Entry]:
    """Say what comes of a project. Its player is told when it is done, or now if it is done already."""

    def decide(member: Member) -> Iterator[Outcome]:
        plan = access_plan(member, character_id, plan_id)
        character, activity = plan.character, activity_of(member.campaign, plan)
        if not activity.is_answered or plan.state not in (*Plan.OPEN, Plan.State.DONE):
            raise Refusal("That plan takes no answer.")
        if not answer:
            raise Refusal("Say what comes of it.", "answer")
        if changes := column_changes(plan, answer=answer):
            headline = line_about(character, "The referee answers {who}'s project")
            lines = [headline, *answer_lines(str(character.pk), activity, answer)]
            if plan.state == Plan.State.DONE:
                yield outcome_of_plans(REPORT_ENTRY, character, lines, changes)
            else:
                yield outcome_of_plans(PLAN_ENTRY, character, [replace(each, secret=True) for each in lines], changes)

    return record(by, key, decide)


def give_die(by: Member, key: UUID, character_id: UUID, plan_id: UUID, face: int | None) -> list[Entry]:
    """Keep a real die for the throw that will end a plan. With None, the server is to throw it."""

    def decide(member: Member) -> Iterator[Outcome]:
        plan = access_plan(member, character_id, plan_id)
        die = activity_of(member.campaign, plan).die
        if die is None or plan.state not in Plan.OPEN:
            raise Refusal("That plan has no throw to come.")
        if changes := column_changes(plan, face=None if face is None else die.read(face)):
            text = (
                "The server is to throw for {who}'s {name}" if face is None else "A {face} is kept for {who}'s {name}"
            )
            line = line_about(plan.character, text, secret=True, name=plan.name, face=face)
            yield outcome_of_plans(PLAN_ENTRY, plan.character, [line], changes)

    return record(by, key, decide)

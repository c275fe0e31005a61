"""Carrying out the characters' plans as time passes, and reporting on them."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import asdict, replace

from campaigns.database.json_values import as_json
from campaigns.log.changes import column_changes
from campaigns.log.recording import Outcome
from characters.amendments.intent import Amendment, card_amendment
from characters.models import Character, Hire, Proposal
from characters.outcomes import line_about
from characters.plans.loading import amenities_of, is_away, is_inherited, open_plans, store_inherited, task_of
from characters.plans.models import Plan
from characters.plans.reports import REPORT_ENTRY, outcome_of_plans
from encounters.play.passage import Passage
from encounters.play.timekeepers import Timekeeper
from rules.engine.explain import listed
from rules.engine.scene import AnyFigure
from rules.interface.calendar import HOURS_A_DAY, length_words
from rules.interface.healing import Span
from rules.interface.plans import Setting
from rules.plans.queue import Queue, Request


class Worker:
    """One character whose plans are being carried out."""

    def __init__(self, passage: Passage, character: Character, plans: list[Plan]) -> None:
        campaign, self.id = passage.campaign, str(character.pk)
        self.character, self.plans = character, plans
        self.first, self.first_coins = passage.play[self.id], passage.purses.held_by(character)
        tasks = [task_of(campaign, plan) for plan in plans]
        self.queue = Queue(self.id, tasks, self.first_coins, campaign.calendar.day_words)
        self.watched = [self.id, *{each for task in tasks for each in task.activity.helpers}]
        self.seen: list[AnyFigure | None] = []  # those figures, as they were when its queue was last attended to
        self.due: int | None = passage.hour


class PlanKeeper(Timekeeper):
    """Runs each character's queue. It pauses when a plan gains or ends, and when someone whom it needs has changed."""

    order = 40

    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        figures = passage.play.scene.figures
        everyone = (passage.table.character(each) for each in figures)
        characters = {each.pk: each for each in everyone if each.role == Character.Role.CHARACTER}
        queues = open_plans(passage.campaign, characters.values(), figures)
        # Dice fall in the order in which the characters were made, at whichever table they are.
        in_order = sorted(queues, key=lambda each: (characters[each].created_at, each))
        for plans in queues.values():
            self._adopt(plans[0])
        self.workers = [Worker(passage, characters[each], queues[each]) for each in in_order]

    def _adopt(self, plan: Plan) -> None:
        passage, figure_id = self.passage, str(plan.character_id)
        campaign = passage.campaign
        if is_inherited(plan) and (old := campaign.ruleset.plans.inherited(passage.play[figure_id], campaign.rules)):
            passage.draft.add(*store_inherited(plan))
            passage.play.set_status(figure_id, **asdict(old.status))

    def _is_due(self, worker: Worker) -> bool:
        scene = self.passage.play.scene
        if worker.due is not None and worker.due <= scene.hour:
            return True
        return worker.queue.current is not None and worker.seen != [*map(scene.figures.get, worker.watched)]

    def next_pause(self) -> int | None:
        if any(map(self._is_due, self.workers)):
            return self.passage.hour
        return min((worker.due for worker in self.workers if worker.due is not None), default=None)

    def pause(self) -> Iterable[Outcome]:
        passage = self.passage
        setting = self._setting()
        # What would begin as the time ends is left for the next, so that its player can still change it.
        starts = passage.hour < passage.until and not passage.stopped_for
        for worker in filter(self._is_due, self.workers):
            queue, held = worker.queue, passage.purses.held_by(worker.character)
            elsewhere = passage.fixed_spans.get(worker.id, ())
            if is_away(passage.campaign, worker.character):
                elsewhere = (*elsewhere, Span(doing="travelling"))
            queue.coins = held
            queue.attend(setting, passage.play, None if passage.is_preview else passage.dice, elsewhere, starts=starts)
            self._settle_purse(worker, held)
            passage.spend(worker.id, queue.spans)
            worker.seen, worker.due = [*map(passage.play.scene.figures.get, worker.watched)], self._next_hour(worker)
        return ()

    def _setting(self) -> Setting:
        campaign = self.passage.campaign
        return Setting(campaign.ruleset, self.passage.play.scene, amenities_of(campaign))

    def _next_hour(self, worker: Worker) -> int | None:
        """Return when the queue next needs attention. One who pays hirelings out of a wage gets it day by day."""
        to_wage, hour = worker.queue.hours_to_wage, worker.queue.next_hour
        if hour is not None and to_wage and worker.character.pk in self._employers:
            return min(hour, self.passage.hour + to_wage)
        return hour

    @cached_property
    def _employers(self) -> set[object]:
        hires = Hire.objects.filter(employer__campaign=self.passage.campaign, character__archived=False)
        return set(hires.values_list("employer", flat=True))

    def over(self, start: int, end: int) -> None:
        for worker in self.workers:
            if worker.queue.current:
                held = worker.queue.coins
                worker.queue.elapse(end - start)
                self._settle_purse(worker, held)

    def _settle_purse(self, worker: Worker, held: int) -> None:
        """Pass on to the purse what the queue's coins have changed by."""
        if difference := worker.queue.coins - held:
            self.passage.purses.change(worker.character, difference)

    def before_entry(self) -> None:
        draft, proposals = self.passage.draft, []
        for worker in self.workers:
            plans = {str(plan.pk): plan for plan in worker.plans}
            for task in worker.queue.tasks:
                plan = plans[task.id]
                if (plan.state, plan.done, plan.credited) != (task.state, task.done, task.credited):
                    values = {
                        "state": task.state,
                        "terms": as_json(task.terms),
                        "done": task.done,
                        "credited": task.credited,
                    }
                    draft.add(*column_changes(plan, **values))
                    vars(plan).update(values)
            for request in worker.queue.requests:
                author_id = plans[request.task.id].author_id or self.passage.member.pk
                proposals.append(
                    Proposal(character=worker.character, author_id=author_id, **as_json(self._ask(request)))
                )
            worker.queue.requests.clear()
        for proposal in Proposal.objects.bulk_create(proposals):
            draft.add(*column_changes(proposal, state=Proposal.State.WAITING))

    def _ask(self, request: Request) -> Amendment:
        """Return what the referee is asked to approve."""
        campaign, task = self.passage.campaign, request.task
        assert task.terms
        spent = [campaign.ruleset.money(task.terms.cost)] if task.terms.cost else []
        spent += [campaign.ruleset.trade.some(*each) for each in request.used_up.items()]
        reason = f"it took {listed([length_words(task.terms.hours), *spent])}"[:120]
        if advance := task.activity.advance:
            return Amendment(advance=advance[0], advance_steps=advance[1], advance_is_free=True, reason=reason)
        amendment = card_amendment(campaign, request.before, replace(request.before, card=request.card))
        return replace(amendment, items=request.items, reason=reason)

    def finish(self) -> Iterator[Outcome]:
        """Report to each who has news, or has had a day or more go by."""
        passage, setting, hours = self.passage, self._setting(), self.passage.hour - self.passage.start
        words = passage.campaign.calendar.day_words
        for worker in self.workers:
            queue = worker.queue
            if not queue.lines and hours < HOURS_A_DAY:
                continue
            queue.close(setting)
            self._sum_up(setting, worker)
            text = "{who}'s downtime, from {since} to {until}"
            headline = line_about(worker.character, text, since=words(passage.start), until=words(passage.hour))
            yield outcome_of_plans(REPORT_ENTRY, worker.character, [headline, *queue.lines])

    def _sum_up(self, setting: Setting, worker: Worker) -> None:
        """End a report with the character's health and purse, if the one was poor or the other has changed."""
        campaign, queue = self.passage.campaign, worker.queue
        healing, figure = setting.healing, self.passage.play[worker.id]
        if healing and healing.hurt(worker.first, campaign.rules) and not campaign.ruleset.trade.is_dead(figure):
            hurt = healing.hurt(figure, campaign.rules)
            queue.say("{who} is not yet fit: {hurt}" if hurt else "{who} is fit again", hurt=hurt)
        if (coins := self.passage.purses.held_by(worker.character)) != worker.first_coins:
            queue.say("{who} now has {sum}", sum=campaign.ruleset.money(coins))

"""The form for an action, which both the panel and a submission fill in."""

from collections.abc import Callable
from uuid import UUID

from django.utils.datastructures import MultiValueDict

from campaigns.models import Member
from campaigns.web.questions import Questions
from encounters.play import services
from encounters.play.offers import Offer, require_offer
from encounters.play.orders import DESPITE_FIGHTS, Answered, Order, Questionnaire, check_not_repeated
from encounters.play.shared_questions import SharedQuestionnaire
from encounters.state.table import Table
from encounters.table.panel.parsing import PanelRequest
from rules.refusal import Refusal


def submit(
    by: Member, key: UUID, encounter_id: UUID, request: PanelRequest, inspect: Callable[["OrderForm"], None]
) -> list[str]:
    """Carry out a submitted form. Return why any of several figures could not do its part.

    `inspect` is given the form under the campaign's lock, before it is judged, and may refuse it.
    """

    def make_orders(member: Member, table: Table) -> list[Order]:
        return read_orders(member, table, request, inspect)

    if len(request.actors) > 1:
        return services.act_together(by, key, encounter_id, make_orders)
    services.act(by, key, encounter_id, lambda member, table: make_orders(member, table)[0])
    return []


def read_orders(
    member: Member, table: Table, request: PanelRequest, inspect: Callable[["OrderForm"], None] = lambda form: None
) -> list[Order]:
    """Return the orders that a submitted form makes, or refuse it. One figure, or none, makes exactly one."""
    submission = request.submission
    assert submission is not None
    offer = require_offer(member, table, request.actors, request.action or "", submission.move)
    form = OrderForm(member, table, offer, request.answers, submitted=True)
    inspect(form)
    if not form.is_valid():
        raise Refusal("")  # the form says what is wrong
    if not form.answered.commands:
        raise Refusal("None of them can do that, so nothing was done.")
    check_not_repeated(form.answered.repeat_guard, submission.repeat_guard)
    secret = bool(form.values.get("in_secret"))
    return [Order(command, secret, submission.typed) for command in form.answered.commands]


class OrderForm(Questions):
    """An action's questions, the answers so far, and what they make once all can be read.

    Until it is submitted, a field that was left alone keeps up with the table. Then it means exactly what it showed.
    """

    def __init__(
        self, member: Member, table: Table, offer: Offer, answers: dict[str, list[str]] | None, *, submitted: bool
    ) -> None:
        kind = SharedQuestionnaire if offer.to_several else Questionnaire
        questionnaire = kind(member, table, offer.action, offer.able)
        data = None if answers is None else MultiValueDict(answers)
        follow = offer.action.edits or not submitted
        super().__init__(questionnaire.ask, data, follow=follow, chips=True, forgiving=not submitted)
        if submitted:
            self._check_complete()
        self.answered = Answered() if self.unreadable else questionnaire.conclude(self.values)
        # That an edit in which nothing is changed yet would do nothing is no news.
        self.is_untouched_edit = offer.action.edits and not self.shown

    def _check_complete(self) -> None:
        if self.values.get("bonus") and not self.values.get("reason"):
            self.add_error("reason", "Say what the modifier is for.")
        if DESPITE_FIGHTS in self.fields and not self.values.get(DESPITE_FIGHTS):
            self.add_error(DESPITE_FIGHTS, "Agree to this, or finish the fight first.")

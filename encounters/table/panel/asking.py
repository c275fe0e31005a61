"""Ask the rules: who is selected, what they are offered, what the action asks, and what the answers would do."""

from collections import Counter
from collections.abc import Sequence
from uuid import NAMESPACE_OID, uuid5

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.responses import add_refusal
from encounters.play.offers import Offer, offers_for, selected
from encounters.play.orders import Stale
from encounters.state.table import Table
from encounters.table.outlook import Outlook, outlook_for
from encounters.table.panel.order_form import OrderForm
from encounters.table.panel.parsing import PanelRequest
from rules.engine.secrecy import sees
from rules.refusal import Refusal


class PanelState(Struct, frozen=True):
    """What the rules say to a `PanelRequest`."""

    request: PanelRequest  # with the figures and the action that can in fact be shown
    offers: Sequence[Offer]
    chosen: Offer | None
    form: OrderForm | None = None  # None unless the chosen action can be done now
    outlooks: Sequence[Outlook] = ()  # one for each of the form's commands, or none if they would be refused
    obstacle: str = ""  # the refusal that submitting the form would meet


def ask_rules(viewer: Member, table: Table, wanted: PanelRequest, refusal: Refusal | None = None) -> PanelState:
    """Work out the panel that comes nearest to what is wanted. `refusal` is what submitting it has just met with."""
    actors = select_actors(viewer, table, wanted.actors)
    offers = offers_for(viewer, table, actors) if table.in_play else []
    chosen = choose_offer(table, actors, offers, wanted.action)
    request = _fit_request(wanted, actors, chosen.action.key if chosen else None)
    if chosen is None or chosen.why_not:
        return PanelState(request, offers, chosen)

    form = OrderForm(viewer, table, chosen, request.answers, submitted=refusal is not None)
    _mark_errors(form, refusal)
    outlooks, obstacle = foresee(viewer, table, chosen, form)
    return PanelState(request, offers, chosen, form, outlooks, "" if refusal else obstacle)


def foresee(viewer: Member, table: Table, offer: Offer, form: OrderForm) -> tuple[list[Outlook], str]:
    """Return the outlook of each of a form's commands, and the refusal that submitting it would meet."""
    try:
        return [outlook_for(viewer, table, command) for command in form.answered.commands], offer.why_wait
    except Refusal as foreseen:
        return [], offer.why_wait or ("" if form.is_untouched_edit else foreseen.message)


def select_actors(viewer: Member, table: Table, actors: tuple[str, ...]) -> tuple[str, ...]:
    """Keep several figures that the viewer controls, or one that they see. Failing that, a player gets their own."""
    if len(actors) > 1:
        actors = tuple(selected(viewer, table, actors))
        if len(actors) > 1:
            return actors
    if actors and actors[0] in table.figures and sees(reader_of(viewer), table.shown_cast, actors[0]):
        return actors
    return () if viewer.is_referee else _own_figure(viewer, table)


def _own_figure(viewer: Member, table: Table) -> tuple[str, ...]:
    """Select the first of a player's figures that can act, or else their first, if they have any."""
    scene, controlled = table.scene, table.controlled_by(viewer)
    own = [figure for figure in scene.figures.values() if figure.id in controlled]
    for figure in own:
        if not table.ruleset.play.first_action(scene, figure).why_not(scene, figure):
            return (figure.id,)
    return (own[0].id,) if own else ()


def choose_offer(table: Table, actors: Sequence[str], offers: Sequence[Offer], key: str | None) -> Offer | None:
    """Return the offer with this key, or else the one that the rules would put first for most of the figures."""
    for offer in offers:
        if offer.action.key == key:
            return offer
    if not actors or not offers:
        return None
    votes = Counter[object](table.ruleset.play.first_action(table.scene, table.scene[actor]) for actor in actors)
    return max(offers, key=lambda offer: votes[offer.action])


def _fit_request(wanted: PanelRequest, actors: tuple[str, ...], action: str | None) -> PanelRequest:
    """Put in the figures and the action that will be shown, and drop answers that were meant for others."""
    if (actors, action) == (wanted.actors, wanted.action):
        return wanted
    actors_suit = not wanted.actors or actors == wanted.actors or len(actors) > 1
    if wanted.answers is not None and action is not None and action == wanted.action and actors_suit:
        return replace(wanted, actors=actors)
    # The view and the stream must agree on the blank form's id, so it is derived from the old one.
    return PanelRequest(actors, action, form_id=uuid5(NAMESPACE_OID, repr((wanted.form_id, actors, action))).hex)


def _mark_errors(form: OrderForm, refusal: Refusal | None) -> None:
    """Show what a submission met with. Before one, do not call a question wrong for being unanswered."""
    if refusal is None:
        for name in list(form.errors):
            if not any(form.answers.getlist(name)):
                del form.errors[name]
    elif refusal.message and not isinstance(refusal, Stale):
        add_refusal(form, refusal)

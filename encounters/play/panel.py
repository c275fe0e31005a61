"""The action panel: who is selected, what they can do, and the form for doing it."""

from typing import Any
from uuid import NAMESPACE_OID, uuid4, uuid5

from django.http import QueryDict
from msgspec import Struct, field
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.log.story import reads_all, sees
from campaigns.models import Member
from campaigns.web import refuse
from characters.showing import ShownCard, show_face_up
from encounters.board.drawing import path_of
from encounters.play import orders
from encounters.play.outlook import outlook
from encounters.play.roster import show_figure
from encounters.table import Table
from rules.actions import Action, FigureAction
from rules.refusal import Refusal


class Tab(Struct, frozen=True):
    key: str
    label: str
    why_not: str
    chosen: bool


class Asked(Struct, frozen=True):
    """What a page wants its panel to show."""

    actor: str | None = None
    action: str | None = None
    answers: str | None = None  # so far, as the form sends them
    # Fields of one sitting keep what is typed in them when the panel is drawn again.
    sitting: str = field(default_factory=lambda: uuid4().hex)

    def settled(self, actor: str | None, action: str | None, *, keeping_answers: bool) -> "Asked":
        """As it could be shown. Each redrawing must agree on the sitting, so a new one is derived from the old."""
        if keeping_answers or (actor, action) == (self.actor, self.action):
            return replace(self, actor=actor, action=action)
        return Asked(actor, action, sitting=uuid5(NAMESPACE_OID, repr((self.sitting, actor, action))).hex)


def panel(viewer: Member, table: Table, asked: Asked, refusal: Refusal | None = None) -> dict[str, Any]:
    """`refusal` is what sending the answers met with."""
    cast, reader = table.shown_cast, reader_of(viewer)
    actor_id, data = asked.actor, None if asked.answers is None else QueryDict(asked.answers)
    if actor_id not in table.figures or not sees(reader, cast, actor_id or ""):
        data = None if actor_id else data
        actor_id = None if viewer.is_referee else _own_figure(viewer, table)
    actions = orders.actions_for(viewer, table, actor_id) if table.in_play else []
    action = next((each for each in actions if each.key == asked.action), None)
    if action is None:
        data = None
        action = table.ruleset.first_action(table.scene, table.scene[actor_id]) if actor_id and actions else None
    groups: dict[str, list[Tab]] = {}
    for each in actions:
        if each is not table.ruleset.end_move:
            groups.setdefault(each.group, []).append(
                Tab(each.key, each.label, _why_not(table, each, actor_id), each is action)
            )
    asked = asked.settled(actor_id, action.key if action else None, keeping_answers=bool(data))
    context: dict[str, Any] = {
        "asked": asked,
        "state": table.encounter.state,
        "move": table.encounter.move,
        "is_referee": viewer.is_referee,
        "between_fights": table.between_fights,
        "tabs": groups.pop("", []),
        "groups": groups,
        "sitting": asked.sitting,
    }
    if actor_id:
        context["figure"] = show_figure(viewer, table, cast, actor_id)
        if reads_all(reader, cast, [actor_id]):
            context["card"] = _card(viewer, table, actor_id)
    if action:
        context |= _asking(viewer, table, action, actor_id, data, refusal)
    return context


def _asking(
    viewer: Member,
    table: Table,
    action: type[Action],
    actor_id: str | None,
    data: QueryDict | None,
    refusal: Refusal | None,
) -> dict[str, Any]:
    context: dict[str, Any] = {
        "action": {name: getattr(action, name) for name in ("key", "label", "verb", "rule", "group")},
        "why_not": _why_not(table, action, actor_id),
    }
    if context["why_not"]:
        return context
    form = context["form"] = orders.order_form(viewer, table, action, actor_id, data, sent=refusal is not None)
    if refusal is None:
        for name in [name for name in form.errors if not any(form.answers.getlist(name))]:
            del form.errors[name]  # not answered yet
    elif refusal.message and not isinstance(refusal, orders.Stale):
        refuse(form, refusal)
    context["may_type"] = viewer.may_type_dice and action.throws
    if command := orders.command_from(form, action, actor_id):
        try:
            context["outlook"] = outlook(viewer, table, command)
            context["footprint"] = path_of([table.ruleset.board.footprint(table.scene, command)], closed=True)
            context["stamp"] = orders.stamp(command, table)
            context["may_type"] = viewer.may_type_dice and context["outlook"].needs_dice
        except Refusal as foreseen:
            context["obstacle"] = "" if refusal or (action.edits and not form.shown) else foreseen.message
    return context


def _own_figure(viewer: Member, table: Table) -> str | None:
    controlled = table.controlled_by(viewer)
    own = [figure for each, figure in table.scene.figures.items() if each in controlled]
    able = (each for each in own if not table.ruleset.first_action(table.scene, each).why_not(table.scene, each))
    return next(able, own[0]).id if own else None


def _why_not(table: Table, action: type[Action], actor_id: str | None) -> str:
    return action.why_not(table.scene, table.scene[actor_id]) if actor_id and issubclass(action, FigureAction) else ""


def _card(viewer: Member, table: Table, figure_id: str) -> ShownCard:
    return show_face_up(viewer, table.rows[figure_id].character, table.scene[figure_id].name)

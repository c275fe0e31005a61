"""Present: the typed values that `panel.html` reads."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.fragments import digest
from characters.showing import ShownCard, show_face_up
from characters.standing_orders import standing_orders
from encounters.board.drawing import path_of
from encounters.foes.services import why_not_playable
from encounters.play.offers import ID_SEPARATOR, names_of, reasons_in_brief
from encounters.play.roster import ShownFigure, show_figure
from encounters.state.table import Table
from encounters.table.outlook import Outlook
from encounters.table.panel.asking import PanelState
from encounters.table.panel.order_form import OrderForm
from rules.adventure.searching import Search
from rules.engine.actions import Action, FigureAction
from rules.engine.explain import percent
from rules.engine.secrecy import reads_all
from rules.tactics.wording import in_words

# What the referee can do to the selected figures besides acting for them, with each button's label.
STEPS = {
    "hide": "Hide",
    "show": "Bring into view",
    "reveal_card": "Turn cards face up",
    "conceal_card": "Turn cards face down",
    "remove": "Leave the encounter",
}


class Tab(Struct, frozen=True):
    """The button that chooses an action."""

    key: str
    label: str
    why_not: str
    chosen: bool


class ShownAction(Struct, frozen=True):
    """The chosen action."""

    key: str
    label: str
    verb: str
    rule: str
    group: str
    why_not: str


class ShownSelection(Struct, frozen=True):
    """Several selected figures."""

    count: int
    hidden: int
    names: str
    steps: list[tuple[str, str]]  # those of `STEPS` that apply to any of them


class Prospect(Struct, frozen=True):
    """What some of several figures would do, all with the same odds."""

    who: str
    chance: str  # of any outcome that they hope for
    outlook: Outlook


class Preview(Struct, frozen=True, kw_only=True):
    """What the form's answers would do."""

    may_type: bool  # whether to offer real dice
    must_wait: bool  # for the figure's turn
    repeat_guard: str
    obstacle: str
    outlook: Outlook | None = None  # for one figure, or the table
    footprint: str = ""  # the SVG path of the area that it would cover
    prospects: Sequence[Prospect] = ()  # for several
    left_out: Sequence[str] = ()


class Panel(Struct, frozen=True, kw_only=True):
    """All that one viewer's action panel shows."""

    state: str  # the encounter's
    move: int
    is_referee: bool
    between_fights: bool
    takes_orders: bool  # the selected figures are the viewer's, and can be played by orders here
    standing_orders: str  # of a player's one selected figure
    actor: str  # the selection, as the page names it
    figure: ShownFigure | None
    card: ShownCard | None
    several: ShownSelection | None
    tabs: list[Tab]
    groups: dict[str, list[Tab]]  # the tabs under More, by heading
    action: ShownAction | None
    form_id: str
    form: OrderForm | None
    preview: Preview | None


def show_panel(viewer: Member, table: Table, state: PanelState) -> Panel:
    actors = state.request.actors
    figure = card = several = None
    if len(actors) == 1:
        figure, card = (
            show_figure(viewer, table, table.shown_cast, actors[0]),
            show_card_at_table(viewer, table, actors[0]),
        )
    elif actors:
        several = _show_selection(viewer, table, actors)
    is_own = bool(actors) and table.controlled_by(viewer).issuperset(actors)
    takes_orders = is_own and table.encounter.under_way and not why_not_playable(table)
    groups = _group_tabs(table, state)
    ungrouped = groups.pop("", [])
    return Panel(
        state=table.encounter.state,
        move=table.encounter.move,
        is_referee=viewer.is_referee,
        between_fights=table.between_fights,
        takes_orders=takes_orders,
        standing_orders=_standing_orders(table, actors[0]) if takes_orders and figure and figure.mine else "",
        actor=ID_SEPARATOR.join(actors),
        figure=figure,
        card=card,
        several=several,
        tabs=ungrouped,
        groups=groups,
        action=_show_action(table, state),
        form_id=state.request.form_id,
        form=state.form,
        preview=_show_preview(viewer, table, state),
    )


def _standing_orders(table: Table, figure_id: str) -> str:
    brief = standing_orders(table.figures[figure_id].character)
    whom = table.figures.get(brief.whom)
    return in_words(brief, {brief.whom: str(whom.character)} if whom and whom.character.is_public else {})


def show_card_at_table(viewer: Member, table: Table, figure_id: str) -> ShownCard | None:
    """Return a figure's card, or None if it lies face down to the viewer."""
    if not reads_all(reader_of(viewer), table.shown_cast, [figure_id]):
        return None
    return show_face_up(viewer, table.rows[figure_id].character, table.scene[figure_id].name)


def _show_selection(viewer: Member, table: Table, actors: Sequence[str]) -> ShownSelection:
    possible = {step for actor in actors for step in steps_for(viewer, table, actor)}
    return ShownSelection(
        count=len(actors),
        hidden=sum(table.scene[actor].hidden for actor in actors),
        names=names_of(table, actors),
        steps=[(step, label) for step, label in STEPS.items() if step in possible],
    )


def steps_for(viewer: Member, table: Table, figure_id: str) -> list[str]:
    """Return those of `STEPS` that the viewer may take with this figure."""
    figure = show_figure(viewer, table, table.shown_cast, figure_id)
    if not figure.can_hide:
        return []
    steps = ["show"] if figure.hidden else []
    if not figure.concealed:
        steps.append("hide")
    if figure.card_step:
        steps.append(figure.card_step)
    if not table.between_fights:
        steps.append("remove")
    return steps


def _group_tabs(table: Table, state: PanelState) -> dict[str, list[Tab]]:
    groups: dict[str, list[Tab]] = {}
    for offer in state.offers:
        action = offer.action
        if action is not table.ruleset.play.end_move:  # which has a button of its own at the head of the page
            tab = Tab(action.key, action.label, offer.why_not, chosen=offer is state.chosen)
            groups.setdefault(_group_of(table, action), []).append(tab)
    return groups


def _group_of(table: Table, action: type[Action]) -> str:
    """Return an action's heading under More, or nothing for one on the bar, as Search is while out of danger."""
    return "" if table.at_ease and issubclass(action, Search) else action.group


def _show_action(table: Table, state: PanelState) -> ShownAction | None:
    if state.chosen is None:
        return None
    action = state.chosen.action
    return ShownAction(
        action.key, action.label, action.verb, action.rule, _group_of(table, action), state.chosen.why_not
    )


def _show_preview(viewer: Member, table: Table, state: PanelState) -> Preview | None:
    offer, form, outlooks = state.chosen, state.form, state.outlooks
    if offer is None or form is None:
        return None
    answered = form.answered
    outlook, footprint, prospects, left_out = None, "", [], []
    if offer.to_several:
        prospects = _show_prospects(table, answered.commands, outlooks)
        reasons = offer.unable if form.is_untouched_edit else offer.unable | answered.left_out
        left_out = reasons_in_brief(table, reasons)
    elif outlooks:
        outlook = outlooks[0]
        footprint = path_of([table.ruleset.board.footprint(table.scene, answered.commands[0])], closed=True)
    needs_dice = any(each.needs_dice for each in outlooks) if outlooks else offer.action.throws
    return Preview(
        may_type=viewer.may_type_dice and needs_dice and not offer.why_wait,
        must_wait=bool(offer.why_wait),
        repeat_guard=answered.repeat_guard if outlooks else "",
        obstacle=state.obstacle,
        outlook=outlook,
        footprint=footprint,
        prospects=prospects,
        left_out=left_out,
    )


def _show_prospects(table: Table, commands: Sequence[Action], outlooks: Sequence[Outlook]) -> list[Prospect]:
    """List once the commands that have the same targets and the same odds."""
    alike: dict[bytes, tuple[list[str], str, Outlook]] = {}
    for command, outlook in zip(commands, outlooks, strict=False):
        assert isinstance(command, FigureAction)
        targets = names_of(table, [target for target in command.aimed_at if target in table.scene.figures])
        actors, _, _ = alike.setdefault(digest((targets, outlook.summary, outlook.chances)), ([], targets, outlook))
        actors.extend(command.actors)
    return [
        Prospect(_prospect_title(names_of(table, actors), targets, outlook.summary), success_chance(outlook), outlook)
        for actors, targets, outlook in alike.values()
    ]


def _prospect_title(actors: str, targets: str, summary: str) -> str:
    if targets and targets in summary:
        return summary
    title = f"{actors} at {targets}" if targets else actors
    return f"{title}: {summary}" if summary else title


def success_chance(outlook: Outlook) -> str:
    """Return a percentage, or nothing where the outcomes are of several throws and so do not add up."""
    if sum(Fraction(chance.exact) for chance in outlook.chances) != 1:
        return ""
    return percent(sum((Fraction(chance.exact) for chance in outlook.chances if chance.success), Fraction()))

"""Figures and sides, as far as one viewer may know them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from characters.models import Character
from encounters.models import State
from encounters.state.table import Table
from rules.engine.briefs import NEW_MIND, NO_BRIEF
from rules.engine.display import Badge, Stat, Tick
from rules.engine.scene import AnyScene
from rules.engine.secrecy import UNSEEN, Cast, badges_for, reads_all, sees
from rules.tactics.wording import in_words


class ShownOrders(Struct, frozen=True):
    """A figure's orders and awareness, which are for the referee alone."""

    words: str = ""
    squad: str = ""
    awareness: str = ""

    @property
    def summary(self) -> str:
        return " · ".join(filter(None, (self.words, self.squad, self.awareness)))


class ShownFigure(Struct, frozen=True):
    """A figure's line in the roster."""

    id: str
    name: str
    doing: str
    badges: Sequence[Badge]
    gauges: Sequence[Stat]
    out: bool
    leader: bool
    mine: bool
    hidden: bool  # from every player
    concealed: bool  # by the referee, and not just out of sight
    can_hide: bool
    can_be_named: bool  # by the viewer, which makes an extra a character
    card_step: str  # the step that would turn its card over, if the viewer may
    orders: ShownOrders


class ShownSide(Struct, frozen=True):
    """A side in the roster, with those of its figures that the viewer can see."""

    name: str
    figures: list[ShownFigure]
    standing: int  # how many are not out of the fight
    mine: int  # how many the viewer plays


def show_figure(viewer: Member, table: Table, cast: Cast, figure_id: str) -> ShownFigure:
    """Return a figure as the viewer may know it. Viewers who know as much of it share one result."""
    reader = reader_of(viewer)
    mine = not reader.is_referee and figure_id in table.controlled_by(viewer)
    unseen = table.cache(
        ("unseen", reader), lambda: frozenset(each for each in table.rows if not sees(reader, cast, each))
    )
    args = figure_id, reader.is_referee, reads_all(reader, cast, [figure_id]), mine, unseen
    return table.cache(("figure", *args), lambda: _show_figure(table, *args))


def _show_figure(
    table: Table, figure_id: str, is_referee: bool, known: bool, mine: bool, unseen: frozenset[str]
) -> ShownFigure:
    scene, ruleset = table.cache(("unnamed", unseen), lambda: _without_names(table.scene, unseen)), table.ruleset
    figure, character = scene[figure_id], table.rows[figure_id].character
    badges = badges_for(ruleset.display.badges(figure, scene.rules), reads_card=known)
    # Anyone can see a melee. That a foe has merely acted would tell of a secret action.
    overt = is_referee or character.is_public or ruleset.play.withdrawn(figure.stance) != figure.stance
    turn_over = "conceal_card" if table.rows[figure_id].revealed else "reveal_card"
    return ShownFigure(
        id=figure_id,
        name=figure.name,
        doing=ruleset.display.doing(scene, figure) if overt and table.encounter.state != State.FINISHED else "",
        badges=badges,
        gauges=ruleset.display.gauges(figure, scene.rules) if known else (),
        out=ruleset.play.gate.is_visibly_out(figure, scene.rules),
        leader=known and scene.sides[figure.side].leader == figure_id,
        mine=mine,
        hidden=figure.hidden,
        concealed=figure.concealed,
        card_step=turn_over if is_referee and not character.is_public else "",
        can_hide=is_referee and not (table.between_fights and character.is_public),
        can_be_named=is_referee and character.role == Character.Role.EXTRA and not ruleset.trade.is_dead(figure),
        orders=show_orders(table, figure_id) if is_referee else ShownOrders(),
    )


def show_orders(table: Table, figure_id: str) -> ShownOrders:
    scene = table.scene
    figure = scene[figure_id]
    brief, whom = figure.brief, scene.figures.get(figure.brief.whom)
    if brief is NO_BRIEF and figure.mind is NEW_MIND:
        return ShownOrders()
    squad = brief.squad and f"{'leads' if brief.leads else 'in'} {brief.squad}"
    awareness: str = "asleep" if figure.asleep else figure.mind.awareness
    is_told = brief.duty or awareness != "unaware"
    is_ours = table.rows[figure_id].character.is_public
    if is_ours or not is_told or table.ruleset.play.gate.is_visibly_out(figure, scene.rules):
        awareness = ""
    return ShownOrders(in_words(brief, {whom.id: whom.name} if whom else {}), squad, awareness)


def _without_names(scene: AnyScene, unseen: frozenset[str]) -> AnyScene:
    """Return the scene with some figures unnamed, since one in view may be fighting one that is not."""
    unnamed = {each: replace(scene[each], name=UNSEEN) for each in unseen.intersection(scene.figures)}
    return replace(scene, figures=scene.figures | unnamed) if unnamed else scene


def show_sides(viewer: Member, table: Table) -> Iterator[ShownSide]:
    """Yield each side that has a figure the viewer can see."""
    cast, reader = table.shown_cast, reader_of(viewer)
    for side in table.scene.sides.values():
        seen = [each.id for each in table.scene.members(side.id) if sees(reader, cast, each.id)]
        if seen:
            figures = [show_figure(viewer, table, cast, figure_id) for figure_id in seen]
            standing, mine = sum(not each.out for each in figures), sum(each.mine for each in figures)
            yield ShownSide(side.name, figures, standing, mine)


def show_timeline(viewer: Member, table: Table) -> Sequence[Tick]:
    """Return the rule set's order of events in this turn, for the figures that the viewer can see."""
    cast, reader = table.shown_cast, reader_of(viewer)
    seen = {each for each in table.scene.figures if sees(reader, cast, each)}
    known = {figure_id for figure_id in seen if reads_all(reader, cast, [figure_id])}
    return table.ruleset.display.timeline(table.scene, seen, known)

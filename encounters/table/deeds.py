"""The deeds that a figure is offered on the board, and doing one: its move and its attack, as one batch."""

import zlib
from collections.abc import Iterator, Sequence
from math import dist
from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import BATCH_KEY
from campaigns.models import Member
from campaigns.not_found import NotFound
from encounters.board import doors
from encounters.board.knowing import known_scene, own_figure, walker_for
from encounters.board.moving import check_unmoved, stopped_on_the_way, walk_outcome
from encounters.play import real_dice
from encounters.play.offers import require_offer
from encounters.play.orders import Order, Stale
from encounters.play.services import carry_out_or_hold, table_in_play
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.adventure.chests import Take
from rules.adventure.thing_deeds import talk_deeds, thing_deeds
from rules.adventure.things import OnThing
from rules.board.geometry import Point
from rules.engine.resolve import check
from rules.engine.scene import AnyFigure
from rules.interface.deeds import OPEN, Deed
from rules.interface.walker import Walker
from rules.refusal import Refusal

CHANGED = "Things have changed since that was offered, so nothing was done. Look at it again."


class DeedRequest(Struct, frozen=True, kw_only=True):
    """A deed as a page asks for it, with what the page showed."""

    figure: str
    key: str
    target: str
    door: str
    start: Point | None
    move: int | None
    guard: str
    typed: bool  # with real dice


def deeds_of(viewer: Member, table: Table, figure_id: str, *, target: str = "", door: str = "") -> list[Deed]:
    """Return a figure's deeds on every foe in view, the nearest first, or only those on one target or door."""
    own_figure(viewer, table, figure_id)
    walker = walker_for(viewer, table, known_scene(viewer, table), figure_id)
    if door:
        return _thing_deeds(viewer, table, walker, door)
    foes = [each for each in _foes_in_view(walker) if target in ("", each.id)]
    found = [_as_it_stands(viewer, table, each) for each in table.ruleset.play.deeds(walker, foes)]
    order = {foe.id: index for index, foe in enumerate(foes)}
    talks = [each for each in talk_deeds(table.ruleset, walker) if target in ("", each.target)]
    return [*sorted(found, key=lambda each: (order[each.target], bool(each.why_not))), *talks]


def _foes_in_view(walker: Walker) -> list[AnyFigure]:
    """Return the foes on the board that are still in the fight, the nearest first."""
    scene, side = walker.scene, walker.figure.side
    foes = [(centre, other) for other, (centre, _) in walker.crowd.others if scene.are_foes(side, other.side)]
    return [other for _, other in sorted(foes, key=lambda each: dist(each[0], walker.start))]


def _thing_deeds(viewer: Member, table: Table, walker: Walker, thing_id: str) -> list[Deed]:
    """Return the deeds on a door, a chest, a heap or a trap that the viewer knows of."""
    thing, kinds = walker.board.find(thing_id), table.ruleset.board.kinds_by_key(table.campaign.rules)
    if thing and thing.shape == "spot" and thing.hidden:  # only a referee knows of it, and is shown its form
        return []
    if thing is None or not (kinds[thing.kind].opens or thing.shape == "spot") or not walker.board.known(thing):
        raise NotFound
    return [_as_it_stands(viewer, table, each) for each in thing_deeds(table.ruleset, walker, thing)]


def _as_it_stands(viewer: Member, table: Table, deed: Deed) -> Deed:
    """Add any reason that the action panel would give: a turn to wait for, a throw in the air, or the dark."""
    command = deed.command
    if deed.why_not or command is None:
        return deed
    if not viewer.is_referee:
        action, actor = type(command), table.scene[command.actor]
        if reason := table.cache(("waits", action, actor.id), lambda: action.why_player_waits(table.scene, actor)):
            return replace(deed, why_not=reason)
    try:
        real_dice.check_not_waiting(viewer, table, command)
        if deed.step is None and not viewer.is_referee:
            check(command, table.scene)
    except Refusal as refusal:
        return replace(deed, why_not=refusal.message)
    return deed


def guard_of(deed: Deed) -> str:
    """Return a checksum of all that a deed would do, and of its occasion, such as the round of a melee."""
    occasion = deed.command.occasion(deed.scene) if deed.command and deed.scene else ""
    return f"{zlib.crc32(msgspec.json.encode((deed.words, deed.step, deed.command, occasion))):08x}"


def do_deed(by: Member, key: UUID, encounter_id: UUID, asked: DeedRequest) -> str:
    """Make the move and then do the rest. If the figure is stopped between the two, the move stands: return why."""
    notices: list[str] = []

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        own_figure(member, table, asked.figure)
        check_unmoved(table, asked.figure, asked.start, asked.move)
        deed = _as_offered(deeds_of(member, table, asked.figure, target=asked.target, door=asked.door), asked)
        if asked.typed and not member.may_type_dice:
            raise Refusal(real_dice.NOT_ALLOWED)
        if deed.step is None:
            yield from _finish(member, table, deed, asked, "")
            return
        yield from Follower(table).follow_each([walk_outcome(member, table, deed.step, key.hex)])
        figure = table.scene[asked.figure]
        if figure.at != deed.step.to:
            notices.append(stopped_on_the_way(figure.name))
            return
        try:
            yield from _finish(member, table, deed, asked, key.hex)
        except Refusal as refusal:
            notices.append(f"{figure.name} has moved, and done no more. {refusal.message}")

    record(by, key, decide)
    return " ".join(notices)


def _as_offered(deeds: Sequence[Deed], asked: DeedRequest) -> Deed:
    """Return the deed that was asked for, or refuse if it is no longer what the page showed."""
    deed = next(
        (each for each in deeds if (each.key, each.target, each.door) == (asked.key, asked.target, asked.door)), None
    )
    if deed and deed.why_not:
        raise Stale(deed.why_not)
    if deed is None or guard_of(deed) != asked.guard:
        raise Stale(CHANGED)
    return deed


def _finish(member: Member, table: Table, deed: Deed, asked: DeedRequest, batch: str) -> Iterator[Outcome]:
    """Yield what the figure does once it is there."""
    if deed.door and not deed.command:
        outcome = doors.door_outcome(member, table, UUID(deed.door), opening=deed.key == OPEN, who=asked.figure)
        yield replace(outcome, data={**outcome.data, BATCH_KEY: batch}) if batch else outcome
    elif deed.command:
        if deed.target and deed.target not in known_scene(member, table).figures:
            raise Refusal("The foe can no longer be seen.")
        if isinstance(deed.command, OnThing) and not deed.command.is_offered(table.scene, table.scene[asked.figure]):
            raise Refusal("There is nothing there to take." if deed.key == Take.key else CHANGED)
        require_offer(member, table, [asked.figure], deed.command.key, asked.move)
        yield from carry_out_or_hold(member, table, Order(deed.command, typed=asked.typed, batch=batch))

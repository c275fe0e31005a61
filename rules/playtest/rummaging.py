"""What the party does besides walking and fighting: it searches, opens chests, picks locks and takes what it finds.

It is taken to try every likely spot, so it is led to whatever is hidden. The rules' own throws say whether it finds it.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import dist
from typing import TYPE_CHECKING

from rules.adventure.chests import OpenChest
from rules.adventure.searching import Search
from rules.adventure.sites import PIN_REACH, Site
from rules.adventure.thing_deeds import thing_deeds
from rules.adventure.things import middle_of
from rules.board.geometry import Point, rounded, towards
from rules.board.state import CHEST, GOODS, Feature
from rules.interface.deeds import Deed
from rules.interface.doors import WorkDoor, key_for
from rules.interface.walker import Walker
from rules.playtest.commands import HandOverKeys
from rules.refusal import Refusal

if TYPE_CHECKING:
    from rules.playtest.walking import Walk

MAX_TRIES = 6  # moves that are spent on one lock, or on one wall where there must be a way
MAX_DOORS_TRIED = 6  # on the way to one place
BEFORE_A_DOOR = 0.8  # inches


def share_keys(walk: "Walk") -> None:
    """Give the leader, who comes first to every door, those of the party's keys that fit a lock on this board."""
    stage, leader = walk.stage, walk.leader()
    board = stage.scene.board
    if not (board and leader):
        return
    locks = [each for each in board.features if each.key and each.locked]
    carriers = [stage.scene[each] for each in stage.party if each in stage.scene.figures and stage.scene[each].at]
    fitting = [(lock.id, each.id, key) for lock in locks for each in carriers if (key := key_for(each, lock))]
    keys = tuple({key: (owner, key) for _, owner, key in fitting if leader.kit.get(key, 0) <= 0}.values())
    doors = tuple(door for door, _, _ in fitting if any(door in each.mind.locked_doors for each in carriers))
    if keys or doors:
        stage.do(HandOverKeys(to=leader.id, keys=keys, doors=doors))


def rummage(walk: "Walk", place: str) -> None:
    """Search a place once, and take what can be had from it."""
    site = walk.stage.script.sites[place]
    _search(walk)
    for thing in _things_in(walk, site):
        if thing.hidden and not _is_found(walk, thing) and _go_up_to(walk, thing):
            _search(walk)
        if thing.kind in (CHEST, GOODS) and _is_found(walk, thing) and _go_up_to(walk, thing):
            _work_at(walk, thing.id)


def find_a_way(walk: "Walk", tried: set[str]) -> bool:
    """Have a party that knows no way on try the nearest secret and locked doors. Return whether one has yielded."""
    board, leader = walk.stage.scene.board, walk.leader()
    if not (board and leader and (here := leader.at)):
        return False
    kinds = walk.plan.ruleset.board.kinds_by_key(walk.stage.scene.rules)
    doors = [each for each in board.lines if (each.hidden or each.tried) and kinds[each.kind].opens]
    for door in sorted(doors, key=lambda each: dist(here, middle_of(each))):
        if (key := f"{door.id} {door.hidden}") in tried or len(tried) >= MAX_DOORS_TRIED:
            continue
        tried.add(key)
        if _go_up_to(walk, door) and (_search_for(walk, door) if door.hidden else _work_at(walk, door.id)):
            return True
    return False


def _things_in(walk: "Walk", site: Site) -> list[Feature]:
    """Return a place's chests, heaps and secret doors. A bare pin's reach is doubled, to take in the walls."""
    board, middle = walk.stage.scene.board, site.middle
    if not (board and middle):
        return []

    def is_there(thing: Feature) -> bool:
        at = towards(middle_of(thing), middle, min(BEFORE_A_DOOR, dist(middle_of(thing), middle)))
        if site.outline:
            return site.holds(at)
        return dist(at, middle) <= 2 * PIN_REACH and not walk.plan.ruleset.board.obstruction(
            walk.stage.scene, (middle, at)
        )

    things = {each.id: each for each in (*board.hidden_things, *board.of_kind(CHEST), *board.of_kind(GOODS))}
    kinds = walk.plan.ruleset.board.kinds_by_key(walk.stage.scene.rules)
    wanted = (each for each in things.values() if each.kind in (CHEST, GOODS) or kinds[each.kind].opens)
    return [each for each in wanted if is_there(each)]


def _now(walk: "Walk", thing_id: str) -> Feature | None:
    board = walk.stage.scene.board
    return board.find(thing_id) if board else None


def _is_found(walk: "Walk", thing: Feature) -> bool:
    now = _now(walk, thing.id)
    return now is not None and not now.hidden


def _go_up_to(walk: "Walk", thing: Feature) -> bool:
    leader = walk.leader()
    if not (leader and (here := leader.at)):
        return False
    spots = sorted(_spots_by(thing), key=lambda each: dist(here, each))
    return any(walk.walk_to(Site("", each), explores=False) for each in spots)


def _spots_by(thing: Feature) -> list[Point]:
    """Return where to stand: at a spot, or on either side of a door."""
    if thing.shape == "spot":
        return [thing.points[0]]
    middle, along = complex(*middle_of(thing)), complex(*thing.points[-1]) - complex(*thing.points[0])
    across = 1j * BEFORE_A_DOOR * along / (abs(along) or 1)
    return [rounded((each.real, each.imag)) for each in (middle + across, middle - across)]


def _search(walk: "Walk") -> None:
    """Have everyone search where they stand, which takes a move."""
    stage, search = walk.stage, walk.plan.ruleset.play.actions.get(Search.key)
    if search is None or not issubclass(search, Search) or stage.is_interrupted:
        return
    walk.play_move()  # to catch up, and begin with a whole move in hand
    for figure in walk.able():
        if not stage.is_interrupted:
            with suppress(Refusal):
                stage.do(search(actor=figure.id))
    walk.play_move()


def _search_for(walk: "Walk", door: Feature) -> bool:
    for _ in range(MAX_TRIES):
        _search(walk)
        if _is_found(walk, door):
            return True
    return False


def _work_at(walk: "Walk", thing_id: str) -> bool:
    """Open a door or a chest by whatever means, and empty a chest or a heap. Return whether it was done in time."""
    stage = walk.stage
    for _ in range(MAX_TRIES + 2):  # with a try at the lid, and the taking
        thing = _now(walk, thing_id)
        if thing is None or _is_done(walk, thing):
            return True
        if stage.is_interrupted:
            return False
        if deed := next(_deeds(walk, thing), None):
            with suppress(Refusal):
                for command in filter(None, (deed.step, deed.command)):
                    stage.do(command)
        walk.play_move()
    return False


def _is_done(walk: "Walk", thing: Feature) -> bool:
    if thing.shape == "line":
        return thing.open or not thing.locked or walk.plan.ruleset.board.is_broken(walk.stage.scene, thing)
    return (thing.open or thing.kind == GOODS) and not (thing.goods or thing.coins)


def _deeds(walk: "Walk", thing: Feature) -> Iterator[Deed]:
    """Yield what anyone of the party can do about a thing now, the leader first."""
    ruleset, scene, leader = walk.plan.ruleset, walk.stage.scene, walk.leader()
    for figure in sorted(walk.able(), key=lambda each: each is not leader):
        is_in_vain = thing.tried and not key_for(figure, thing)
        for deed in thing_deeds(ruleset, Walker(ruleset.board, scene, figure), thing):
            if not (deed.why_not or (is_in_vain and isinstance(deed.command, OpenChest | WorkDoor))):
                yield deed

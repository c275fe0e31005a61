"""All that a party could come to in an adventure: rooms, items, flags and triggers. Every throw is taken to go well."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rules.adventure import effects as fx
from rules.adventure.figures import is_drawn
from rules.adventure.names import Names
from rules.adventure.rooms import Rooms
from rules.adventure.sites import Site
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.board.geometry import Point
from rules.board.state import Feature
from rules.engine.scene import AnyScene
from rules.text.folding import name_key


@dataclass
class Plan:
    """One board of an adventure, with all that was prepared for it."""

    id: str
    name: str
    scene: AnyScene
    names: Names
    sites: Mapping[str, Site]
    triggers: Mapping[str, Trigger]
    exits: Mapping[str, str] = field(default_factory=dict)  # the place to which each leads, by the exit's id
    table_places: Mapping[str, str] = field(default_factory=dict)  # its own tables, each with its place or ""
    party: Sequence[str] = ()  # the figures of it that are here

    @cached_property
    def rooms(self) -> Rooms:
        return Rooms(self.names.ruleset, self.scene)

    @cached_property
    def rooms_of(self) -> dict[str, set[int]]:
        """The rooms of each place, figure, door and thing that is on the board, by its id."""
        scene, kinds = self.scene, self.names.ruleset.board.kinds_by_key(self.scene.rules)
        if scene.board is None:
            return {}
        watched = {each.when.subject for each in self.triggers.values()}
        things = (each for each in scene.board.features if each.shape == "spot" or each.id in watched)
        return {
            **{key: self.rooms.of(site) for key, site in self.sites.items() if is_drawn(scene, site)},
            **{each.id: {self.rooms.at(each.at)} for each in scene.figures.values() if each.at},
            **{each.id: self.rooms.beside(each) for each in things if each.kind in kinds},
        }

    @cached_property
    def hoards(self) -> list[Feature]:
        """The chests and heaps."""
        features = self.scene.board.features if self.scene.board else ()
        return [each for each in features if each.shape == "spot" and (each.goods or each.key)]

    @property
    def starts(self) -> list[Point]:
        return [at for each in self.party if (at := self.scene[each].at)]


class Reach:
    """Spreads from where the party stands until nothing more is gained.

    `may_force` says which locks give way without their keys.
    """

    def __init__(
        self, plans: Sequence[Plan], tables: Mapping[str, ThrowTable], may_force: Callable[[Feature], bool]
    ) -> None:
        self.plans, self.tables, self.may_force = plans, tables, may_force
        self.plan_of = {site_id: plan for plan in plans for site_id in plan.sites}
        self.rooms: dict[str, set[int]] = {}  # of each board that is reached
        self.items: set[str] = set()
        self.flags = {name_key(each.id) for plan in plans for each in plan.scene.progress.flags}
        self.done: set[str] = set()  # the triggers, tables, doors and chests that have given what they have
        self._start()
        gained = -1
        while gained != (gained := self._gained()):
            for plan in plans:
                if plan.id in self.rooms:
                    self._spread(plan)

    def _gained(self) -> int:
        return sum(map(len, [self.rooms, self.items, self.flags, self.done, *self.rooms.values()]))

    def _start(self) -> None:
        """Begin where the party is. Where it has yet to be set out, that is taken to be the first place."""
        for plan in [each for each in self.plans if each.party] or self.plans[:1]:
            first = next((plan.rooms_of[each] for each in plan.sites if each in plan.rooms_of), None)
            rooms = {plan.rooms.at(each) for each in plan.starts} or first or {plan.rooms.at((0, 0))}
            self.rooms[plan.id] = set(rooms)
            self._take(item for each in plan.party for item in plan.scene[each].kit)

    def comes_to(self, plan: Plan, thing_id: str) -> bool:
        """Return whether the party comes to a place, figure or thing. One that is not on the board needs only that."""
        reached = self.rooms.get(plan.id)
        return reached is not None and (
            thing_id not in plan.rooms_of or not reached.isdisjoint(plan.rooms_of[thing_id])
        )

    def opens(self, lock: Feature) -> bool:
        is_free = lock.open or not lock.locked or lock.id in self.done
        return is_free or self.has(lock.key) or self.may_force(lock)

    def has(self, item: str) -> bool:
        return name_key(item) in self.items

    def _take(self, items: Iterable[str]) -> None:
        self.items.update(map(name_key, items))

    def _spread(self, plan: Plan) -> None:
        reached, before = self.rooms[plan.id], -1
        while before != (before := len(reached)):
            for door, rooms in plan.rooms.locks:
                if not reached.isdisjoint(rooms) and self.opens(door):
                    reached |= rooms
        for site_id, beyond in plan.exits.items():
            if self.comes_to(plan, site_id):
                self._arrive(beyond)
        for figure in plan.scene.figures.values():
            if self.comes_to(plan, figure.id):
                self._take(figure.kit)
        for hoard in plan.hoards:
            if self.comes_to(plan, hoard.id) and (hoard.kind != "chest" or self.opens(hoard)):
                self._take(hoard.goods)
        for table_id, site_id in plan.table_places.items():
            if self.comes_to(plan, site_id):
                self._befall([fx.ThrowOn(table=table_id)])
        for trigger_id, trigger in plan.triggers.items():
            if trigger_id not in self.done and not any(self.lacks(plan, trigger)):
                self.done.add(trigger_id)
                self._befall(trigger.effects)

    def _arrive(self, site_id: str) -> None:
        if plan := self.plan_of.get(site_id):
            first = next((plan.rooms_of[each] for each in plan.sites if each in plan.rooms_of), {0})
            self.rooms.setdefault(plan.id, set()).update(plan.rooms_of.get(site_id, first))

    def lacks(self, plan: Plan, trigger: Trigger) -> Iterator[tuple[str, str]]:
        """Yield what a trigger waits for in vain so far: a "flag", an "item" or a "way" to something, with its name."""
        when = trigger.when
        if when.kind == "flag" and name_key(when.subject) not in self.flags:
            yield "flag", when.subject
        if when.kind == "takes" and when.subject and not self.has(when.subject):
            yield "item", when.subject
        for check in trigger.checks:
            if check.kind == "flag" and not check.negated and name_key(check.name) not in self.flags:
                yield "flag", check.name
            if check.kind == "carries" and not check.negated and not self.has(check.name):
                yield "item", check.name
        if when.by == "party" and when.kind != "sees":  # what cannot be walked to may still be seen
            yield from (("way", each) for each in (when.place, when.subject) if each and not self.comes_to(plan, each))

    def _befall(self, effects: Iterable[fx.Effect]) -> None:
        waiting = list(effects)
        while waiting:
            match effect := waiting.pop():
                case fx.SetFlag(on=True):
                    self.flags.add(name_key(effect.flag))
                case fx.Goods() if effect.count > 0:
                    self._take([effect.item])
                case fx.WorkDoor(state="open" | "unlocked"):
                    self.done.add(effect.door)
                case fx.MoveTo() | fx.GoToBoard() if effect.whom.kind in ("actor", "party", "place"):
                    self._arrive(effect.place)
                case fx.ThrowOn() if effect.table in self.tables and effect.table not in self.done:
                    self.done.add(effect.table)
                    waiting += [each for band in self.tables[effect.table].bands for each in band.effects]

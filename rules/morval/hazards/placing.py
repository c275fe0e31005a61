"""The referee's placing, changing and removing of doors and walls."""

from collections.abc import Iterator
from itertools import count, islice
from typing import ClassVar

from rules.engine.explain import Modifier
from rules.engine.fields import Field, Number, Option, Pick, Text, Toggle, Values, options
from rules.morval.action import TableAction
from rules.morval.factors import chosen_rows
from rules.morval.hazards.obstacles import (
    alter_obstacle,
    find_obstacle,
    material_of,
    obstacle_with_id,
    own_name,
    place_of,
)
from rules.morval.measuring.terrain import DOORS, WALLS
from rules.morval.state.perils import BOLTED, MATERIALS, MAX_BREACH_STRENGTH, Obstacle, usual_material
from rules.morval.terms import Play, Scene
from rules.refusal import Refusal

MAX_LISTED = 100  # of the doors and walls on a board that play has not changed


class PlaceObstacle(TableAction, frozen=True, kw_only=True):
    """Add a door or wall to an encounter, without drawing it on a board."""

    key: ClassVar[str] = "place_obstacle"
    label: ClassVar[str] = "Place a door or wall"
    rule: ClassVar[str] = "breaching"
    group: ClassVar[str] = "Hazards"
    verb: ClassVar[str] = "Place it"
    throws: ClassVar[bool] = False
    routine: ClassVar[bool] = True

    kind: str = "door"
    name: str = ""
    strength: int | None = None
    material: str = ""  # blank: as is usual for its kind

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        rows = scene.rules.tables["obstacles"].rows
        kinds = [Option(key, f"{row.label}, strength {row.value}") for key, row in rows.items()]
        yield Pick("kind", "Kind", "door", options=(*kinds, Option("other", "something else")))
        if values["kind"] == "other":
            yield Number("strength", "Breach strength", low=1, high=MAX_BREACH_STRENGTH)
            yield Pick("material", "Made of", "wood", options=options(MATERIALS))
        yield Text("name", "Name", "", "Everyone sees it, and its strength.", required=False, limit=60)

    def resolve(self, play: Play) -> None:
        if self.kind == "other":
            kind = Modifier("obstacle", _checked_strength(self.strength))
        else:
            [kind] = chosen_rows(play.rules, "obstacles", [self.kind], "kind")
        there = play.scene.ground.obstacles
        # The move is in the id so that a spell at work on a removed obstacle does not find a later one.
        ids = (f"obstacle-{play.scene.move}-{number}" for number in count(1))
        taken_ids = {obstacle.id for obstacle in there}
        placed = Obstacle(
            next(each for each in ids if each not in taken_ids),
            _unused_name(self.name.strip() or kind.label.capitalize(), {obstacle.name for obstacle in there}),
            max(kind.value, 1),
            bolted=self.kind in BOLTED,
            material=_checked_material(self.material or usual_material(self.kind)),
        )
        play.set_ground(obstacles=(*there, placed))
        play.tell("{name} bars the way, with strength {strength}", name=placed.name, strength=placed.strength)


def _unused_name(base: str, taken: set[str]) -> str:
    """Return the first of "Door", "Door 2", "Door 3" and so on that is not taken."""
    name, number = base, 1
    while name in taken:
        number += 1
        name = f"{base} {number}"
    return name


def _checked_material(key: str) -> str:
    if key not in MATERIALS:
        raise Refusal("Choose what it is made of.", "material")
    return key


def _checked_strength(strength: int | None, least: int = 1) -> int:
    if strength is None or not least <= strength <= MAX_BREACH_STRENGTH:
        raise Refusal(f"Give a breach strength from {least} to {MAX_BREACH_STRENGTH}.", "strength")
    return strength


class RemoveObstacle(TableAction, frozen=True, kw_only=True):
    """Take away a door or wall that is not drawn on the board."""

    key: ClassVar[str] = "remove_obstacle"
    label: ClassVar[str] = "Remove a door or wall"
    rule: ClassVar[str] = "breaching"
    group: ClassVar[str] = "Hazards"
    verb: ClassVar[str] = "Remove it"
    throws: ClassVar[bool] = False
    routine: ClassVar[bool] = True

    obstacle: str

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return any(not each.drawn for each in scene.ground.obstacles)

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        yield _obstacle_field(scene, [each for each in scene.ground.obstacles if not each.drawn])

    def resolve(self, play: Play) -> None:
        gone = find_obstacle(play.scene, self.obstacle, even_breached=True)
        if gone.drawn:
            raise Refusal(f"{gone.name} is drawn on the board. Rub it out there.", "obstacle")
        play.set_ground(obstacles=tuple(each for each in play.scene.ground.obstacles if each.id != gone.id))
        play.tell("{name} is taken off the table", name=gone.name)


class ChangeObstacle(TableAction, frozen=True, kw_only=True):
    """Edit a door or wall: its name, strength, bolt and material, and whether it is breached."""

    key: ClassVar[str] = "change_obstacle"
    label: ClassVar[str] = "Change a door or wall"
    rule: ClassVar[str] = "breaching"
    group: ClassVar[str] = "Hazards"
    verb: ClassVar[str] = "Change it"
    throws: ClassVar[bool] = False
    edits: ClassVar[bool] = True
    routine: ClassVar[bool] = True

    obstacle: str
    name: str
    strength: int
    breached: bool = False
    bolted: bool = True
    material: str = ""  # blank: as it is

    @classmethod
    def is_offered(cls, scene: Scene) -> bool:
        return any(_changeable(scene))

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        obstacles = list({each.id: each for each in _changeable(scene)}.values())
        yield _obstacle_field(scene, obstacles)
        for obstacle in obstacles:
            if obstacle.id == values["obstacle"]:
                yield Text("name", "Name", obstacle.name)
                yield Number("strength", "Breach strength", obstacle.strength, low=0, high=MAX_BREACH_STRENGTH)
                yield Toggle("breached", "Breached", obstacle.breached)
                yield Toggle("bolted", "Has a bolt that can be sawn", obstacle.bolted)
                yield Pick("material", "Made of", material_of(scene, obstacle), options=options(MATERIALS))

    def resolve(self, play: Play) -> None:
        was = find_obstacle(play.scene, self.obstacle, even_breached=True)
        strength = _checked_strength(self.strength, 0 if self.breached else 1)
        name = self.name.strip() or was.name
        sawn = 0 if was.breached and not self.breached else was.sawn
        alter_obstacle(
            play, was.id, name=name, strength=strength, breached=self.breached, bolted=self.bolted, sawn=sawn
        )
        if self.material not in ("", material_of(play.scene, was)):
            alter_obstacle(play, was.id, material=_checked_material(self.material))
        state = "is breached" if self.breached else "stands with strength {strength}"
        play.tell("{name} " + state, name=name, strength=strength, at=place_of(play.scene, was))


def _changeable(scene: Scene) -> Iterator[Obstacle]:
    """Yield the obstacles that the ground keeps, and then the board's doors and walls that are not secret."""
    yield from filter(None, (obstacle_with_id(scene, each.id) for each in scene.ground.obstacles))
    if board := scene.board:
        drawn = (each for kind in DOORS + WALLS for each in board.of_kind(kind) if not each.hidden)
        yield from (find_obstacle(scene, each.id, even_breached=True) for each in islice(drawn, MAX_LISTED))


def _obstacle_field(scene: Scene, obstacles: list[Obstacle]) -> Pick:
    shown = tuple(Option(each.id, own_name(scene, each)) for each in obstacles)
    return Pick("obstacle", "Which", shown[0].value if shown else None, options=shown)

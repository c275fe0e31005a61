"""Doors and walls, and what a blow does to them, whether from an axe or a spell.

The ground keeps those that the referee has placed. It keeps a drawn one only once play has changed it.
"""

from collections import Counter
from collections.abc import Callable
from math import dist, inf
from typing import Any

from msgspec.structs import replace

from rules.board.geometry import Point, along
from rules.board.state import CHEST
from rules.engine.display import Sign
from rules.engine.explain import Modifier, Verdict
from rules.engine.fields import Option, Pick
from rules.engine.secrecy import UNKNOWN_CAUSE
from rules.morval.hazards.drawn_obstacles import known_near, set_stretch_apart
from rules.morval.measuring.terrain import DOORS, TERRAIN, WALLS, obstacle_name
from rules.morval.state.perils import Obstacle, usual_material
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

VERDICTS = {
    "breached": Verdict("breached", "it is breached", success=True),
    "weakened": Verdict("weakened", "it is weakened", success=True),
    "failed": Verdict("failed", "it holds"),
}
SENTENCES = {
    "breached": "{who} breaches {obstacle}",
    "weakened": "{who} weakens {obstacle}",
    "failed": "{who} makes no mark on {obstacle}",
}


def obstacle_with_id(scene: Scene, obstacle_id: str) -> Obstacle | None:
    """Return an obstacle as it stands, under the name that players know, or None if it is not here."""
    kept = next((each for each in scene.ground.obstacles if each.id == obstacle_id), None)
    if kept and not kept.drawn:
        return kept
    feature = scene.board.find(obstacle_id) if scene.board else None
    if feature is None or feature.kind not in (*DOORS, *WALLS, CHEST):
        return None
    name = obstacle_name(feature, scene.rules)
    if kept is None:
        return Obstacle(
            feature.id, name, feature.values["strength"], bolted=feature.values.get("bolted", False), drawn=True
        )
    # 0.2.0 kept the drawing's own name, perhaps with a number, whether or not it was shown.
    is_private = feature.name and not feature.name_shown and feature.name in (kept.name, kept.name.rpartition(" ")[0])
    return replace(kept, name=name) if is_private else kept


def obstacles_for(scene: Scene, actor: Figure) -> list[Obstacle]:
    """Return the unbreached obstacles that a figure is offered: all that were placed, and the drawn ones near it."""
    drawn = (obstacle_with_id(scene, feature.id) for feature, _ in known_near(scene, actor))
    placed = (each for each in scene.ground.obstacles if not each.drawn)
    return [each for each in (*drawn, *placed) if each and not each.breached]


def material_of(scene: Scene, obstacle: Obstacle) -> str:
    """Return what an obstacle is made of. Where that was never said, its kind tells, or else its bolt."""
    if obstacle.material:
        return obstacle.material
    if scene.board and (feature := scene.board.find(obstacle.id)):
        return str(feature.values.get("material") or usual_material(feature.kind))
    return "wood" if obstacle.bolted else "stone"


def own_name(scene: Scene, obstacle: Obstacle) -> str:
    """Return what the referee calls an obstacle."""
    feature = scene.board.find(obstacle.id) if scene.board else None
    return feature.name if feature and feature.name and not feature.name_shown else obstacle.name


def place_of(scene: Scene, obstacle: Obstacle) -> Point | None:
    """Return a point on an obstacle that is drawn on the board. Only those who see that are told of it."""
    feature = scene.board.find(obstacle.id) if scene.board else None
    return along(feature.points[0], feature.points[:2][-1], 0.5) if feature else None


def obstacle_field(
    scene: Scene, actor: Figure, label: str = "Obstacle", wanted: Callable[[Obstacle], bool] = bool
) -> Pick:
    """Ask which of the `wanted` obstacles is meant. On a board the nearest comes first, and is the default."""
    places, gaps = {feature.id: place for feature, place in known_near(scene, actor)}, {}
    if actor.at:
        gaps = {key: round(max(dist(actor.at, place) - TERRAIN.radius(actor), 0), 1) for key, place in places.items()}
    obstacles = sorted(filter(wanted, obstacles_for(scene, actor)), key=lambda each: gaps.get(each.id, inf))
    names = Counter(each.name for each in obstacles)
    shown = []
    for obstacle in obstacles:
        details = f", strength {obstacle.strength}"
        if actor.at and obstacle.id in gaps:
            details += f", {gaps[obstacle.id]:g}″"
            if names[obstacle.name] > 1:
                details += f" {_direction(actor.at, places[obstacle.id])}"
        name = own_name(scene, obstacle)
        sign = Sign(UNKNOWN_CAUSE, obstacle.name + details) if name != obstacle.name else None  # for the referee alone
        shown.append(Option(obstacle.id, name + details, sign=sign))
    is_obvious = len(shown) == 1 or (shown and shown[0].value in gaps)
    return Pick("obstacle", label, shown[0].value if is_obvious else None, options=tuple(shown))


def _direction(start: Point, end: Point) -> str:
    across, down = end[0] - start[0], end[1] - start[1]
    if abs(across) > abs(down):
        return "east" if across > 0 else "west"
    return "south" if down > 0 else "north"


def find_obstacle(scene: Scene, obstacle_id: str, *, even_breached: bool = False) -> Obstacle:
    """Return the obstacle with this id, refusing one that is gone or, unless `even_breached`, breached."""
    found = obstacle_with_id(scene, obstacle_id)
    if found is None:
        raise Refusal("That obstacle is no longer here." if obstacle_id else "Choose an obstacle.", "obstacle")
    if found.breached and not even_breached:
        raise Refusal(f"{found.name} is already breached.", "obstacle")
    return found


def alter_obstacle(play: Play, obstacle_id: str, **values: Any) -> None:
    """Change an obstacle, which the ground keeps from then on."""
    kept = {each.id: each for each in play.scene.ground.obstacles}
    kept[obstacle_id] = replace(find_obstacle(play.scene, obstacle_id, even_breached=True), **values)
    play.set_ground(obstacles=tuple(kept.values()))
    chest = play.scene.board.find(obstacle_id) if play.scene.board else None
    if chest and chest.kind == CHEST and values.get("breached"):
        play.redraw(replace(chest, open=True, locked=False, tried=False))


def weaken(play: Play, obstacle_id: str, points: int) -> None:
    """Take strength off for good, in silence. With none left, the obstacle is breached."""
    obstacle = obstacle_with_id(play.scene, obstacle_id)
    if obstacle and not obstacle.breached and points > 0:
        alter_obstacle(
            play, obstacle.id, strength=max(obstacle.strength - points, 0), breached=points >= obstacle.strength
        )


def strike_obstacle(play: Play, by: str, obstacle_id: str, *modifiers: Modifier) -> Verdict:
    """Throw against an obstacle's strength; settle and apply the result."""
    obstacle = find_obstacle(play.scene, obstacle_id)
    total = play.throw(d10("breaching", by), *modifiers, Modifier("breach strength", -obstacle.strength))
    key = play.rules.result("breach", total)
    if key == "weakened" and obstacle.strength <= 1:
        key = "breached"
    verdict = play.settle(VERDICTS[key], VERDICTS.values)
    if verdict.success:
        set_stretch_apart(play, obstacle.id, by)
    if verdict.key == "weakened":
        weaken(play, obstacle.id, 1)
    elif verdict.key == "breached":
        alter_obstacle(play, obstacle.id, breached=True)
    return verdict


def batter(play: Play, by: str, obstacle_id: str, *modifiers: Modifier) -> Verdict:
    """Strike at an obstacle as `strike_obstacle` does, and say the result beneath the headline."""
    name = find_obstacle(play.scene, obstacle_id).name
    verdict = strike_obstacle(play, by, obstacle_id, *modifiers)
    play.say(SENTENCES[verdict.key], who=play[by], obstacle=name)
    return verdict

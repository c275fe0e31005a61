"""Doors and walls, and what a blow does to them, whether from an axe or a spell."""

from math import inf
from typing import Any

from msgspec.structs import replace

from rules.engine.display import Sign
from rules.engine.explain import Modifier, Verdict
from rules.engine.fields import Option, Pick
from rules.morval.measuring.distances import inches_to_obstacle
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


def unbreached_obstacles(scene: Scene) -> list[Obstacle]:
    """Return the obstacles that are not breached."""
    return [each for each in scene.ground.obstacles if not each.breached]


def material_of(scene: Scene, obstacle: Obstacle) -> str:
    """Return what an obstacle is made of. Where that was never said, its kind tells, or else its bolt."""
    if obstacle.material:
        return obstacle.material
    if scene.board and (feature := scene.board.find(obstacle.id)):
        return str(feature.values.get("material") or usual_material(feature.kind))
    return "wood" if obstacle.bolted else "stone"


def obstacle_field(scene: Scene, actor: Figure) -> Pick:
    """Ask which obstacle is meant. On a board the nearest comes first, and is the default."""
    gaps = {}
    for obstacle in unbreached_obstacles(scene):
        if (gap := inches_to_obstacle(scene, actor, obstacle.id)) is not None:
            gaps[obstacle.id] = gap
    shown = []
    for obstacle in sorted(unbreached_obstacles(scene), key=lambda obstacle: gaps.get(obstacle.id, inf)):
        label = f"{obstacle.name}, strength {obstacle.strength}"
        if obstacle.id in gaps:
            label += f", {gaps[obstacle.id]:g}″"
        shown.append(Option(obstacle.id, label, sign=Sign("", drawing=obstacle.id) if obstacle.drawn else None))
    return Pick("obstacle", "Obstacle", shown[0].value if gaps or len(shown) == 1 else None, options=tuple(shown))


def find_obstacle(scene: Scene, obstacle_id: str, *, even_breached: bool = False) -> Obstacle:
    """Return the obstacle with this id, refusing one that is gone or, unless `even_breached`, breached."""
    found = next((each for each in scene.ground.obstacles if each.id == obstacle_id), None)
    if found is None:
        raise Refusal("That obstacle is no longer here." if obstacle_id else "Choose an obstacle.", "obstacle")
    if found.breached and not even_breached:
        raise Refusal(f"{found.name} is already breached.", "obstacle")
    return found


def alter_obstacle(play: Play, obstacle_id: str, **values: Any) -> None:
    obstacles = play.scene.ground.obstacles
    play.set_ground(
        obstacles=tuple(
            replace(obstacle, **values) if obstacle.id == obstacle_id else obstacle for obstacle in obstacles
        )
    )


def weaken(play: Play, obstacle_id: str, points: int) -> None:
    """Take strength off for good, in silence. With none left, the obstacle is breached."""
    for obstacle in unbreached_obstacles(play.scene):
        if obstacle.id == obstacle_id and points > 0:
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

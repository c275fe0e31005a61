"""Stopping a move where it sets off a trigger that the figure would notice."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.figures import inches_to_enter, named_by
from rules.adventure.script import Script
from rules.adventure.seeing import inches_to_see, point_to_see, who_sees
from rules.adventure.traps import inches_to_trap
from rules.adventure.triggers import Trigger
from rules.adventure.watching import armed, checks_pass, who_counts
from rules.board.geometry import Point, along
from rules.board.paths import Path, path_length, split
from rules.engine.scene import AnyScene
from rules.interface.crowd import Crowd
from rules.interface.step import Step

INSIDE = 0.1  # inches past a place's edge at which a figure stops, so that it stands in the place


def stopped_short(script: Script, scene: AnyScene, step: Step) -> Step:
    """Return a move only as far as the first trigger on its way that would be noticed. The rest of it is not spent."""
    if not (script.by_kind.keys() & {"enters", "sees", "springs"}):
        return step
    figure, path = scene[step.actor], step.path(scene)
    for inches, trigger in sorted(_met_on_the_way(script, scene, step.actor, path), key=lambda each: each[0]):
        walked = split(path, inches)[0]
        there = replace(scene, figures=scene.figures | {figure.id: replace(figure, at=walked[-1])})
        is_noticed = would_notice(script, there, figure.id, trigger)
        if is_noticed and inches < path_length(path) and checks_pass(script, trigger, there, [figure.id]):
            return step.along(Crowd(script.ruleset.board, type(step), scene, figure).on_to_room(path, walked))
    return step


def would_notice(script: Script, scene: AnyScene, figure_id: str, trigger: Trigger) -> bool:
    """Return whether a figure that set a trigger off would be sure to know of it."""
    if trigger.when.kind == "springs":  # it is either spotted or sprung
        return True
    return not trigger.silent and any(_is_noticed(script, scene, figure_id, each) for each in trigger.effects)


def _met_on_the_way(script: Script, scene: AnyScene, figure_id: str, path: Path) -> Iterator[tuple[float, Trigger]]:
    """Yield each trigger that a figure's path would set off, checks aside, with how far along the path that is."""
    rules, counts = script.ruleset.board, who_counts(script, scene)
    for trigger in armed(script.by_kind.get("enters", {}), scene.progress).values():
        site = script.sites.get(trigger.when.place)
        is_meant = site and figure_id in counts[trigger.when.by]
        if site and is_meant and (inches := inches_to_enter(script.ruleset, scene, site, path)) is not None:
            yield inches + INSIDE, trigger
    for trigger in armed(script.by_kind.get("springs", {}), scene.progress).values():
        inches = inches_to_trap(script.ruleset, scene, figure_id, trigger.when.subject, path)
        if inches is not None and figure_id in counts[trigger.when.by]:
            yield inches + INSIDE, trigger
    sights = armed(script.by_kind.get("sees", {}), scene.progress)
    for by, viewers in counts.items():
        if figure_id in viewers:
            whens = {key: each.when for key, each in sights.items() if each.when.by == by and not each.silent}
            points = {key: at for key, when in whens.items() if (at := point_to_see(when, scene, script.sites))}
            known = who_sees(rules, scene, viewers, points)
            unseen = {key: at for key, at in points.items() if key not in known}
            for key, inches in inches_to_see(rules, scene, scene[figure_id], path, unseen).items():
                yield inches, sights[key]


def _is_noticed(script: Script, scene: AnyScene, figure_id: str, effect: fx.Effect) -> bool:
    """Return whether a figure that set an effect off would be sure to know of it, where it stands in this scene."""
    match effect:
        case fx.EndAdventure():
            return True
        case fx.SetFlag() | fx.Meet() | fx.Alert() | fx.GiveOrder() | fx.EndCondition() | fx.Harm(hazard="drug"):
            return False
        case fx.ThrowOn() if effect.table not in script.tables or script.tables[effect.table].secret:
            return False
        case fx.WorkDoor() | fx.BringIn():
            points = {str(index): at for index, at in enumerate(_where_it_shows(script, scene, effect))}
            return bool(who_sees(script.ruleset.board, scene, [figure_id], points))
    return figure_id in named_by(script.ruleset, effect.whom, scene, [figure_id], script.sites)


def _where_it_shows(script: Script, scene: AnyScene, effect: fx.WorkDoor | fx.BringIn) -> list[Point]:
    """Return where a door would be seen to open or shut, or figures to appear."""
    assert scene.board
    if isinstance(effect, fx.WorkDoor):
        door = scene.board.find(effect.door)
        shows = door and (not door.open if effect.state == "open" else door.open and effect.state in ("shut", "locked"))
        if not (door and (shows or (door.hidden and effect.state == "found"))):
            return []
        x, y = along(door.points[0], door.points[-1], 0.5)
        return [(x + across, y + down) for across in (-INSIDE, INSIDE) for down in (-INSIDE, INSIDE)]
    figures = [
        scene[each] for each in named_by(script.ruleset, effect.whom, scene, (), script.sites) if each in scene.figures
    ]
    if figures and effect.place in script.sites and (middle := script.sites[effect.place].middle):
        return [middle]
    return [each.at for each in figures if each.at and each.concealed]

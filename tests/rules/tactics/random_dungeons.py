"""Seeded fights in random dungeons, watched for figures that are stuck, dither, pass through walls or are refused."""

import random
from itertools import pairwise
from math import dist

import shapely

from rules.interface.step import Step
from rules.refusal import Refusal
from tests.dungeons import dungeon, room_centres
from tests.rules.tactics.field import Field

DUTIES = ("hold", "guard", "patrol", "advance", "shoot", "protect", "ambush", "sleep", "withdraw")
AROUND = ((0, 0), (-1, 0), (0, -1), (-1, -1))  # from a room's centre
PEBBLE = 0.1  # inches. A board may drop so short a wall when it joins its lines
STUCK_AFTER = 3  # moves
GETTING_SOMEWHERE = ("patrols", "advances", "looks for", "returns to", "goes to")


def staged(game, seed, segments=60):
    """A party of three that searches a dungeon, and two or three groups under random orders."""
    chance, field = random.Random(seed), Field(game, seed)
    board = dungeon(seed, segments, wall=field.game.board.wall, dark=seed % 7 == 0, lights=0.5 * (seed % 7 == 0))
    rooms = room_centres(board)
    start, *lairs = chance.sample(rooms, min(len(rooms), 4))
    for number, (x, y) in enumerate(AROUND[:3]):
        field.add(f"hero{number}", (start[0] + x, start[1] + y), "advance", side="party", stranger=True, squad="Party")
    for group, lair in enumerate(lairs):
        duty, squad = chance.choice(DUTIES), chance.choice(("", f"Squad {group}"))
        places = tuple(chance.sample(rooms, 2)) if duty == "patrol" else ()
        orders = {"places": places, "squad": squad, "hidden": duty == "ambush", "whom": "foe0-0" * (duty == "protect")}
        for number, (x, y) in enumerate(AROUND[: chance.randint(1, 4)]):
            hurt = chance.random() < 0.2
            field.add(f"foe{group}-{number}", (lair[0] + x, lair[1] + y), duty, withdraws_when_hurt=hurt, **orders)
    return field.begin(board=board)


def faults_in(seed, game="morval", segments=60, moves=10):
    """Play one fight, and return a sentence for each thing that went wrong."""
    field = staged(game, seed, segments)
    scenes, reasons = [field.scene], []
    try:
        for _ in range(moves):
            reasons.append(field.play())
            scenes.append(field.scene)
    except Refusal as refusal:
        return [f"move {field.scene.move}: refused: {refusal.message}"]
    return [*_through_walls(field), *_on_top_of_others(field), *_going_nowhere(scenes, reasons)]


def _moves(field):
    return [(each.command, before, after) for each, before, after in field.steps if isinstance(each.command, Step)]


def _through_walls(field):
    for step, before, _ in _moves(field):
        broken = field.game.board.broken(before)
        shut = (each.points for each in before.board.lines if not (each.open or each.id in broken))
        walls = shapely.MultiLineString([each for each in shut if dist(*each) > PEBBLE])
        if shapely.LineString(step.path(before)).intersects(walls):
            yield f"move {before.move}: {step.actor} goes through a wall"


def _on_top_of_others(field):
    for step, _, after in _moves(field):
        mover, is_out = after[step.actor], field.game.play.gate.is_visibly_out
        friends = (each for each in after.members(mover.side) if each.at and each.id != mover.id)
        if any(dist(each.at, mover.at) < 0.8 and not is_out(each, after.rules) for each in friends):
            yield f"move {after.move}: {mover.id} stands on a friend"


def _going_nowhere(scenes, reasons):
    """Yield who has no way in a dungeon whose rooms all join, stays put while on its way, or goes to and fro."""
    for figure_id in scenes[0].figures:
        places = [scene[figure_id].at for scene in scenes]
        said = [each.get(figure_id, "") for each in reasons]
        for move, reason in enumerate(said):
            if "knows no way" in reason and "hides" not in reason:
                yield f"move {move + 1}: {figure_id} {reason}"
        for first in range(len(said) - STUCK_AFTER):
            stretch, why = places[first : first + STUCK_AFTER + 2], said[first : first + STUCK_AFTER + 1]
            nobody_fought = all(
                each.status == scenes[first][each.id].status
                for each in scenes[first + STUCK_AFTER + 1].figures.values()
            )
            if None in stretch or not nobody_fought:
                continue
            steps = [dist(*each) for each in pairwise(stretch)]
            if max(steps) < 0.3 and all(each.startswith(GETTING_SOMEWHERE) for each in why):
                yield f"move {first + 1}: {figure_id} is stuck: {why[0]}"
            is_back = all(dist(one, other) < 0.5 for one, other in zip(stretch, stretch[2:], strict=False))
            if min(steps) > 0.5 and is_back and set(why) != {"patrols"} and not scenes[0][figure_id].brief.places:
                yield f"move {first + 1}: {figure_id} dithers: {why[0]}, then {why[1]}"

"""The board of a scene that is at no table, such as a rehearsal's. It holds every secret, so it is for a referee."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from msgspec.structs import replace

from campaigns.models import Campaign
from campaigns.web.fragments import Region, shape_of
from encounters.board.drawing import svg_number, svg_point
from encounters.board.emblems import EMBLEMS, PARTY, colours_for, outline, tags
from encounters.board.floors import floors_of
from encounters.board.lighting import whole_lights
from encounters.board.scenery import Cloud, write_scenery
from encounters.board.shading import write_floors, write_sight
from encounters.board.tokens import Face, Token, worst_state
from rules.engine.display import ASLEEP
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet
from rules.interface.sight import sight_of


def still_regions(
    campaign: Campaign, encounter_id: UUID, scene: AnyScene, party: str, picture: str = ""
) -> dict[str, str | Region]:
    """Return what `board_regions` would for a table in this state. `party` is a side, and `picture` its map's tiles."""
    ruleset, board = campaign.ruleset, scene.board
    ids: dict[str, Any] = {"campaign_id": campaign.pk, "encounter_id": encounter_id}
    if board is None:
        return {}
    rules, vision = ruleset.board, sight_of(ruleset.board, scene)
    scenery = write_scenery(board, rules.kinds_by_key(scene.rules), rules.broken(scene), {}, is_referee=True)
    painted = scenery.regions | {
        "sight": write_sight(board.darkness, whole_lights(vision, vision.lights if board.has_darkness else ())),
        "floors": "" if picture else write_floors(floors_of(board, rules, scene.rules)),
        "picture": picture,
    }
    cloth = {
        "width": svg_number(board.width),
        "height": svg_number(board.height),
        "move": scene.move,
        "clouds": [Cloud(each.label, tuple(each.outline)) for each in rules.clouds(scene)],
        "tokens": sorted(_tokens(ruleset, scene, party), key=lambda each: each.face.tone != "out"),
    }
    return {
        "board": Region("encounters/board/cloth.html", ids | cloth),
        "drawings": Region("encounters/board/drawings.html", ids | {"grips": scenery.grips}),
        **{f"scenery-{name}": html for name, html in painted.items()},
    }


def _tokens(ruleset: RuleSet, scene: AnyScene, party: str) -> Iterator[Token]:
    colours = colours_for(scene.sides.values(), party)
    for side in scene.sides.values():
        members, colour = scene.members(side.id), colours[side.id]
        tag_of = tags({each.id: each.name for each in members})
        for figure in members:
            if figure.at:
                badges = ruleset.display.badges(figure, scene.rules)
                (tone, state), emblem = worst_state(badges), EMBLEMS[ruleset.display.emblem(figure, scene.rules)]
                asleep = state == ASLEEP.label
                token = Token(
                    id=figure.id,
                    name=figure.name,
                    about=", ".join([side.name, *(each.label for each in badges)]),
                    state=state,
                    at=svg_point(figure.at),
                    radius=svg_number(ruleset.board.radius(figure)),
                    face=Face(colour, outline(colour), emblem, tag_of[figure.id], tone, figure.hidden, "", "", asleep),
                    party=colour == PARTY,
                    movable=False,
                    mine=False,
                )
                yield replace(token, shape=shape_of(token))

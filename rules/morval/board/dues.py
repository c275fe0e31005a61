"""What falls due because of where figures stand and what they have crossed."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.adventure.searching import found_words, hidden_near
from rules.board.geometry import HAIR, rounded
from rules.board.vectors import vectors
from rules.engine.actions import Choice, Due
from rules.interface.board import ARMS_LENGTH
from rules.morval.board.passing import circumstances_at_trap, comes_within, has_met_trap
from rules.morval.chapter import Chapter, DueOrder
from rules.morval.figure.condition import is_helpless
from rules.morval.figure.engagement import is_out_of_the_fight
from rules.morval.figure.owed_throws import clear_owed_throw, owe_throw, owed_throw
from rules.morval.hazards.jumps import GAVE_UP, HighJump, Jump, WideJump, evident_circumstances
from rules.morval.hazards.traps import SpotTrap, care_taken, spotting
from rules.morval.hazards.water import Wade
from rules.morval.magic.later_throws import BreatheGas, gas_clouds
from rules.morval.measuring.areas import is_in_circle
from rules.morval.measuring.distances import in_contact, walled_off
from rules.morval.measuring.terrain import LARGEST_RADIUS, TERRAIN, ground_at
from rules.morval.melee.actions import Fight
from rules.morval.state.effect import Area
from rules.morval.state.status import OwedThrow
from rules.morval.terms import Figure, Play, Scene
from rules.tactics.senses import knows_the_place

DEEP = {"deep", "marsh"}


def _figures_on_board(scene: Scene) -> list[Figure]:
    """Return the living figures that are on the board."""
    if not scene.board:
        return []
    return [figure for figure in scene.figures.values() if figure.at and figure.status.harm != "dead"]


def _close_foes(scene: Scene) -> Iterator[tuple[Figure, Figure]]:
    """Yield, in the scene's order, the pairs of foes that stand near enough to touch, unless both are in melee."""
    figures = _figures_on_board(scene)
    if not (free := [index for index, each in enumerate(figures) if not each.stance.foes]):
        return
    places = vectors([each.at for each in figures if each.at])
    rows, columns = (abs(places - places[free, None]) <= 2 * LARGEST_RADIUS + ARMS_LENGTH + HAIR).nonzero()
    near = zip([free[row] for row in rows.tolist()], columns.tolist(), strict=True)
    for first, second in sorted({(min(pair), max(pair)) for pair in near if pair[0] != pair[1]}):
        if scene.are_foes(figures[first].side, figures[second].side):
            yield figures[first], figures[second]


def contacts_due(scene: Scene) -> Iterator[Due]:
    """Offer a fight to each free figure that touches a foe.

    Whether to fight is a choice, so Settle all leaves these alone.
    """
    offered: set[str] = set()
    for pair in _close_foes(scene):
        if any(is_out_of_the_fight(scene, each) for each in pair) or not in_contact(scene, *pair):
            continue
        mover, stander = sorted(pair, key=lambda figure: not figure.stance.moved)
        for one, other in ((mover, stander), (stander, mover)):
            if one.id not in offered and not one.stance.foes and not Fight.why_not(scene, one):
                # A hidden foe must not use up the prompt that a player would get for one in sight.
                if not other.hidden:
                    offered.add(one.id)
                choices = (Choice("Fight", Fight(actor=one.id, targets=(other.id,))),)
                text = f"{one.name} is in contact with {other.name}"
                yield Due(
                    f"contact:{one.id}:{other.id}",
                    text,
                    (one.id, other.id),
                    choices,
                    owners=(one.id,),
                    routine=False,
                    order=DueOrder.MELEE,
                )
                break


def water_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw for each figure that is in deep water, or has crossed some."""
    has_water = scene.board and any(scene.board.of_kind(kind) for kind in DEEP)
    for figure in _figures_on_board(scene):
        if not (has_water or figure.stance.covered or figure.stance.owed):
            continue
        assert scene.board
        assert figure.at
        underfoot = "" if scene.board.is_unrevealed(figure.at) else ground_at(scene.board, figure.at)
        earlier = owed_throw(figure, "water")
        grounds = {underfoot, *dict(figure.stance.covered)}
        if earlier:
            grounds.update(earlier.circumstances)
        water = grounds & DEEP
        # What lurks in the water is at home there until it moves.
        if water and (figure.stance.covered or earlier or not figure.hidden) and not Wade.why_not(scene, figure):
            wade = Wade(actor=figure.id, circumstances=("marsh",) if "marsh" in water else ())
            text = f"{figure.name} wades in {'a marsh' if 'marsh' in water else 'deep water'}"
            yield Due(
                f"wade:{figure.id}",
                text,
                (figure.id,),
                (Choice("Throw", wade),),
                owners=(figure.id,),
                order=DueOrder.MOVEMENT,
            )


def jumps_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw for the next obstacle that each figure has been dragged across."""
    for figure in _figures_on_board(scene):
        if not figure.stance.crossings:
            continue
        assert scene.board
        ahead = (scene.board.find(feature_id) for feature_id, _ in figure.stance.crossings)
        feature = next(filter(None, ahead), None)
        if feature and not Jump.why_not(scene, figure):
            jump = HighJump if feature.kind == "high" else WideJump
            size, own = feature.values["inches"], (figure.id,)
            command = jump(actor=figure.id, inches=size, circumstances=evident_circumstances(figure), over=feature.id)
            text = f"{figure.name} must clear a {feature.kind} obstacle of {size:g}″"
            # One who has given up on such a height would be refused, and that would stop Settle all.
            routine = not any(mark.startswith(GAVE_UP) for mark in figure.stance.marks)
            yield Due(
                f"jump:{figure.id}:{feature.id}",
                text,
                own,
                (Choice("Throw", command),),
                owners=own,
                routine=routine,
                order=DueOrder.MOVEMENT,
            )


def traps_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw to spot each hidden trap that a figure has come near.

    Traps are laid for the players: the first side, any side with a player's figure, and their allies.
    """
    traps = [trap for trap in scene.board.of_kind("trap") if trap.hidden] if scene.board else []
    if not traps:
        return
    theirs = {next(iter(scene.sides)), *(each.side for each in scene.figures.values() if each.played)}
    near = scene.rules.number("board", "traps")
    for figure in _figures_on_board(scene):
        assert figure.at
        if SpotTrap.why_not(scene, figure) or not any(scene.are_friendly(side, figure.side) for side in theirs):
            continue
        for trap in traps:
            is_near = comes_within(scene, (figure.at, figure.at), trap.points[0], near)
            if f"trap:{trap.id}" not in figure.stance.marks and (is_near or has_met_trap(figure, trap.id)):
                command = spotting(figure, trap, circumstances_at_trap(scene, figure, trap.id))
                text = f"{figure.name} comes within {near}″ of {trap.name or 'a trap'}"
                choices = (Choice("Throw to spot it", command),)
                yield Due(f"trap:{figure.id}:{trap.id}", text, (figure.id,), choices, order=DueOrder.MOVEMENT)


def finds_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw for each secret door, hidden chest or hidden heap that a figure has come near while searching."""
    if not (scene.board and scene.board.hidden_things):
        return
    for figure in _figures_on_board(scene):
        if care_taken(figure) != "searching" or knows_the_place(scene, figure) or SpotTrap.why_not(scene, figure):
            continue
        for thing in hidden_near(TERRAIN, scene, figure, scene.rules.number("things", "search")):
            if thing.kind != "trap" and f"trap:{thing.id}" not in figure.stance.marks:
                words = found_words(TERRAIN, scene, thing)
                choices = (Choice("Throw to find it", replace(spotting(figure, thing), trap=words)),)
                text = f"{figure.name} searches near {thing.name or words}"
                yield Due(f"trap:{figure.id}:{thing.id}", text, (figure.id,), choices, order=DueOrder.MOVEMENT)


def gas_due(scene: Scene) -> Iterator[Due]:
    """Yield a throw for each figure that is in a cloud of gas, or has passed through one."""
    for cloud in gas_clouds(scene):
        assert cloud.area
        for figure in _figures_on_board(scene):
            is_new = f"gas:{cloud.key}" not in figure.stance.move_marks and _is_in_cloud(scene, figure, cloud.area)
            if (is_new or owed_throw(figure, "gas", cloud.key)) and not is_helpless(figure, scene.rules):
                choices = (Choice("Throw", BreatheGas(actor=figure.id, cloud=cloud.key)),)
                text = f"{figure.name} {'is' if is_new else 'has been'} in the {cloud.spell.name}"
                yield Due(f"gas:{figure.id}:{cloud.key}", text, (figure.id,), choices, order=DueOrder.GAS)


def _is_in_cloud(scene: Scene, figure: Figure, cloud: Area) -> bool:
    if not (cloud.at and figure.at):
        return False
    return is_in_circle(cloud.at, cloud.across, figure) and not walled_off(scene, cloud.at, figure.at)


def drift_clouds(play: Play) -> None:
    """At the end of a move, let clouds drift, but not through a wall. Gas catches whoever it passes over."""
    scene = play.scene
    if not (scene.board and any(area.drift for area in scene.ground.areas)):
        return
    gas, areas = {cloud.key for cloud in gas_clouds(scene)}, []
    for area in scene.ground.areas:
        to = rounded((area.at[0] + area.drift[0], area.at[1] + area.drift[1])) if area.at and area.drift else None
        if area.at is None or to is None or walled_off(scene, area.at, to):
            areas.append(area)
            continue
        areas.append(replace(area, at=to))
        for figure in _figures_on_board(scene):
            assert figure.at
            edge = area.across / 2 + TERRAIN.radius(figure)
            is_passed = area.id in gas and comes_within(scene, (area.at, to), figure.at, edge)
            if is_passed and not _is_in_cloud(scene, figure, area):
                owe_throw(play, figure.id, OwedThrow("gas", area.id))
    play.set_ground(areas=tuple(areas))


def carry_over_owed_throws(play: Play) -> None:
    """Carry the throws that this move called for into the next. One for gas goes with its cloud."""
    lasting = {cloud.key for cloud in gas_clouds(play.scene) if cloud.area and not _is_ending(cloud.area)}
    for figure in _figures_on_board(play.scene):
        stance = figure.stance
        water = tuple(sorted(DEEP & dict(stance.covered).keys()))
        if water and not Wade.why_not(play.scene, figure):
            owe_throw(play, figure.id, OwedThrow("water", circumstances=water))
        if stance.crossings and Jump.why_not(play.scene, figure):
            play.set_stance(figure.id, crossings=())
            clear_owed_throw(play, figure.id, "jump")
        elif stance.crossings:
            owe_throw(play, figure.id, OwedThrow("jump", circumstances=evident_circumstances(figure)))
        for throw in stance.owed:
            if throw.kind == "gas" and throw.what not in lasting:
                clear_owed_throw(play, figure.id, "gas", throw.what)


def _is_ending(area: Area) -> bool:
    return area.clock == "moves" and area.left <= 1


BOARD = Chapter(
    dues=(water_due, jumps_due, traps_due, finds_due, gas_due),
    prompts=(contacts_due,),
    upkeep=(drift_clouds, carry_over_owed_throws),
)

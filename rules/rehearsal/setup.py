"""An encounter as it is to be rehearsed: who is in it, where they start, and whose risk is measured."""

from cmath import rect
from collections.abc import Collection
from math import ceil, pi, sin

from msgspec import Struct
from msgspec.structs import replace

from rules.board.geometry import Point, rounded
from rules.board.state import PAINT, Board
from rules.dice.sources import TypedDice
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.lights import TendLight, light_up
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

ABREAST = 10
ROOM_TO_RUN = 16  # inches of open ground all round the ranks
PARTY_SQUAD = "The party"


class Setup(Struct, frozen=True):
    """An encounter as it was prepared, and how it is to be rehearsed."""

    scene: AnyScene
    party: str  # a side
    distance: float | None = None  # between the sides on open ground, or None to play on the scene's own board

    def check(self, ruleset: RuleSet) -> None:
        """Refuse a setup in which there can be no fight, or a figure has no place."""
        scene = self.scene
        if ruleset.autopilot is None:
            raise Refusal("Fights under these rules cannot be rehearsed.")
        able = {figure.side for figure in scene.figures.values() if ruleset.tactics.can_fight(scene, figure)}
        if self.party not in able:
            raise Refusal(f"Nobody on the side {scene.sides[self.party].name} can fight.", "party")
        if not any(scene.are_foes(self.party, side) for side in able):
            raise Refusal(f"{scene.sides[self.party].name} has nobody to fight. Add some foes first.")
        if self.distance is None and (unplaced := [each.name for each in scene.figures.values() if not each.at]):
            raise Refusal(f"{unplaced[0]} has no place on the board. Give it one, or type a distance.")

    def seekers(self) -> list[str]:
        """Return those of the party who must be told where to go: they have no orders, or are to advance anywhere."""
        return [each.id for each in self.scene.members(self.party) if is_unguided(each)]

    def opening(self, ruleset: RuleSet) -> AnyScene:
        """Return the scene in which every fight begins."""
        scene = self.scene if self.distance is None else _on_open_ground(ruleset, self.scene, self.distance)
        party = [each.id for each in scene.members(self.party)]
        scene = without_the_players_view(scene)
        figures = {key: each if key in party else _hidden_in_ambush(each) for key, each in scene.figures.items()}
        assert scene.board
        has_cover = bool(scene.board.features or scene.board.dark)
        # Where everyone sees everyone and nobody has orders, there is nothing to notice or remember.
        if has_cover or any(each.brief.duty or each.concealed for each in figures.values()):
            figures |= {each: as_stranger(figures[each], keeps_together=has_cover) for each in party}
        return begin(ruleset, replace(scene, figures=figures), figures).scene


def is_unguided(figure: AnyFigure) -> bool:
    return not figure.brief.duty or (figure.brief.duty == "advance" and not figure.brief.places)


def without_the_players_view(scene: AnyScene) -> AnyScene:
    """Return a scene less what only keeps things from the players: paint, and hiding that is merely out of sight."""
    figures = {key: replace(each, hidden=each.concealed, out_of_sight=False) for key, each in scene.figures.items()}
    board = scene.board
    if board and any(map(board.of_kind, PAINT)):
        board = replace(board, features=tuple(each for each in board.features if each.kind not in PAINT))
    return replace(scene, figures=figures, board=board)


def as_stranger(figure: AnyFigure, *, keeps_together: bool) -> AnyFigure:
    """Return one of the party under its own orders, or else told to advance. It knows none of the board's secrets."""
    brief = replace(figure.brief, stranger=True)
    if is_unguided(figure):
        squad = brief.squad or (PARTY_SQUAD if keeps_together else "")
        return replace(figure, brief=replace(brief, duty="advance", places=(), squad=squad), hidden=False)
    return replace(figure, brief=brief)


def _hidden_in_ambush(figure: AnyFigure) -> AnyFigure:
    """Return a figure that the referee has hidden, and given no orders, as one that lies in wait."""
    if figure.concealed and not figure.brief.duty:
        return replace(figure, brief=replace(figure.brief, duty="ambush"))
    return figure


def begin(ruleset: RuleSet, scene: AnyScene, newcomers: Collection[str]) -> AnyPlay:
    """Return the play in which newcomers light their torches if they need them, and everyone looks about."""
    assert ruleset.autopilot
    play: AnyPlay = Play(scene, TypedDice())
    action = ruleset.play.actions.get(TendLight.key)
    if scene.board and action and issubclass(action, TendLight):
        light_up(play, ruleset.board, action, [each for each in newcomers if not scene[each].concealed])
    ruleset.autopilot.look(play)
    return play


def _on_open_ground(ruleset: RuleSet, scene: AnyScene, distance: float) -> AnyScene:
    """Return a scene on a bare board. Orders keep their kind, and lose the places that they named."""
    spacing = 2 * max(map(ruleset.board.radius, scene.figures.values()))
    places = starting_positions(scene, max(distance, spacing), spacing)
    x, y = (ceil(max(map(abs, each))) + ROOM_TO_RUN for each in zip(*places.values(), strict=True))
    figures = {
        key: replace(
            each,
            at=rounded((x + places[key][0], y + places[key][1])),
            brief=replace(each.brief, places=()),
            mind=replace(each.mind, lead=None, post=None, leg=0),
        )
        for key, each in scene.figures.items()
    }
    ground = ruleset.stored.ground() if scene.board else scene.ground
    return replace(scene, figures=figures, ground=ground, board=Board(laid=True, width=2.0 * x, height=2.0 * y))


def starting_positions(scene: AnyScene, distance: float, spacing: float = 1) -> dict[str, Point]:
    """Return places about the origin for a scene that has no board.

    Allies stand together in ranks. Two camps face each other, and more stand in a ring, each `distance` from the next.
    """
    camps = _camps(scene)
    members = [[figure.id for figure in scene.figures.values() if figure.side in sides] for sides in camps]
    radius = distance / 2 / sin(pi / max(len(camps), 2))
    if len(camps) > 2:  # the ranks' ends must not run into each other
        radius = max(radius, spacing * min(max(map(len, members)), ABREAST) / 2 / sin(pi / len(camps)))
    positions = {}
    for number, camp in enumerate(members):
        outwards = rect(1, pi + 2 * pi * number / len(camps))
        for index, figure_id in enumerate(camp):
            rank, file = divmod(index, ABREAST)
            width = min(len(camp) - rank * ABREAST, ABREAST)
            place = outwards * complex(radius + rank * spacing, (file - (width - 1) / 2) * spacing)
            positions[figure_id] = (round(place.real, 6), round(place.imag, 6))
    return positions


def _camps(scene: AnyScene) -> list[list[str]]:
    """Group the sides that have figures into camps of allies."""
    camps: list[list[str]] = []
    for side in filter(scene.members, scene.sides):
        camp = next((camp for camp in camps if all(scene.are_friendly(side, other) for other in camp)), None)
        if camp is None:
            camps.append([side])
        else:
            camp.append(side)
    return camps

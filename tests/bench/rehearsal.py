"""A thousand rehearsed fights, and how their cost grows with the board and the figures. Times are CPU time."""

import statistics
import time
from collections.abc import Generator, Iterator, Sequence

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.engine.scene import AnyFigure, AnyScene, Scene, Side
from rules.interface.ruleset import RuleSet
from rules.morval.ruleset import MORVAL
from rules.mythus.ruleset import MYTHUS
from rules.rehearsal.series import FIGHTS, Series
from rules.rehearsal.setup import Setup
from tests.bench.figures import Figure, at_most
from tests.dungeons import dungeon, room_centres
from tests.rules.morval.cast import stage
from tests.rules.morval.troupe import troupe
from tests.rules.mythus.arena import troop

SEED = 1616  # of dice and boards that no test uses
PARTY = ["Sir Hardasbras", "Wide Will", "Madame Miste", "Spearman"]
FOES = ["Bandit chief", "Bandit", "Bandit", "Bandit", "Bandit", "Bandit archer"]
PERSONAS = ["Watchman", "Armar", "Guardsman", "Martial artist", "Smith"] * 2
IN_A_ROOM = [(x, y) for x in (0, -1.05, 1.05) for y in (0, -1.05, 1.05)]


def in_room(band: Sequence[AnyFigure], centre: Point) -> list[AnyFigure]:
    places = [(round(centre[0] + x, 2), round(centre[1] + y, 2)) for x, y in IN_A_ROOM]
    return [replace(each, at=place) for each, place in zip(band, places, strict=False)]


def skirmish(times: int = 1) -> AnyScene:
    party, foes = troupe("party", *PARTY * times), troupe("foes", *FOES * times)
    return stage(*party, *foes, leaders={"party": party[0].id, "foes": foes[0].id})


def in_a_dungeon() -> AnyScene:
    """The party is in the middle of it, and must find the foes, who are two rooms to the east."""
    scene, board = skirmish(), dungeon(SEED, 450)
    rooms = room_centres(board)
    middle = len(rooms) // 2
    placed = [*in_room(scene.members("party"), rooms[middle]), *in_room(scene.members("foes"), rooms[middle + 2])]
    return replace(scene, figures={each.id: each for each in placed}, board=board)


def brawl() -> AnyScene:
    """Ten Mythus personas a side."""
    sides = {key: Side(key, key, MYTHUS.stored.side_state()) for key in ("party", "foes")}
    band = [troop(kind, f"{side}{number}", side) for side in sides for number, kind in enumerate(PERSONAS)]
    figures = {each.id: replace(each, brief=replace(each.brief, duty="")) for each in band}
    return Scene(MYTHUS.rulebook({}), figures, sides, MYTHUS.stored.ground())


def measure(ruleset: RuleSet, setup: Setup, fights: int) -> tuple[float, Figure]:
    """Seconds for the fights, the report and both logs, and a row with the fights' mean length."""
    began = time.process_time()
    series = Series(ruleset, setup, SEED).play(fights)
    series.report()
    series.watch(series.typical())
    series.watch(series.worst())
    seconds, length = time.process_time() - began, statistics.mean(each.length for each in series.outcomes)
    return seconds, Figure(f"  {ruleset.tactics.turn}s a fight", f"{length:.1f}")


def on_open_ground(fights: int) -> Generator[Figure, None, float]:
    """Yield the rows of 4 against 6, and return their seconds."""
    seconds, length = measure(MORVAL, Setup(skirmish(), "party", MORVAL.tactics.distance), fights)
    yield at_most(f"{fights:,} fights of 4 against 6 on open ground", seconds, 3 * fights / FIGHTS, "s")
    yield length
    return seconds


def rows(fights: int = FIGHTS) -> Generator[Figure, None, float]:
    """Yield the rows that `bench tactics` has, and return the seconds on open ground."""
    open_ground = yield from on_open_ground(fights)
    seconds, length = measure(MORVAL, Setup(in_a_dungeon(), "party"), fights)
    yield Figure("The same in a dungeon of 450 segments", f"{seconds:.1f} s")
    yield length
    yield at_most("  times open ground", seconds / open_ground, 4, "×")
    seconds, length = measure(MYTHUS, Setup(brawl(), "party", MYTHUS.tactics.distance), fights)
    yield at_most(f"{fights:,} Mythus fights of 20 figures", seconds, 10 * fights / FIGHTS, "s")
    yield length
    return open_ground


def figures(fights: int = FIGHTS) -> Iterator[Figure]:
    small = yield from on_open_ground(fights)
    large, length = measure(MORVAL, Setup(skirmish(10), "party", MORVAL.tactics.distance), fights)
    yield Figure(f"{fights:,} fights of 40 against 60", f"{large:.1f} s")
    yield length
    yield at_most("Cost of ten times the figures", large / small, 15, "times")

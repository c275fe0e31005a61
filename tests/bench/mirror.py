"""Morval Earth's tactics against "everyone charges the nearest", with the same six figures on each side."""

from collections import Counter
from collections.abc import Iterator

from tests.bench.figures import Figure
from tests.rules.morval.tactics.arena import MIRROR_PILOT, board_of, door, fight, mirror_match, patch, standing, wall

SEEDS = range(16_000, 16_300)  # which no test uses
LEAST = 0.65
BOARDS = {
    "open ground": board_of(width=44, height=26),
    "ruins by a marsh": board_of(
        wall((19, 5), (19, 9), (22, 9)),
        wall((23, 19), (23, 15), (20, 15)),
        patch("marsh", (16, 20), (26, 20), (26, 24), (16, 24)),
        patch("woods", (26, 2), (32, 2), (32, 7), (26, 7)),
        width=42,
        height=24,
        sight=True,
    ),
    "a wall with two doors": board_of(
        wall((17, 0), (17, 7)),
        door((17, 7), (17, 8.5), open=True),
        wall((17, 8.5), (17, 11.5)),
        door((17, 11.5), (17, 13), open=True),
        wall((17, 13), (17, 20)),
        width=34,
        height=20,
        sight=True,
    ),
}


def figures() -> Iterator[Figure]:
    """Yield the share of the decided matches that the tactics win, on each board and on all."""
    total = Counter[frozenset[str]]()
    for name, board in BOARDS.items():
        endings = Counter(frozenset(standing(fight(mirror_match(board, seed), seed, MIRROR_PILOT))) for seed in SEEDS)
        total += endings
        yield Figure(f"Mirror matches won, {name}", f"{_won(endings):.0%}")
    undecided = total[frozenset(["thinkers", "chargers"])]
    yield Figure(
        f"  of all that were decided ({undecided} of {total.total()} timed out)",
        f"{_won(total):.0%}",
        f"at least {LEAST:.0%}",
        _won(total) >= LEAST,
    )


def _won(endings: Counter[frozenset[str]]) -> float:
    wins, losses = (endings[frozenset([side])] for side in ("thinkers", "chargers"))
    return wins / (wins + losses)

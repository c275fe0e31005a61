"""What each temper makes of the same odds."""

from msgspec import Struct

from rules.engine.briefs import Temper

PATIENCE = 5  # moves for which a figure that knows of a foe will wait for a better chance


class Nerve(Struct, frozen=True):
    """The weights by which a temper scores what it could do."""

    caution: float  # what a loss of its own side's counts for, where a foe's counts for 1
    zeal: float  # added to the score of any melee
    shies_at: float  # as an archer or a magician, it backs off from a foe within this share of that foe's charge
    is_canny: bool  # it picks its foe, holds doorways, dodges and rests. The others go for the nearest


NERVES: dict[Temper, Nerve] = {
    "cautious": Nerve(caution=1.5, zeal=0.1, shies_at=1, is_canny=True),
    "steady": Nerve(caution=1, zeal=0.35, shies_at=0.5, is_canny=True),
    "reckless": Nerve(caution=0.3, zeal=1, shies_at=0, is_canny=False),
    "beast": Nerve(caution=0, zeal=1, shies_at=0, is_canny=False),
}

"""A figure's allowance in the forms that routes and reach outlines need."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from rules.board.reach import Budget
from rules.board.vectors import Flags, Floats
from rules.morval.figure.condition import conditions
from rules.morval.measuring.terrain import grounds_of
from rules.morval.movement.actions import GAITS
from rules.morval.movement.allowance import Gait, wading_tolls
from rules.morval.movement.pace import allowance_over, length_of
from rules.morval.terms import Figure, Scene

SURFACES = ("good", "bad", "paved")  # in a tie, the first counts


def _inches_over(scene: Scene, figure: Figure, gait: Gait, *kinds: str) -> float:
    return allowance_over(scene, figure, gait, Counter(kinds)).inches


def _tolls(scene: Scene, figure: Figure) -> dict[str, float]:
    """Return what each inch of water takes off the figure's move."""
    if "levitating" in conditions(figure):
        return {}
    tolls = wading_tolls(scene.rules)
    return {"ford": float(tolls["ford"]), "deep": float(tolls["deep"]), "marsh": float(tolls["deep"])}


def ground_costs(scene: Scene, figure: Figure) -> dict[str, float]:
    """Return what an inch of each slow ground costs beyond an inch, as if the whole move were made on it."""
    best = _inches_over(scene, figure, "walk", "good")
    slowed = {kind: _inches_over(scene, figure, "walk", kind) for kind in ("bad", "slope")}
    return {kind: max(best / max(inches, 0.5) - 1, 0) for kind, inches in slowed.items()} | _tolls(scene, figure)


class Covers(Struct, frozen=True):
    """Judges many paths at once as `allowance_over` judges one."""

    before: tuple[tuple[str, int], ...]  # hundredths of an inch already gone, by kind of ground
    level: tuple[float, ...]  # the allowance on each of `SURFACES`
    sloping: tuple[float, ...]
    tolls: tuple[tuple[str, float], ...]

    def __call__(self, lengths: Floats, on_ground: Mapping[str, Floats]) -> Flags:
        before = Counter(dict(self.before))
        here = {**on_ground, "good": lengths - sum(inches for kind, inches in on_ground.items() if kind != "slope")}

        def whole(kind: str) -> Floats | float:
            return here.get(kind, 0) + before[kind] / 100

        is_sloping = whole("slope") >= 0.01
        allowed, most = np.zeros(len(lengths)), np.full(len(lengths), -1.0)
        for surface, level, sloping in zip(SURFACES, self.level, self.sloping, strict=True):
            hundredths = np.rint(whole(surface) * 100)
            allowed = np.where(hundredths > most, np.where(is_sloping, sloping, level), allowed)
            most = np.maximum(most, hundredths)
        waded = sum(whole(kind) * toll for kind, toll in self.tolls)
        return np.asarray(length_of(before) + lengths <= allowed - waded)


def budget_at(scene: Scene, figure: Figure, gait: Gait) -> Budget:
    """Return what is left at a gait."""
    assert scene.board
    before, label = Counter(dict(figure.stance.covered)), GAITS[gait][0]
    gone = length_of(before)
    if not grounds_of(scene.board):
        return Budget(gait, label, max(allowance_over(scene, figure, gait, before).inches - gone, 0))
    level = tuple(_inches_over(scene, figure, gait, each) for each in SURFACES)
    sloping = tuple(_inches_over(scene, figure, gait, each, "slope") for each in SURFACES)
    covers = Covers(tuple(before.items()), level, sloping, tuple(_tolls(scene, figure).items()))
    return Budget(gait, label, max(float(max(*level, *sloping)) - gone, 0), covers)

"""What a benchmark reports."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    measured: str
    target: str = ""  # none for a figure that is only for comparison
    met: bool = True


def at_most(name: str, value: float, limit: float, unit: str) -> Figure:
    return Figure(name, f"{value:.1f} {unit}", f"at most {limit:g} {unit}", value <= limit)


def none(name: str, count: int) -> Figure:
    return Figure(name, str(count), "none", count == 0)


def ms(name: str, seconds: float) -> Figure:
    return Figure(name, f"{seconds * 1000:.1f} ms")


def times(name: str, value: float, base: float, limit: float) -> Figure:
    return Figure(name, f"{value / base:.2f} times", f"at most {limit:g} times", value <= limit * base)


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]

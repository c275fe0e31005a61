"""What a count of fights says about a chance."""

from math import sqrt

from msgspec import Struct

Z = 1.959964  # 95 in 100


class Share(Struct, frozen=True, array_like=True):
    hits: int
    fights: int

    @property
    def chance(self) -> float:
        return self.hits / self.fights

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which claims no certainty for what never or always happened."""
        fights, square = self.fights, Z * Z
        middle = (self.hits + square / 2) / (fights + square)
        half = Z * sqrt(self.hits * (1 - self.chance) + square / 4) / (fights + square)
        return max(middle - half, 0), min(middle + half, 1)

    @property
    def margin(self) -> float:
        low, high = self.interval
        return max(self.chance - low, high - self.chance)

    def __str__(self) -> str:
        """Only never is 0%, and only always is 100%."""
        rounded = (200 * self.hits + self.fights) // (2 * self.fights)
        if rounded == 0 < self.hits:
            return "<1%"
        return ">99%" if rounded == 100 and self.hits < self.fights else f"{rounded}%"


def quantile(counts: dict[int, int], share: float) -> int:
    """The least value that at least this share of the counted do not exceed."""
    wanted, seen = share * sum(counts.values()), 0
    for value in sorted(counts):
        seen += counts[value]
        if seen >= wanted:
            break
    return value

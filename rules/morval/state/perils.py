from typing import Literal

from msgspec import Struct


class Dose(Struct, frozen=True, omit_defaults=True):
    """A drug at work."""

    kind: Literal["poison", "soporific"]
    strength: int
    phase: int = 0

    @property
    def conditions(self) -> tuple[str, ...]:
        return ()


class Obstacle(Struct, frozen=True, omit_defaults=True):
    """A door or wall, which keeps its damage."""

    id: str
    name: str
    strength: int
    breached: bool = False

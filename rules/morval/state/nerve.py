from typing import Literal

from msgspec import Struct

Fear = Literal["", "demoralised", "terrified", "paralysed", "prostrate", "fainted", "dazed", "stampeding"]


class Morale(Struct, frozen=True, omit_defaults=True):
    """How a figure took its side's last test."""

    state: Literal["steady", "standing", "retreating", "routed", "fled", "surrendered"] = "steady"
    moves: int = 0  # compulsory moves left
    rally_on: int | None = None
    routed_before: bool = False

    @property
    def conditions(self) -> tuple[str, ...]:
        if self.state == "steady":
            return ()
        return (self.state, "demoralised") if self.state in ("standing", "retreating") else (self.state,)


class SideState(Struct, frozen=True):
    """Which causes of a morale test the side has already faced."""

    losses_tested: int = 0  # per cent
    leader_tested: bool = False
    allies_tested: tuple[str, ...] = ()

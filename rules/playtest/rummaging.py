"""What the party does besides walking and fighting: it looks for a way on, and searches the places that it reaches."""

from typing import TYPE_CHECKING

from rules.rehearsal.fight import secret_doors
from rules.rehearsal.guiding import FindSecretDoors

if TYPE_CHECKING:
    from rules.playtest.walking import Walk


def find_a_way(walk: "Walk") -> bool:
    """Have a party that knows no way on look for one. Return whether it has found anything."""
    if doors := secret_doors(walk.stage):
        walk.stage.do(FindSecretDoors(doors=doors))
    return bool(doors)

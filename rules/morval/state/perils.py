"""Doses of drugs, and doors and walls."""

from typing import Literal

from msgspec import Struct

BOLTED = ("door", "strong_door", "gate", "secret_door", "other")
MAX_BREACH_STRENGTH = 99
MATERIALS = {"wood": "Wood", "stone": "Stone or tile", "iron": "Iron"}

Drug = Literal["poison", "soporific"]

# The condition of each phase, from 0. A poison's next phase is death.
PHASES: dict[Drug, tuple[str, ...]] = {
    "poison": ("", "nauseous", "dazed", "delirious", "comatose"),
    "soporific": ("", "nauseous", "dazed", "asleep", "comatose"),
}


class Dose(Struct, frozen=True, omit_defaults=True):
    """A drug at work. Its victim may know only its `conditions`."""

    kind: Drug
    strength: int
    phase: int = 0
    antidote: bool = False
    vomited: bool = False
    moves: int = 0  # thrown for so far
    wearing_off: bool = False
    coma: int = 0  # moves left before it starts to wear off

    @property
    def conditions(self) -> tuple[str, ...]:
        phases = PHASES[self.kind]
        return (phases[min(self.phase, len(phases) - 1)],) if self.phase > 0 else ()


class Obstacle(Struct, frozen=True, omit_defaults=True):
    """A door or wall, which keeps its damage."""

    id: str
    name: str
    strength: int
    breached: bool = False
    bolted: bool = True  # a bolt saw can open it
    sawn: int = 0  # what the sawing so far adds to the next throw
    drawn: bool = False  # on the board, where it has the same id
    material: str = ""  # blank for one that was placed before materials were kept


def usual_material(kind: str) -> str:
    """Return what an obstacle is usually made of, by its row in the table of breach strengths."""
    if kind in BOLTED:
        return "wood"
    return "iron" if kind == "portcullis" else "stone"

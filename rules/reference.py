"""The shape of a rules reference: pages of our own words around the engine's own tables."""

from msgspec import Struct


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    """How we read a point on which the printed rules are silent, unclear or misprinted."""

    point: str
    reading: str


class Topic(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    order: int
    text: tuple[str, ...]  # paragraphs, with no number that a table holds
    where: str  # how to use the rule in the product
    tables: tuple[str, ...] = ()  # keys of tables, or "weapons", "missiles", "spells"
    conditions: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()

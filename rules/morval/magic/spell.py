from msgspec import Struct


class Spell(Struct, frozen=True):
    name: str
    cost: int

"""The “if” of a trigger or of a table's modifier."""

from typing import Literal

from msgspec import Struct

from rules.adventure.effects import Name

MAX_CHECKS = 10
LIGHT = "light"  # the one trait that every rule set has


class Check(Struct, frozen=True, omit_defaults=True):
    """Whether a flag is set, or whether figures carry an item, are in a condition or have a trait, such as plate."""

    kind: Literal["flag", "carries", "condition", "trait"]
    name: Name  # of the flag or the item, or the key of the condition or the trait
    of: Literal["anyone", "everyone", "actor"] = "anyone"  # the first two are of the party that is there
    negated: bool = False  # of the whole: "anyone" becomes "nobody"

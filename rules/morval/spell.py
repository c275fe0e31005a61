"""A spell is flat data that names a few shared effects, so that a referee can add one through a form."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.morval.tables import Small

Target = Literal["figure", "figures", "caster", "thing", "either", "obstacle"]
Kind = Literal[
    "none",
    "stun",
    "fire",
    "breach",
    "crumble",
    "blast",
    "disarm",
    "quake",
    "detect_magic",
    "sense_life",
    "detect_lie",
    "counter",
]
Duration = Literal["instant", "fixed", "margin", "wind", "days", "lasting"]
Spread = Literal["patch", "ahead", "gust", "arc"]

SPREADS: dict[Spread, str] = {
    "patch": "a circle anywhere in range",
    "ahead": "a circle just ahead of the caster",
    "gust": "a strip as long as the range",
    "arc": "a widening arc as long as the range",
}
TARGETS: dict[Target, str] = {
    "figure": "one figure",
    "figures": "everyone in an area",
    "caster": "the caster",
    "thing": "a thing or place",
    "either": "a figure or a thing",
    "obstacle": "a door or wall",
}
KINDS: dict[Kind, str] = {
    "none": "only its condition or its story",
    "stun": "stuns",
    "fire": "burns",
    "breach": "batters an obstacle",
    "crumble": "rots an obstacle",
    "blast": "blows figures over",
    "disarm": "disarms",
    "quake": "shakes the ground",
    "detect_magic": "detects magic",
    "sense_life": "senses hidden beings",
    "detect_lie": "shows up a liar",
    "counter": "counters a spell",
}
DURATIONS: dict[Duration, str] = {
    "instant": "over at once",
    "fixed": "a fixed length",
    "margin": "the length times the casting result",
    "wind": "as many moves as the wind allows",
    "days": "D6 plus the length, in days",
    "lasting": "until it lapses or is ended, or as a condition of your own says",
}

_CAST_ON: dict[Kind, tuple[Target, ...]] = {
    "none": ("figure", "figures", "caster", "thing", "either"),
    "stun": ("figure", "figures"),
    "fire": ("figure", "figures", "thing", "either"),
    "breach": ("obstacle",),
    "crumble": ("obstacle",),
    "blast": ("figure", "figures"),
    "disarm": ("figure",),
    "quake": ("figures",),
    "detect_magic": ("figure", "thing", "either"),
    "sense_life": ("thing",),
    "detect_lie": ("figure",),
    "counter": ("thing",),
}
_STANDS_ALONE = ("crumble", "detect_magic", "sense_life", "detect_lie", "counter")

Count = Annotated[int, Meta(ge=0, le=99)]
Words = Annotated[str, Meta(max_length=60)]


def _about(title: str, description: str, **extra: object) -> Meta:
    """Describe a field for the spell form.

    `labels` words a Literal's values; `one_of` names the section of the rulebook that holds the key.
    """
    return Meta(title=title, description=description, extra=extra or None)


class Spell(Struct, frozen=True, forbid_unknown_fields=True):
    """One spell's row in the rulebook. Making one refuses fields that contradict each other."""

    name: Annotated[str, Meta(min_length=1, max_length=60), _about("Name", "As it is written on a card.")]
    cost: Annotated[Count, _about("Cost", "In MPU, paid whether or not the spell works.")]
    text: Annotated[str, Meta(max_length=240), _about("What it does", "One sentence, for whoever casts it.")] = ""
    inches: Annotated[Count, _about("Range", "In inches; 0 is touch.")] = 3
    extendable: Annotated[bool, _about("Range can be extended", "With extra MPU, and never from touch.")] = True
    needs_sight: Annotated[bool, _about("Needs sight", "Walls, shut doors and smoke are in its way.")] = True
    target: Annotated[Target, _about("Cast on", "What the caster picks.", labels=TARGETS)] = "figure"
    across: Annotated[Count, _about("Inches across", "On a board, the width of its area; 0 to pick who is in it.")] = 0
    shape: Annotated[Spread, _about("Shape of the area", "For a spell that has a width.", labels=SPREADS)] = "patch"
    obscures: Annotated[bool, _about("Blocks sight", "On a board, for as long as its area lasts.")] = False
    spares_warned: Annotated[bool, _about("Spares the warned", "Friends in its area can shut their eyes.")] = False
    asks: Annotated[Words, _about("Question", "Something that the caster names, such as “The favour”.")] = ""
    resisted: Annotated[bool, _about("Resisted", "The target's SR comes off the casting throw.")] = False
    helpful: Annotated[bool, _about("Helpful", "Meant for friends, who may be willing.")] = False
    super_cast: Annotated[bool, _about("Can be super cast", "A better throw for more MPU.")] = True
    far: Annotated[bool, _about("Reaches over myles", "The throw is harder for each 100 myles.")] = False

    effect: Annotated[Kind, _about("Effect", "What happens when it works.", labels=KINDS)] = "none"
    power: Annotated[Small, _about("Power", "Added to the effect's own throw to stun, burn or batter.")] = 0
    power_on_figures: Annotated[
        Small | None, _about("Power against a figure", "If a spell that batters can also stun a figure.")
    ] = None
    terror: Annotated[Count, _about("Terror Infliction", "Its targets test against this; 0 for no test.")] = 0
    undead_only: Annotated[bool, _about("Terrifies only undead", "Other targets take no terror test.")] = False

    condition: Annotated[Words, _about("Condition", "Its targets have this while it lasts.", one_of="conditions")] = ""
    duration: Annotated[
        Duration, _about("Duration", "With no condition, a spell that lasts lies on the ground.", labels=DURATIONS)
    ] = "instant"
    length: Annotated[int, Meta(ge=1, le=99), _about("Length", "The number that the duration uses.")] = 1
    clock: Annotated[
        Literal["rounds", "moves", "hours"], _about("Counted in", "For a fixed length, or one by the casting result.")
    ] = "moves"
    lapses_on: Annotated[
        Annotated[int, Meta(ge=0, le=9)] | None,
        _about("Lapses on", "It ends on a D10 of this or less, thrown each move. The usual number is 2."),
    ] = None
    holdable: Annotated[bool, _about("Can be held", "For MPU each move it neither lapses nor runs down.")] = False
    reversible: Annotated[bool, _about("Has a reversal", "The same spell can take its condition away.")] = False
    backfire: Annotated[
        Words, _about("Condition on failure", "Its target has this if the spell fails.", one_of="conditions")
    ] = ""

    unit: Annotated[Words, _about("Cost is for each", "Such as “bottle”; the caster says how many.")] = ""
    other_cost: Annotated[Count | None, _about("Cost on someone else", "If it differs from that on oneself.")] = None
    variant: Annotated[Words, _about("Variant", "Another way to cast it, such as “Both hands”.")] = ""
    variant_cost: Annotated[Count | None, _about("Variant's cost", "If it differs.")] = None
    variant_condition: Annotated[Words, _about("Variant's condition", "If it differs.", one_of="conditions")] = ""
    house: Annotated[bool, _about("House values", "Some of its numbers are not in the printed rules.")] = False

    @property
    def by_amount(self) -> bool:
        """Whether the caster chooses an amount, by which the cost is multiplied."""
        return bool(self.unit) or self.effect == "counter"

    @property
    def reach(self) -> str:
        """The range, in words."""
        return f'{self.inches}"' if self.inches else "touch"

    def __post_init__(self) -> None:
        if fault := next(self._faults(), None):
            raise ValueError(fault)

    def _faults(self) -> Iterator[str]:
        """Yield a sentence for each way in which the fields contradict each other."""
        lasts = self.duration != "instant"
        on_figures = self.target in ("figure", "figures", "caster")
        in_moves = self.duration == "wind" or (self.duration in ("fixed", "margin") and self.clock == "moves")
        if not self.name.strip():
            yield "A spell needs a name."
        if self.target not in _CAST_ON[self.effect]:
            fitting = " or on ".join(TARGETS[each] for each in _CAST_ON[self.effect])
            yield f"With the effect “{KINDS[self.effect]}”, a spell must be cast on {fitting}."
        if self.effect in _STANDS_ALONE and (lasts or self.terror or self.backfire):
            yield f"A spell that {KINDS[self.effect]} can have no duration, terror or condition on failure."
        if (self.resisted or self.backfire or self.reversible) and self.target != "figure":
            yield "Only a spell cast on one figure can be resisted, be reversed or have a condition on failure."
        if (self.condition or self.terror) and not on_figures:
            yield "A condition or terror needs a spell that is cast on figures."
        if self.condition and not lasts:
            yield "A spell with a condition needs a duration."
        if (self.reversible or self.variant_condition) and not self.condition:
            yield "A reversal or a variant's condition needs the spell to have a condition."
        if self.duration in ("fixed", "margin") and self.clock == "rounds" and not self.condition:
            yield "Only a condition can be counted in rounds."
        if self.lapses_on is not None and not lasts:
            yield "Only a spell with a duration can lapse."
        if self.holdable and self.lapses_on is None and not in_moves:
            yield "Only a spell that lapses, or is counted in moves, can be held."
        if self.power_on_figures is not None and self.effect != "breach":
            yield "Only a spell that batters an obstacle has a second power against a figure."
        if (self.variant_cost is not None or self.variant_condition) and not self.variant:
            yield "Name the variant, or leave its cost and condition blank."

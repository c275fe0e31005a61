"""Conditions, such as being stunned. Each is data: its modifiers, what it forbids and how it ends."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal

from msgspec import Struct

from rules.engine.explain import Modifier, capital, count, listed, signed
from rules.engine.needs import ABILITIES, Ability

Tone = Literal["good", "plain", "warn", "bad", "out"]

HOURS_A_DAY = 24
UNNAMED = "under some influence"  # the label of a condition for those who may not know what it is


class Term(Struct, frozen=True):
    """One number that a condition can modify: how the form asks for it, and how the reference words it."""

    label: str
    words: str  # to follow the number
    help: str = ""
    limit: int = 20
    is_luck: bool = True  # whether a modifier to every throw counts in it
    section: str = "Added to its throws"


class Hazard(Struct, frozen=True):
    """Something besides a condition that a figure can be immune to."""

    words: str  # to follow "immune to"
    conditions: tuple[str, ...] = ()  # those that come of it, and are warded off with it


class Ending(Struct, frozen=True, forbid_unknown_fields=True):
    """How a condition ends by its own rule. Whatever gives it may set a time instead."""

    moves: int = 0  # after so many whole moves
    die: int = 0  # on a throw of a die with so many sides, at the end of each move
    needs: int | tuple[str, str] = 0  # the least that ends it, or the table and row that hold that number
    purpose: str = ""  # of that throw
    becomes: str = ""  # the condition that follows it
    says: str = ""  # the sentence for the log, with {who}
    next_round: bool = False  # after the next round fought, or else after a whole move out of melee
    with_fight: bool = False  # at the latest, when the encounter ends
    when: str = ""  # in words, where another rule ends it
    rounds: int = 0  # after so many rounds of melee
    hours: int = 0  # after so many hours of the campaign's clock
    when_hurt: bool = False  # at the latest, when the figure is hurt
    always: bool = False  # its throw, and what follows it, hold even when it is given for some other time

    def least(self, rules: Any) -> int:
        """Return the least throw that ends the condition."""
        return self.needs if isinstance(self.needs, int) else int(rules.number(*self.needs))


class Condition(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A state that a figure can be in. A rule set adds one number for each thing that a condition can modify."""

    terms: ClassVar[Mapping[str, Term]] = {}  # by the name of the field that holds each
    hazards: ClassVar[Mapping[str, Hazard]] = {}

    label: str  # to follow "{who} is"
    help: str
    tone: Tone = "warn"  # how its badge looks. No rule reads this
    forbids: tuple[Ability, ...] = ()
    helpless: bool = False  # forbids everything but what it `allows`
    allows: tuple[Ability, ...] = ()
    gone: bool = False  # out of the fight by running from it
    replaces: tuple[str, ...] = ()  # conditions that do not count beside it
    unseen: bool = False  # an onlooker cannot tell
    ends: Ending = Ending()
    every: int = 0  # added to every throw in which luck counts
    tables: int = 0  # added to its throws on the referee's tables
    recovery: int = 0  # added to its throws to end a condition
    immune_to: tuple[str, ...] = ()  # hazards
    wards_off: tuple[str, ...] = ()  # other conditions, which it ends and prevents

    # Only a campaign's own conditions have these.
    name: str = ""
    secret: bool = False  # only the referee knows of it. Its label is `UNNAMED`, so no sentence can give it away
    retired: bool = False  # it is no longer offered. It is never deleted, since an undo can bring it back

    @property
    def title(self) -> str:
        """What the referee calls it."""
        return self.name or capital(self.label)

    @property
    def referee_label(self) -> str:
        """Its label, in a sentence that only the referee reads."""
        return f"under {self.name}" if self.secret else self.label

    def adds_to(self, what: str) -> int:
        """Return what it adds to one of its rule set's `terms`."""
        value: int = getattr(self, what)
        return value + self.every if self.every and self.terms[what].is_luck else value

    def is_proof_against(self, key: str) -> bool:
        """Return whether it makes a figure immune to a hazard, or to another condition."""
        if key in self.wards_off or key in self.immune_to:
            return True
        return any(key in self.hazards[each].conditions for each in self.immune_to)

    def cost_words(self) -> list[str]:
        """Return a phrase for each thing that it costs in each move."""
        return []

    def prevents(self, ability: Ability) -> bool:
        if self.helpless:
            return ability not in self.allows
        return ability in self.forbids


def in_force(keys: Iterable[str], table: Mapping[str, Condition]) -> list[str]:
    """Return the keys once each, less any that another of them replaces."""
    once = list(dict.fromkeys(keys))
    replaced = {other for key in once for other in table[key].replaces}
    return [key for key in once if key not in replaced]


def modifiers_to(what: str, conditions: Iterable[Condition]) -> list[Modifier]:
    """Return what these conditions add to one thing, such as "melee"."""
    return [Modifier(each.label, value) for each in conditions if (value := each.adds_to(what))]


def choices(keys: Iterable[str], table: Mapping[str, Condition], chosen: Iterable[str] = ()) -> dict[str, str]:
    """Return the titles of these conditions for a form, less the retired ones that are not already `chosen`."""
    printed = {each.title.casefold() for each in table.values() if not each.name}
    found = {}
    for key in keys:
        condition = table[key]
        if condition.retired and key not in chosen:
            continue
        is_namesake = condition.name.casefold() in printed
        found[key] = f"{condition.name} (this campaign's)" if is_namesake else condition.title
    return found


def time_words(left: int, unit: str, turn: str = "move") -> str:
    """Write a number of "rounds", "moves" or "hours", as in "2 days and 5 hours"."""
    if unit != "hours":
        return count(left, turn if unit == "moves" else "round")
    days, hours = divmod(left, HOURS_A_DAY)
    if not days:
        return count(hours, "hour")
    return f"{count(days, 'day')} and {count(hours, 'hour')}" if hours else count(days, "day")


def describe_effects(condition: Condition, rules: Any, turn: str = "move") -> list[str]:
    """Return a phrase for each thing that the condition does."""
    found = [
        signed(value) + term.words for name, term in condition.terms.items() if (value := getattr(condition, name))
    ]
    if limits := describe_limits(condition):
        found.append(limits)
    immunities = [condition.hazards[each].words for each in condition.immune_to]
    others = (rules.conditions[each] for each in condition.wards_off)
    immunities += [f"being {each.label}" for each in others if not each.secret]
    if immunities:
        found.append(f"immune to {listed(immunities)}")
    if costs := condition.cost_words():
        found.append(f"each {turn} {listed(costs)}")
    return found


def badge_help(condition: Condition, rules: Any, turn: str = "move", *, is_timed: bool) -> str:
    """Return what a condition's badge explains. Unless the badge itself gives its time, that includes its end."""
    if condition.name:
        effects = capital("; ".join(describe_effects(condition, rules, turn)))
        return f"{condition.help} {effects}.".strip() if effects else condition.help or "As the referee judges."
    when = condition.ends.when
    return condition.help if is_timed or when in ("", "never") else f"{condition.help} Ends {when}."


def describe_limits(condition: Condition) -> str:
    """Say what the condition forbids, for the rules reference."""
    if condition.helpless:
        allowed = listed([ABILITIES[ability] for ability in condition.allows])
        return f"helpless, but can {allowed}" if allowed else "helpless"
    if not condition.forbids:
        return ""
    *others, last = (ABILITIES[each] for each in condition.forbids)
    return f"cannot {', '.join(others)} or {last}" if others else f"cannot {last}"


def describe_ending(condition: Condition, rules: Any, turn: str = "move") -> str:
    """Say how the condition ends, to follow the word "Ends"."""
    ends, ways = condition.ends, []
    if ends.moves:
        ways.append(f"after {count(ends.moves, 'whole ' + turn)}")
    elif ends.rounds:
        ways.append(f"after {time_words(ends.rounds, 'rounds')}")
    elif ends.hours:
        ways.append(f"after {time_words(ends.hours, 'hours')}")
    elif ends.next_round:
        ways.append(f"after the next round fought, or a whole {turn} out of melee")
    if ends.die:
        ways.append(f"on a D{ends.die} of {ends.least(rules)}+, thrown each {turn}")
    if ends.when_hurt:
        ways.append("when the figure is hurt")
    how = ", or ".join(ways) or ends.when or "when its time is up, or the referee ends it"
    if ends.with_fight:
        how += ", or with the encounter"
    follower = follower_words(condition, rules)
    return f"{how}, leaving the figure {follower}" if follower else how


def follower_words(condition: Condition, rules: Any) -> str:
    """Return the label of the condition that this one turns into, unless that is a secret."""
    follower = rules.conditions[condition.ends.becomes] if condition.ends.becomes else None
    return "" if follower is None or follower.secret else str(follower.label)

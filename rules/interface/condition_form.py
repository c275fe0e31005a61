"""The form for a campaign's own conditions. Its answers become a row like those of the printed conditions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from rules.dice.sources import Die
from rules.engine.conditions import HOURS_A_DAY, UNNAMED, Condition, Ending, choices, describe_effects, describe_ending
from rules.engine.explain import capital
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Toggle, Values, options
from rules.engine.needs import ABILITIES, Ability
from rules.interface.house import OWN, new_key
from rules.interface.reference import HouseForm, Sheet, SheetRow
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

SECTION = "conditions"
MAX_NAME_LENGTH = 40
MAX_TIME = 999
DICE = (4, 6, 8, 10, 12, 20, 100)
SECRET = "referee"

SEEN_BY = {"all": "Anyone", "bearer": "Only its bearer", SECRET: "Only the referee"}
TONES = {"warn": "A hindrance", "bad": "A grave hindrance", "good": "A help", "plain": "Neither"}
LIMITS, IMMUNITIES, ENDING = "What it forbids", "Immunities", "How it ends"
HELP = (
    "Only the name is needed: leave blank whatever it does not change. A change applies at once to those who have it,"
    " and they keep the time that they have left."
)


@dataclass(frozen=True, kw_only=True)
class ConditionForm:
    """What differs between rule sets in the form, and the form itself."""

    kind: type[Condition]
    turn: str
    has_rounds: bool
    abilities: Sequence[Ability]  # those that can be forbidden
    die: Callable[[int], Die]
    givable: Callable[[Any], Sequence[str]]  # the conditions that one can turn into
    wardable: Callable[[Any], Sequence[str]]  # and those that one can be immune to
    cost_fields: Callable[[Any, str], Sequence[Field]]  # for a condition, under a heading. Each is named for a field
    finish: Callable[[dict[str, Any]], None] = lambda row: None  # checks a row, and adds whatever follows from it

    def handles(self, section: str, key: str) -> bool:
        """Return whether this part of the house rules is a condition of the campaign's own, or a new one."""
        return section == SECTION and (not key or key.startswith(OWN))

    def form(self, rules: Any, key: str) -> HouseForm | None:
        """Return the form for a condition, or for a new one if there is no key."""
        if key and key not in rules.conditions:
            return None
        row = rules.conditions[key] if key else self.kind(label="", help="")
        fields = [
            *self._naming_fields(row),
            *self._effect_fields(rules, key, row),
            *self.cost_fields(row, f"Cost each {self.turn}"),
            *self._ending_fields(rules, key, row.ends),
        ]
        if key:
            help_text = "It is no longer offered. Figures, spells and tables that have it keep it."
            fields.append(Toggle("retired", "Retired", row.retired, help_text, "Retiring it"))
        return HouseForm(row.title if key else "A new condition", HELP, tuple(fields), None)

    def _naming_fields(self, row: Condition) -> Iterator[Field]:
        yield Text("name", "Name", row.name, "Such as Berserk.", limit=MAX_NAME_LENGTH)
        label = "" if row.secret or row.label == _label_for(row.name) else row.label
        help_text = "If the name does not fit: “in agony” for Agony."
        yield Text("label", "The figure is …", label, help_text, required=False, limit=MAX_NAME_LENGTH)
        yield Text("help", "Description", row.help, required=False, limit=240)
        seen_by = "bearer" if row.unseen else "all"
        help_text = "One that only the referee knows of is not in the players' rules either."
        yield Pick("seen_by", "Who can tell", SECRET if row.secret else seen_by, help_text, options=options(SEEN_BY))
        yield Pick("tone", "Its badge shows", row.tone if row.tone in TONES else "bad", options=options(TONES))

    def _effect_fields(self, rules: Any, key: str, row: Condition) -> Iterator[Field]:
        for name, term in row.terms.items():
            value, limit = getattr(row, name) or None, term.limit
            yield Number(name, term.label, value, term.help, term.section, required=False, low=-limit, high=limit)
        abilities = options({each: capital(ABILITIES[each]) for each in self.abilities})
        yield Picks("forbids", "It cannot", row.forbids, section=LIMITS, required=False, options=abilities)
        yield Toggle("helpless", "Helpless", row.helpless, "It can do nothing at all, as when asleep.", LIMITS)
        hazards = options({name: capital(hazard.words) for name, hazard in row.hazards.items()})
        yield Picks("immune_to", "Immune to", row.immune_to, section=IMMUNITIES, required=False, options=hazards)
        others = _options(rules, [each for each in self.wardable(rules) if each != key], row.wards_off)
        help_text = "Gaining this one ends them, and they cannot be given while it lasts."
        yield Picks("wards_off", "And to being", row.wards_off, help_text, IMMUNITIES, required=False, options=others)

    def _ending_fields(self, rules: Any, key: str, ends: Ending) -> Iterator[Field]:
        time, unit = _time_of(ends)
        units = {"moves": f"{capital(self.turn)}s", "rounds": "Rounds of melee", "hours": "Hours", "days": "Days"}
        if not self.has_rounds:
            del units["rounds"]
        help_text = "Blank for no set time."
        yield Number("time", "It lasts", time, help_text, ENDING, required=False, low=1, high=MAX_TIME)
        yield Pick("unit", "Counted in", unit, section=ENDING, options=options(units))
        dice = options({str(sides): f"D{sides}" for sides in DICE})
        yield Pick("die", f"Throw each {self.turn}", str(ends.die or ""), section=ENDING, required=False, options=dice)
        help_text = "The least that ends it: 8 for 8+."
        yield Number(
            "needs", "That throw needs", ends.needs or None, help_text, ENDING, required=False, low=1, high=100
        )
        yield Toggle("when_hurt", "It ends if the figure is hurt", ends.when_hurt, section=ENDING)
        yield Toggle("with_fight", "It ends with the encounter", ends.with_fight, section=ENDING)
        followers = tuple(
            Option(each.value, each.label, _why_a_loop(rules, key, each.value))
            for each in _options(rules, self.givable(rules), (ends.becomes,))
        )
        help_text = "Unless it is cured. To name another of your own, save that one first."
        yield Pick("becomes", "It then turns into", ends.becomes, help_text, ENDING, required=False, options=followers)

    def amend(self, house: dict[str, Any], key: str, answers: Values) -> None:
        """Check a condition's answers, and write its row into the house rules."""
        rows = house.setdefault(SECTION, {})
        own = {each: row for each, row in rows.items() if each.startswith(OWN)}
        name = " ".join(answers["name"].split())
        if not name:
            raise Refusal("A condition needs a name.", "name")
        if any(row["name"].casefold() == name.casefold() for each, row in own.items() if each != key):
            raise Refusal("There is already one of that name.", "name")
        is_secret = answers["seen_by"] == SECRET
        blank = self.kind(label="", help="")
        copied = [*blank.terms, "forbids", "helpless", "immune_to", "wards_off", "retired"]
        row = {each: answers[each] for each in copied if answers.get(each)}
        costs = (each.name for each in self.cost_fields(blank, ""))
        row |= {each: answers[each] for each in costs if answers[each] not in (None, "")}
        row |= {
            "name": name,
            "label": UNNAMED if is_secret else " ".join(answers["label"].split()) or _label_for(name),
            "help": answers["help"],
            "tone": "out" if answers["helpless"] else answers["tone"],
            "unseen": answers["seen_by"] != "all",
            "secret": is_secret,
            "ends": self._ending_from(answers),
        }
        self.finish(row)
        rows[key or new_key(own, SECTION)] = msgspec.json.decode(msgspec.json.encode(row))

    def _ending_from(self, answers: Values) -> dict[str, Any]:
        ends = {each: answers[each] for each in ("when_hurt", "with_fight", "becomes") if answers[each]}
        if (time := answers["time"]) and answers["unit"] == "days":
            ends["hours"] = time * HOURS_A_DAY
        elif time:
            ends[answers["unit"]] = time
        if answers["needs"] and not answers["die"]:
            raise Refusal("Choose the die that is thrown.", "die")
        if answers["die"]:
            die = self.die(int(answers["die"]))
            if (answers["needs"] or 0) not in die.faces[1:]:
                raise Refusal(f"Give a number from {die.faces[1]} to {die.faces[-1]} for a D{die.sides}.", "needs")
            ends |= {"die": die.sides, "needs": answers["needs"]}
        return {"always": True, **ends}


def own_conditions_sheet(rules: Any, turn: str) -> Sheet:
    """Return the reference's table of the campaign's own conditions."""
    rows = []
    own = {key: each for key, each in rules.conditions.items() if key.startswith(OWN)}
    for key, each in sorted(own.items(), key=lambda item: alphabetical(item[1].name)):
        effects = describe_effects(each, rules, turn)
        if each.unseen:
            effects.append("only the referee knows of it" if each.secret else "an onlooker cannot tell")
        cells = each.name, each.help, capital("; ".join(effects)), capital(describe_ending(each, rules, turn))
        rows.append(SheetRow(cells, "retired" if each.retired else "this campaign's", key, each.secret))
    return Sheet("Conditions", ("Condition", "Meaning", "Effect", "Ends"), tuple(rows), SECTION, extensible=True)


def secret_answers(rules: Any) -> frozenset[str]:
    """Return the answers, in any form of the house rules, that would tell of a secret condition."""
    return frozenset([SECRET, *(key for key, each in rules.conditions.items() if each.secret)])


def _label_for(name: str) -> str:
    """Return a name as it is written inside a sentence."""
    return name.lower() if name[1:] == name[1:].lower() else name


def _options(rules: Any, keys: Sequence[str], chosen: Sequence[str]) -> tuple[Option, ...]:
    titles = choices(keys, rules.conditions, chosen)
    return options(dict(sorted(titles.items(), key=lambda each: alphabetical(each[1]))))


def _time_of(ends: Ending) -> tuple[int | None, str]:
    """Return a condition's time and its unit, as the form shows them."""
    if ends.hours:
        days, hours = divmod(ends.hours, HOURS_A_DAY)
        return (ends.hours, "hours") if hours else (days, "days")
    return (ends.rounds, "rounds") if ends.rounds else (ends.moves or None, "moves")


def _why_a_loop(rules: Any, key: str, follower: str) -> str:
    """Name the loop that a condition would close by turning into another, or return ""."""
    table: Mapping[str, Condition] = rules.conditions
    chain = [key, follower]
    while chain[-1] and chain[-1] not in chain[:-1]:
        chain.append(table[chain[-1]].ends.becomes)
    if not key or chain[-1] != key:
        return ""
    return f"it would never end: {' → '.join(table[each].title for each in chain)}."

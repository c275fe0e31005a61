"""Effects, checks, modifiers and triggers, read back as plain sentences for the referee."""

from collections.abc import Mapping, Sequence
from typing import Any

from rules.adventure import effects as fx
from rules.adventure.checks import LIGHT, Check
from rules.adventure.names import Names
from rules.adventure.squads import order_words
from rules.adventure.tables import Bonus, ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.engine.explain import capital, count, listed, signed
from rules.engine.fields import Field, Number, Toggle, Values
from rules.interface.amending import check_answers
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

BRIEF = 60  # characters of a text that a brief sentence quotes
DOOR_VERBS = {"open": "open", "shut": "shut", "locked": "lock", "unlocked": "unlock", "found": "bring to light"}
SOMEONE = {"party": "one of the party", "others": "someone not of the party", "anyone": "anyone"}


def name_of(names: Mapping[str, str], key: str, noun: str) -> str:
    """Return what something is called, or say that it has gone."""
    return names.get(key, f"a {noun} that is no longer there")


def whom_words(whom: fx.Whom, names: Names) -> str:
    among = names.of_whom(whom.kind)
    if among is None:
        return {"actor": "whoever set it off", "party": "the party", "referee": "the referee"}[whom.kind]
    name = name_of(among, whom.id, whom.kind)
    return f"everyone in {name}" if whom.kind == "place" else name


def hazard_answers(effect: fx.Harm, ruleset: RuleSet, rules: Any) -> Values:
    """Return the answers to all of a hazard's questions, or refuse if these rules cannot use them."""
    hazard = ruleset.effects.hazards.get(effect.hazard)
    if hazard is None:
        raise Refusal(f"{ruleset.name} has no rule for a {effect.hazard}.")
    fields = hazard.fields(rules)
    answers = {each.name: effect.values.get(each.name, each.default) for each in fields}
    for field in fields:
        if not _is_answer_to(field, answers[field.name]):
            raise Refusal(f"“{field.label}” has an answer that cannot be read.", field.name)
    check_answers(fields, answers)
    hazard.words(answers, rules)
    return answers


def _is_answer_to(field: Field, answer: object) -> bool:
    """Return whether an answer is of its question's type. One from a file may be anything."""
    if isinstance(field, Number):
        return type(answer) is int or (type(answer) is float and field.decimals > 0)
    if isinstance(field, Toggle):
        return isinstance(answer, bool)
    return isinstance(answer, str) and bool(answer or not field.required)


def as_sentence(words: str) -> str:
    """Give words a capital and a full stop, unless they end in a quotation that has its own."""
    return capital(words) + ("" if words.endswith((".”", "!”", "?”", "…”")) else ".")


def effects_words(effects: Sequence[fx.Effect], names: Names, *, brief: bool = False) -> str:
    """Return a list of effects as the rest of a sentence."""
    return "; ".join(effect_words(each, names, brief=brief) for each in effects) or "nothing happens"


def effect_words(effect: fx.Effect, names: Names, *, brief: bool = False) -> str:
    """Return an effect as a command, such as "open the cellar door". If `brief`, a long text is cut short."""
    whom = whom_words(getattr(effect, "whom", fx.ACTOR), names)
    match effect:
        case fx.Show():
            return f"show {whom} {_quoted(effect.text, brief)}"
        case fx.Handout():
            return f"give {whom} the handout {name_of(names.handouts, effect.source, 'page')}"
        case fx.ThrowOn():
            return f"throw on {name_of(names.tables, effect.table, 'table')} for {whom}"
        case fx.Harm():
            return f"{whom} suffers {_harm_words(effect, names)}"
        case fx.GiveCondition():
            unit = names.ruleset.words.turn if effect.clock == "moves" else "hour"
            time = "" if effect.clock == "lasting" else f" for {count(effect.time, unit)}"
            return f"{whom} is {_condition(effect.condition, names.ruleset, names.rules)}{time}"
        case fx.EndCondition():
            return f"{whom} is no longer {_condition(effect.condition, names.ruleset, names.rules)}"
        case fx.BringIn():
            return f"bring in {whom}" + (f" at {name_of(names.places, effect.place, 'place')}" if effect.place else "")
        case fx.Alert():
            return f"alert {whom}"
        case fx.GiveOrder():
            place = effect.place and name_of(names.places, effect.place, "place")
            figure = effect.figure and name_of(names.figures, effect.figure, "figure")
            return f"order {whom} to {order_words(effect.order, place or figure)}"
        case fx.WorkDoor():
            return f"{DOOR_VERBS[effect.state]} {name_of(names.doors, effect.door, 'door')}"
        case fx.MoveTo():
            return f"move {whom} to {name_of(names.places, effect.place, 'place')}"
        case fx.Goods():
            return _giving(names.ruleset.trade.some(effect.item, abs(effect.count)), effect.count, whom, effect.each)
        case fx.Coins():
            return _giving(names.ruleset.money(abs(effect.amount)), effect.amount, whom, effect.each)
        case fx.SetFlag():
            return f"{'set' if effect.on else 'clear'} the flag “{effect.flag}”"
        case fx.GoToBoard():
            return f"take {whom} to {name_of(names.far_places, effect.place, 'place')}"
        case fx.Meet() if effect.encounter:
            return f"the party meets {name_of(names.encounters, effect.encounter, 'prepared encounter')}"
        case fx.Meet():
            return "stop for the referee"
        case fx.EndAdventure():
            text = f": {_quoted(effect.text, brief)}" if effect.text else ""
            return f"the adventure is {'won' if effect.won else 'lost'}{text}"


def _quoted(text: str, brief: bool) -> str:
    return f"“{text[:BRIEF]}…”" if brief and len(text) > BRIEF else f"“{text}”"


def _harm_words(effect: fx.Harm, names: Names) -> str:
    try:
        answers = hazard_answers(effect, names.ruleset, names.rules)
    except Refusal:
        return f"a {effect.hazard} that these rules cannot apply"
    return names.ruleset.effects.hazards[effect.hazard].words(answers, names.rules)


def _condition(key: str, ruleset: RuleSet, rules: Any) -> str:
    return ruleset.effects.condition_labels(rules).get(key, "in a condition that these rules do not have")


def _trait(key: str, ruleset: RuleSet) -> str:
    trait = ruleset.effects.traits.get(key)
    return trait.words if trait else "something that these rules do not have"


def _giving(what: str, amount: int, whom: str, each: bool) -> str:
    if each:
        what += " each"
    return f"give {whom} {what}" if amount > 0 else f"take {what} from {whom}"


def check_words(check: Check, ruleset: RuleSet, rules: Any) -> str:
    """Return a check as what follows "if", such as "anyone is in plate"."""
    if check.kind == "flag":
        return f"the flag “{check.name}” is {'not ' if check.negated else ''}set"
    if check.kind == "carries":
        does, does_not = f"carries {check.name}", f"does not carry {check.name}"
    elif check.kind == "trait" and check.name == LIGHT:
        does, does_not = "has a light", "has no light"
    else:
        state = _condition(check.name, ruleset, rules) if check.kind == "condition" else _trait(check.name, ruleset)
        does, does_not = f"is {state}", f"is not {state}"
    if check.of == "actor":
        return f"whoever set it off {does_not if check.negated else does}"
    if check.negated:
        return f"nobody {does}" if check.of == "anyone" else f"someone {does_not}"
    return f"{check.of} {does}"


def bonus_words(bonus: Bonus, ruleset: RuleSet, rules: Any) -> str:
    """Return a table's modifier as it would be written beside the dice, such as "+1 for each helper"."""
    value = signed(bonus.value)
    match bonus.kind:
        case "ticked":
            return f"{value} if ticked: {bonus.label}"
        case "member":
            return f"{value} for each of the party"
        case "helper":
            return f"{value} for each helper"
        case "card":
            whose = "the thrower's" if bonus.whose == "actor" else f"the party's {bonus.whose}"
            return f"{value[0] if abs(bonus.value) == 1 else f'{value} ×'} {whose} {bonus.number}"
        case "if" if bonus.check:
            return f"{value} if {check_words(bonus.check, ruleset, rules)}"
    return f"{value} {bonus.label}".strip()


def table_words(table: ThrowTable, ruleset: RuleSet, rules: Any) -> str:
    """Return how a table is thrown, such as "A secret D6, +1 if anyone is in plate"."""
    dice = f"{'A secret' if table.secret else 'An open'} {table.dice}{' for each figure' if table.for_each else ''}"
    return ", ".join([dice, *(bonus_words(each, ruleset, rules) for each in table.bonuses)])


def when_words(when: When, names: Names, *, repeats: bool = False) -> str:
    """Return what sets a trigger off, as what follows "when"."""
    someone, place, turn = SOMEONE[when.by], name_of(names.places, when.place, "place"), names.ruleset.words.turn
    match when.kind:
        case "enters":
            return f"{someone} enters {place}"
        case "stays":
            return f"a {turn} ends with {someone} in {place}"
        case "sees":
            return f"{someone} sees {name_of(names.figures, when.subject, 'figure') if when.subject else place}"
        case "opens":
            return f"{someone} opens {name_of(names.doors, when.subject, 'door')}"
        case "searches":
            return f"{someone} searches {place if when.place else 'anywhere'}"
        case "takes":
            return f"{someone} takes {when.subject or 'anything'}" + (f" in {place}" if when.place else "")
        case "move" if repeats:
            return f"a {turn} begins" + (f" whose number divides by {when.number}" if when.number > 1 else "")
        case "move":
            return f"{turn} {when.number} begins"
        case "hour":
            return f"the clock reaches {when.number:02d}:00"
        case "breaks":
            return f"the side {name_of(names.sides, when.subject, 'side')} breaks"
        case "flag":
            return f"the flag “{when.subject}” is set"
        case "springs":
            return f"{someone} steps on {name_of(names.traps, when.subject, 'trap')}"
        case "talked" | "charmed" | "coerced" | "refuses":
            verb = {"talked": "talks to", "charmed": "charms", "coerced": "coerces", "refuses": "fails to sway"}
            return f"{someone} {verb[when.kind]} {name_of(names.figures, when.subject, 'figure')}"
        case "asked":
            return "the referee fires it"


def trigger_title(trigger: Trigger, names: Names) -> str:
    """Return a trigger's name, or else what sets it off."""
    return trigger.name or capital(when_words(trigger.when, names, repeats=trigger.repeats))


def consequence_words(trigger: Trigger, names: Names, *, brief: bool = False) -> str:
    """Return a trigger's line and its effects."""
    effects = effects_words(trigger.effects, names, brief=brief)
    if not trigger.line:
        return effects
    return f"the answer is {_quoted(trigger.line, brief)}" + (f"; {effects}" if trigger.effects else "")


def trigger_words(trigger: Trigger, names: Names) -> str:
    """Return a whole trigger as a sentence."""
    when = when_words(trigger.when, names, repeats=trigger.repeats)
    checks = listed([check_words(each, names.ruleset, names.rules) for each in trigger.checks])
    start = f"Each time {when}" if trigger.repeats else f"Once, when {when}"
    return as_sentence(f"{start}{f', if {checks}' if checks else ''}: {consequence_words(trigger, names)}")

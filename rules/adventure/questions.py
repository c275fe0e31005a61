"""The questions that make an effect, a check, a modifier, a band, a table or a trigger.

Each function yields its questions in turn, as an action's `fields` does, and returns what the answers make. That is
sound only if every question was answered. `old` gives the defaults.
"""

from collections.abc import Generator, Mapping
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from rules.adventure import effects as fx
from rules.adventure.checks import LIGHT, Check
from rules.adventure.names import Names
from rules.adventure.squads import NEED_A_FIGURE, NEED_A_PLACE, ORDERS
from rules.adventure.tables import Band, Bonus, ThrowTable, read_dice, read_totals
from rules.adventure.triggers import MAX_MOVE, SPOKEN, Trigger, When
from rules.adventure.words import DOOR_VERBS, SOMEONE, hazard_answers
from rules.engine.conditions import choices
from rules.engine.explain import capital
from rules.engine.fields import Field, Number, Pick, Text, Toggle, Values, options
from rules.interface import money
from rules.interface.calendar import HOURS_A_DAY
from rules.refusal import Refusal

T = TypeVar("T")
Asking = Generator[Field, None, T]

KIND = "kind"  # the question that decides which others follow
GONE = "(no longer there)"
NEED_A_TABLE = ("bring_in", "alert", "order", "door", "move", "flag", "board", "end")
WHOM = {
    "actor": "Whoever set it off",
    "party": "The party",
    "place": "Everyone in a place",
    "figure": "A figure",
    "squad": "A squad",
    "side": "A side",
}
WHENS = {
    "enters": "Someone enters a place",
    "stays": "A {turn} ends with someone in a place",
    "sees": "Someone sees a place or a figure",
    "opens": "Someone opens a door or a chest",
    "searches": "Someone searches",
    "takes": "Someone takes something",
    "springs": "Someone steps on a trap",
    "talked": "Someone talks to a figure",
    "charmed": "Someone charms a figure",
    "coerced": "Someone coerces a figure",
    "refuses": "A figure resists charm or coercion",
    "move": "A {turn} comes",
    "hour": "An hour of the day comes",
    "breaks": "A side breaks",
    "flag": "A flag is set",
    "asked": "Only when I fire it",
}
BONUSES = {
    "fixed": "Always",
    "ticked": "If I tick it",
    "if": "If something is so",
    "member": "For each of the party",
    "helper": "For each helper",
    "card": "Times a number on a card",
}


def _pick(name: str, label: str, among: Mapping[str, str], old: str | None, blank: str = "") -> Pick:
    """Ask for one of some named things. `blank` labels the answer that picks none, if there may be one."""
    labels = {key: capital(each) for key, each in among.items()}
    if old and old not in among:
        labels[old] = GONE
    if blank:
        return Pick(name, label, old or "", required=False, options=options({"": blank, **labels}))
    return Pick(name, label, old or None, "" if labels else "There is none yet.", options=options(labels))


def _name(name: str, label: str, old: str | None, help_text: str = "", *, required: bool = True) -> Text:
    return Text(name, label, old or "", help_text, required=required, limit=fx.MAX_NAME)


def _long_text(label: str, old: str | None, help_text: str = "", *, required: bool = False) -> Text:
    return Text("text", label, old or "", help_text, required=required, limit=fx.MAX_TEXT, long=True)


# Effects


def effect_kinds(names: Names) -> dict[str, str]:
    """Return the label of each effect that these rules have, by its tag or, for a harm, by its hazard."""
    rules = names.ruleset.effects
    conditions = {"condition": "Give a condition", "end_condition": "End a condition"}
    kinds = {
        "show": "Show text",
        "handout": "Give a handout",
        "throw": "Throw on a table",
        **{key: hazard.label for key, hazard in rules.hazards.items()},
        **(conditions if rules.givable(names.rules) else {}),
        "bring_in": "Bring in hidden figures",
        "alert": "Alert figures",
        "order": "Give an order",
        "door": "Open or lock a door",
        "move": "Move figures",
        "goods": "Give or take goods",
        "coins": "Give or take coins",
        "flag": "Set or clear a flag",
        "board": "Go to another board",
        "meet": "Meet an encounter",
        "end": "End the adventure",
    }
    return {key: label for key, label in kinds.items() if not (names.at_no_table and key in NEED_A_TABLE)}


def ask_effect(names: Names, old: fx.Effect | None, values: Values) -> Asking[fx.Effect | None]:
    """Ask what kind of effect it is, and then that kind's questions."""
    old_kind = old.hazard if isinstance(old, fx.Harm) else str(old.__struct_config__.tag) if old else None
    yield _pick(KIND, "Effect", effect_kinds(names), old_kind)
    kind = values[KIND]
    was = asdict(old) if old and kind == old_kind else {}
    if kind in names.ruleset.effects.hazards:
        return (yield from _ask_harm(names, kind, was, values))
    if kind in ("goods", "coins"):
        return (yield from _ask_giving(names, kind, was, values))
    if kind in ("condition", "end_condition"):
        return (yield from _ask_condition(names, kind, was, values))
    if kind in ("bring_in", "alert", "order"):
        return (yield from _ask_of_squad(names, kind, was, values))
    match kind:
        case "show":
            yield _long_text("Text", was.get("text"), required=True)
            whom = yield from _ask_whom(names, "To", was.get("whom", fx.PARTY), values, referee="Only the referee")
            return fx.Show(text=values["text"], whom=whom)
        case "handout":
            yield _pick("source", "Place or page", names.handouts, was.get("source"))
            whom = yield from _ask_whom(names, "To", was.get("whom", fx.PARTY), values)
            return fx.Handout(source=values["source"], whom=whom)
        case "throw":
            yield _pick("table", "Table", names.tables, was.get("table"))
            whom = yield from _ask_whom(names, "For", was.get("whom", fx.ACTOR), values)
            return fx.ThrowOn(table=values["table"], whom=whom)
        case "door":
            yield _pick("door", "Door", names.doors, was.get("door"))
            yield _pick("state", "Do what", DOOR_VERBS, was.get("state", "open"))
            return fx.WorkDoor(door=values["door"], state=values["state"])
        case "move" | "board":
            whom = yield from _ask_whom(names, "Whom", was.get("whom", fx.ACTOR), values)
            yield _pick("place", "To", names.places if kind == "move" else names.far_places, was.get("place"))
            return (fx.MoveTo if kind == "move" else fx.GoToBoard)(place=values["place"], whom=whom)
        case "flag":
            yield _name("flag", "Flag", was.get("flag"), "Any name, such as “alarm”.")
            yield _pick(
                "on", "Do what", {"set": "set it", "clear": "clear it"}, "set" if was.get("on", True) else "clear"
            )
            return fx.SetFlag(flag=values["flag"], on=values["on"] == "set")
        case "meet":
            yield _pick("encounter", "Encounter", names.encounters, was.get("encounter"), "None: only stop for me")
            return fx.Meet(encounter=values["encounter"] or "")
        case "end":
            yield _pick("as", "As", {"won": "won", "lost": "lost"}, "won" if was.get("won", True) else "lost")
            yield _long_text("With these words", was.get("text"))
            return fx.EndAdventure(won=values["as"] == "won", text=values["text"])
    return old if kind == old_kind else None


def _ask_whom(names: Names, label: str, old: fx.Whom, values: Values, **more: str) -> Asking[fx.Whom]:
    """Ask whom an effect befalls. A kind of which the encounter has none is left out."""
    kinds = {key: words for key, words in WHOM.items() if names.of_whom(key) != {} or key == old.kind}
    if names.at_no_table:
        del kinds["actor"]
        old = fx.PARTY if old == fx.ACTOR else old
    yield _pick("whom", label, kinds | more, old.kind)
    kind = values["whom"] or "actor"
    among = names.of_whom(kind)
    if among is None:
        return fx.Whom(kind)  # type: ignore[arg-type]
    yield _pick(f"whom_{kind}", f"Which {kind}", among, old.id if kind == old.kind else None)
    return fx.Whom(kind, values[f"whom_{kind}"])  # type: ignore[arg-type]


def _ask_harm(names: Names, kind: fx.HazardKind, was: Values, values: Values) -> Asking[fx.Effect]:
    answers = {}
    for field in names.ruleset.effects.hazards[kind].fields(names.rules):
        yield replace(field, default=was.get("values", {}).get(field.name, field.default))
        answers[field.name] = values[field.name]
    whom = yield from _ask_whom(names, "Whom", was.get("whom", fx.ACTOR), values)
    harm = fx.Harm(hazard=kind, values=answers, whom=whom)
    if None not in answers.values():
        hazard_answers(harm, names.ruleset, names.rules)
    return harm


def _ask_condition(names: Names, kind: str, was: Values, values: Values) -> Asking[fx.Effect]:
    rules = names.ruleset.effects
    offered = choices(rules.givable(names.rules), rules.conditions(names.rules), [was.get("condition", "")])
    yield _pick("condition", "Condition", offered, was.get("condition"))
    whom = yield from _ask_whom(names, "Whom", was.get("whom", fx.ACTOR), values)
    if kind == "end_condition":
        return fx.EndCondition(condition=values["condition"], whom=whom)
    clocks = {"lasting": "until it ends or is ended", "moves": f"{names.ruleset.words.turn}s", "hours": "hours"}
    yield _pick("clock", "Lasts", clocks, was.get("clock", "lasting"))
    if values["clock"] != "lasting":
        yield Number("time", "How many", was.get("time") or 1, low=1, high=fx.MAX_COUNT)
    return fx.GiveCondition(condition=values["condition"], clock=values["clock"], time=values.get("time", 0), whom=whom)


def _ask_of_squad(names: Names, kind: str, was: Values, values: Values) -> Asking[fx.Effect]:
    whom = yield from _ask_whom(names, "Whom", was.get("whom", fx.Whom("squad" if names.squads else "side")), values)
    if kind == "alert":
        return fx.Alert(whom=whom)
    if kind == "bring_in":
        yield _pick("place", "At", names.places, was.get("place"), "Where they stand")
        return fx.BringIn(whom=whom, place=values["place"])
    yield _pick("order", "Order", ORDERS, was.get("order"))
    if values["order"] in NEED_A_PLACE:
        yield _pick("place", "Place", names.places, was.get("place"), "None in particular")
    elif values["order"] in NEED_A_FIGURE:
        yield _pick("figure", "Figure", names.figures, was.get("figure"))
    return fx.GiveOrder(
        whom=whom, order=values["order"], place=values.get("place", ""), figure=values.get("figure", "")
    )


def _ask_giving(names: Names, kind: str, was: Values, values: Values) -> Asking[fx.Effect]:
    signed = was.get("count", was.get("amount", 1))
    yield _pick("way", "Do what", {"give": "give", "take": "take"}, "give" if signed > 0 else "take")
    if kind == "goods":
        yield Number("count", "How many", abs(signed), low=1, high=fx.MAX_COUNT)
        yield _name("item", "Item", was.get("item"))
    else:
        yield _name("amount", "Amount", names.ruleset.money(abs(signed)) if was else "")
    whom = yield from _ask_whom(names, "Whom", was.get("whom", fx.ACTOR), values)
    yield Toggle("each", "So much each, not between them", was.get("each", False))
    sign = 1 if values["way"] == "give" else -1
    if kind == "goods":
        return fx.Goods(item=values["item"], count=sign * (values["count"] or 0), each=values["each"], whom=whom)
    amount = _read_amount(names, values["amount"]) if values["amount"] else 0
    return fx.Coins(amount=sign * amount, each=values["each"], whom=whom)


def _read_amount(names: Names, typed: str) -> int:
    try:
        amount = money.read(typed, names.ruleset.kit.coins)
    except Refusal as refusal:
        raise Refusal(refusal.message, "amount") from None
    if not 0 < amount <= fx.MAX_COINS:
        raise Refusal(f"Give an amount above nothing, of at most {names.ruleset.money(fx.MAX_COINS)}.", "amount")
    return amount


# Checks and tables


def ask_check(names: Names, old: Check | None, values: Values) -> Asking[Check]:
    """Ask for a check. Each trait and condition is an answer of its own to the first question."""
    rules = names.ruleset.effects
    kinds = {
        "flag": "a flag is set",
        "carries": "an item is carried",
        f"trait:{LIGHT}": "has a light",
        **{f"trait:{key}": f"is {trait.words}" for key, trait in rules.traits.items()},
        **{f"condition:{key}": f"is {label}" for key, label in rules.condition_labels(names.rules).items()},
    }
    was = None
    if old:
        was = old.kind if old.kind in kinds else f"{old.kind}:{old.name}"
    yield _pick("about", "If", kinds, was)
    kind: Any
    kind, _, name = (values["about"] or "").partition(":")
    if kind in ("flag", "carries"):
        yield _name(kind, "Flag" if kind == "flag" else "Item", old.name if old and old.kind == kind else "")
        name = values[kind]
    if kind and kind != "flag":
        whom = {"anyone": "anyone of the party", "everyone": "everyone of the party", "actor": "whoever set it off"}
        yield _pick("of", "Of", whom, old.of if old else "anyone")
    yield Toggle("negated", "Not so", bool(old and old.negated))
    return Check(kind, name, values.get("of", "anyone"), values["negated"])


def ask_bonus(names: Names, old: Bonus | None, values: Values) -> Asking[Bonus]:
    """Ask for one of a table's modifiers."""
    old = old or Bonus()
    yield Number("value", "Add", old.value, low=-999, high=999)
    yield _pick("counts", "When", BONUSES, old.kind)
    kind, check = values["counts"], None
    if kind == "if":
        check = yield from ask_check(names, old.check, values)
    elif kind == "card":
        yield _pick("number", "Number", names.numbers, old.number)
        cards = {"actor": "the thrower's", "best": "the party's best", "worst": "the party's worst"}
        yield _pick("whose", "Whose", cards, old.whose)
    yield _name("label", "Called", old.label, required=kind == "ticked")
    return Bonus(kind, values["value"], values["label"], values.get("number", ""), values.get("whose", "actor"), check)


def ask_band(old: Band | None, values: Values) -> Asking[Band]:
    """Ask for a band, less its effects."""
    yield Text("totals", "Totals", old.totals if old else "", limit=20)
    yield _long_text("Text", old.text if old else "")
    low, high = read_totals(values["totals"], "totals") if values["totals"] else (None, None)
    return Band(low, high, values["text"])


def ask_table(old: ThrowTable | None, values: Values) -> Asking[ThrowTable]:
    """Ask for a table, less its modifiers and bands."""
    old = old or ThrowTable("")
    yield _name("name", "Name", old.name)
    yield Text("dice", "Dice", old.dice, limit=10)
    yield Toggle("secret", "Secret", old.secret, "Players learn only what its effects show.")
    yield Toggle("for_each", "Each figure throws", old.for_each)
    count, sides = read_dice(values["dice"], "dice") if values["dice"] else (old.count, old.sides)
    return ThrowTable(values["name"], count, sides, secret=values["secret"], for_each=values["for_each"])


# Triggers


def ask_when(names: Names, old: When, values: Values) -> Asking[When]:
    """Ask what sets a trigger off."""
    turn = names.ruleset.words.turn
    yield _pick(KIND, "When", {key: text.format(turn=turn) for key, text in WHENS.items()}, old.kind)
    kind = values[KIND]
    was = old if kind == old.kind else When(kind, old.place)
    match kind:
        case "enters" | "stays":
            yield _pick("place", "Place", names.places, was.place)
        case "sees":
            yield _pick("subject", "Figure", names.figures, was.subject, "None: a place")
            if not values["subject"]:
                yield _pick("place", "Place", names.places, was.place)
        case "opens":
            yield _pick("subject", "Door", names.doors, was.subject)
        case "springs":
            yield _pick("subject", "Trap", names.traps, was.subject)
        case "talked" | "charmed" | "coerced" | "refuses":
            yield _pick("subject", "Figure", names.figures, old.subject if old.kind in SPOKEN else "")
        case "searches":
            yield _pick("place", "Place", names.places, was.place, "Anywhere")
        case "takes":
            yield _name("subject", "Item", was.subject, "Leave it blank for anything.", required=False)
            yield _pick("place", "Place", names.places, was.place, "Anywhere")
        case "move":
            help_text = f"Each time means every so many {turn}s."
            yield Number("number", capital(turn), was.number or 1, help_text, low=1, high=MAX_MOVE)
        case "hour":
            yield Number("number", "Hour", was.number, "From 0 to 23.", low=0, high=HOURS_A_DAY - 1)
        case "breaks":
            yield _pick("subject", "Side", names.sides, was.subject)
        case "flag":
            yield _name("subject", "Flag", was.subject)
    if kind in ("enters", "stays", "sees", "opens", "searches", "takes", "springs"):
        yield _pick("by", "Who", SOMEONE, old.by)
    answers = {name: values[name] for name in ("place", "subject", "number", "by") if name in values}
    return When(kind, **answers)


def ask_line(old: Trigger, values: Values) -> Asking[str]:
    """Ask what a figure says."""
    help_text = "A figure gives the first of its lines that applies, so write those for once before one for each time."
    yield Text("line", "It says", old.line, help_text, required=False, limit=fx.MAX_TEXT, long=True)
    return str(values["line"] or "")


def ask_trigger(old: Trigger, values: Values) -> Asking[Trigger]:
    """Ask for the rest of a trigger, less what sets it off, its checks and its effects."""
    yield _pick("often", "How often", {"once": "once", "each": "each time"}, "each" if old.repeats else "once")
    yield _name("name", "Name", old.name, required=False)
    yield Toggle("by_itself", "Fires by itself", old.by_itself, "Otherwise it waits in the Due strip.")
    yield Toggle("silent", "Never stops a move", old.silent)
    answers = {name: values[name] for name in ("name", "by_itself", "silent")}
    return Trigger(old.when, repeats=values["often"] == "each", **answers)

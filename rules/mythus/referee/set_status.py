"""The referee's hand on any figure: setting its status, and harm from fire, falls or lightning."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from msgspec.structs import replace

from rules.engine.conditions import choices, describe_ending, time_words
from rules.engine.durations import COUNTED, Effect, by_its_own_rule
from rules.engine.explain import listed
from rules.engine.fields import Field, Number, Option, Pick, Picks, Values, options
from rules.engine.needs import NOTHING, Needs
from rules.mythus.action import FigureAction
from rules.mythus.fight.blow import absorb, calls_for_stun, roll_location, suffer
from rules.mythus.figure.armour import set_wear, wear_on
from rules.mythus.figure.condition import conditions, is_immune, joss_left
from rules.mythus.figure.effects import CLOCK, KEEPING
from rules.mythus.figure.items import piece_named, weapon_named
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Fate, Figure, Play, Scene, Stance
from rules.mythus.tables import HARMS, LOCATIONS
from rules.mythus.turn.stun import stun
from rules.mythus.turn.timeline import catch_up, present_segment
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

MAX_COUNT = 9999
FATES = {"alive": "As its damage says", "spared": "Alive, whatever its damage", "dead": "Dead"}
COUNTS = {
    "damage": "Damage taken",
    "joss": "Joss",
    "ap": "AP in hand",
    "delay": "Segments of stun",
    "asleep": "CTs unconscious",
}
ENDINGS = {
    "held": "The hold on it",
    "sticking": "Its Sticky Hands",
    "dropped": "Being disarmed",
    "fumbled": "Its fumble",
    "done": "What it has used of this CT",
}
CLOCKS = {"moves": "CTs", "hours": "Hours"}


def _counts(figure: Figure) -> dict[str, int]:
    status = figure.status
    return dict(
        zip(COUNTS, (status.damage, joss_left(figure), status.ap, figure.stance.delay, status.asleep), strict=True)
    )


def _effect_key(effect: Effect) -> str:
    return f"{effect.condition}:{effect.clock}"


def _endings(figure: Figure, rules: Rulebook) -> dict[str, str]:
    """Return what the referee can end, by key."""
    found = {name: label for name, label in ENDINGS.items() if getattr(figure.stance, name)}
    for effect in figure.status.effects:
        left = CLOCK.when_it_ends(figure, rules, [effect])
        found[_effect_key(effect)] = f"Being {rules.conditions[effect.condition].referee_label} ({left})"
    return found | {each.key: KEEPING.words(each) for each in figure.status.kept}


def say_changes(play: Play, before: Figure) -> None:
    """Say which conditions a figure has gained and lost since it was as `before`."""
    was, now, table = conditions(before), conditions(play[before.id]), play.rules.conditions
    for text, keys in (
        ("{who} is {states}", [key for key in now if key not in was]),
        ("{who} is no longer {states}", [key for key in was if key not in now and "dead" not in now]),
    ):
        if plain := [table[key].label for key in keys if not table[key].unseen]:
            play.say(text, who=before, states=listed(plain))
        for key in (key for key in keys if table[key].unseen):
            state = CLOCK.state_of(play.rules, before.id, Effect(key))
            play.say(text, who=before, states=table[key].referee_label, about=state)


def _as_noticed(figure: Figure, rules: Rulebook) -> Figure:
    """Return the figure without the conditions that only the referee knows of."""
    effects = tuple(each for each in figure.status.effects if not rules.conditions[each.condition].secret)
    return replace(figure, status=replace(figure.status, effects=effects), stance=replace(figure.stance, late=()))


class SetStatus(FigureAction, frozen=True, kw_only=True):
    """Set any of a figure's counts and conditions. Whatever is left as None stays as it is."""

    key: ClassVar[str] = "set_status"
    label: ClassVar[str] = "Set status"
    rule: ClassVar[str] = "damage"
    group: ClassVar[str] = "Referee"
    verb: ClassVar[str] = "Set"
    throws: ClassVar[bool] = False
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING
    edits: ClassVar[bool] = True

    damage: int | None = None
    joss: int | None = None
    ap: int | None = None
    delay: int | None = None
    asleep: int | None = None
    fate: Fate | None = None
    marks: tuple[str, ...] | None = None
    end: tuple[str, ...] = ()
    item: str = ""
    wear: int | None = None
    add: str = ""
    time: int | None = None
    clock: Literal["moves", "hours", "own"] = "moves"

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules, card, status = scene.rules, actor.card, actor.status
        for name, number in _counts(actor).items():
            help_text = f"WL {card.wl}, CL {card.cl}, P {card['P']}." if name == "damage" else ""
            yield Number(name, COUNTS[name], number, help_text, low=0, high=max(MAX_COUNT, number))
        yield Pick("fate", "Fate", status.fate, options=options(FATES))
        marks = {key: condition.label.capitalize() for key, condition in rules.conditions.items() if condition.by_hand}
        yield Picks("marks", "Conditions", status.conditions, required=False, options=options(marks))
        timed = choices([key for key, each in rules.conditions.items() if each.timed], rules.conditions)
        yield Pick("add", "A condition for a time", "", required=False, options=options({"": "None", **timed}))
        if condition := rules.conditions.get(values["add"] or ""):
            own = {"own": f"Ends {describe_ending(condition, rules, 'CT')}"} if condition.ends.always else {}
            yield Pick("clock", "Counted in", "own" if own else "moves", options=options(CLOCKS | own))
            if values["clock"] != "own":
                help_text = "If the figure has moved, acted or held back in this CT, the count starts with the next."
                yield Number("time", "For how long", 1, help_text, low=1, high=MAX_COUNT)
        if endings := _endings(actor, rules):
            yield Picks("end", "End", (), required=False, options=options(endings))
        items = [
            item
            for item in sorted(actor.kit, key=alphabetical)
            if piece_named(item, card, rules) or weapon_named(item, card, rules)
        ]
        help_text = "To mend armour, or to count a weapon's hits."
        worn = tuple(Option(item, item) for item in items)
        yield Pick("item", "Wear on", "", help_text, "More", required=False, options=worn)
        if values["item"]:
            yield Number("wear", "Blows taken", wear_on(actor, values["item"]), section="More", low=0, high=MAX_COUNT)

    def resolve(self, play: Play) -> None:
        before, rules = play[self.actor], play.rules
        changed = {
            name: new for name, old in _counts(before).items() if (new := getattr(self, name)) not in (None, old)
        }
        for name, number in changed.items():
            if number < 0:
                raise Refusal("It cannot be less than 0.", name)
        if any(key not in rules.conditions or not rules.conditions[key].by_hand for key in self.marks or ()):
            raise Refusal("That condition follows from something else.", "marks")
        status: dict[str, Any] = {name: changed[name] for name in ("damage", "ap") if name in changed}
        if "joss" in changed:
            status["joss"] = changed["joss"] - before.card.joss
            play.set_card(self.actor, joss_dice="")
        if self.fate:
            status["fate"] = self.fate
        if self.marks is not None:
            status["conditions"] = self.marks
        if self.item and self.wear is not None:
            set_wear(play, self.actor, self.item, self.wear)
            play.say(
                "{who}'s {item} has taken {wear}", who=before, item=self.item, wear=self.wear, gives_away=[self.actor]
            )
        play.set_status(self.actor, **status)
        fresh = Stance()
        play.set_stance(self.actor, **{name: getattr(fresh, name) for name in ENDINGS if name in self.end})
        if "dropped" in self.end:
            play.set_stance(self.actor, dropped_at=(), empty_handed=False)
        if "delay" in changed:
            play.set_stance(self.actor, delay=changed["delay"], stunned_at=present_segment(play.scene))
        if "delay" in changed or "done" in self.end:
            catch_up(play, self.actor)
        if "asleep" in changed:
            CLOCK.put_to_sleep(play, self.actor, changed["asleep"])
        self._set_effects(play)
        after = play[self.actor]
        unnoticed = after != before and _as_noticed(after, rules) == _as_noticed(before, rules)
        play.tell("The referee sets {who}'s status", minor=True, who=before, unnoticed=unnoticed)
        for name, number in changed.items():
            slots = {"what": COUNTS[name], "old": _counts(before)[name], "new": number}
            play.say("{who}: {what}, {old} → {new}", who=before, gives_away=[self.actor], **slots)
        say_changes(play, before)

    def _set_effects(self, play: Play) -> None:
        """End the timed conditions that were ticked, and give the new one."""
        figure, effect = play[self.actor], Effect(self.add, self.clock, self.time or 0)
        if self.clock == "own" and self.add in play.rules.conditions:
            effect = by_its_own_rule(effect, play.rules)
        KEEPING.drop(play, self.actor, lambda each: each.key in self.end)
        ended = {*self.end, _effect_key(effect)}  # a new length replaces the old, even if it is shorter
        play.set_status(
            self.actor, effects=tuple(effect for effect in figure.status.effects if _effect_key(effect) not in ended)
        )
        if not self.add:
            return
        condition = play.rules.conditions.get(self.add)
        if condition is None or not condition.timed:
            raise Refusal("Choose a condition from the list.", "add")
        if figure.status.fate == "dead":
            raise Refusal(f"{figure.name} is dead.", "add")
        if is_immune(play[self.actor], play.rules, self.add):
            raise Refusal(f"{figure.name} is immune to that. End the condition that wards it off first.", "add")
        if self.clock != "own" and not 1 <= effect.left <= MAX_COUNT:
            raise Refusal(f"A condition lasts from 1 to {MAX_COUNT} CTs or hours.", "time")
        CLOCK.give(play, self.actor, effect)
        if effect.clock in COUNTED:
            what = f"{condition.referee_label} for {time_words(effect.left, effect.clock, 'CT')}"
            play.say("{who}: {what}", who=figure, what=what, gives_away=[self.actor], unnoticed=condition.secret)


class Harm(FigureAction, frozen=True, kw_only=True):
    """Deal damage that comes from no attack, through the figure's armour."""

    key: ClassVar[str] = "harm"
    label: ClassVar[str] = "Deal damage"
    rule: ClassVar[str] = "damage"
    group: ClassVar[str] = "Referee"
    verb: ClassVar[str] = "Deal it"
    throws: ClassVar[bool] = False
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING

    points: int
    harm: str = ""
    location: str = ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Number("points", "Points, before armour", low=1, high=MAX_COUNT)
        yield Pick("harm", "Type", "blunt", required=False, options=options({**HARMS, "": "Armour does not count"}))
        yield Pick("location", "Location", "non", required=False, options=options({**LOCATIONS, "": "Roll for it"}))

    def resolve(self, play: Play) -> None:
        before = play[self.actor]
        if self.harm not in (*HARMS, "") or self.location not in (*LOCATIONS, ""):
            raise Refusal("Choose a type of damage and a location.")
        blow = absorb(
            play, self.actor, self.points, self.location or roll_location(play, self.actor, self.actor), self.harm
        )
        suffer(play, self.actor, blow)
        if calls_for_stun(blow, play.rules):
            stun(play, self.actor, None)
        play.tell("{who} is hurt" if blow.damage else "{who}'s armour takes it all", who=before)
        say_changes(play, before)

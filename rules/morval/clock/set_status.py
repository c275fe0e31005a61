"""The referee's hand on any figure's status."""

from collections.abc import Iterator
from typing import ClassVar, cast

from msgspec.structs import replace

from rules.engine.conditions import choices, describe_ending, time_words
from rules.engine.durations import COUNTED, Unit, by_its_own_rule
from rules.engine.explain import count, listed
from rules.engine.fields import Field, Number, Option, Pick, Picks, Toggle, Values, options
from rules.engine.mending import UNMENDED
from rules.engine.needs import NOTHING, Needs
from rules.morval.action import FigureAction
from rules.morval.clock.upkeep import mpu_words
from rules.morval.figure.arms import in_hand, known_weapons, set_mounted, wield
from rules.morval.figure.condition import conditions_in_force, is_immune
from rules.morval.figure.effects import CLOCK, KEEPING, is_secret, state_of
from rules.morval.figure.fatigue import fatigue_words
from rules.morval.figure.harm import HARMS
from rules.morval.magic.repertoire import mpu_left
from rules.morval.nerve.monsters import waived_mark
from rules.morval.nerve.results import STATE_AFTER, STATES, morale_from, set_morale
from rules.morval.nerve.terror import FEARS, set_fear
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Effect
from rules.morval.state.nerve import Fear, MoraleState
from rules.morval.state.perils import Dose
from rules.morval.state.status import Harm, Mount
from rules.morval.terms import ROUNDS_A_MOVE, Figure, Play, Scene
from rules.refusal import Refusal
from rules.text.sorting import alphabetical

MAX_WOUNDS = 99
MAX_DURATION = 9999
CLOCKS = {"moves": "Moves", "rounds": "Rounds", "hours": "Hours", "lasting": "Until ended"}
# These follow from a field of their own, which an effect would contradict.
DERIVED = {*HARMS, *STATES, "bandaged", "tired", "collapsed", "stampeding", "carried_off"}
THIS_MOVE = "This move"


class SetStatus(FigureAction, frozen=True, kw_only=True):
    """Set any part of a figure's state by hand. Whatever is left as None stays as it is."""

    key: ClassVar[str] = "set_status"
    label: ClassVar[str] = "Set status"
    rule: ClassVar[str] = "time"
    group: ClassVar[str] = "Referee"
    verb: ClassVar[str] = "Set"
    throws: ClassVar[bool] = False
    referee_only: ClassVar[bool] = True
    edits: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING

    harm: Harm | None = None
    wounds: int | None = None
    bandaged: bool | None = None
    fatigue: int | None = None
    mpu: int | None = None
    fear: str | None = None
    morale: MoraleState | None = None
    end: tuple[str, ...] = ()
    add: str = ""
    clock: Unit = "lasting"
    time: int | None = None
    weapon: str | None = None
    mounted: bool | None = None
    acted: bool | None = None
    rounds: int | None = None
    moved: bool | None = None
    exerted: bool | None = None
    fresh_mount: bool = False
    waive_throws: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules, card, status, stance = scene.rules, actor.card, actor.status, actor.stance
        yield Pick("harm", "Harm", status.harm, options=options({key: key.capitalize() for key in HARMS}))
        yield Number("wounds", "Wounds", status.wounds, low=0, high=max(MAX_WOUNDS, status.wounds))
        yield Toggle("bandaged", "Bandaged", status.bandaged)
        limits = f"Tired at {card.tired}, collapsed at {card.collapsed}."
        yield Number("fatigue", "Fatigue spent", status.fatigue, limits, low=0, high=_max_fatigue(actor))
        if card.mpu_max:
            yield Number("mpu", "MPU held", mpu_left(actor), low=0, high=card.mpu_max)
        yield Pick("fear", "Fear", stance.fear or "unafraid", options=_condition_options(rules, _fears(actor)))
        if scene.in_encounter or stance.morale.state != "steady":
            yield Pick("morale", "Morale", stance.morale.state, options=_condition_options(rules, list(STATES)))
        if ending := _endable_labels(actor, rules):
            yield Picks("end", "End", (), required=False, options=options(ending))
        addable = options(choices(addable_conditions(rules), rules.conditions))
        yield Pick("add", "Add a condition", "", required=False, options=addable)
        if values["add"]:
            yield from _duration_fields(rules, values)
        wielded = in_hand(actor, rules)
        names = {
            key: each.name for key, each in (known_weapons(actor.card, rules) | {wielded.key: wielded.weapon}).items()
        }
        yield Pick("weapon", "In hand", wielded.key, section="More", options=options(names))
        yield Toggle("mounted", "Mounted", status.mounted, section="More")
        if status.mount_fatigue or stance.mount != Mount():
            yield Toggle("fresh_mount", "The mount is rested and calm", False, section="More")
        if stance.owed or stance.crossings:
            yield Toggle("waive_throws", "Waive the throws that its path calls for", False, section="More")
        yield Toggle("acted", "Has spent its action", bool(stance.acted), section=THIS_MOVE)
        yield Number("rounds", "Rounds fought", stance.rounds, section=THIS_MOVE, low=0, high=ROUNDS_A_MOVE)
        yield Toggle("moved", "Has moved", stance.moved, section=THIS_MOVE)
        yield Toggle("exerted", "Has done something strenuous", stance.exerted, section=THIS_MOVE)

    def resolve(self, play: Play) -> None:
        before = play[self.actor]
        for step in (self._set_harm, self._set_numbers, self._set_nerve, self._set_effects, self._set_arms):
            step(play, play[self.actor])
        self._set_move(play, play[self.actor])
        after = play[self.actor]
        if after == before:
            raise Refusal("Nothing has changed.")
        was, now = _visible_labels(before, play.rules), _visible_labels(after, play.rules)
        gained, shed = [each for each in now if each not in was], [each for each in was if each not in now]
        parts = []
        if gained:
            parts.append("{gained}")
        if shed and after.status.harm != "dead":
            parts.append("no longer {shed}")
        text = "The referee rules that {who} is " + ", and ".join(parts) if parts else "The referee sets {who}'s status"
        unnoticed = _as_noticed(before, play.rules) == _as_noticed(after, play.rules)
        play.tell(text, who=after, gained=listed(gained), shed=" or ".join(shed), unnoticed=unnoticed, minor=not parts)

    def _set_harm(self, play: Play, figure: Figure) -> None:
        """Set harm, wounds and bandage. They must agree, so those left alone follow the one that changed."""
        status = figure.status
        harm = self.harm or status.harm
        wounds = _checked_number(self.wounds, status.wounds, max(MAX_WOUNDS, status.wounds), "wounds", "Wounds")
        if harm == status.harm and wounds != status.wounds and harm in ("unhurt", "wounded"):
            harm = "wounded" if wounds else "unhurt"
        is_hurt = harm in ("wounded", "crippled")
        least = 1 if is_hurt else 0
        most = 0 if harm == "unhurt" else wounds + 1
        if not least <= wounds <= most and wounds != status.wounds:
            raise Refusal(f"A figure that is {harm} has {'at least one wound' if is_hurt else 'no wounds'}.", "wounds")
        bandaged = status.bandaged if self.bandaged is None else self.bandaged
        if bandaged and not status.bandaged and not is_hurt:
            raise Refusal("Only a wounded or crippled figure can be bandaged.", "bandaged")
        if (harm, wounds, bandaged) == (status.harm, status.wounds, status.bandaged):
            return
        wounds, bandaged = max(least, min(wounds, most)), bandaged and is_hurt
        play.set_status(figure.id, harm=harm, wounds=wounds, bandaged=bandaged)
        if (harm, wounds) != (status.harm, status.wounds):
            play.set_status(figure.id, mending=UNMENDED)
        if wounds != status.wounds:
            _say(play, figure, count(wounds, "wound"), private=True)
        if bandaged != status.bandaged:
            _say(play, figure, "bandaged" if bandaged else "no longer bandaged")

    def _set_numbers(self, play: Play, figure: Figure) -> None:
        fatigue = _checked_number(self.fatigue, figure.status.fatigue, _max_fatigue(figure), "fatigue", "Fatigue")
        mpu = _checked_number(self.mpu, mpu_left(figure), figure.card.mpu_max, "mpu", "MPU")
        if fatigue != figure.status.fatigue:
            play.set_status(figure.id, fatigue=fatigue)
            _say(play, figure, fatigue_words(play[figure.id]), private=True)
        if mpu != mpu_left(figure):
            play.set_status(figure.id, mpu_spent=figure.card.mpu_max - mpu)
            _say(play, figure, mpu_words(play[figure.id]), private=True)

    def _set_nerve(self, play: Play, figure: Figure) -> None:
        if self.fear is not None:
            if (self.fear or "unafraid") not in _fears(figure):
                raise Refusal("Choose a level of fear from the list. Only a steed stampedes.", "fear")
            fear = cast(Fear, "" if self.fear == "unafraid" else self.fear)
            if fear != figure.stance.fear:
                set_fear(play, figure.id, fear)
        if self.morale not in (None, figure.stance.morale.state):
            result = next(key for key, state in STATE_AFTER.items() if state == self.morale)
            set_morale(play, figure.id, morale_from(result, figure.stance.morale, play.rules))

    def _set_effects(self, play: Play, figure: Figure) -> None:
        """End the effects and doses that were chosen, and add any new condition."""
        status, rules = figure.status, play.rules
        if not set(self.end) <= _endable_labels(figure, rules).keys():
            raise Refusal("One of those has already ended.", "end")
        # The new length replaces the old, even if it is shorter.
        ended = {*self.end, _effect_key(self._new_effect(rules))}
        effects = tuple(each for each in status.effects if _effect_key(each) not in ended)
        doses = tuple(each for each in status.doses if _dose_key(each) not in ended)
        play.set_status(figure.id, effects=effects, doses=doses)
        for effect in status.effects:
            if _effect_key(effect) in self.end:
                what = f"an end to being {rules.conditions[effect.condition].referee_label}"
                play.say("{who}: {what}", who=figure, what=what, about=state_of(play, figure.id, effect))
        for dose in status.doses:
            if dose not in doses:
                play.say("{who}: an end to the {drug}", who=figure, drug=dose.kind, unnoticed=True)
        KEEPING.drop(play, figure.id, lambda each: each.key in self.end)
        if self.add:
            self._add(play, figure)

    def _new_effect(self, rules: Rulebook) -> Effect:
        effect = Effect(self.add, self.clock, (self.time or 0) if self.clock in COUNTED else 0)
        return by_its_own_rule(effect, rules) if self.clock == "own" and self.add in rules.conditions else effect

    def _add(self, play: Play, figure: Figure) -> None:
        """Give the new condition. If it replaces an effect, it keeps that one's spell and secrecy."""
        if self.add not in addable_conditions(play.rules):
            raise Refusal("Choose a condition from the list.", "add")
        if figure.status.harm == "dead":
            raise Refusal(f"{figure.name} is dead.", "add")
        if is_immune(play[figure.id], play.rules, self.add):
            raise Refusal(f"{figure.name} is immune to that. End the condition that wards it off first.", "add")
        effect = self._new_effect(play.rules)
        if self.clock in COUNTED and not 1 <= effect.left <= MAX_DURATION:
            raise Refusal(f"A condition lasts from 1 to {MAX_DURATION} {self.clock}.", "time")
        old = next((each for each in figure.status.effects if _effect_key(each) == _effect_key(effect)), effect)
        effect = replace(effect, casting=old.casting, secret=old.secret, unexplained=old.unexplained)
        CLOCK.give(play, figure.id, effect)
        what = _effect_words(effect, play.rules)
        play.say("{who}: {what}", who=figure, what=what, about=state_of(play, figure.id, effect))

    def _set_arms(self, play: Play, figure: Figure) -> None:
        if self.weapon is not None and self.weapon != in_hand(figure, play.rules).key:
            if self.weapon not in known_weapons(figure.card, play.rules):
                raise Refusal("Choose a weapon from the list.", "weapon")
            wield(play, figure.id, self.weapon)
            _say(play, figure, f"fights with {in_hand(play[figure.id], play.rules).weapon.name.lower()}")
        if self.mounted not in (None, figure.status.mounted):
            set_mounted(play, figure.id, bool(self.mounted))
            _say(play, figure, "mounted" if self.mounted else "on foot")
        if self.fresh_mount:
            play.set_status(figure.id, mount_fatigue=0)
            play.set_stance(figure.id, mount=Mount())
            _say(play, figure, "the mount is rested and calm")

    def _set_move(self, play: Play, figure: Figure) -> None:
        """Set what the figure has done in this move."""
        stance = figure.stance
        if self.waive_throws:
            waived = (waived_mark(each.what) for each in stance.owed if each.kind == "terror")
            play.set_stance(figure.id, owed=(), crossings=(), marks=(*play[figure.id].stance.marks, *waived))
            play.say("{who}: owes no throw for the path so far", who=figure, unnoticed=True)
        if self.acted not in (None, bool(stance.acted)):
            play.set_stance(figure.id, acted="acted" if self.acted else "")
            _say(play, figure, "has acted this move" if self.acted else "may act again this move")
        rounds = _checked_number(self.rounds, stance.rounds, ROUNDS_A_MOVE, "rounds", "Rounds")
        if rounds != stance.rounds:
            play.set_stance(figure.id, rounds=rounds)
            _say(play, figure, f"{count(rounds, 'round')} fought this move")
        if self.moved not in (None, stance.moved):
            play.set_stance(figure.id, moved=self.moved)
            _say(play, figure, "has moved" if self.moved else "has not moved")
        if self.exerted not in (None, stance.exerted):
            play.set_stance(figure.id, exerted=self.exerted)
            _say(play, figure, "this move is strenuous" if self.exerted else "this move is not strenuous")


def _duration_fields(rules: Rulebook, values: Values) -> Iterator[Field]:
    """Ask how long the added condition lasts."""
    condition = rules.conditions.get(values["add"])
    clocks = dict(CLOCKS)
    is_own = bool(condition and condition.ends.always)
    if condition and (is_own or condition.ends.moves or condition.ends.die or condition.ends.next_round):
        clocks["own"] = f"Ends {describe_ending(condition, rules)}"
    yield Pick("clock", "Counted in", "own" if is_own else "moves", options=options(clocks))
    if values["clock"] in COUNTED:
        help = "Moves are counted from this one, or from the next if the figure has moved or acted."
        yield Number("time", "How many", 1, help, low=1, high=MAX_DURATION)


def _say(play: Play, figure: Figure, what: str, *, private: bool = False) -> None:
    play.say("{who}: {what}", who=figure, what=what, gives_away=[figure.id] if private else [])


def _checked_number(value: int | None, present: int, most: int, field: str, label: str) -> int:
    """Return the value, or the present one if it is None. Refuse one outside 0 to `most`."""
    if value is not None and not 0 <= value <= most:
        raise Refusal(f"{label} must be from 0 to {most}.", field)
    return present if value is None else value


def _max_fatigue(figure: Figure) -> int:
    """Return the most fatigue that may be set. An edit of the card can leave more points spent than it now allows."""
    return max(figure.card.collapsed, figure.status.fatigue)


def _fears(figure: Figure) -> list[str]:
    """Return the levels of fear that may be set. Only a steed stampedes."""
    bolts = figure.card.nature == "steed" or figure.stance.fear == "stampeding"
    return [key or "unafraid" for key in FEARS if bolts or key != "stampeding"]


def addable_conditions(rules: Rulebook) -> list[str]:
    """Return the keys of the conditions that may be added by hand.

    The "sunk_" conditions only remember the circumstances of someone who is floundering.
    """
    keys = [key for key in rules.conditions if key not in DERIVED and not key.startswith("sunk_")]
    return sorted(keys, key=lambda key: alphabetical(rules.conditions[key].title))


def _condition_options(rules: Rulebook, keys: list[str]) -> tuple[Option, ...]:
    return options(
        {key: (rules.conditions[key].label if key in rules.conditions else key).capitalize() for key in keys}
    )


def _visible_labels(figure: Figure, rules: Rulebook) -> list[str]:
    """Return the labels of the figure's conditions that an onlooker can see."""
    found = (rules.conditions[key] for key in conditions_in_force(figure, rules))
    return [each.label for each in found if not each.unseen]


def _as_noticed(figure: Figure, rules: Rulebook) -> Figure:
    """Return the figure without whatever is at work in it unawares."""
    effects = tuple(each for each in figure.status.effects if not is_secret(each, rules))
    doses = tuple(each for each in figure.status.doses if each.conditions)
    status = replace(figure.status, effects=effects, doses=doses)
    return replace(figure, status=status, stance=replace(figure.stance, late=()))


def _endable_labels(figure: Figure, rules: Rulebook) -> dict[str, str]:
    """Return the label of each effect and dose that may be ended, by its key in the form."""
    effects = {_effect_key(each): _effect_words(each, rules) for each in figure.status.effects}
    effects |= {each.key: KEEPING.words(each) for each in figure.status.kept}
    return effects | {_dose_key(dose): f"{dose.kind} of strength {dose.strength}" for dose in figure.status.doses}


def _effect_key(effect: Effect) -> str:
    return f"{effect.condition}:{effect.clock}"


def _dose_key(dose: Dose) -> str:
    return f"{dose.kind}:{dose.strength}"


def _effect_words(effect: Effect, rules: Rulebook) -> str:
    label = rules.conditions[effect.condition].referee_label
    return f"{label} for {time_words(effect.left, effect.clock)}" if effect.clock in COUNTED else label

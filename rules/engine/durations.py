"""The one clock that counts the time of every condition, in a fight and between fights.

A figure serves whole moves. If it has already moved or acted when a condition begins, the condition applies at once
and its count starts with the next move. Until this move ends, such conditions are listed in the stance's `late`.

A rule set that uses the clock has `effects` and `kept` in its status, `late` in its stance, and `conditions` in
its rulebook.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.sources import Die
from rules.engine.conditions import Condition, follower_words, time_words
from rules.engine.explain import Modifier, Verdict
from rules.engine.kept import Keeping
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure
from rules.engine.secrecy import State

# What a time is counted in. "own" leaves it to the condition's own ending, and "lasting" to the referee.
Unit = Literal["rounds", "moves", "hours", "own", "lasting"]
COUNTED = ("rounds", "moves", "hours")
FOR_GOOD = 10**9  # longer than anything lasts


class Effect(Struct, frozen=True, omit_defaults=True):
    """A condition that a figure has been given, and the time that it has left."""

    condition: str
    clock: Unit = "lasting"
    left: int = 0

    def lasting(self, left: int) -> Self:
        """Return a copy with this much time left."""
        return replace(self, left=left)


EffectT = TypeVar("EffectT", bound=Effect)


class Clock:
    """Starts, counts and ends conditions. A rule set subclasses it, and overrides the methods under "Facts"."""

    turn = "move"
    keeping: Keeping

    # Facts

    def has_begun_move(self, figure: AnyFigure) -> bool:
        """Return whether the figure has moved or acted in this move."""
        raise NotImplementedError

    def die(self, sides: int, purpose: str, figure_id: str) -> Die:
        """Return the die that is thrown for a condition's ending, numbered as the game numbers it."""
        return Die(sides, 1, purpose, figure_id)

    def conditions(self, figure: AnyFigure) -> Sequence[str]:
        """Return the keys of the figure's conditions, whatever their cause."""
        raise NotImplementedError

    def is_dead(self, figure: AnyFigure) -> bool:
        raise NotImplementedError

    def recovery_modifiers(self, figure: AnyFigure, rules: Any) -> Sequence[Modifier]:
        """Return what is added to the figure's throws to end a condition."""
        raise NotImplementedError

    def shed_hazards(self, play: AnyPlay, figure_id: str, condition: Any) -> None:
        """End whatever the rule set keeps apart from effects, and this new condition is immune to."""

    def state_of(self, rules: Any, figure_id: str, effect: Any) -> State:
        """Return the `about` fact to give with any line that names an effect."""
        condition = rules.conditions[effect.condition]
        return State(figure_id, outward=not condition.unseen, unnoticed=condition.secret)

    def follower_of(self, rules: Any, effect: Any) -> Any:
        """Return the effect that this one turns into."""
        return by_its_own_rule(type(effect)(rules.conditions[effect.condition].ends.becomes), rules)

    def ends_with_fight(self, rules: Any, effect: Effect) -> bool:
        return bool(rules.conditions[effect.condition].ends.with_fight)

    def other_ends(self, rules: Any, effect: Any) -> list[str]:
        """Return a phrase, to follow "until", for each rule of the rule set's own that can end an effect."""
        return []

    # Beginning and ending

    def start_count(self, play: AnyPlay, figure_id: str, key: str) -> None:
        """Note that a condition counted in moves has just begun, wherever the rule set keeps it."""
        if self._starts_late(play[figure_id], play.rules.conditions[key]):
            self._mark_late(play, figure_id, key)

    def give(self, play: AnyPlay, figure_id: str, effect: Effect, *, late: bool | None = None) -> bool:
        """Give a figure a condition, or say that it is immune and return False.

        Two of a kind on one clock do not add up: the longer stands. `late` says whether its count starts with the next
        move, where that does not go by what the figure has done.
        """
        figure, condition = play[figure_id], play.rules.conditions[effect.condition]
        if has_immunity(figure.status.effects, play.rules.conditions, effect.condition):
            self._say(play, figure_id, effect, "{who} is immune to being {what}")
            return False
        if effect.clock in COUNTED and effect.left < 1:
            return True
        if late is None:
            late = self._starts_late(figure, condition)
        effects = figure.status.effects
        same = [each for each in effects if (each.condition, each.clock) == (effect.condition, effect.clock)]
        if any(self._outlasts(figure, each, effect, late) for each in same):
            return True
        play.set_status(figure_id, effects=(*(each for each in effects if each not in same), effect))
        if late and effect.clock in ("rounds", "moves", "own"):
            self._mark_late(play, figure_id, effect.condition)
        if condition.wards_off or condition.immune_to:
            self.end(play, figure_id, lambda each: condition.is_proof_against(each.condition))
            self.shed_hazards(play, figure_id, condition)
        return True

    def end(self, play: AnyPlay, figure_id: str, which: Callable[[Any], bool]) -> list[Effect]:
        """End the figure's effects that pass this test, say so, and return them. Nothing follows them."""
        effects = play[figure_id].status.effects
        if ended := [each for each in effects if which(each)]:
            play.set_status(figure_id, effects=tuple(each for each in effects if each not in ended))
            for effect in {each.condition: each for each in ended}.values():
                self.say_it_ended(play, figure_id, effect)
        return ended

    def say_it_ended(self, play: AnyPlay, figure_id: str, effect: Effect) -> None:
        """Say that an effect has ended, unless its condition has another cause."""
        figure = play[figure_id]
        if effect.condition not in self.conditions(figure) and not self.is_dead(figure):
            self._say(play, figure_id, effect, "{who} is no longer {what}", minor=True)

    def give_followers(self, play: AnyPlay, figure_id: str, ended: Iterable[Effect], *, late: bool = False) -> None:
        """Give whatever these effects turn into, now that they have run their course."""
        for effect in {each.condition: each for each in ended}.values():
            figure, ends = play[figure_id], play.rules.conditions[effect.condition].ends
            lasts_on = any(each.condition == effect.condition for each in figure.status.effects)
            if not ends.becomes or not follows_its_rule(effect, play.rules) or lasts_on or self.is_dead(figure):
                continue
            follower = self.follower_of(play.rules, effect)
            if self.give(play, figure_id, follower, late=late):
                self._say(play, figure_id, follower, "{who} is now {what}")

    def note_hurt(self, play: AnyPlay, figure_id: str) -> None:
        """End the conditions that last only until the figure is hurt."""
        if play[figure_id].status.effects:
            ended = self.end(play, figure_id, lambda each: play.rules.conditions[each.condition].ends.when_hurt)
            self.give_followers(play, figure_id, ended, late=self.has_begun_move(play[figure_id]))

    # Counting

    def counts_this_move(self, figure: AnyFigure, key: str) -> bool:
        """Return whether this move counts towards a condition's time. It does not if the condition began late in it."""
        return key not in figure.stance.late

    def run_down(
        self, play: AnyPlay, figure_id: str, unit: Unit, by: int, which: Callable[[Any], bool] = lambda effect: True
    ) -> list[Effect]:
        """Take time off the figure's effects that are counted in this unit. End those that run out, and return them."""
        effects = play[figure_id].status.effects
        counted = [each for each in effects if each.clock == unit and which(each)]
        if by < 1 or not counted:
            return []
        shortened = (each.lasting(each.left - by) if each in counted else each for each in effects)
        play.set_status(figure_id, effects=tuple(shortened))
        return self.end(play, figure_id, lambda each: each.clock == unit and each.left < 1)

    def charged(self, figure: AnyFigure, rules: Any, *, hours_pass: bool) -> list[Any]:
        """Return one effect for each condition whose cost the figure must pay as this move ends.

        While `hours_pass`, only conditions that are themselves counted in moves cost anything. Otherwise a week would
        cost more when passed day by day.
        """
        found = {
            each.condition: each
            for each in figure.status.effects
            if self.counts_this_move(figure, each.condition) and (not hours_pass or is_brief(each, rules))
        }
        return list(found.values())

    def end_move(self, play: AnyPlay, figure_id: str) -> None:
        """Count one move for the figure's effects. Call it after everything else that counts this move."""
        figure, ended = play[figure_id], []
        if figure.status.effects:
            ended = self.count_move(play, figure)
        if figure.status.kept:
            self.keeping.run_down(play, figure_id, "moves", 1)
        if play[figure_id].stance.late:
            play.set_stance(figure_id, late=())
        if ended:
            self.give_followers(play, figure_id, ended)

    def count_move(self, play: AnyPlay, figure: AnyFigure) -> list[Effect]:
        """Count a move off the figure's effects, throw for those that have a throw, and return those that end."""
        ended = self.run_down(play, figure.id, "moves", 1, lambda each: self.counts_this_move(figure, each.condition))
        ruled = [each for each in play[figure.id].status.effects if follows_its_rule(each, play.rules)]
        for effect in {each.condition: each for each in ruled}.values():
            ended += self._follow_its_rule(play, play[figure.id], effect)
        return ended

    def pass_hours(self, play: AnyPlay, figure_id: str, hours: int) -> None:
        """Take hours off the figure's effects. Pass no more at a time than `hours_to_a_change` allows."""
        status = play[figure_id].status
        if status.effects:
            self.give_followers(play, figure_id, self.run_down(play, figure_id, "hours", hours))
        if status.kept:
            self.keeping.run_down(play, figure_id, "hours", hours)

    def hours_to_a_change(self, play: AnyPlay) -> int:
        """Return the hours until some figure's condition turns into another."""
        effects = (each for figure in play.scene.figures.values() for each in figure.status.effects)
        changing = (each for each in effects if play.rules.conditions[each.condition].ends.becomes)
        return min((max(each.left, 1) for each in changing if each.clock == "hours"), default=FOR_GOOD)

    def end_fight(self, play: AnyPlay, figure_id: str) -> None:
        """End what does not outlast an encounter."""
        self.end_all(play, figure_id, lambda each: each.clock == "rounds" or self.ends_with_fight(play.rules, each))
        self.keeping.drop(play, figure_id, lambda each: each.span in ("melee", "encounter"))

    def end_all(self, play: AnyPlay, figure_id: str, which: Callable[[Any], bool]) -> None:
        """Let the effects that pass this test run their course, and likewise any that they turn into."""
        for _ in play.rules.conditions:  # no chain is longer, unless it is a loop
            if not (ended := self.end(play, figure_id, which)):
                return
            self.give_followers(play, figure_id, ended)

    def ends_by_its_rule(self, play: AnyPlay, figure: AnyFigure, key: str, moves_left: int, of: str = "") -> bool:
        """Return whether a condition's own ending comes at the end of this move, throwing for it if need be.

        `of` is for something that has no card of its own, such as "'s mount".
        """
        condition = play.rules.conditions[key]
        ends = condition.ends
        if not ends.die:
            return moves_left == 1 and self.counts_this_move(figure, key)
        needs, label = ends.least(play.rules), condition.label.replace("{", "{{").replace("}", "}}")
        eases = Verdict("eases", f"{{who}}{of} is no longer {label}", figure.id, success=True)
        stays = Verdict("stays", f"{{who}}{of} is still {label}", figure.id)
        purpose = ends.purpose or f"to stop being {condition.label}"
        die = self.die(ends.die, f"{purpose} ({of.split()[-1]})" if of else purpose, figure.id)
        total = play.throw(die, *self.recovery_modifiers(figure, play.rules), needs=needs, unnoticed=condition.unseen)
        return play.settle(eases if total >= needs else stays, lambda: (eases, stays), more=True) == eases

    # Words

    def time_left(self, figure: AnyFigure, key: str, unit: Unit, left: int) -> str:
        """Say how much of a condition's time is left, or "" if it has no set time."""
        in_moves = unit == "moves" or (unit == "own" and left > 0)
        if in_moves and not self.counts_this_move(figure, key):
            return f"this {self.turn} and {left} more"
        if in_moves:
            return f"this {self.turn} and {left - 1} more" if left > 1 else f"this {self.turn}"
        return time_words(left, unit) if unit in COUNTED else ""

    def when_it_ends(self, figure: AnyFigure, rules: Any, effects: Sequence[Effect]) -> str:
        """Say when a condition will end, given all the effects that cause it, and what it will turn into."""
        ends = list(dict.fromkeys(self._ends_of(figure, rules, each) for each in effects))
        words = ends[0] if len(ends) == 1 else f"{'; '.join(ends)}; whichever is later"
        follower = follower_words(rules.conditions[effects[0].condition], rules)
        is_followed = follower and any(follows_its_rule(each, rules) for each in effects)
        return f"{words}, then {follower}" if is_followed else words

    def reminder(self, figure: AnyFigure, rules: Any, effect: Effect) -> str:
        """Name for the referee an effect that has no badge, to follow "is"."""
        condition = rules.conditions[effect.condition]
        if not condition.name:
            return str(condition.label)
        return f"{condition.referee_label} ({self.when_it_ends(figure, rules, [effect])})"

    def _ends_of(self, figure: AnyFigure, rules: Any, effect: Effect) -> str:
        ends, events = rules.conditions[effect.condition].ends, self.other_ends(rules, effect)
        if ends.die and follows_its_rule(effect, rules):
            events.append(f"a D{ends.die} of {ends.least(rules)}+")
        if ends.when_hurt:
            events.append("hurt")
        if self.ends_with_fight(rules, effect):
            events.append("the encounter ends")
        time = self.time_left(figure, effect.condition, effect.clock, effect.left)
        if ends.next_round and effect.clock == "rounds" and effect.left == 1:
            time = f"the next round fought, or a whole {self.turn} out of melee"
        if not events:
            return time or "until ended"
        return f"{time}, or until {' or '.join(events)}" if time else f"until {' or '.join(events)}"

    def _say(self, play: AnyPlay, figure_id: str, effect: Effect, text: str, *, minor: bool = False) -> None:
        label = play.rules.conditions[effect.condition].referee_label  # a secret one's lines are the referee's
        state = self.state_of(play.rules, figure_id, effect)
        play.say(text, who=play[figure_id], what=label, about=state, minor=minor)

    def _starts_late(self, figure: AnyFigure, condition: Condition) -> bool:
        return condition.ends.next_round or self.has_begun_move(figure)

    def _mark_late(self, play: AnyPlay, figure_id: str, key: str) -> None:
        if key not in (late := play[figure_id].stance.late):
            play.set_stance(figure_id, late=(*late, key))

    def _outlasts(self, figure: AnyFigure, old: Effect, new: Effect, late: bool) -> bool:
        """Return whether an effect that the figure has would end later than a new one of the same condition."""
        if old.clock != "moves":
            return old.left > new.left
        # One that began late has the rest of this move as well.
        old_left = old.left if self.counts_this_move(figure, old.condition) else old.left + 1
        return old_left > (new.left + 1 if late else new.left)

    def _follow_its_rule(self, play: AnyPlay, figure: AnyFigure, effect: Effect) -> list[Effect]:
        """Count a move, or throw, for an effect that ends by its condition's own rule. Return whatever ends."""
        if self.is_dead(figure):
            return []
        moves_left = effect.left if effect.clock == "own" else 0
        if self.ends_by_its_rule(play, figure, effect.condition, moves_left):
            return self.end(
                play, figure.id, lambda each: each.condition == effect.condition and follows_its_rule(each, play.rules)
            )
        if moves_left > 1 and self.counts_this_move(figure, effect.condition):
            shortened = (each.lasting(each.left - 1) if each == effect else each for each in figure.status.effects)
            play.set_status(figure.id, effects=tuple(shortened))
        return []


def has_immunity(effects: Sequence[Effect], table: Mapping[str, Condition], key: str) -> bool:
    """Return whether one of these effects makes its bearer immune to a hazard, or to another condition."""
    return bool(effects) and any(table[each.condition].is_proof_against(key) for each in effects)


def follows_its_rule(effect: Effect, rules: Any) -> bool:
    """Return whether the throw that ends an effect's condition, and what follows that condition, hold for it."""
    return effect.clock == "own" or bool(rules.conditions[effect.condition].ends.always)


def is_brief(effect: Effect, rules: Any) -> bool:
    """Return whether the passing of moves alone will end an effect."""
    ends = rules.conditions[effect.condition].ends
    return effect.clock in ("rounds", "moves", "own") or bool(ends.always and ends.die)


def by_its_own_rule(effect: EffectT, rules: Any) -> EffectT:
    """Return the effect, timed as its condition's own ending says."""
    ends = rules.conditions[effect.condition].ends
    if ends.next_round or ends.rounds:
        return replace(effect, clock="rounds", left=ends.rounds or 1)
    if ends.hours:
        return replace(effect, clock="hours", left=ends.hours)
    if ends.always:
        return replace(effect, clock="moves" if ends.moves else "lasting", left=ends.moves)
    return replace(effect, clock="own" if ends.moves or ends.die else "lasting", left=ends.moves)

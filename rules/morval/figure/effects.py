"""Giving a figure a condition, and counting its time on the shared clock, with Morval Earth's rounds."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.dice.sources import Die
from rules.engine import durations
from rules.engine.durations import Clock
from rules.engine.explain import Modifier
from rules.engine.kept import Keeping
from rules.engine.secrecy import State
from rules.morval.figure.condition import conditions, penalties
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Effect
from rules.morval.state.nerve import Morale
from rules.morval.tables import TERMS, Condition
from rules.morval.terms import ROUNDS_A_MOVE, Figure, Play, numbered_die

# The actions whose free modifier can be kept, by the kind of throw that it is added to.
_KEPT_FOR = {
    "melee": ("fight",),
    "missile": ("shoot", "drop_stone"),
    "spell": ("cast", "use_artefact"),
    "morale": ("rally",),
    "influence": ("charm", "distract", "coerce"),
    "skill": ("skill", "weakness", "plain_throw"),
    "agility": ("high_jump", "wide_jump", "wade", "flounder"),
    "work": ("breach", "saw_bolt", "pick_lock", "disarm_trap"),
    "notice": ("spot_trap",),
}
KEEPING = Keeping(TERMS, {action: to for to, actions in _KEPT_FOR.items() for action in actions}, melee_action="fight")


class MorvalClock(Clock):
    """The engine's count of how long effects last, with two rounds of melee to a move."""

    keeping = KEEPING

    def has_begun_move(self, figure: Figure) -> bool:
        stance = figure.stance
        return bool(stance.moved or stance.acted or stance.rounds)

    def die(self, sides: int, purpose: str, figure_id: str) -> Die:
        return numbered_die(sides, purpose, figure_id)

    def conditions(self, figure: Figure) -> list[str]:
        return conditions(figure)

    def is_dead(self, figure: Figure) -> bool:
        return figure.status.harm == "dead"

    def recovery_modifiers(self, figure: Figure, rules: Rulebook) -> Sequence[Modifier]:
        return penalties(figure, rules, "recovery")

    def shed_hazards(self, play: Play, figure_id: str, condition: Condition) -> None:
        before = play[figure_id]
        morale = before.stance.morale
        if "terror" in condition.immune_to:
            play.set_stance(figure_id, fear="")
        if "morale" in condition.immune_to and morale.state in ("standing", "retreating", "routed"):
            play.set_stance(figure_id, morale=Morale(routed_before=morale.routed_before))
        if "drugs" in condition.immune_to:
            play.set_status(figure_id, doses=())
        for key in conditions(before):
            self.say_it_ended(play, figure_id, Effect(key))

    def state_of(self, rules: Rulebook, figure_id: str, effect: Effect) -> State:
        return State(figure_id, not rules.conditions[effect.condition].unseen, is_secret(effect, rules))

    def follower_of(self, rules: Rulebook, effect: Effect) -> Effect:
        follower: Effect = super().follower_of(rules, effect)
        return replace(follower, secret=effect.secret and rules.conditions[follower.condition].unseen)

    def other_ends(self, rules: Rulebook, effect: Effect) -> list[str]:
        spell = rules.spells.get(effect.casting.spell) if effect.casting else None
        if spell and spell.lapses_on is not None:
            return [f"it lapses on a D10 of {spell.lapses_on} or less"]
        if effect.condition == "cowed" and effect.by:
            return ["the coercer is helpless or out of sight"]
        return ["it comes up or drowns"] if effect.condition.startswith(("floundering", "sunk_")) else []

    def count_round(self, play: Play, figure_id: str, missed: int) -> None:
        """Count a round that the figure has fought, and the `missed` ones of this move before it."""
        if play[figure_id].status.effects:
            ended = self._pass_rounds(play, figure_id, missed) + self.run_down(play, figure_id, "rounds", 1)
            self.give_followers(play, figure_id, ended, late=True)

    def count_move(self, play: Play, figure: Figure) -> list[durations.Effect]:
        ended = self._pass_rounds(play, figure.id, ROUNDS_A_MOVE - figure.stance.rounds)
        if not (figure.stance.foes or figure.stance.rounds):
            ended += self.end(play, figure.id, lambda each: self._recovers_out_of_melee(play, figure, each))
        return ended + super().count_move(play, figure)

    def _pass_rounds(self, play: Play, figure_id: str, rounds: int) -> list[durations.Effect]:
        """Count rounds that went unfought. They are only time, so they do not serve for "the next round"."""
        figure = play[figure_id]

        def counts(effect: Effect) -> bool:
            return self.counts_this_move(figure, effect.condition) and not _waits_for_a_round(play, effect)

        return self.run_down(play, figure_id, "rounds", rounds, counts)

    def _recovers_out_of_melee(self, play: Play, figure: Figure, effect: Effect) -> bool:
        return _waits_for_a_round(play, effect) and self.counts_this_move(figure, effect.condition)


def _waits_for_a_round(play: Play, effect: Effect) -> bool:
    return effect.clock == "rounds" and play.rules.conditions[effect.condition].ends.next_round


CLOCK = MorvalClock()


def remove_effect(play: Play, figure_id: str, condition: str) -> None:
    """End a condition in silence."""
    effects = play[figure_id].status.effects
    play.set_status(figure_id, effects=tuple(each for each in effects if each.condition != condition))


def lift_condition(play: Play, figure_id: str, condition: str) -> None:
    """End a condition, whatever its time, and say so."""
    effects = [each for each in play[figure_id].status.effects if each.condition == condition]
    remove_effect(play, figure_id, condition)
    if effects:
        CLOCK.say_it_ended(play, figure_id, min(effects, key=lambda each: each.secret))


def state_of(play: Play, figure_id: str, effect: Effect) -> State:
    """Return the `about` fact to give with any line that names an effect."""
    return CLOCK.state_of(play.rules, figure_id, effect)


def is_secret(effect: Effect, rules: Rulebook) -> bool:
    """Whether not even its bearer knows of an effect."""
    condition = rules.conditions[effect.condition]
    return condition.secret or (effect.secret and (condition.unseen or not condition.name))


def drop_melee_modifiers(play: Play) -> None:
    """Drop what was kept for a melee by those whom this action has left out of one."""
    for figure_id in play.touched:
        figure = play.scene.figures[figure_id]
        if figure.status.kept and not figure.stance.foes:
            KEEPING.drop(play, figure_id, lambda each: each.span == "melee")

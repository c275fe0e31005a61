"""One action with a weapon or technique, from its roll to its last effect."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.explain import Modifier, Verdict, listed
from rules.mythus.amount import read_amount
from rules.mythus.fight.blow import (
    Blow,
    band_of,
    calls_for_stun,
    clamp_to_band,
    damage_bands,
    harm_verdict,
    strike,
    suffer,
)
from rules.mythus.fight.defence import PARRIABLE, best_parry, disarm, fumble, rolls_with_it, try_parry
from rules.mythus.figure.condition import conditions, victim_of
from rules.mythus.figure.rolls import SUCCESSES, percentile
from rules.mythus.state.status import Play
from rules.mythus.turn import grips
from rules.mythus.turn.chances import unless_outmatched
from rules.mythus.turn.moves import FREEING, Move
from rules.mythus.turn.stun import stun

MISS = Verdict("miss", "It fails")
FUMBLE = Verdict("fumble", "A Special Failure")
LANDS = Verdict("lands", "It succeeds", success=True)
STILL_HELD = Verdict(MISS.key, "The grip holds")
FUMBLES_HELD = Verdict(FUMBLE.key, "The grip holds, with a Special Failure")
GETS_FREE = Verdict(LANDS.key, "The grip is broken", success=True)


@lru_cache(2048)
def _harm_verdicts(target_id: str, bands: tuple[str, ...], useful: bool) -> Mapping[str, Verdict]:
    """Return a verdict for each outcome of a hit. A `useful` one is a success even if it does no harm."""
    return {band: harm_verdict(target_id, band, success=useful or band != "unhurt") for band in bands}


class Attack(Struct):
    """One move against one target, in the segment `at`. `aim` spends Joss on the strike location."""

    play: Play
    actor: str
    target: str
    move: Move
    at: int | None
    aim: bool = False

    def make(self, fac: tuple[Modifier, ...]) -> None:
        """Roll against FAC, let the target parry, and apply the outcome."""
        play, move = self.play, self.move
        fac = unless_outmatched(fac, play[self.actor], play[self.target], move)
        against = [self.target] if move.martial else []
        result = percentile(play, self.actor, "attack", fac, label="FAC", against=against)
        parry = best_parry(play.scene, play[self.target], move) if result in SUCCESSES else None
        parrying = try_parry(play, self.target, parry) if parry else None
        parried, blow = Verdict("parried", "{who} parries", self.target), None
        miss, fumbled = (STILL_HELD, FUMBLES_HELD) if move.kind in FREEING else (MISS, FUMBLE)
        if result not in SUCCESSES:
            reached = fumbled if result == "fumble" else miss
        elif parrying in SUCCESSES:
            reached = parried
        elif move.dice:
            blow = self._roll_blow(special=result == "special")
            reached = self._success_verdicts()[band_of(play[self.target], blow.damage)]
        else:
            reached = self._success_verdicts()[LANDS.key]
        failures = [miss, fumbled, parried] if move.kind in PARRIABLE else [miss, fumbled]
        verdict = play.settle(reached, lambda: [*failures, *self._success_verdicts().values()])
        if verdict == parried:
            torn = parry and parry.disarm and parrying == "special" and move.step.item
            if parry and torn and disarm(play, self.actor, move.step.item, parry.disarm):
                self._tell("{target} parries {who}'s {move}, and tears the weapon away")
            else:
                self._tell("{target} parries {who}'s {move}", minor=True)
        elif verdict in failures:
            missed = "{who}'s {move} misses {target}" if move.kind in PARRIABLE else "{who}'s {move} fails"
            self._tell(missed, minor=verdict == miss)
            if verdict == fumbled:
                fumble(play, self.actor)
        elif move.dice:
            self._land(clamp_to_band(blow or self._roll_blow(special=False), play[self.target], verdict.key))
        else:
            self._land(None)
        if move.technique.sacrifice:
            self._fall_with_the_throw()

    def _success_verdicts(self) -> Mapping[str, Verdict]:
        """Return the ways in which the move can land, by key."""
        move, target = self.move, self.play[self.target]
        if not move.dice:
            return {LANDS.key: GETS_FREE if move.kind in FREEING else LANDS}
        useful = move.stun or move.technique.entangles or move.kind in (*FREEING, "hold")
        verdicts = _harm_verdicts(target.id, tuple(damage_bands(target)), useful)
        if move.kind in FREEING:
            return {
                key: replace(each, text=f"{GETS_FREE.text}, and {{who}} is {key}") for key, each in verdicts.items()
            }
        return verdicts

    def _roll_blow(self, *, special: bool) -> Blow:
        """Roll the location and damage, unless the target rolls with the fall."""
        play, move = self.play, self.move
        assert move.dice
        if not rolls_with_it(play, self.target, self.actor, move):
            return strike(play, self.actor, self.target, move, special=special, aim=self.aim)
        play.say("{who} rolls with the fall", who=play[self.target])
        points = Modifier("for the dice", move.dice.count * play.rules.number("martial", "cushioned"))
        return Blow(play.show("damage taken", self.target, (), points, against=[self.actor]))

    def _land(self, blow: Blow | None) -> None:
        """Apply a success: its grip, damage, stun and entangling."""
        play, move = self.play, self.move
        headline, hold = self._grapple()
        states = []
        if blow:
            if blow.damage:
                states.append(band_of(play[self.target], blow.damage))
            suffer(play, self.target, blow)
        if (move.stun or (blow and calls_for_stun(blow, play.rules))) and stun(play, self.target, self.at):
            states.append("stunned")
        if move.technique.entangles and grips.entangle(play, self.actor, self.target):
            states.append("entangled")
        if headline:
            if states:
                headline += ", and {target} is {states}"
        elif not states:
            headline = "{who}'s {move} lands, but does {target} no harm"
        elif states[0] in ("helpless", "dying"):
            headline = "{target} is left {states} by {who}'s {move}"
        else:
            headline = "{target} is {states} by {who}'s {move}"
        self._tell(headline, states=listed(states), hold=hold)

    def _grapple(self) -> tuple[str, str]:
        """Make whatever change of grip the move brings, and return its headline and the hold that it names."""
        play, move, actor, target = self.play, self.move, self.actor, self.target
        if move.kind in FREEING:
            play.set_stance(actor, held=None)
        match move.kind:
            case "grab":
                grips.grab(play, actor, target)
                return "{who} grabs {target}", ""
            case "hold":
                grips.apply_hold(play, actor, target, move.technique)
                return "{who} gets {target} in a {move}", ""
            case "escape":
                return "{who}'s {move} breaks {target}'s grip", ""
            case "reversal":
                return "{who} reverses {target}'s grip into a {hold}", grips.reverse(play, actor, target, move.hold)
            case "sticky":
                play.set_stance(actor, sticking=target)
                return "{who} has Sticky Hands on {target}", ""
            case "throw" if victim_of(play.scene, actor):
                grips.let_go(play, actor)
        return "", ""

    def _fall_with_the_throw(self) -> None:
        """Hurt and stun the user of a Sacrifice Throw, whether or not it landed."""
        play, dice = self.play, read_amount(self.move.technique.sacrifice)
        before = conditions(play[self.actor])
        faces = play.roll_all(dice.dice("the thrower's own fall", self.actor))
        suffer(play, self.actor, Blow(play.show("the thrower's own fall", self.actor, faces)))
        stun(play, self.actor, self.at)
        states = ["hurt", *(key for key in conditions(play[self.actor]) if key not in before)]
        play.say("{who} goes down too, and is {states}", who=play[self.actor], states=listed(states))

    def _tell(self, text: str, *, minor: bool = False, **slots: str) -> None:
        """Set the headline. Only a missile leaves its attacker out of view."""
        actor, target, outward = self.play[self.actor], self.play[self.target], text.replace("{move}", "missile")
        self.play.tell(text, minor=minor, outward=outward, who=actor, target=target, move=self.move.name, **slots)

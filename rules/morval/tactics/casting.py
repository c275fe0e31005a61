"""Which spell to cast, on whom and at what cost."""

from collections.abc import Iterator
from math import ceil, dist
from typing import NamedTuple

from msgspec.structs import replace

from rules.board.geometry import rounded, towards
from rules.engine.resolve import check
from rules.interface.step import Step
from rules.morval.figure.arms import in_hand
from rules.morval.figure.condition import conditions, is_immune, net_penalty
from rules.morval.figure.gate import GATE
from rules.morval.magic.actions import Cast
from rules.morval.magic.active_spells import active_spells
from rules.morval.magic.attempt import can_be_warned, why_immune
from rules.morval.magic.repertoire import artefacts, mpu_left
from rules.morval.measuring.areas import figures_caught, has_area
from rules.morval.spell import Spell
from rules.morval.tactics.chances import chance_of, fighter
from rules.morval.tactics.situation import Situation
from rules.morval.tactics.spell_odds import fright, harm_odds, under_spell, use_of
from rules.morval.terms import Figure
from rules.refusal import Refusal
from rules.tactics.fighting import Option

WEIGHED = 4  # of the nearest foes
TRIED = 3  # of the best castings, before it gives up
AN_MPU = 0.025  # off the score, so that power is not thrown away
LEAST_WORTH = 0.03
SHORT_RANGE = 3  # inches. A magician may walk up and cast a spell that reaches no further
TOUCH = 1.6  # inches between the middles of two who touch, at most
MAX_EXTRA_MPU = 2  # spent on range
NOT_YET_FIGHTING = 0.35  # the share of its worth that a hindrance has on a foe who is in no melee
SILENCING = 0.5
SCREENING = 0.06  # for each archer more than its own side has
GAS_MARGIN = 1.5  # inches by which a cloud that lingers must miss a friend
MAX_QUAKE = 8  # inches across


class Casting(NamedTuple):
    """One spell at one figure, before the board has been asked whether it can be done."""

    worth: float  # if it works
    key: str
    target: Figure
    reverse: bool = False


class Caster:
    """Weighs a figure's spells."""

    def __init__(self, here: Situation) -> None:
        self.here, self.figure, self.rules, self.scene = here, here.figure, here.rules, here.scene
        self.lent, self.mpu = artefacts(self.figure, self.rules), mpu_left(self.figure)
        handicap = net_penalty(self.figure, self.rules, "spell")
        self.needs = 1 - self.rules.number("casting", "casting") - handicap

    def options(self) -> Iterator[Option]:
        """Yield the best spell that can be cast now or else, for a magician, its waiting or its walk into range."""
        here, figure = self.here, self.figure
        if GATE.forbidden(figure, self.rules, "cast", "see"):
            return
        is_mute = bool(GATE.forbidden(figure, self.rules, "speak"))
        keys = [key for key in here.means.spells if key in self.lent or not is_mute]
        ready = [key for key in keys if key in self.lent or self.rules.spells[key].cost <= self.mpu]
        if ready and not Cast.why_not(self.scene, figure) and (best := self._best(ready)):
            yield best
        elif here.stands_off and not figure.stance.foes and (waiting := self._waiting(keys)):
            yield waiting

    def _best(self, keys: list[str]) -> Option | None:
        castings = [each for key in keys for each in self._castings(key) if each.worth > LEAST_WORTH]
        castings.sort(key=lambda each: -each.worth)
        found = [self._counter(key) for key in keys if self.rules.spells[key].effect == "counter"]
        best = max(filter(None, found), key=lambda each: each.score, default=None)
        for casting in castings[:TRIED]:
            if best and best.score >= casting.worth * chance_of(self.needs):
                break
            if (option := self._option(casting)) and (best is None or option.score > best.score):
                best = option
        return best

    def _waiting(self, keys: list[str]) -> Option | None:
        """Return the standing, or the walk, of one whose spell of harm reaches further than a foe can walk."""
        here, foe, spells = self.here, self.here.foes[0], [self.rules.spells[key] for key in keys]
        reach = max((each.inches for each in spells if use_of(each, self.rules) == "harm"), default=0)
        if reach <= SHORT_RANGE:
            return None
        if here.inches_to(foe) <= reach and (not here.at or here.view.sees(self.figure, foe)):
            return Option("stand", 0.01, "gathers power for a spell", target=foe.id)
        step = here.walk_to_sight_of(foe, reach)
        return Option("cast", 0.01, f"moves to within a spell of {foe.name}", None, foe.id, step) if step else None

    # What a spell is worth

    def _castings(self, key: str) -> Iterator[Casting]:
        here, spell = self.here, self.rules.spells[key]
        use, reach = use_of(spell, self.rules), self._reach(key, spell)
        if use == "help" or spell.reversible:
            friends = [self.figure] if spell.target == "caster" else [self.figure, *here.comrades]
            for friend in friends:
                if here.inches_to(friend) > reach:
                    continue
                if use == "help":
                    yield Casting(self._worth_to_friend(spell, friend), key, friend)
                elif spell.condition in conditions(friend) and (use != "silence" or friend.card.spells):
                    yield Casting(SILENCING / 2, key, friend, reverse=True)
        if use == "screen":
            yield from self._screens(key)
        elif use in ("harm", "hinder", "silence"):
            for foe in here.foes[:WEIGHED]:
                if here.inches_to(foe) <= reach:
                    yield Casting(self._worth_against(spell, foe), key, foe)

    def _range(self, key: str, spell: Spell) -> float:
        """Return a spell's range, with what a little spare MPU would add."""
        if not (spell.inches and spell.extendable and spell.shape == "patch") or key in self.lent:
            return spell.inches
        return spell.inches + min(self.mpu - spell.cost, MAX_EXTRA_MPU) * self.rules.number("casting", "extra_inches")

    def _reach(self, key: str, spell: Spell) -> float:
        """Return how far off a target may be, allowing for a walk."""
        if spell.inches > SHORT_RANGE or self.figure.stance.foes or not self.here.may_move:
            return max(self._range(key, spell), TOUCH)
        return max(self._range(key, spell), max(spell.inches, TOUCH) + self.figure.card.move)

    def _worth_against(self, spell: Spell, foe: Figure) -> float:
        here, rules, card = self.here, self.rules, foe.card
        if why_immune(foe, rules, spell) or here.view.footing(foe) == "down":
            return 0
        use, numbers = use_of(spell, rules), fighter(foe, rules)
        worth = fright(spell, foe, rules) * here.prize(foe)
        if use == "harm":
            worth += harm_odds(spell, card.heavily_armoured, numbers, rules).worth * here.prize(foe)
        if use == "harm" or here.view.footing(foe) != "able" or spell.condition in conditions(foe):
            return worth
        if is_immune(foe, rules, spell.condition):
            return worth
        if use == "silence":
            return SILENCING if card.spells and card.mpu_max else 0
        weapon = in_hand(foe, rules).weapon
        if spell.effect == "disarm" and weapon.two_handed and spell.variant:
            return 0
        hindered = under_spell(spell, card.size, not weapon.natural, numbers, rules)
        if hindered.helpless:
            return worth + 0.8
        if foe.stance.foes:
            return worth + here.value_with(foe, hindered) - here.value_with(foe, numbers)
        if card.missile:
            worth += min(numbers.aim - hindered.aim, 5) * 0.03
        return worth + NOT_YET_FIGHTING * (
            here.value(hindered, (numbers,), lone_is_ours=False) - here.value(numbers, (numbers,), lone_is_ours=False)
        )

    def _worth_to_friend(self, spell: Spell, friend: Figure) -> float:
        condition = self.rules.conditions[spell.condition]
        eases = condition.eases_wounds > 0 and friend.status.harm == "wounded"
        melee, missile = condition.adds_to("melee"), condition.adds_to("missile")
        aims = missile > 0 and bool(friend.card.missile)
        if spell.condition in conditions(friend) or not (eases or aims or melee > 0):
            return 0
        points = melee + (condition.eases_wounds if eases else 0) + (missile / 3 if aims else 0)
        return points * (0.18 if friend.stance.foes else 0.1)

    def _screens(self, key: str) -> Iterator[Casting]:
        """Yield smoke in the way of the foes' archers, if they are more than its own side's and there is none yet."""
        here = self.here
        archers = [each for each in here.foes if each.card.missile and not each.stance.foes]
        if not (archers and here.at) or any(each.obscures for each in self.scene.ground.areas):
            return
        if any(each.stance.foes for each in here.comrades):  # it is too late
            return
        more = len(archers) - sum(bool(each.card.missile) for each in here.comrades)
        if here.inches_to(archers[0]) > 2 * self.rules.spells[key].across:
            yield Casting(more * SCREENING, key, archers[0])

    # How to cast it

    def _option(self, casting: Casting) -> Option | None:
        """Return the option of a casting, from here or else after a short walk, if the rules allow it."""
        here, spell, target = self.here, self.rules.spells[casting.key], casting.target
        if option := self._from(casting, None):
            return option
        is_safe = target.stance.foes or here.view.is_friend(target) or here.view.footing(target) != "able"
        if spell.inches > SHORT_RANGE or self.figure.stance.foes or not (is_safe and (pace := here.pace())):
            return None
        ways = here.view.ways(self.figure)
        if spell.inches:
            path = ways.to_sight_of(target, 2.5 if spell.shape == "ahead" else spell.inches, pace)
        else:
            path = ways.to_contact(target, pace)
        step = here.step(path)
        return self._from(casting, step) if step else None

    def _from(self, casting: Casting, step: Step | None) -> Option | None:
        spell, target, figure = self.rules.spells[casting.key], casting.target, self.figure
        if self.figure.stance.moved and spell.inches > SHORT_RANGE:
            return None
        scene = step.foreseen(self.scene) if step else self.scene
        cast, worth = Cast(actor=figure.id, spell=casting.key, reverse=casting.reverse), casting.worth
        if spell.target == "thing":
            assert figure.at
            assert target.at
            x, y = rounded(towards(figure.at, target.at, min(spell.inches, spell.across / 2 + 1)))
            cast = replace(cast, spot=f"{x}, {y}", thing="the ground ahead")
        elif spell.target == "figures" and self.here.at and has_area(spell):
            cast = replace(cast, towards=target.id, warned=self._warned(spell))
            worth = self._worth_in_area(spell, cast, scene[figure.id], target)
        elif spell.target == "figures":
            cast = replace(cast, targets=(target.id,))
        else:
            cast = replace(cast, target=target.id, thing="its foes" if spell.asks and spell.terror else "")
        if worth <= LEAST_WORTH or cast.range(scene) > self._range(casting.key, spell):
            return None
        try:
            cost = cast.cost(scene)
            check(cast, scene)
        except Refusal:
            return None
        cost = 0 if casting.key in self.lent else cost
        resistance = target.card.sr + net_penalty(target, self.rules, "resistance")
        needs = self.needs + (resistance if spell.resisted else 0)
        return self._paid_for(cast, worth, cost, needs, target, step)

    def _paid_for(
        self, cast: Cast, worth: float, cost: int, needs: int, target: Figure, step: Step | None
    ) -> Option | None:
        """Return the option of the spell cast plainly or as a super spell, whichever is the better buy."""
        spell, rules = self.rules.spells[cast.spell], self.rules
        ways = [(chance_of(needs), cost, False)]
        if spell.super_cast and cast.spell not in self.lent:
            dearer = cost * max(rules.number("casting", "super_cost"), 1)
            ways.append((chance_of(needs - rules.number("casting", "super")), dearer, True))
        scored = [(worth * chance - self._price(mpu), chance, mpu, big) for chance, mpu, big in ways if mpu <= self.mpu]
        if not scored or max(scored)[0] <= 0:
            return None
        score, chance, mpu, is_super = max(scored)
        name = ("a super " if is_super else "") + spell.name + (" reversal" if cast.reverse else "")
        whom = "itself" if target.id == self.figure.id else target.name
        on = "to block the shots of" if spell.target == "thing" else "on"
        price = f", for {mpu} MPU" if mpu else ""
        reason = f"{'steps up and casts' if step else 'casts'} {name} {on} {whom} ({chance:.0%} to work{price})"
        return Option("cast", score, reason, replace(cast, super_cast=is_super), target.id, step)

    def _price(self, mpu: int) -> float:
        """Return what spending some MPU takes off a score. Those that a full magician would lose anyway are free."""
        card = self.figure.card
        return max(mpu - max(self.mpu + card.mpu_per_move - card.mpu_max, 0), 0) * AN_MPU

    def _warned(self, spell: Spell) -> tuple[str, ...]:
        if not spell.spares_warned:
            return ()
        near = (
            each
            for each in self.here.view.friends()
            if self.here.inches_to(each) <= self.figure.card.move + 2 * spell.across
        )
        return tuple(each.id for each in near if can_be_warned(self.scene, self.figure, each))

    def _worth_in_area(self, spell: Spell, cast: Cast, caster: Figure, target: Figure) -> float:
        """Return the worth of all the foes that a spell would catch, or 0 if it could catch anyone else."""
        assert target.at
        here, is_quake = self.here, spell.effect == "quake"
        scene = replace(self.scene, figures=self.scene.figures | {caster.id: caster})
        caught = figures_caught(scene, spell, caster, target.at, MAX_QUAKE if is_quake else spell.across)
        if any(not scene.are_foes(caster.side, each.side) and each.id not in cast.warned for each in caught):
            return 0
        lingers = spell.duration != "instant" and not spell.condition
        if is_quake or lingers:
            felt = self.rules.number("board", "quake") if is_quake else spell.across / 2 + GAS_MARGIN
            if any(each.at and dist(each.at, target.at) <= felt for each in here.comrades):
                return 0
        return sum(self._worth_against(spell, each) for each in caught if each.id not in cast.warned)

    def _counter(self, key: str) -> Option | None:
        """Return the countering of a foe's spell that lies on the figure or on a friend beside it."""
        here, rules = self.here, self.rules
        most = max(rules.number("casting", "artefact"), 1) if key in self.lent else self.mpu
        amount = most if key in self.lent else most // max(rules.spells[key].cost, 1)
        for active in active_spells(self.scene):
            bearers = [self.scene[each] for each in active.bearers if here.view.is_friend(self.scene[each])]
            if not bearers or use_of(active.spell, rules) not in ("harm", "hinder"):
                continue
            cast = Cast(actor=self.figure.id, spell=key, undo=active.key, amount=amount)
            # A foe's margin is not known, so it is taken to be middling.
            needs = ceil((active.spell.cost + 4) * (1 + rules.number("casting", "counter") / 100))
            chance = chance_of(needs + self.needs - 1 - amount)
            if chance and here.allows(cast):
                worth = 1 if here.view.footing(bearers[0]) != "able" else 0.3
                reason = f"counters the {active.spell.name} on {bearers[0].name}"
                return Option(
                    "cast", worth * chance - self._price(0 if key in self.lent else amount), reason, cast, bearers[0].id
                )
        return None

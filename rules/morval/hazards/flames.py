"""Bringing a flame to something: held in the hand, thrown, or shot from a bow."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.engine.explain import Modifier, Verdict, signed
from rules.engine.fields import Field, Number, Option, Pick, Text, Values
from rules.engine.needs import CONTACT, IN_SIGHT, Aim, Needs, Reach
from rules.morval.action import FigureAction
from rules.morval.factors import chosen_rows
from rules.morval.figure.aiming import is_measured, off_board_field, reach_options
from rules.morval.figure.arms import BARE_HANDS
from rules.morval.figure.carrying import carries, how_many, use_up
from rules.morval.figure.condition import is_helpless, penalties
from rules.morval.figure.engagement import LineUp
from rules.morval.figure.hands import LIGHTS, launchers, take_in_hand, things_dropped
from rules.morval.figure.missiles import hits_on, spend_effort, why_not_loaded
from rules.morval.hazards.fire import (
    FACTORS,
    fire_factors_field,
    fire_verdict,
    fire_verdicts,
    suffer_burn,
    throw_for_fire,
)
from rules.morval.hazards.gear import item_name, require_item, waiver_field
from rules.morval.hazards.lighting import ALIGHT, start_fire
from rules.morval.measuring.distances import inches_between
from rules.morval.melee.actions import Fight
from rules.morval.melee.round import Round
from rules.morval.missiles.actions import MAX_INCHES, checked_distance
from rules.morval.tables import Missile
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

WAYS = {"held": "held", "projected": "thrown or shot"}
FIRE_ARROW = "projected:fire_arrow"
MISS = Verdict("miss", "a miss")

_DONE_TO_THINGS = {
    "unhurt": "fails to set fire to {target}",
    "scorched": "scorches {target}",
    "wounded": "chars {target}",
    "crippled": "sets {target} on fire",
    "dead": "sets {target} ablaze, and the fire spreads",
}
_DONE_TO_FIGURES = {
    "unhurt": "fails to burn {target}",
    "scorched": "burns {target} lightly",
    "wounded": "wounds {target} with fire",
    "crippled": "cripples {target} with fire",
    "dead": "kills {target} with fire",
}


class SetFire(FigureAction, frozen=True, kw_only=True):
    """Use fire on a figure or a thing. A held flame must first win a round against a figure that can resist."""

    key: ClassVar[str] = "set_fire"
    label: ClassVar[str] = "Use fire"
    rule: ClassVar[str] = "fire"
    group: ClassVar[str] = "Hazards"
    requires: ClassVar[Needs] = Needs(("attack", "hands"), action="used fire")

    implement: str  # a way and a row of its table: "held:torch"
    target: str = ""
    thing: str = ""
    inches: float | None = None  # of what is thrown or shot; None: as measured on the board
    factors: tuple[str, ...] = ()
    waive: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield waiver_field()
        yield from off_board_field(scene, actor)
        shown = tuple(
            Option(f"{way}:{key}", f"{row.label}, {how} {signed(row.value)}", _why_not(scene, actor, way, key, values))
            for way, how in WAYS.items()
            for key, row in scene.rules.tables[f"fire_{way}"].rows.items()
        )
        yield Pick("implement", "With", next((each.value for each in shown if not each.why_not), None), options=shown)
        implement = values["implement"] or "held:"
        others = [other for other in scene.figures.values() if other.id != actor.id and other.status.harm != "dead"]
        targets = reach_options(scene, actor, others, _reach(scene, actor, implement), values)
        yield Pick("target", "At", "", "Leave it blank to burn a thing.", required=False, options=targets)
        target = scene.figures.get(values["target"] or "")
        if target is None:
            yield Text("thing", "Or at a thing", "", "Such as the thatch.", required=False)
        if _is_projected(implement) and not (is_measured(scene, actor, values) and target and target.at):
            yield Number("inches", "Range in inches", low=0, high=MAX_INCHES, decimals=1)
        yield fire_factors_field(scene.rules)

    def also_requires(self, scene: Scene) -> Needs | None:
        """Ask that the figure be out of melee, unless it turns a held flame on another figure."""
        if _is_projected(self.implement):
            return Needs(("shoot", "see"), out_of_melee=True)
        return None if self.target else Needs(out_of_melee=True)

    def aims(self, scene: Scene) -> Iterator[Aim]:
        if self.target:
            yield Aim("target", _reach(scene, scene[self.actor], self.implement), figure=self.target)

    def summary(self, scene: Scene) -> str:
        if _is_projected(self.implement):
            missile, needs, _ = self._flight(scene)
            return f"Hits as a {missile.name.lower()} does, on {needs}+. Uses up the {self._item.lower()}"
        return "Must first win a round of melee, as with bare hands" if self._is_resisted(scene) else ""

    def resolve(self, play: Play) -> None:
        target = play[self.target] if self.target else None
        strike = self._checked_strike(play.scene)
        if _is_projected(self.implement):
            self._project(play, target, strike)
            return
        if self._item in LIGHTS and carries(play[self.actor], self._item):
            take_in_hand(play, self.actor, self._item)
        if self._is_resisted(play.scene):
            fight = Fight(actor=self.actor, targets=(self.target,), aim="strike", off_board=self.off_board)
            FlameRound(play, fight.take_places(play), self, strike).resolve()
            return
        key = throw_for_fire(play, self.actor, target, self.factors, strike, *self.free)
        verdict = play.settle(fire_verdict(key, target), lambda: fire_verdicts(target))
        if target:
            play.reveal(self.actor)
        self.burn(play, target, verdict.key)

    def burn(self, play: Play, target: Figure | None, key: str) -> None:
        """Apply and tell a result of fire."""
        if target:
            suffer_burn(play, target.id, key)
        if key in ALIGHT:
            start_fire(play, self._place_of_fire(play, target))
        done = (_DONE_TO_FIGURES if target else _DONE_TO_THINGS)[key]
        play.tell("{who} " + done, who=play[self.actor], target=target or self.thing.strip(), outward=True)

    def _place_of_fire(self, play: Play, target: Figure | None) -> Point | None:
        """Return where the flame fell. A thing has no place on the board, so that is known only if it is at hand."""
        if target:
            return target.at
        return None if _is_projected(self.implement) else play[self.actor].at

    @property
    def _item(self) -> str:
        return item_name(self.implement.partition(":")[2])

    def _is_resisted(self, scene: Scene) -> bool:
        return bool(self.target) and not is_helpless(scene[self.target], scene.rules)

    def _checked_strike(self, scene: Scene) -> Modifier:
        """Refuse whatever is wrong with the answers, and return the fire strike."""
        actor = scene[self.actor]
        way, _, key = self.implement.partition(":")
        if way not in WAYS:
            raise Refusal("Choose what to use.", "implement")
        [strike] = chosen_rows(scene.rules, f"fire_{way}", [key], "implement")
        require_item(actor, self._item, self.waive, "implement")
        if _is_on_the_ground(scene, actor, self._item):
            raise Refusal(f"{actor.name} has dropped the {self._item.lower()}.", "implement")
        if self.target and (self.target == actor.id or scene[self.target].status.harm == "dead"):
            raise Refusal("Choose another figure, and a living one.", "target")
        if not self.target and not self.thing.strip():
            raise Refusal("Choose a figure, or name a thing.", "thing")
        chosen_rows(scene.rules, "fire_factors", self.factors, "factors", among=FACTORS, not_both=("easy", "hard"))
        return Modifier(f"{strike.label}, {WAYS[way]}", strike.value)

    def _flight(self, scene: Scene) -> tuple[Missile, int, float]:
        """Return the weapon whose ranges count, the throw that hits, and the range."""
        actor = scene[self.actor]
        if (missile := _flies_as(scene, actor, self.implement)) is None:
            raise Refusal(f"{actor.name} has no bow with which to shoot it.", "implement")
        if reason := why_not_loaded(scene, actor, missile):
            raise Refusal(reason, "implement")
        inches = (
            inches_between(scene, actor, scene[self.target]) if self.inches is None and self.target else self.inches
        )
        inches = checked_distance(inches)
        if (needs := hits_on(missile, inches)) is None:
            raise Refusal(f'Out of range: it reaches {missile.bands[-1].inches}".', "inches")
        return missile, needs, inches

    def _project(self, play: Play, target: Figure | None, strike: Modifier) -> None:
        """Throw or shoot the fire: a throw to hit, and then one to burn."""
        actor = play[self.actor]
        missile, needs, inches = self._flight(play.scene)
        aim, note = (*penalties(actor, play.rules, "missile"), *self.free), f'at {inches:g}": needs {needs}+'
        verdict = MISS
        if play.throw(d10("to hit", actor.id), *aim, needs=needs, note=note) >= needs:
            verdict = fire_verdict(throw_for_fire(play, actor.id, target, self.factors, strike), target)
        verdict = play.settle(verdict, lambda: (MISS, *fire_verdicts(target)))
        use_up(play, actor.id, self._item)
        if self.implement == FIRE_ARROW:
            take_in_hand(play, actor.id, missile.name)
            spend_effort(play, actor.id, missile)
        if verdict == MISS:
            play.tell("{who} misses {target} with fire", who=actor, target=target or self.thing.strip(), outward=True)
        else:
            self.burn(play, target, verdict.key)


class FlameRound(Round):
    """A round in which one figure fights as with bare hands, and throws for fire in place of a blow."""

    def __init__(self, play: Play, fight: LineUp, command: SetFire, strike: Modifier) -> None:
        self.command, self.strike = command, strike
        super().__init__(play, fight, command.actor, {command.actor: command.free})

    def as_it_fights(self, figure: Figure) -> Figure:
        if figure.id != self.command.actor:
            return figure
        return replace(figure, status=replace(figure.status, wielding=BARE_HANDS))

    def _blow(self, winner: Figure, loser: Figure, difference: int) -> tuple[str, int]:
        if winner.id != self.command.actor:
            return super()._blow(winner, loser, difference)
        return throw_for_fire(self.play, winner.id, loser, self.command.factors, self.strike), 1

    def _struck_verdict(self, key: str, figure_id: str) -> Verdict:
        return fire_verdict(key, self.play[figure_id]) if key == "scorched" else super()._struck_verdict(key, figure_id)

    def _verdicts(self) -> Iterator[Verdict]:
        yield from super()._verdicts()
        for foe_id in self.foes:
            yield self._struck_verdict("scorched", foe_id)

    def _apply(self, verdict: Verdict, best: Figure, stun_dice: int) -> None:
        by_the_flame = self.command.actor in (best.id, self.lone.id) or verdict.key == "scorched"
        if verdict.who and verdict.who in self.foes and by_the_flame and verdict.key != "stunned":
            self.command.burn(self.play, self.play[verdict.who], verdict.key)
        else:
            super()._apply(verdict, best, stun_dice)


def _is_projected(implement: str) -> bool:
    return implement.startswith("projected:")


def _flies_as(scene: Scene, actor: Figure, implement: str) -> Missile | None:
    """Return the bow that shoots a fire arrow, if the figure has one. Anything else is thrown like a handstone."""
    if implement != FIRE_ARROW:
        stone = scene.rules.missiles["handstone"]
        return replace(stone, bands=tuple(sorted(stone.bands, key=lambda band: band.inches)))
    return next((each for each in launchers(actor, scene.rules).values() if each.two_handed), None)


def _reach(scene: Scene, actor: Figure, implement: str) -> Reach:
    if not _is_projected(implement):
        return CONTACT
    missile = _flies_as(scene, actor, implement)
    return Reach(missile.bands[-1].inches, sight=True) if missile else IN_SIGHT


def _is_on_the_ground(scene: Scene, actor: Figure, item: str) -> bool:
    """Whether the figure has dropped this item, and has no other."""
    return item in things_dropped(actor, scene.rules) and how_many(actor, item) < 2


def _why_not(scene: Scene, actor: Figure, way: str, key: str, values: Values) -> str:
    """Say why the figure cannot use this implement, if it cannot."""
    if not (values["waive"] or carries(actor, item_name(key))):
        return "Not in the kit."
    if _is_on_the_ground(scene, actor, item_name(key)):
        return "Dropped."
    return "Needs a bow." if way == "projected" and not _flies_as(scene, actor, f"{way}:{key}") else ""

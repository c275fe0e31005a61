"""Shooting, throwing and dropping stones."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rules.engine.explain import Modifier, Verdict, signed
from rules.engine.fields import Field, Number, Option, Pick, Toggle, Values
from rules.engine.needs import IN_SIGHT, NOTHING, Aim, Needs, Reach
from rules.morval.action import FigureAction
from rules.morval.figure.aiming import is_measured, off_board_field, reach_options
from rules.morval.figure.condition import penalties, protection
from rules.morval.figure.hands import take_in_hand
from rules.morval.figure.harm import HARMS, VERBS, harm_done, harm_verdict, inflict, margins_note, parry
from rules.morval.figure.missiles import (
    hits_on,
    missiles_to_hand,
    shots_left,
    spend_effort,
    spend_missile,
    why_not_ready,
)
from rules.morval.measuring.distances import inches_between
from rules.morval.state.card import write_bands
from rules.morval.tables import Missile
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

MAX_INCHES = 999


def checked_distance(inches: float | None) -> float:
    """Return the range of a shot, refusing one that is missing or out of bounds."""
    if inches is None or not 0 <= inches <= MAX_INCHES:
        raise Refusal(f"Give a distance from 0 to {MAX_INCHES} inches.", "inches")
    return inches


class Shot(FigureAction, frozen=True, kw_only=True):
    """One missile at one figure: a throw to hit, any parry, and a fresh die for the strike."""

    rule: ClassVar[str] = "missiles"
    shown_as: ClassVar[str] = "missile"

    target: str
    inches: float | None = None  # None: as measured on the board

    @classmethod
    def reach(cls, scene: Scene, actor: Figure) -> Reach:
        """Return how far the figure's longest shot of this kind goes."""
        raise NotImplementedError

    def aims(self, scene: Scene) -> Iterator[Aim]:
        yield Aim("target", self.reach(scene, scene[self.actor]), figure=self.target)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from off_board_field(scene, actor)
        yield Toggle("friends_too", "Allow a friend as the target", not scene.in_encounter, section="More")
        targets = [
            other
            for other in scene.figures.values()
            if other.id != actor.id and other.status.harm != "dead"
            if values["friends_too"] or not scene.are_friendly(actor.side, other.side)
        ]
        yield Pick("target", "At", options=reach_options(scene, actor, targets, cls.reach(scene, actor), values))

    def range(self, scene: Scene) -> float:
        """Return the inches to the target, as typed or else as measured."""
        inches = inches_between(scene, scene[self.actor], scene[self.target]) if self.inches is None else self.inches
        return checked_distance(inches)

    def check(self, scene: Scene) -> None:
        """Refuse a target or a range that makes no sense."""
        if self.target == self.actor:
            raise Refusal("Choose another figure as the target.", "target")
        if scene[self.target].status.harm == "dead":
            raise Refusal(f"{scene[self.target].name} is dead.", "target")
        self.range(scene)

    def loose(
        self, play: Play, deed: str, what: str, needs: int, aim: Sequence[Modifier], strike: Sequence[Modifier]
    ) -> None:
        """Throw to hit and to strike, then settle, tell and apply the result.

        `deed` is all that the headline says of the weapon; `what` is for those who can see the throw.
        """
        actor, target = play[self.actor], play[self.target]
        miss = Verdict("miss", "a miss")
        modifiers = (*aim, *penalties(actor, play.rules, "missile"), *self.free)
        verdict = miss
        if play.throw(d10("to hit", actor.id), *modifiers, needs=needs, note=f"{what}: needs {needs}+") >= needs:
            parried = parry(play, target, target.card.parry_missile)
            die = d10("strike", actor.id)
            sums = (*strike, *penalties(actor, play.rules, "strike"), *protection(target, play.rules), *parried)
            total = play.throw(die, *sums, note=margins_note(target.card), against=[target.id])
            verdict = harm_verdict(harm_done(target, play.rules, total), target.id, wanted=True)
        verdict = play.settle(verdict, lambda: (miss, *(harm_verdict(key, target.id, wanted=True) for key in HARMS)))
        verb = "misses" if verdict == miss else VERBS.get(verdict.key, "hits")
        harmless = " but does no harm" if verdict.key == "unhurt" else ""
        play.tell(f"{{who}} {verb} {{target}} with {deed}{harmless}", who=actor, target=target, outward=True)
        if verdict != miss:
            inflict(play, target.id, verdict.key)


class Shoot(Shot, frozen=True, kw_only=True):
    """Shoot or throw a missile weapon: the one that is named, or else the first that is ready."""

    key: ClassVar[str] = "shoot"
    label: ClassVar[str] = "Shoot"
    requires: ClassVar[Needs] = Needs(("shoot", "see"), action="shot", out_of_melee=True)

    weapon: str = ""
    rested: bool = False

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return bool(missiles_to_hand(actor, scene.rules))

    @classmethod
    def requirements(cls, scene: Scene, actor: Figure) -> Needs:
        """Ask nothing of a figure with nothing to shoot, so that it is told that and not some passing reason."""
        return cls.requires if cls.is_offered(scene, actor) else NOTHING

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        reasons = [why_not_ready(scene, actor, each) for each in missiles_to_hand(actor, scene.rules).values()]
        if not reasons:
            return f"{actor.name} has nothing to shoot or throw."
        return reasons[0] if all(reasons) else ""

    @classmethod
    def reach(cls, scene: Scene, actor: Figure) -> Reach:
        if not scene.board:
            return IN_SIGHT
        ranges = (each.bands[-1].inches for each in missiles_to_hand(actor, scene.rules).values() if each.bands)
        return Reach(max(ranges, default=None), sight=True)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        missiles = missiles_to_hand(actor, scene.rules)
        choices = tuple(
            Option(
                key,
                other.name,
                why_not_ready(scene, actor, other),
                hint=f"{shots_left(actor, scene.rules, other)} left",
            )
            for key, other in missiles.items()
        )
        yield Pick("weapon", "With", _first_ready(scene, actor), options=choices)
        missile = missiles.get(values["weapon"] or "")
        bands = write_bands(missile.bands) if missile else ""
        target = scene.figures.get(values["target"] or "")
        if not is_measured(scene, actor, values) or (target and not target.at):
            yield Number("inches", "Range in inches", None, bands, low=0, high=MAX_INCHES, decimals=1)
        if missile and missile.rested:
            yield Toggle("rested", f"Weapon rested {signed(missile.rested)}", False, "Propped on a wall or the like.")

    def checked_shot(self, scene: Scene) -> tuple[Missile, int]:
        """Return the weapon and the throw that it needs to hit, refusing a shot that cannot be made."""
        self.check(scene)
        actor = scene[self.actor]
        missile = missiles_to_hand(actor, scene.rules).get(self.weapon or _first_ready(scene, actor))
        if missile is None:
            raise Refusal(f"{actor.name} has no such missile weapon.", "weapon")
        if reason := why_not_ready(scene, actor, missile):
            raise Refusal(reason, "weapon")
        needs, name = hits_on(missile, self.range(scene)), missile.name.lower()
        if needs is None:
            raise Refusal(f'Out of range: the {name} reaches {missile.bands[-1].inches}".', "inches")
        if self.rested and not missile.rested:
            raise Refusal(f"The {name} gains nothing by being rested.", "rested")
        return missile, needs

    def summary(self, scene: Scene) -> str:
        missile, needs = self.checked_shot(scene)
        return f'{missile.name} at {self.range(scene):g}" hits on {needs}+, with strike {signed(missile.strike)}'

    def resolve(self, play: Play) -> None:
        missile, needs = self.checked_shot(play.scene)
        name = missile.name.lower()
        rested = [Modifier("weapon rested", missile.rested)] if self.rested else []
        what = f'{name} at {self.range(play.scene):g}"'
        self.loose(play, "a shot", what, needs, rested, [Modifier(name, missile.strike)])
        if missile.name != missile.ammunition:
            take_in_hand(play, self.actor, missile.name)
        spend_missile(play, self.actor, missile)
        spend_effort(play, self.actor, missile)


def _first_ready(scene: Scene, actor: Figure) -> str:
    missiles = missiles_to_hand(actor, scene.rules)
    return next((key for key, each in missiles.items() if not why_not_ready(scene, actor, each)), "")


class DropStone(Shot, frozen=True, kw_only=True):
    """Drop a stone on a figure below. `inches` is the height."""

    key: ClassVar[str] = "drop_stone"
    label: ClassVar[str] = "Drop a stone"
    group: ClassVar[str] = "Hazards"
    requires: ClassVar[Needs] = Needs(("shoot", "see", "hands"), action="dropped a stone", out_of_melee=True)

    inches: float

    @classmethod
    def is_offered(cls, scene: Scene, actor: Figure) -> bool:
        return actor.card.nature not in ("beast", "steed")

    @classmethod
    def reach(cls, scene: Scene, actor: Figure) -> Reach:
        """Return a handstone's range, which is as far as the stone goes along the ground."""
        return Reach(max(band.inches for band in scene.rules.missiles["handstone"].bands), sight=True)

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from super().fields(scene, actor, values)
        yield Number("inches", "Height in inches", low=0, high=MAX_INCHES, decimals=1)

    def resolve(self, play: Play) -> None:
        self.check(play.scene)
        stone = play.rules.missiles["handstone"]
        needs = min(stone.bands, key=lambda band: band.inches).hits_on
        strike = [Modifier("stone", stone.strike), *self._height(play, "strike", 1)]
        self.loose(play, "a stone", f'dropped {self.inches:g}"', needs, self._height(play, "hit", -1), strike)

    def _height(self, play: Play, row: str, sign: int) -> list[Modifier]:
        """Return the modifier for the height: one point for each step of as many inches as the row gives."""
        step = play.rules.number("dropped_stones", row)
        steps = int(self.inches // step) if step > 0 else 0
        return [Modifier("height", sign * steps)] if steps else []

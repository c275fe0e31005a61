"""Whom to shoot, and from where. Nobody both moves and shoots."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.engine.needs import IN_SIGHT, Aim
from rules.morval.figure.arms import in_hand
from rules.morval.figure.gate import GATE
from rules.morval.figure.missiles import hits_on, shots_left, why_not_loaded
from rules.morval.missiles.actions import Shoot
from rules.morval.tables import Missile
from rules.morval.tactics.chances import Hurt, fighter, shot_odds
from rules.morval.tactics.situation import WEIGHED, Situation
from rules.morval.terms import Figure
from rules.tactics.fighting import Option

INTO_MELEE = 0.6  # the share of its worth that a shot has at a foe whom a friend may fell anyway
WORTH_A_WALK = 1.4  # times as good a shot
WAITING = 0.01  # the score of standing by, which any real shot beats


class Shot(NamedTuple):
    """One missile at one foe, from where the figure stands."""

    score: float
    odds: Hurt
    foe: Figure
    key: str
    inches: float


def shooting_options(here: Situation) -> Iterator[Option]:
    """Yield the best shot. For an archer who has none now, yield its reloading or its walk into range."""
    figure, scene = here.figure, here.scene
    if GATE.forbidden(figure, here.rules, *Shoot.requires.abilities):
        return
    missiles = {key: each for key, each in here.means.missiles.items() if _can_spare(here, each)}
    loaded = {key: each for key, each in missiles.items() if not why_not_loaded(scene, figure, each)}
    shots = sorted(_shots(here, loaded or missiles), key=lambda each: -each.score)
    best = next((each for each in shots if _is_in_line(here, each)), None)
    if best and loaded and not figure.stance.moved and not GATE.why_not(Shoot.requires, scene, figure):
        if here.stands_off and (nearer := _to_better_range(here, best)):
            yield nearer
        command = Shoot(actor=figure.id, target=best.foe.id, weapon=best.key, inches=None if here.at else best.inches)
        reason = f"shoots at {best.foe.name} from {best.inches:g}″ ({sum(best.odds):.0%} to hurt)"
        yield Option("shoot", best.score, reason, command, best.foe.id)
    elif best and here.stands_off:
        reason = f"takes aim at {best.foe.name}" if loaded else "reloads"
        yield Option("stand", WAITING, reason, target=best.foe.id)
    elif missiles and here.stands_off and (option := _into_range(here, missiles)):
        yield option


def _can_spare(here: Situation, missile: Missile) -> bool:
    """Return whether the figure has a missile besides the weapon in its hand."""
    if missile.ammunition != in_hand(here.figure, here.rules).weapon.name:
        return True
    return shots_left(here.figure, here.rules, missile) > 1


def _shots(here: Situation, missiles: dict[str, Missile]) -> Iterator[Shot]:
    """Yield each shot that is in range, and could do harm. With no board, the range is half the weapon's."""
    own = fighter(here.figure, here.rules)
    for foe in here.foes[: 2 * WEIGHED]:
        for key, missile in missiles.items():
            inches = round(here.inches_to(foe), 1) if here.at else missile.bands[-1].inches / 2
            if (needs := hits_on(missile, inches)) is None:
                continue
            odds = shot_odds(needs - own.aim, missile.strike + own.force, fighter(foe, here.rules))
            if worth := odds.worth:
                yield Shot(worth * here.prize(foe) * (INTO_MELEE if foe.stance.foes else 1), odds, foe, key, inches)


def _is_in_line(here: Situation, shot: Shot) -> bool:
    if here.at is None:
        return True
    aim = Aim("", IN_SIGHT, figure=shot.foe.id)
    return here.view.sees(here.figure, shot.foe) and not GATE.measure(here.scene, here.figure, aim)


def _to_better_range(here: Situation, shot: Shot) -> Option | None:
    """Return a walk to a much better shot, if the foes have had time to come nearer and have not."""
    missile, foe = here.means.missiles[shot.key], shot.foe
    if here.scene.move - here.figure.mind.since < 2 or here.inches_to(here.foes[0]) < shot.inches - 1:
        return None
    own, numbers = fighter(here.figure, here.rules), fighter(foe, here.rules)
    for band in reversed(missile.bands[1:]):
        worth = shot_odds(band.hits_on - own.aim, missile.strike + own.force, numbers).worth
        if worth >= shot.odds.worth * WORTH_A_WALK:
            return _walk_to(here, foe, band.inches, shot.score + WAITING)
    return None


def _into_range(here: Situation, missiles: dict[str, Missile]) -> Option | None:
    """Return a walk to where a foe can be shot at: from inside the weapon's worst band, if that can be reached."""
    bands = max((each.bands for each in missiles.values()), key=lambda each: each[-1].inches)
    foe = here.foes[0]
    return _walk_to(here, foe, bands[max(len(bands) - 2, 0)].inches, WAITING)


def _walk_to(here: Situation, foe: Figure, inches: float, score: float) -> Option | None:
    step = here.walk_to_sight_of(foe, inches)
    if step is None:
        return None
    return Option("shoot", score, f"moves to where {foe.name} is a better mark", target=foe.id, step=step)

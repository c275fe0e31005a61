"""Whom to fight hand to hand, and with what."""

from collections.abc import Iterable, Iterator
from math import dist

from msgspec.structs import replace

from rules.interface.autopilot import Decision
from rules.interface.board import ARMS_LENGTH
from rules.morval.figure.arms import in_hand, weapon_for, weapons_to_hand
from rules.morval.figure.carrying import cached_by_equipment
from rules.morval.figure.condition import conditions
from rules.morval.figure.engagement import MAX_FOES_AGAINST_ONE
from rules.morval.melee.actions import Engage, Fight, charge_for
from rules.morval.melee.equipping import Equip
from rules.morval.state.status import MeleeAim
from rules.morval.tactics.chances import Fighter, dodging, fighter, melee_odds
from rules.morval.tactics.situation import WEIGHED, Situation, charge_reach
from rules.morval.terms import ROUNDS_A_MOVE, Figure
from rules.tactics.fighting import Option
from rules.tactics.playing import Move

AN_INCH = 0.004  # off the score, so that of equal foes the nearest is taken
RELUCTANCE = 0.7  # off the score of one who would sooner shoot or cast
EXPOSURE = 0.7  # off the score of a lone attack, for each foe more than friends that could pile in
STAND_OFF = 0.5  # the chance that an archer or a magician would pile in
HOPELESS = -0.6  # the value of a melee that one more would only die in
WORTH_A_CHANGE = 0.03  # of weapon
WORTH_A_DODGE = 0.05

_weapons = cached_by_equipment(weapons_to_hand)


def melee_options(here: Situation) -> Iterator[Option]:
    """Yield the best melee that the figure can join now or, if the odds of all are too poor, its hanging back."""
    figure = here.figure
    reach = max(here.pace("" if figure.brief.never_charge else "run"), ARMS_LENGTH)
    near = [each for each in here.foes[:WEIGHED] if here.gap_to(each) <= reach]
    if not near or figure.stance.rounds >= ROUNDS_A_MOVE or Engage.why_not(here.scene, figure):
        return
    zeal = here.nerve.zeal - (RELUCTANCE if here.stands_off else 0)
    if figure.brief.prefers == "melee" or not (here.is_patient or here.stands_off):
        zeal += 1
    scored = [(score + zeal, foe) for foe in near if (score := _score(here, foe)) is not None]
    scored.sort(key=lambda each: -each[0])
    for score, foe in scored:
        if score <= 0:
            if not here.stands_off:
                yield Option("stand", 0, f"hangs back from {foe.name}, and waits for better odds", target=foe.id)
            return
        if option := _closing_with(here, foe, score, reach):
            yield option
            return


def _score(here: Situation, foe: Figure) -> float | None:
    """Return what the side gains if the figure takes on a foe, or None if it cannot."""
    view, rules = here.view, here.rules
    lone, group = here.melee_of(foe)
    if len(group) != len(lone.stance.foes):
        return None  # with someone who is not in view
    if lone is foe and (len(group) >= MAX_FOES_AGAINST_ONE or not all(map(view.is_friend, group))):
        return None
    gap = here.gap_to(foe)
    if not here.nerve.is_canny:
        return -gap * AN_INCH * 10 - (0 if view.footing(foe) == "able" else 0.3)
    own, theirs = _own_numbers(here, gap), fighter(foe, rules, fresh=not group)
    if lone is not foe:  # it draws the foe off a friend
        friend, all_of_them = fighter(lone, rules), tuple([fighter(each, rules) for each in group])
        rest = tuple([numbers for each, numbers in zip(group, all_of_them, strict=True) if each is not foe])
        relief = here.value(friend, rest, lone_is_ours=True) - here.value(friend, all_of_them, lone_is_ours=True)
        gain = here.value(theirs, (own,), lone_is_ours=False) + (relief if view.is_friend(lone) else 0)
    elif group:
        ours = tuple([fighter(each, rules) for each in group])
        together = here.value(theirs, (*ours, own), lone_is_ours=False)
        gain = together - here.value(theirs, ours, lone_is_ours=False)
        if together < HOPELESS:
            gain = max([together, *_shares(here, theirs, (*ours, own), _able_to_join(here, here.fighters, foe))])
    else:
        gain = here.value(theirs, (own,), lone_is_ours=False)
        helpers = _able_to_join(here, here.fighters, foe)
        if gain < 0:
            gain = max([gain, *_shares(here, theirs, (own,), helpers)])
        others = _able_to_join(here, (each for each in here.foes if each is not foe), foe)
        pile = sum([STAND_OFF if each.card.missile or each.card.spells else 1 for each in others])
        gain -= EXPOSURE * here.nerve.caution * max(pile - len(helpers), 0)
    return gain * (here.prize(foe) if gain > 0 else 1) - gap * AN_INCH


def _own_numbers(here: Situation, gap: float) -> Fighter:
    figure = here.figure
    charges = gap >= here.rules.number("board", "charge") and not figure.brief.never_charge
    return fighter(figure, here.rules, fresh=True, charge=charge_for(figure) if charges else "")


def _able_to_join(here: Situation, figures: Iterable[Figure], foe: Figure) -> list[Figure]:
    """Return those who have yet to move, and could charge to where a foe stands."""
    return [
        each
        for each in figures
        if not (each.stance.foes or each.stance.moved or each.stance.acted) and here.view.footing(each) == "able"
        if not (each.at and foe.at) or dist(each.at, foe.at) <= charge_reach(each.card, here.rules)
    ]


def _shares(here: Situation, foe: Fighter, gang: tuple[Fighter, ...], helpers: list[Figure]) -> Iterator[float]:
    """Yield each one's share of the gain from a strong foe, as one helper after another joins in."""
    for helper in helpers[: MAX_FOES_AGAINST_ONE - len(gang)]:
        gang += (fighter(helper, here.rules, fresh=True),)
        yield here.value(foe, gang, lone_is_ours=False) / len(gang)


def _closing_with(here: Situation, foe: Figure, score: float, reach: float) -> Option | None:
    """Return the option of closing with a foe, if there is a way. A charge costs nothing, since a melee tires too."""
    figure = here.figure
    command: Engage | Fight = Engage(actor=figure.id, targets=(foe.id,))
    if here.view.footing(foe) == "helpless" or "retreating" in conditions(foe):  # such a one is locked in no melee
        if foe.stance.rounds >= ROUNDS_A_MOVE:
            return None
        command = Fight(actor=figure.id, targets=(foe.id,))
    if here.touches(foe):
        return Option("melee", score, _reason(here, foe, "attacks", 0), command, foe.id)
    path = here.view.ways(figure).to_contact(foe, reach) if here.may_move else None
    if path is None or len(path) < 2:
        return None
    straight = round(dist(*path[-2:]), 1)
    charges = straight >= here.rules.number("board", "charge") and not figure.brief.never_charge
    if not charges and (step := here.step(path)):
        return Option("melee", score, _reason(here, foe, "closes with", 0), command, foe.id, step)
    if not figure.brief.never_charge and (step := here.step(path, "run")):
        reason = _reason(here, foe, "charges" if charges else "runs at", straight)
        return Option("charge", score, reason, command, foe.id, step)
    return None


def _reason(here: Situation, foe: Figure, verb: str, run: float) -> str:
    lone, group = here.melee_of(foe)
    ours, why = [_own_numbers(here, run)], ""
    if lone is not foe:
        why = f", to relieve {lone.name}"
    elif group:
        ours, why = [*(fighter(each, here.rules) for each in group), *ours], f", to make it {len(group) + 1} to 1"
    elif not here.nerve.is_canny:
        why = ", the nearest"
    to_foe, to_us = melee_odds(fighter(foe, here.rules, fresh=not group), tuple(ours), here.rules)
    return f"{verb} {foe.name}{why} ({to_foe.felled:.0%} to fell, {to_us.felled:.0%} to fall)"


def _in_melee(move: Move, figure_id: str) -> Situation:
    view = move.view(figure_id)
    return Situation(view, view.scene[figure_id], (), may_move=False)


def change_of_weapon(move: Move, figure_id: str) -> Decision | None:
    """Return the change to a weapon that serves better in the figure's melee, if it has one."""
    figure, rules = move.scene[figure_id], move.scene.rules
    held = in_hand(figure, rules).key
    keys = dict.fromkeys([held, *_weapons(figure, rules)[:-1]])  # the last is bare hands
    if len(keys) < 2 or figure.stance.aim == "stun":
        return None
    here = _in_melee(move, figure_id)
    figure = here.figure
    values = {
        key: here.value_with(figure, fighter(replace(figure, status=replace(figure.status, wielding=key)), rules))
        for key in keys
    }
    best = max(values, key=values.__getitem__)
    change = Equip(actor=figure.id, weapon=best, mounted=figure.status.mounted)
    if values[best] < values[held] + WORTH_A_CHANGE or not here.allows(change):
        return None
    name = weapon_for(figure.card, best, rules).weapon.name.lower()
    return Decision(figure.id, f"changes to the {name}, which serves better here", change)


def change_of_aim(move: Move, figure_id: str) -> Decision | None:
    """Return the change to dodging, or back to striking.

    One who is set upon and outmatched dodges for the first move, if help may come in the next.
    """
    stance = move.scene[figure_id].stance
    is_set_upon = stance.fresh and not stance.moved
    if stance.aim == "stun" or not (is_set_upon or stance.aim == "dodge"):
        return None
    here = _in_melee(move, figure_id)
    figure, rules = here.figure, here.rules
    aim: MeleeAim = "strike"
    if here.nerve.is_canny and is_set_upon and here.melee_of(figure)[0] is figure:
        striking = fighter(figure, rules)
        gain = here.value_with(figure, dodging(striking, rules)) - here.value_with(figure, striking)
        if gain > WORTH_A_DODGE and figure.status.fatigue < figure.card.tired and _may_hope_for_help(here):
            aim = "dodge"
    change = Engage(actor=figure.id, targets=stance.foes, aim=aim)
    if aim == stance.aim or not here.allows(change):
        return None
    reason = "is outmatched, and dodges until help comes" if aim == "dodge" else "stops dodging, and strikes"
    return Decision(figure.id, reason, change, stance.foes[0])


def _may_hope_for_help(here: Situation) -> bool:
    """Return whether a fighter of its side is near enough to come in the next move."""
    return any(here.inches_to(each) <= charge_reach(each.card, here.rules) for each in here.fighters)

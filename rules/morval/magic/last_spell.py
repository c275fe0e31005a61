"""Remembering all that a spell did until the move ends, so that Counter Spell can take the whole of it back."""

from collections import Counter

from msgspec.structs import asdict, replace

from rules.engine.display import Sign
from rules.engine.fields import Option
from rules.engine.needs import CONTACT
from rules.engine.secrecy import UNKNOWN_CAUSE, countable
from rules.morval.figure.aiming import why_out_of_reach
from rules.morval.figure.condition import conditions
from rules.morval.figure.engagement import engage, is_out_of_the_fight, line_up
from rules.morval.hazards.obstacles import find_obstacle
from rules.morval.state.effect import Casting, Effect
from rules.morval.state.nerve import Fear
from rules.morval.state.status import LastSpell, Status, Victim
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal

HARM = ("harm", "wounds", "bandaged")  # the fields of a status that must agree with each other


def remember_last_spell(play: Play, casting: Casting, before: Scene) -> None:
    """Keep with the caster whatever the spell has changed of the figures and obstacles, as they were `before`."""
    victims = []
    for figure_id in play.touched:
        was, now = before[figure_id], play[figure_id]
        if (was.status, was.stance.fear) != (now.status, now.stance.fear):
            victims.append(Victim(now.id, was.status, now.status, was.stance.fear, now.stance.fear, was.stance.foes))
    changed = (each for each in play.scene.ground.obstacles if each not in before.ground.obstacles)
    battered = tuple(find_obstacle(before, each.id, even_breached=True) for each in changed)
    last = LastSpell(casting, tuple(victims), battered) if victims or battered else None
    if last != play[casting.caster].stance.last_spell:
        play.set_stance(casting.caster, last_spell=last)


def last_spells(scene: Scene) -> dict[str, LastSpell]:
    """Return this move's spells that changed anything, by keys that tell nothing of casters or of other spells."""
    found = [each.stance.last_spell for each in scene.figures.values() if each.stance.last_spell]
    spells: dict[str, LastSpell] = {}
    so_far = Counter[str]()
    for last in sorted(found, key=lambda each: each.casting.serial):
        struck = [each.id for each in seen_to_be_struck(scene, last)] + [each.id for each in last.obstacles]
        subject = struck[0] if struck else "unseen"
        so_far[subject] += 1
        spells[f"cast-{subject}-{so_far[subject]}"] = last
    return spells


def seen_to_be_struck(scene: Scene, last: LastSpell) -> list[Figure]:
    """Return the figures in view that the spell changed. If nobody saw it cast, the change must show."""
    victims = [each for each in last.victims if each.id in scene.figures]
    if last.unexplained:
        victims = [each for each in victims if _is_change_visible(scene, each)]
    victims.sort(key=lambda each: each.id == last.casting.caster)
    return countable(scene[each.id] for each in victims)


def _is_change_visible(scene: Scene, victim: Victim) -> bool:
    """Whether an onlooker can tell that the figure has changed."""

    def signs(status: Status, fear: Fear) -> tuple[int, set[str]]:
        figure = scene[victim.id]
        keys = conditions(replace(figure, status=status, stance=replace(figure.stance, fear=fear)))
        return status.wounds, {key for key in keys if not scene.rules.conditions[key].unseen}

    return signs(victim.before, victim.fear_before) != signs(victim.after, victim.fear_after)


def last_spell_option(scene: Scene, key: str, last: LastSpell) -> Option:
    """Return a spell just cast as an option for Counter Spell.

    One that left no sign in view is offered only to those who saw it cast and see whom it struck.
    """
    spell = scene.rules.spells.get(last.casting.spell)
    name = spell.name if spell else "A spell"
    cause = UNKNOWN_CAUSE if last.unexplained else last.casting.caster
    if seen := [each.name for each in seen_to_be_struck(scene, last)] + [each.name for each in last.obstacles]:
        struck = seen[0]
        return Option(key, f"{name}, just cast on {struck}", sign=Sign(cause, f"What has just struck {struck}"))
    victims = [scene[each.id] for each in last.victims if each.id in scene.figures]
    label = f"{name}, just cast on {victims[0].name if victims else 'someone'}"
    return Option(key, label, about=victims[0].id if victims else None, sign=Sign(cause, ""))


def take_back(play: Play, last: LastSpell) -> None:
    """Restore whatever the spell changed and nothing else has changed since."""
    victims = [each for each in last.victims if each.id in play.scene.figures]
    for victim in victims:
        figure = play[victim.id]
        play.set_status(victim.id, **asdict(_restored_status(figure.status, victim)))
        if figure.stance.fear == victim.fear_after:
            play.set_stance(victim.id, fear=victim.fear_before)
        was_harmed = victim.after.harm != victim.before.harm
        if was_harmed and play[victim.id].status.harm == victim.before.harm:
            play.say("{who} is not {harm} after all", who=figure, harm=victim.after.harm, outward=True)
    for victim in victims:
        _return_to_melee(play, victim)
    was = {each.id: each for each in last.obstacles}
    if was:
        play.set_ground(obstacles=tuple(was.get(each.id, each) for each in play.scene.ground.obstacles))
    play.set_stance(last.casting.caster, last_spell=None)


def _restored_status(now: Status, victim: Victim) -> Status:
    """Return the status without the spell's changes, keeping whatever has changed since."""
    before, after, present = asdict(victim.before), asdict(victim.after), asdict(now)
    unchanged = {name for name in present if present[name] == after[name]}
    if not unchanged.issuperset(HARM):
        unchanged.difference_update(HARM)
    given = {_kind(each) for each in victim.after.effects if each not in victim.before.effects}
    kept = [each for each in now.effects if _kind(each) not in given]
    ended = [each for each in victim.before.effects if each not in victim.after.effects]
    effects = (*kept, *(each for each in ended if _kind(each) not in map(_kind, kept)))
    return replace(now, **{name: before[name] for name in unchanged} | {"effects": effects})


def _kind(effect: Effect) -> tuple[str, str]:
    return effect.condition, effect.clock


def _return_to_melee(play: Play, victim: Victim) -> None:
    """Put a restored figure back in its melee, with no new first round, against those who are still there."""
    scene, figure = play.scene, play[victim.id]
    if figure.stance.foes or is_out_of_the_fight(scene, figure):
        return
    foes = [scene[each] for each in victim.foes if each in scene.figures]
    able = [
        foe for foe in foes if not (is_out_of_the_fight(scene, foe) or why_out_of_reach(scene, figure, foe, CONTACT))
    ]
    try:
        fight = line_up(scene, victim.id, [each.id for each in able])
    except Refusal:  # none is left, or there is no longer room
        return
    was_fresh = {each: scene[each].stance.fresh for each in fight.everyone}
    engage(play, fight)
    for figure_id, fresh in was_fresh.items():
        play.set_stance(figure_id, fresh=fresh)

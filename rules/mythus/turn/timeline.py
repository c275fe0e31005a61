"""Initiative, and the order in which a CT's actions fall."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.sources import Die
from rules.engine.explain import Modifier
from rules.engine.secrecy import players_know
from rules.mythus.figure.armour import sf_penalty, worn
from rules.mythus.figure.condition import out_of_fight, terms_for
from rules.mythus.figure.gate import sits_out
from rules.mythus.rulebook import Rulebook, modifiers
from rules.mythus.state.status import Figure, Play, Scene, Step
from rules.mythus.turn.sequence import action_lengths, actions, segments_left


class Beat(Struct, frozen=True):
    """One thing on the timeline. With no step, it is the end of a stun."""

    segment: int
    who: str
    step: Step | None
    done: bool = False


def segment_name(segment: int) -> str:
    return f"Segment {segment}".replace("-", "−")


def roll_initiative(play: Play, figure_id: str, *free: Modifier) -> None:
    """Throw initiative. The die is kept from others, since with the timeline it gives away PMSpd."""
    figure, rules = play[figure_id], play.rules
    first = next(iter(actions(figure.stance.done + figure.stance.plan)), None)
    sf = first.sf if first else 0
    terms = modifiers(("PMSpd", -figure.card["PMSpd"]), ("SF", sf), ("armour", sf_penalty(worn(figure, rules))))
    terms += terms_for(figure, rules, "initiative")
    die = Die(10, 1, "initiative", figure_id)
    shared = players_know(play.scene, [figure_id])
    segment = play.throw(die, *terms, *free, note="the lowest goes first", unnoticed=not shared)
    play.set_stance(figure_id, start=segment - sf)


def _past(figure: Figure) -> list[Beat]:
    done = actions(figure.stance.done) if figure.stance.start is not None else []
    return [Beat(step.at, figure.id, step, True) for step in done if step.at is not None]


def next_segment(figure: Figure, rules: Rulebook) -> int:
    """Return the segment of the next action of a figure that has its initiative and a plan."""
    stance = figure.stance
    assert stance.start is not None
    own = sum(action_lengths((*stance.done, stance.plan[0]), rules)) if stance.done else stance.plan[0].sf
    return stance.start + stance.lost + stance.delay + own


def first_planned_segment(figures: Iterable[Figure], rules: Rulebook) -> int | None:
    """Return the segment of the first action that any of these figures has yet to take."""
    planners = [each for each in figures if each.stance.plan and each.stance.start is not None]
    return min([next_segment(each, rules) for each in planners], default=None)


def end_of_stun(figure: Figure, rules: Rulebook) -> int | None:
    """Return the segment in which a figure's stun ends, if that is in this CT."""
    stance = figure.stance
    if stance.start is None or not 0 < stance.delay <= segments_left(figure, rules):
        return None
    over = (stance.start if stance.stunned_at is None else stance.stunned_at) + stance.delay
    return min(over, next_segment(figure, rules)) if stance.plan else over


def _coming(figure: Figure, rules: Rulebook) -> list[Beat]:
    """Return the figure's planned actions, and the end of its stun if that falls in this CT."""
    stance = figure.stance
    if stance.start is None or not (stance.plan or stance.delay):
        return []
    done = actions(stance.done)
    ends = list(accumulate(action_lengths([*done, *stance.plan], rules)))[len(done) :]
    late = stance.start + stance.lost + stance.delay
    coming = [Beat(late + end, figure.id, step) for end, step in zip(ends, stance.plan, strict=True)]
    if (over := end_of_stun(figure, rules)) is not None:
        coming.insert(0, Beat(over, figure.id, None))
    return coming


def _in_order(scene: Scene, beats: list[Beat]) -> list[Beat]:
    """Sort by segment. Within one, stuns end first, and then the higher PNSpd acts."""
    return sorted(beats, key=lambda beat: (beat.segment, beat.step is not None, -scene[beat.who].card["PNSpd"]))


def timeline(scene: Scene) -> list[Beat]:
    """Return all of this CT's beats, done and to come, in order."""
    figures = scene.figures.values()
    return _in_order(scene, [beat for figure in figures for beat in (*_past(figure), *_coming(figure, scene.rules))])


def to_come(scene: Scene) -> list[Beat]:
    """Return the beats that are still to come, in order."""
    return _in_order(scene, [beat for figure in scene.figures.values() for beat in _coming(figure, scene.rules)])


def first_action(figures: Iterable[Figure], rules: Rulebook) -> Beat | None:
    """Return the earliest action that any of these figures has planned, passing over those that are still stunned."""
    ready = [each for each in figures if each.stance.plan and each.stance.start is not None and not each.stance.delay]
    if not ready:
        return None
    segments = [next_segment(each, rules) for each in ready]
    earliest = min(segments)
    tied = (each for each, segment in zip(ready, segments, strict=True) if segment == earliest)
    first = max(tied, key=lambda each: each.card["PNSpd"])
    return Beat(earliest, first.id, first.stance.plan[0])


def present_segment(scene: Scene, but_for: str = "") -> int | None:
    """Return the segment that this CT has reached, or None before its first action. `but_for` is a plan to leave out.

    An action taken out of turn does not move it past one that is still to come. Hidden figures do not count, since a
    segment that only they had reached would betray them.
    """
    figures = scene.figures.values()
    done = [step.at for each in figures for step in each.stance.done if step.at is not None and not each.hidden]
    if not done:
        return None
    coming = first_planned_segment((each for each in figures if not each.hidden and each.id != but_for), scene.rules)
    return max(done) if coming is None else min(max(done), coming)


def catch_up(play: Play, figure_id: str) -> None:
    """Put a plan later if its first action would fall in a segment that has passed."""
    figure = play[figure_id]
    if figure.stance.start is None or not figure.stance.plan:
        return
    first, present = next_segment(figure, play.rules), present_segment(play.scene, figure_id)
    if present is not None and first < present:
        play.set_stance(figure_id, start=figure.stance.start + present - first)
        text = "{who}'s segment has passed, so the plan begins with the present one"
        play.say(text, who=figure, gives_away=[figure_id])


def record_step(play: Play, figure_id: str, step: Step) -> int | None:
    """Note a step as done, and return its segment. An action takes the place of the next one planned."""
    if not play.scene.in_encounter:
        return None
    stance, plan = play[figure_id].stance, play[figure_id].stance.plan
    if step.role == "action":
        step, plan = replace(step, at=_take_segment(play, figure_id, step)), plan[1:]
    play.set_stance(figure_id, plan=plan, done=(*stance.done, step))
    return step.at


def _take_segment(play: Play, figure_id: str, step: Step) -> int | None:
    """Return the segment of an action: that of the one planned, or else its own, unless that has passed.

    If it is quicker than the one planned, the rest of the plan is put later, so as to follow it.
    """
    stance = play[figure_id].stance
    if stance.start is None:
        return None
    begins = stance.start + stance.lost
    own = begins + sum(action_lengths([*stance.done, step], play.rules))
    if not stance.plan:
        present = present_segment(play.scene)
        return own if present is None else max(own, present)
    if step == stance.plan[0]:
        return own
    planned = begins + sum(action_lengths([*stance.done, stance.plan[0]], play.rules))
    if own < planned:
        play.set_stance(figure_id, start=stance.start + planned - own)
    return planned


def foes(scene: Scene, figure: Figure) -> list[Figure]:
    """Return the figure's enemies that are in view and still in the fight."""
    return list(_each_foe(scene, figure))


def has_foe(scene: Scene, figure: Figure) -> bool:
    return any(_each_foe(scene, figure))


def _each_foe(scene: Scene, figure: Figure) -> Iterator[Figure]:
    at_peace = {side for side in (*scene.sides, figure.side) if not scene.are_foes(figure.side, side)}
    for other in scene.figures.values():
        if other.side not in at_peace and not (other.hidden or out_of_fight(other, scene.rules)):
            yield other


def awaiting_initiative(scene: Scene) -> list[Figure]:
    """Return those who must still throw initiative. Waiting for a hidden figure would betray it, so nobody does."""
    if not scene.in_encounter:
        return []
    figures, rules = scene.figures.values(), scene.rules
    unthrown = (each for each in figures if each.stance.start is None and not each.hidden)
    if not (owing := [each for each in unthrown if not out_of_fight(each, rules) and _lacks_initiative(each, rules)]):
        return []
    sides = {each.side for each in figures if not each.hidden and not out_of_fight(each, rules)}
    at_odds = {one for one in sides for other in sides if scene.are_foes(one, other)}
    return [each for each in owing if each.side in at_odds]


def fighting_unseen(scene: Scene) -> list[Figure]:
    """Return those who go on with a fight out of the players' sight, and have yet to throw initiative for it."""
    unseen = {each.id: each for each in scene.figures.values() if each.out_of_sight}
    standing = {figure_id: each for figure_id, each in unseen.items() if not out_of_fight(each, scene.rules)}
    pairs = [(each.id, each.stance.foe) for each in standing.values() if each.stance.foe in standing]
    fighting = {figure_id for pair in pairs for figure_id in pair}
    return [each for each in standing.values() if each.id in fighting and _lacks_initiative(each, scene.rules)]


def _lacks_initiative(figure: Figure, rules: Rulebook) -> bool:
    """Return whether the figure has not thrown initiative, and will be able to act in this CT."""
    stance = figure.stance
    if stance.start is not None or sits_out(figure, rules):
        return False
    return not stance.delay or stance.delay < segments_left(figure, rules)


def why_not_its_turn(scene: Scene, figure: Figure) -> str:
    """Return why the figure's next action must wait. Nobody else is named, and hidden figures do not count."""
    if not scene.in_encounter:
        return ""
    if figure.stance.start is None and has_foe(scene, figure):
        return f"{figure.name} has yet to plan this CT. Choose Plan the CT."
    if awaiting_initiative(scene):
        return f"{figure.name} must wait until everyone has thrown initiative."
    in_view = (each for each in scene.figures.values() if each.id == figure.id or not each.hidden)
    first = first_action(in_view, scene.rules)
    if first is None or first.who == figure.id:
        return ""
    if own := first_action([scene[figure.id]], scene.rules):
        return f"{figure.name} must wait for {segment_name(own.segment).lower()}."
    return f"{figure.name} has no action planned. Plan one, or wait until the others have acted."

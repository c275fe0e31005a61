"""Which triggers an action sets off, from the scenes before and after it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import dist

from msgspec.structs import replace

from rules.adventure.figures import inches_to_enter, inside, is_drawn, is_in, living, party_at, party_of
from rules.adventure.judging import is_named, passes
from rules.adventure.script import Script
from rules.adventure.seeing import inches_to_see, point_to_see, who_sees
from rules.adventure.traps import inches_to_trap, set_trap
from rules.adventure.triggers import SPOKEN, Trigger, When
from rules.engine.play import AnyPlay
from rules.engine.progress import Firing, Mark, Progress
from rules.engine.scene import AnyScene
from rules.interface.calendar import HOURS_A_DAY

MAX_WAITING = 200  # beyond which nothing more is set off, until the referee has dealt with some


def set_off(
    script: Script, before: AnyScene | None, play: AnyPlay, actors: Sequence[str] = (), chain: Sequence[str] = ()
) -> Progress:
    """Return the play's progress, with a firing waiting for each trigger that it has set off.

    `before` is None at the start of an encounter, when everyone enters where they stand. `actors` did what was done,
    and `chain` are the triggers whose effects it was.
    """
    after = play.scene
    progress, change = after.progress, Change(script, before or replace(after, figures={}, move=0), play, actors)
    fired, waiting = dict.fromkeys(progress.fired), {each.id: each for each in progress.waiting}
    answered: set[tuple[str, str]] = set()  # a figure gives one line at a time
    for trigger_id, trigger in armed(script.triggers, progress).items():
        occasion = trigger.when.kind, trigger.when.subject
        who = None if occasion in answered else change.who_sets_off(trigger_id, trigger)
        if who is not None and len(waiting) < MAX_WAITING and checks_pass(script, trigger, after, who):
            firing = Firing(" ".join((trigger_id, *who)), trigger_id, tuple(who), tuple(chain))
            if firing.id not in waiting or waiting[firing.id].loop:  # a loop that was stopped holds nothing up
                waiting[firing.id] = firing
            fired[Mark(trigger_id)] = None
            if trigger.when.kind in SPOKEN:
                answered.add(occasion)
    return replace(progress, fired=tuple(fired), waiting=tuple(waiting.values()))


def armed(triggers: Mapping[str, Trigger], progress: Progress) -> dict[str, Trigger]:
    """Return those of the triggers that can still be set off."""
    fired = {each.id for each in progress.fired}
    return {key: trigger for key, trigger in triggers.items() if trigger.repeats or key not in fired}


def checks_pass(script: Script, trigger: Trigger, scene: AnyScene, who: Sequence[str]) -> bool:
    if not trigger.checks:
        return True
    party = party_at(script.ruleset, scene, trigger.when.place, script.sites)
    return all(passes(each, script.ruleset, scene, who, party) for each in trigger.checks)


def who_counts(script: Script, scene: AnyScene) -> dict[str, list[str]]:
    """Return the ids of the living figures that each value of `When.by` means."""
    party, alive = set(party_of(scene)), [each.id for each in living(script.ruleset, scene, scene.figures)]
    others = [each for each in alive if each not in party and not scene[each].concealed]
    ours = [each for each in alive if each in party]
    return {"party": ours, "others": others, "anyone": [*ours, *others]}


class Change:
    """What one action changed. Each part is worked out only if some trigger asks for it."""

    def __init__(self, script: Script, before: AnyScene, play: AnyPlay, actors: Sequence[str]) -> None:
        self.script, self.before, self.after, self.play, self.actors = script, before, play.scene, play, actors
        self.counts = who_counts(script, play.scene)

    def who_sets_off(self, trigger_id: str, trigger: Trigger) -> Sequence[str] | None:
        """Return the figures that set a trigger off, or None if it is not. What nobody does is the party's doing."""
        when, before, after = trigger.when, self.before, self.after
        if when.place and when.place not in self.script.sites:
            return None
        match when.kind:
            case "enters":
                return self._entering(when) or None
            case "stays" if after.move > before.move > 0:
                return self._there(when, self.counts[when.by]) or None
            case "sees":
                return self._sightings.get(trigger_id)
            case "opens":
                return self._opening(when)
            case "springs":
                return self._springing(when) or None
            case "talked" | "charmed" | "coerced" | "refuses":
                return self._reported(when.kind, when, when.subject) or None
            case "searches":
                return self._there(when, self._reported("searches", when)) or None
            case "takes":
                return self._there(when, self._taking(when)) or None
        if not self._has_come(trigger):
            return None
        return [each for each in self.actors if when.kind == "flag" and each in after.figures] or self.counts["party"]

    def _has_come(self, trigger: Trigger) -> bool:
        """Return whether the move, hour, defeat or flag that a trigger waits for has just come."""
        when, before, after = trigger.when, self.before, self.after
        match when.kind:
            case "move" if trigger.repeats:
                return after.move // max(when.number, 1) > before.move // max(when.number, 1)
            case "move":
                return before.move < when.number <= after.move
            case "hour":
                shift = self.script.opening - when.number
                return (after.hour + shift) // HOURS_A_DAY > (before.hour + shift) // HOURS_A_DAY
            case "breaks":
                is_beaten = self.script.ruleset.effects.is_beaten
                return when.subject in after.sides and is_beaten(after, when.subject) > is_beaten(before, when.subject)
            case "flag":
                return after.progress.has_flag(when.subject) and not before.progress.has_flag(when.subject)
        return False

    def _there(self, when: When, figure_ids: Sequence[str]) -> list[str]:
        """Return those of the figures that are in the trigger's place, if it has one."""
        if not (when.place and figure_ids):
            return list(figure_ids)
        there = inside(self.script.ruleset, self.after, when.place, self.script.sites[when.place])
        return [each for each in figure_ids if each in there]

    def _reported(self, kind: str, when: When, subject: str = "") -> list[str]:
        """Return those who count and of whom the action reported an event."""
        who = {each.who for each in self.play.events if (each.kind, each.subject) == (kind, subject)}
        return [each for each in self.counts[when.by] if each in who] if who else []

    @cached_property
    def _moved(self) -> dict[str, list[str]]:
        """Those who went anywhere, or came on to the board, for each value of `When.by`."""
        was = {each.id: each.at for each in self.before.figures.values() if each.played or not each.concealed}
        moved = {key for key, each in self.after.figures.items() if key in self.play.trails or each.at != was.get(key)}
        return {by: [each for each in figure_ids if each in moved] for by, figure_ids in self.counts.items()}

    def _entering(self, when: When) -> list[str]:
        site, before, after = self.script.sites.get(when.place), self.before, self.after
        if site is None:
            return []
        if not is_drawn(after, site):
            was_here = before.progress.here == when.place and any(each in before.figures for each in party_of(after))
            is_told = after.progress.here == when.place and not was_here
            return self.counts["party"] if is_told and when.by != "others" else []
        ruleset, entering = self.script.ruleset, []
        for figure_id in self._moved[when.by]:
            was, trail = before.figures.get(figure_id), self.play.trails.get(figure_id)
            arrives = is_in(ruleset, after, site, after[figure_id].at) and not is_in(
                ruleset, before, site, was.at if was else None
            )
            if arrives or (trail and inches_to_enter(ruleset, after, site, trail) is not None):
                entering.append(figure_id)
        return entering

    @cached_property
    def _sightings(self) -> dict[str, list[str]]:
        """By trigger, those who have come to see what it waits for."""
        triggers = armed(self.script.by_kind["sees"], self.after.progress)
        found: dict[str, list[str]] = {}
        for by, viewers in self.counts.items():
            whens = {key: each.when for key, each in triggers.items() if each.when.by == by}
            found |= self._seen_on_board(whens, viewers) if self.after.board else dict(self._shown(whens, viewers))
        return found

    def _shown(self, whens: Mapping[str, When], viewers: list[str]) -> Iterator[tuple[str, list[str]]]:
        """With no board, a figure is seen when it arrives or is no longer hidden, and a place when it is entered."""
        for key, when in whens.items():
            was, now = self.before.figures.get(when.subject), self.after.figures.get(when.subject)
            appears = now and not now.hidden and (was is None or was.hidden)
            if viewers and (appears or self._entering(when)):
                yield key, viewers

    def _seen_on_board(self, whens: Mapping[str, When], viewers: Sequence[str]) -> dict[str, list[str]]:
        rules, sites = self.script.ruleset.board, self.script.sites
        points = {key: at for key, when in whens.items() if (at := point_to_see(when, self.after, sites))}
        seen = who_sees(rules, self.after, viewers, points)
        for figure_id in self.play.trails.keys() & viewers:
            unseen = {key: at for key, at in points.items() if key not in seen}
            passing = inches_to_see(rules, self.after, self.after[figure_id], self.play.trails[figure_id], unseen)
            seen |= {key: [figure_id] for key in passing}
        earlier = {key: at for key in seen if (at := point_to_see(whens[key], self.before, sites))}
        known = who_sees(rules, self.before, viewers, earlier)
        return {key: who for key, who in seen.items() if key not in known}

    def _springing(self, when: When) -> list[str]:
        """Return the first who stepped on a trap that is set, or who fumbled with it."""
        if not set_trap(self.after, when.subject):
            return []
        for figure_id, trail in self.play.trails.items():
            counts = figure_id in self.counts[when.by]
            if counts and inches_to_trap(self.script.ruleset, self.after, figure_id, when.subject, trail) is not None:
                return [figure_id]
        return self._reported("springs", when, when.subject)

    def _opening(self, when: When) -> Sequence[str] | None:
        """Return who opened or breached a door. If nobody did, the nearest of those who count is taken to have."""
        if reported := self._reported("opens", when, when.subject):
            return reported
        was, now = (scene.board.find(when.subject) if scene.board else None for scene in (self.before, self.after))
        if not (was and now):
            return None
        broken = self.script.ruleset.board.is_broken
        if was.open or broken(self.before, was) or not (now.open or broken(self.after, now)):
            return None
        if self.actors:
            return [each for each in self.actors if each in self.counts[when.by]] or None
        gaps = {each: dist(at, now.points[0]) for each in self.counts[when.by] if (at := self.after[each].at)}
        return sorted(gaps, key=gaps.__getitem__)[:1]

    @cached_property
    def _gains(self) -> dict[str, Counter[str]]:
        """By figure, how much more or less it has of each item whose count has changed."""
        gains = {}
        for figure_id, now in self.after.figures.items():
            if (was := self.before.figures.get(figure_id)) and was.kit != now.kit:
                gains[figure_id] = Counter(now.kit)
                gains[figure_id].subtract(was.kit)
        return gains

    def _taking(self, when: When) -> list[str]:
        """Return those who have gained the item, other than from one another."""
        gains = {key: each for key, each in self._gains.items() if key in self.counts[when.by]}
        items = {item for each in gains.values() for item in each if sum(one[item] for one in gains.values()) > 0}
        if when.subject:
            items = {item for item in items if is_named(self.script.ruleset, item, when.subject)}
        takers = [key for key, each in gains.items() if any(each[item] > 0 for item in items)]
        return takers or self._reported("takes", when, when.subject)

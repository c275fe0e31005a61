"""All that was prepared to happen at one table, and the commands that it makes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from rules.adventure.befalling import Setting
from rules.adventure.effects import Effect, ThrowOn, Whom
from rules.adventure.figures import party_at
from rules.adventure.happening import Happen, happen_action
from rules.adventure.names import Names, names_in
from rules.adventure.sites import Site
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.adventure.words import consequence_words, trigger_title
from rules.engine.actions import Choice, Due
from rules.engine.explain import roll_call
from rules.engine.progress import Firing
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet

TRIGGERS_FIRST = 0  # their place among what is due: they interrupt a move


@dataclass(frozen=True)
class Script:
    """An encounter's triggers and places, and the campaign's tables, each by id."""

    ruleset: RuleSet
    triggers: Mapping[str, Trigger] = field(default_factory=dict)
    tables: Mapping[str, ThrowTable] = field(default_factory=dict)
    sites: Mapping[str, Site] = field(default_factory=dict)
    opening: int = 0  # the calendar's hours before the clock began, by which the hour of the day is known

    @cached_property
    def by_kind(self) -> Mapping[str, Mapping[str, Trigger]]:
        """The triggers, by what sets them off."""
        found: dict[str, dict[str, Trigger]] = {}
        for trigger_id, trigger in self.triggers.items():
            found.setdefault(trigger.when.kind, {})[trigger_id] = trigger
        return found

    def happen(
        self, effects: Sequence[Effect], *, who: Sequence[str] = (), party: Sequence[str] = (), title: str = ""
    ) -> Happen:
        """Return the command that makes effects happen.

        `who` set them off. `party` are those of the party who are there, and by default the same figures.
        """
        tables = self.tables_reached(effects)
        everything = [*effects, *(each for table in tables.values() for band in table.bands for each in band.effects)]
        sites = {each: self.sites[each] for each in _places_named(everything) if each in self.sites}
        setting = Setting(
            effects=tuple(effects), actors=tuple(who), party=tuple(party or who), tables=tables, sites=sites
        )
        return happen_action(self.ruleset)(setting=setting, title=title)

    def tables_reached(self, effects: Iterable[Effect]) -> dict[str, ThrowTable]:
        """Return by id the tables that some effects throw on, with those that their bands lead to."""
        found: dict[str, ThrowTable] = {}
        waiting = list(effects)
        for effect in waiting:  # which grows
            if isinstance(effect, ThrowOn) and effect.table not in found and effect.table in self.tables:
                found[effect.table] = self.tables[effect.table]
                waiting += [each for band in found[effect.table].bands for each in band.effects]
        return found

    def command_for(self, firing: Firing, scene: AnyScene, names: Names | None = None) -> Happen:
        """Return the command that fires a trigger, as it is now written."""
        trigger = self.triggers[firing.trigger]
        party = party_at(self.ruleset, scene, trigger.when.place, self.sites)
        title = f"Trigger: {trigger_title(trigger, names or self.names(scene))}"
        command = replace(self.happen(trigger.effects, who=firing.who, party=party, title=title), firing=firing)
        if trigger.when.kind == "springs":
            return replace(command, trap=trigger.when.subject, resets=trigger.repeats)
        return replace(command, speaker=trigger.when.subject, line=trigger.line) if trigger.line else command

    def names(self, scene: AnyScene) -> Names:
        return names_in(self.ruleset, scene, self.tables, self.sites)

    def loop_words(self, firing: Firing, names: Names) -> str:
        """Return the sentence that names the triggers which have set one another off."""
        here = {each: trigger_title(self.triggers[each], names) for each in firing.loop if each in self.triggers}
        titles = [here.get(each, "one on another board") for each in firing.loop]
        return f"These triggers set one another off, and were stopped: {' → '.join(titles)}"

    def dues(self, scene: AnyScene, names: Names) -> list[Due]:
        """Return an item for each trigger that waits to be fired. None has an owner, so only a referee gets them."""
        waiting = [each for each in scene.progress.waiting if each.trigger in self.triggers]
        return [self._due(each, scene, names) for each in waiting]

    def _due(self, firing: Firing, scene: AnyScene, names: Names) -> Due:
        trigger, command = self.triggers[firing.trigger], self.command_for(firing, scene, names)
        title, key = trigger_title(trigger, names), firing_key(firing)
        skip = replace(command, setting=Setting(), trap="", line="", title=f"Trigger passed over: {title}")
        if firing.loop:
            choices = Choice("Dismiss", skip), Choice("Fire it anyway", command)
            return Due(key, self.loop_words(firing, names), (), choices, routine=False, order=TRIGGERS_FIRST, default=0)
        who = roll_call([scene[each].name for each in firing.who if each in scene.figures])
        text = f"{title}{f' ({who})' if who else ''}: {consequence_words(trigger, names, brief=True)}"
        asks = any(bonus.kind == "ticked" for table in command.setting.tables.values() for bonus in table.bonuses)
        choices = Choice("Fire", command), Choice("Pass over", skip)
        return Due(key, text, (), choices, order=TRIGGERS_FIRST, asks=asks)


def _places_named(effects: Iterable[Effect]) -> list[str]:
    """Return the ids of the places that some effects lead to, or whose occupants they befall."""
    found = []
    for effect in effects:
        whom = getattr(effect, "whom", Whom())
        found += [getattr(effect, "place", ""), whom.id if whom.kind == "place" else ""]
    return found


def firing_key(firing: Firing) -> str:
    """Return the key under which a trigger that has been set off is due."""
    return f"trigger:{firing.id}"

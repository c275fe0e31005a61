"""The command that makes effects happen. It is resolved like any action, so it has odds, real dice and overruling."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace

from rules.adventure.befalling import Befalling, Setting
from rules.adventure.effects import ACTOR, Harm, ThrowOn
from rules.adventure.traps import set_trap, spring
from rules.board.identity import cached_by_identity
from rules.engine.actions import Action, TableAction
from rules.engine.play import AnyPlay
from rules.engine.progress import Firing, Mark
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal


class Happen(TableAction, frozen=True, kw_only=True):
    """Make some effects happen. Get one from `Script.happen`.

    It holds its own copy of all that they refer to, so no later edit changes what an entry meant.
    """

    key: ClassVar[str] = "happen"
    label: ClassVar[str] = "What happens"
    ruleset: ClassVar[RuleSet]

    setting: Setting
    title: str = ""  # what the referee alone is told that it was
    firing: Firing | None = None  # the trigger that it settles. One with no id was fired by hand
    trap: str = ""  # the id of the one that springs, unless it is spotted in time
    resets: bool = False  # that trap stays set
    speaker: str = ""  # the id of the figure that gives the line
    line: str = ""

    @property
    def has_odds(self) -> bool:  # type: ignore[override]
        return not self.trap and any(_throws_dice(each) for each in self.setting.effects)

    def separately(self) -> Sequence[Action]:
        """Return a command for each figure's throw, if the only effect is a throw by each of the actors."""
        setting = self.setting
        match () if self.trap else setting.effects:
            case [ThrowOn(table=table, whom=whom)] if whom == ACTOR and table in setting.tables:
                if setting.tables[table].for_each and setting.actors:
                    return [replace(self, setting=replace(setting, actors=(each,))) for each in setting.actors]
        return (self,)

    def resolve(self, play: AnyPlay) -> None:
        if self.firing:
            _mark_fired(play, self.firing)
        if self.title:
            play.say("{title}", title=self.title, unnoticed=True, minor=True)
        if self.line and self.speaker in play.scene.figures:
            play.say("{who}: “{line}”", who=play[self.speaker], line=self.line, outward=True)
        if self._goes_off(play):
            self.befall(play)
        play.tell_first_line("Nothing comes of it")

    def _goes_off(self, play: AnyPlay) -> bool:
        """Return whether the effects happen. Those of a trap that is spotted in time wait for the next to come."""
        trap, actors = (
            set_trap(play.scene, self.trap),
            [each for each in self.setting.actors if each in play.scene.figures],
        )
        if not (trap and actors) or spring(self.ruleset, play, trap, actors[0], again=self.resets):
            return True
        if self.firing:
            progress, mark = play.scene.progress, Mark(self.firing.trigger)
            play.set_progress(replace(progress, fired=tuple(each for each in progress.fired if each != mark)))
        return False

    def befall(self, play: AnyPlay) -> None:
        """Apply the effects to a play, and leave its headline to the caller."""
        Befalling(self.ruleset, self.setting, play, self.free).apply(self.setting.effects, self.setting.actors)

    def follow_up(self, play: AnyPlay) -> None:
        self.ruleset.effects.follow_up(play)
        if self.ruleset.autopilot and any(play[each].at != play.start[each].at for each in play.touched):
            self.ruleset.autopilot.look(play)


def _throws_dice(effect: object) -> bool:
    return isinstance(effect, ThrowOn) or (isinstance(effect, Harm) and effect.hazard != "drug")


def _mark_fired(play: AnyPlay, firing: Firing) -> None:
    """Take a firing off the list of those that wait, or refuse if it is no longer on it."""
    progress = play.scene.progress
    waiting = tuple(each for each in progress.waiting if each.id != firing.id)
    if firing.id and waiting == progress.waiting:
        raise Refusal("That trigger is no longer due.")
    fired = tuple(dict.fromkeys((*progress.fired, Mark(firing.trigger))))
    play.set_progress(replace(progress, waiting=waiting, fired=fired))


@cached_by_identity(8)
def happen_action(ruleset: RuleSet) -> type[Happen]:
    """Return the kind of `Happen` that resolves by this rule set."""
    return type(Happen.__name__, (Happen,), {"ruleset": ruleset})


def action_named(ruleset: RuleSet, key: str) -> type[Action] | None:
    """Return the action that has this key: one that the rule set offers, or `Happen`, which no panel lists."""
    return happen_action(ruleset) if key == Happen.key else ruleset.play.actions.get(key)

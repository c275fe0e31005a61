"""The state of one run through an adventure: a stage on which triggers fire, and which goes from board to board."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.figures import is_drawn, living
from rules.adventure.happening import Happen
from rules.adventure.placing import put_at
from rules.adventure.script import Script
from rules.adventure.stopping import stopped_short
from rules.adventure.watching import set_off
from rules.engine.actions import Action, FigureAction
from rules.engine.briefs import NEW_MIND
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.autopilot import Decision
from rules.interface.history import History
from rules.interface.step import Step
from rules.playtest.commands import NoteProgress
from rules.playtest.plan import Plan
from rules.rehearsal.guiding import Remark
from rules.rehearsal.setup import begin
from rules.rehearsal.stage import Stage
from rules.tactics.senses import has_left

MAX_FIRED = 50  # triggers after one command


class Expedition(Stage):
    """One run in progress. Every trigger fires by itself, as it does with no referee."""

    def __init__(self, plan: Plan, opening: AnyScene, seed: int, history: History, *, watched: bool) -> None:
        super().__init__(plan.ruleset, opening, plan.party, seed, history, watched=watched)
        self.plan, self.board_id = plan, plan.start
        self.coins = 0
        self.sent_to = ""  # a place to which an effect has sent the party, and where it has yet to arrive
        self._boards_left: dict[str, AnyScene] = {}

    @property
    def script(self) -> Script:
        return self.plan.levels[self.board_id].script

    @property
    def is_interrupted(self) -> bool:
        return bool(self.sent_to or self.scene.progress.finale)

    @property
    def scenes(self) -> list[AnyScene]:
        """Every board that has been reached, as it now stands."""
        return [*self._boards_left.values(), self.scene]

    def members(self) -> list[AnyFigure]:
        """Return the party, each as it now is, wherever it fell or fled."""
        found = {key: each for scene in self.scenes for key, each in scene.figures.items() if key in self.party}
        return [found[each] for each in self.party]

    def start(self) -> None:
        """Set off what waits for the first move, or for the place where the party stands."""
        self.do(Remark(text=f"The party sets out on {self.plan.levels[self.board_id].name}"))
        self._follow(None, Play(self.scene, self.dice))

    def do(self, command: Action, decision: Decision | None = None) -> AnyPlay:
        """Resolve a command, and then fire the triggers that it sets off."""
        before = self.scene
        if isinstance(command, Step):
            command = stopped_short(self.script, before, command)
        play = super().do(command, decision)
        self._follow(before, play, command.actors if isinstance(command, FigureAction) else ())
        return play

    def _follow(self, before: AnyScene | None, play: AnyPlay, actors: Sequence[str] = ()) -> None:
        self._take_in(before, play, actors, ())
        for _ in range(MAX_FIRED):
            firing = next((each for each in self.scene.progress.waiting if not each.loop), None)
            if firing is None:
                return
            before = self.scene
            command: Happen = self.script.command_for(firing, before)
            self._take_in(before, super().do(command), firing.who, (*firing.chain, firing.trigger))

    def _take_in(self, before: AnyScene | None, play: AnyPlay, actors: Sequence[str], chain: Sequence[str]) -> None:
        """Carry out what a play has left undone, and note the triggers that it sets off."""
        for errand in play.errands:
            ours = sum(each in self.party for each in errand.who)
            if ours and isinstance(errand.effect, fx.Coins):
                self.coins += errand.effect.amount * (ours if errand.effect.each else 1)
            elif ours and isinstance(errand.effect, fx.GoToBoard) and errand.effect.place in self.plan.board_of:
                self.sent_to = errand.effect.place
        if self.script.triggers:
            progress = set_off(self.script, before, play, actors, chain)
            if progress != self.scene.progress:
                super().do(NoteProgress(progress=progress))

    def cross(self, place: str) -> None:
        """Take the party to a place on any board. It carries those who cannot walk, and leaves its dead."""
        self.sent_to = ""
        going = [each for each in living(self.ruleset, self.scene, self.party) if not has_left(each)]
        going_ids = [each.id for each in going]
        staying = {key: each for key, each in self.scene.figures.items() if key not in going_ids}
        left = self._boards_left[self.board_id] = self.ruleset.play.mend(replace(self.scene, figures=staying))
        self.board_id = self.plan.board_of[place]
        level, is_new = self.plan.levels[self.board_id], self.board_id not in self._boards_left
        scene = self._boards_left.pop(self.board_id, level.scene)
        progress = replace(scene.progress, flags=left.progress.flags, finale=left.progress.finale)
        before = replace(scene, progress=progress, hour=left.hour)
        site, withdrawn = self.script.sites[place], self.ruleset.play.withdrawn
        arrivals = {
            each.id: replace(each, side=level.party_side, at=None, mind=NEW_MIND, stance=withdrawn(each.stance))
            for each in going
        }
        play: AnyPlay = Play(self.ruleset.play.mend(replace(before, figures=before.figures | arrivals)), self.dice)
        if is_drawn(before, site):
            for figure_id in going_ids:
                put_at(play, self.ruleset, figure_id, site)
        else:
            play.set_progress(replace(progress, here=place))
        self.scene = begin(self.ruleset, play.scene, play.scene.figures if is_new else going_ids).scene
        play = super().do(Remark(text=f"The party reaches {site.name}, on {level.name}"))
        self._follow(replace(before, move=0) if is_new else before, play)

"""The secret throw by which a watcher notices a furtive foe, or a sleeper any foe."""

from typing import ClassVar

from rules.engine.actions import FigureAction
from rules.engine.explain import Verdict
from rules.engine.needs import NOTHING, Needs
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.tactics.senses import Senses
from rules.tactics.watching import Watch


class NoticeThrow(FigureAction, frozen=True, kw_only=True):
    """A rule set subclasses this with its own die. Players learn nothing of a throw, unless a sleeper wakes."""

    key: ClassVar[str] = "notice"
    label: ClassVar[str] = "Throw to notice a foe"
    rule: ClassVar[str] = "noticing"
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = NOTHING
    senses: ClassVar[Senses]

    def succeeds(self, play: AnyPlay) -> bool:
        """Make the throw, unnoticed."""
        raise NotImplementedError

    @classmethod
    def is_offered(cls, scene: AnyScene, actor: AnyFigure) -> bool:
        return bool(actor.mind.suspects)

    @classmethod
    def other_reason(cls, scene: AnyScene, actor: AnyFigure) -> str:
        return "" if cls.senses.owes_a_throw(scene, actor) else f"{actor.name} has nobody to notice."

    def summary(self, scene: AnyScene) -> str:
        return "Players are not told of this throw"

    def resolve(self, play: AnyPlay) -> None:
        watcher = play[self.actor]
        foe = play[watcher.mind.suspects]
        notices = Verdict("notices", "{who} notices something", watcher.id, success=True)
        misses = Verdict("misses", "{who} notices nothing", watcher.id)
        verdict = play.settle(notices if self.succeeds(play) else misses, lambda: (notices, misses))
        play.tell(verdict.text, who=watcher, unnoticed=True)
        play.set_mind(watcher.id, suspects="", threw=play.scene.move)
        if verdict == notices:
            watch = Watch(self.senses, play)
            watch.find_out(watcher.id, foe)
            watch.look(watch.watchers, [foe.id])
            watch.open_eyes()

"""The secret throw by which a watcher notices a furtive foe, or a sleeper any foe."""

from typing import ClassVar

from rules.engine.actions import FigureAction
from rules.engine.explain import Verdict
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyScene
from rules.tactics.senses import Senses
from rules.tactics.watching import Watch


class NoticeThrow(FigureAction, frozen=True, kw_only=True):
    """A rule set subclasses this with its own die. Players learn nothing of a throw, unless a sleeper wakes.

    The referee may also make one that is not owed. A success then only alerts the figure.
    """

    key: ClassVar[str] = "notice"
    label: ClassVar[str] = "Throw to notice a foe"
    rule: ClassVar[str] = "noticing"
    referee_only: ClassVar[bool] = True
    senses: ClassVar[Senses]

    def succeeds(self, play: AnyPlay) -> bool:
        """Make the throw, unnoticed."""
        raise NotImplementedError

    def summary(self, scene: AnyScene) -> str:
        return "Players are not told of this throw"

    def resolve(self, play: AnyPlay) -> None:
        watcher = play[self.actor]
        foe = play.scene.figures.get(watcher.mind.suspects)
        notices = Verdict("notices", "{who} notices something", watcher.id, success=True)
        misses = Verdict("misses", "{who} notices nothing", watcher.id)
        verdict = play.settle(notices if self.succeeds(play) else misses, lambda: (notices, misses))
        play.tell(verdict.text, who=watcher, unnoticed=True)
        if watcher.mind.suspects:
            play.set_mind(watcher.id, suspects="", threw=play.scene.move)
        if verdict == notices and watcher.brief.duty:
            watch = Watch(self.senses, play)
            if foe:
                watch.find_out(watcher.id, foe)
                watch.look(watch.watchers, [foe.id])
            else:
                watch.alert(watcher, None)
            watch.open_eyes()

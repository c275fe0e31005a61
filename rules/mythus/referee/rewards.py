"""What the referee hands out to several personas at once."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.explain import listed
from rules.engine.fields import Field, Number, Picks, Values, figure_options
from rules.mythus.action import TableAction
from rules.mythus.figure.condition import joss_left
from rules.mythus.referee.set_status import MAX_COUNT, say_changes
from rules.mythus.state.status import Play, Scene
from rules.refusal import Refusal

GIFTS = {
    "joss": ("Joss", "Luck, spent to ease a roll."),
    "healed": ("Damage healed", "At once. Damage also heals as days pass."),
}


class Reward(TableAction, frozen=True, kw_only=True):
    """Give Joss or healing to several personas."""

    key: ClassVar[str] = "reward"
    label: ClassVar[str] = "Give Joss or healing"
    rule: ClassVar[str] = "training"
    group: ClassVar[str] = "Referee"
    verb: ClassVar[str] = "Give it"
    throws: ClassVar[bool] = False

    who: tuple[str, ...]
    ap: int = 0  # no longer asked for, since AP are awarded with a reason. Old entries are resolved again with it
    joss: int = 0
    healed: int = 0

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        living = [figure for figure in scene.figures.values() if figure.status.fate != "dead"]
        yield Picks(
            "who", "Each of", tuple(figure.id for figure in living if figure.played), options=figure_options(living)
        )
        for name, (label, help_text) in GIFTS.items():
            yield Number(name, label, None, help_text, required=False, low=0, high=MAX_COUNT)

    def resolve(self, play: Play) -> None:
        if min(self.ap, self.joss, self.healed) < 0 or not (self.ap or self.joss or self.healed):
            raise Refusal("Enter some Joss or healing. AP are awarded in Camp.", "joss")
        play.tell("The referee gives rewards" if self.ap or self.joss else "Wounds heal", minor=True)
        for figure in (play[each] for each in dict.fromkeys(self.who)):
            status, healed = figure.status, min(self.healed, figure.status.damage)
            joss = joss_left(figure) + self.joss - figure.card.joss
            play.set_status(figure.id, ap=status.ap + self.ap, joss=joss, damage=status.damage - healed)
            gains = {"AP": self.ap, "Joss": self.joss, "of healing": healed}
            if what := listed([f"{number} {name}" for name, number in gains.items() if number]):
                play.say("{who} gains {what}", who=figure, what=what, gives_away=[figure.id])
            say_changes(play, figure)

"""Free modifiers that a figure keeps for later throws of one kind. A rule set has them in its status, as `kept`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.conditions import HOURS_A_DAY, Term, time_words
from rules.engine.display import Badge
from rules.engine.explain import Modifier, signed
from rules.engine.fields import Field, Number, Pick, Picks, Values, options
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal

MAX_KEPT = 10  # by one figure
MAX_TIME = 999
SECTION = "More"  # of an action's form, beside the free modifier

Span = Literal["melee", "encounter", "moves", "hours", "untimed"]
_ENDS = {"melee": "this melee", "encounter": "until the encounter ends", "untimed": "until dropped"}


class Kept(Struct, frozen=True, omit_defaults=True):
    """A free modifier, the kind of throw that it is added to, and how long it has left."""

    reason: str
    value: int
    to: str  # one of the rule set's terms
    span: Span = "untimed"
    left: int = 0  # moves, counting this one, or hours

    @property
    def key(self) -> str:
        """What a form calls it. A figure keeps one modifier for each reason and kind of throw."""
        return f"kept:{self.to}:{self.reason.casefold()}"


def kept_modifiers(figure: AnyFigure, to: str) -> tuple[Modifier, ...]:
    """Return the modifiers that the figure keeps for one kind of throw."""
    kept = figure.status.kept
    return tuple([Modifier(each.reason, each.value) for each in kept if each.to == to]) if kept else ()


class Keeping(Struct, frozen=True):
    """Asks for, keeps, counts down and words one rule set's kept modifiers."""

    terms: Mapping[str, Term]
    by_action: Mapping[str, str]  # the term that each action's free modifier is added to, by the action's key
    turn: str = "move"
    melee_action: str = ""  # the one whose modifier can be kept for as long as the figure stays in melee

    def fields(self, action: str, scene: AnyScene, figure: AnyFigure, values: Values) -> Iterator[Field]:
        """Ask how long to keep the free modifier, and which of those already kept for this throw to drop."""
        if (to := self.by_action.get(action)) is None:
            return
        yield Pick(
            "keep_for", "Keep it", "", section=SECTION, required=False, options=options(self._spans(action, scene))
        )
        if values["keep_for"] in ("moves", "hours", "days"):
            yield Number("keep_time", "How many", 1, section=SECTION, low=1, high=MAX_TIME)
        if held := {each.key: self.words(each) for each in figure.status.kept if each.to == to}:
            yield Picks("drop_kept", "Drop first", (), section=SECTION, required=False, options=options(held))

    def _spans(self, action: str, scene: AnyScene) -> dict[str, str]:
        spans = {"": "For this throw only"}
        if action == self.melee_action:
            spans["melee"] = "For the whole melee"
        if scene.in_encounter:
            spans["encounter"] = "For the whole encounter"
        return spans | {
            "moves": f"For some {self.turn}s, counting this one",
            "hours": "For some hours",
            "days": "For some days",
            "untimed": "Until it is dropped",
        }

    def keep(self, play: AnyPlay, figure_id: str, action: str, modifier: Modifier, span: str, time: int) -> None:
        """Keep a modifier, in place of any for the same reason."""
        if action not in self.by_action or span not in self._spans(action, play.scene):
            raise Refusal("This modifier cannot be kept for that long.", "keep_for")
        if not 1 <= time <= MAX_TIME:
            raise Refusal(f"Keep it for 1 to {MAX_TIME}.", "keep_time")
        new = Kept(modifier.label, modifier.value, self.by_action[action])
        if span == "days":
            new = replace(new, span="hours", left=time * HOURS_A_DAY)
        else:
            new = replace(new, span=span, left=0 if span in _ENDS else time)
        figure = play[figure_id]
        others = tuple(each for each in figure.status.kept if each.key != new.key)
        if len(others) >= MAX_KEPT:
            raise Refusal(f"{figure.name} already keeps {MAX_KEPT} modifiers. Drop one first.", "keep_for")
        play.set_status(figure_id, kept=(*others, new))
        play.say("{who} keeps {what}", who=figure, what=self.words(new), gives_away=[figure_id], minor=True)

    def drop(self, play: AnyPlay, figure_id: str, which: Callable[[Kept], bool]) -> None:
        """Drop the figure's kept modifiers that pass this test, and say so."""
        figure = play[figure_id]
        if dropped := [each for each in figure.status.kept if which(each)]:
            play.set_status(figure_id, kept=tuple(each for each in figure.status.kept if each not in dropped))
            for each in dropped:
                text = "{who} no longer has {what}"
                play.say(text, who=figure, what=self._name(each), gives_away=[figure_id], minor=True)

    def run_down(self, play: AnyPlay, figure_id: str, span: Span, by: int) -> None:
        """Take moves or hours off the figure's kept modifiers, and drop those that run out."""
        kept = play[figure_id].status.kept
        if any(each.span == span for each in kept):
            shortened = (replace(each, left=each.left - by) if each.span == span else each for each in kept)
            play.set_status(figure_id, kept=tuple(shortened))
            self.drop(play, figure_id, lambda each: each.span == span and each.left < 1)

    def words(self, kept: Kept) -> str:
        return f"{self._name(kept)}, {self._time_left(kept)}"

    def badges(self, figure: AnyFigure) -> list[Badge]:
        """Return a badge for each kept modifier, which only those who read the card get."""
        help_text = "A free modifier that is kept. Drop it under More in the same action, or with Set status."
        return [Badge(self._name(each), help_text, "plain", self._time_left(each), True) for each in figure.status.kept]

    def _name(self, kept: Kept) -> str:
        return f"{signed(kept.value)}{self.terms[kept.to].words} ({kept.reason})"

    def _time_left(self, kept: Kept) -> str:
        if kept.span == "moves":
            return f"this {self.turn} and {kept.left - 1} more" if kept.left > 1 else f"this {self.turn}"
        return time_words(kept.left, "hours") if kept.span == "hours" else _ENDS[kept.span]

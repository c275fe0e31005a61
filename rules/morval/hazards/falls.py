"""Falling from a height or from the saddle."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.explain import Modifier, Verdict
from rules.engine.fields import Field, Number, Pick, Values
from rules.engine.needs import NOTHING, Needs
from rules.morval.action import FigureAction
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.arms import set_mounted
from rules.morval.figure.condition import conditions, protection
from rules.morval.figure.harm import HARMS, harm_done, inflict, margins_note
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play, Scene, d10
from rules.refusal import Refusal

_SENTENCES = {
    "unhurt": "{who} is unhurt by the fall",
    "wounded": "{who} is wounded by the fall",
    "crippled": "{who} is crippled by the fall",
    "dead": "{who} is killed by the fall",
}


def is_levitating(figure: Figure) -> bool:
    return "levitating" in conditions(figure)


def landing_field(rules: Rulebook, section: str = "") -> Pick:
    """Ask what the figure falls on to."""
    return Pick("landing", "On to", "normal", section=section, options=row_options(rules, "landings"))


def fall_strike(rules: Rulebook, landing: str, inches: float) -> list[Modifier]:
    """Return the modifiers to a fall's strike: for the landing, and for each inch after the first."""
    strike = chosen_rows(rules, "landings", [landing], "landing")
    if (extra := int(inches) - 1) > 0:
        strike.append(Modifier(f"{int(inches)}″ fall", extra * rules.number("falls", "inch")))
    return strike


def fall(play: Play, figure_id: str, *strike: Modifier) -> Verdict:
    """Throw for a fall, which no shield parries; settle and apply it. A rider is unseated."""
    figure = play[figure_id]
    verdicts = {key: Verdict(key, _SENTENCES[key], figure.id, success=key == "unhurt") for key in HARMS}
    total = play.throw(d10("fall", figure.id), *strike, *protection(figure, play.rules), note=margins_note(figure.card))
    verdict = play.settle(verdicts[harm_done(figure, play.rules, total)], verdicts.values)
    inflict(play, figure.id, verdict.key)
    set_mounted(play, figure.id, False)
    play.set_stance(figure.id, moved=True)
    return verdict


class Fall(FigureAction, frozen=True, kw_only=True):
    """Throw for the harm that a fall does."""

    key: ClassVar[str] = "fall"
    label: ClassVar[str] = "Fall"
    rule: ClassVar[str] = "falls"
    group: ClassVar[str] = "Hazards"
    requires: ClassVar[Needs] = NOTHING

    inches: float = 1
    landing: str = "normal"

    @classmethod
    def other_reason(cls, scene: Scene, actor: Figure) -> str:
        if actor.status.harm == "dead":
            return f"{actor.name} is dead."
        return f"{actor.name} is levitating, and does not fall." if is_levitating(actor) else ""

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield Number("inches", "Inches fallen", 1, low=0.1, decimals=1)
        yield landing_field(scene.rules)

    def resolve(self, play: Play) -> None:
        if not self.inches > 0:
            raise Refusal("Give the height of the fall.", "inches")
        verdict = fall(play, self.actor, *fall_strike(play.rules, self.landing, self.inches), *self.free)
        play.tell(verdict.text, who=play[self.actor])

"""Spotting a trap: a throw of which players learn nothing unless it succeeds."""

import re
from collections.abc import Iterator
from typing import ClassVar

from rules.board.state import Feature
from rules.engine.explain import Modifier, Verdict
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Values
from rules.engine.needs import Needs
from rules.morval.action import FigureAction
from rules.morval.dealings.traits import read_traits
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.condition import penalties
from rules.morval.figure.owed_throws import clear_owed_throw, owed_throw
from rules.morval.hazards.gear import armour_weight
from rules.morval.movement.actions import gait_taken
from rules.morval.terms import Figure, Play, Scene, d6

CARE = ("cautious", "searching")
CIRCUMSTANCES = ("not_first", "encumbered")
_ABOUT_TRAPS = re.compile(r"\btraps?\b", re.IGNORECASE)


def care_taken(figure: Figure) -> str:
    """Return the row for how carefully the figure has moved in this move, or "none"."""
    gait = gait_taken(figure)
    return gait if gait and gait in CARE else "none"


def personal_bonus(figure: Figure) -> int:
    """Return the best modifier among the card's skills that mention traps."""
    return max((each.modifier for each in read_traits(figure.card.skills) if _ABOUT_TRAPS.search(each.line)), default=0)


class SpotTrap(FigureAction, frozen=True, kw_only=True):
    """The referee's secret throw for whether a figure sees a trap."""

    key: ClassVar[str] = "spot_trap"
    label: ClassVar[str] = "Throw to spot a trap"
    rule: ClassVar[str] = "traps"
    group: ClassVar[str] = "Hazards"
    referee_only: ClassVar[bool] = True
    requires: ClassVar[Needs] = Needs(("act", "see"))

    concealment: str = "normal"
    care: str = "none"
    circumstances: tuple[str, ...] = ()
    personal: int = 0
    trap: str = ""
    feature: str = ""  # the trap, if it is on the board

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        rules = scene.rules
        yield Pick("concealment", "The trap is", "normal", options=row_options(rules, "concealment"))
        ways = (Option("none", "taking no care"), *row_options(rules, "trap_factors", CARE))
        yield Pick("care", "The figure is", care_taken(actor), options=ways)
        keys = [key for key in CIRCUMSTANCES if key != "encumbered" or not armour_weight(actor)]
        shown = row_options(rules, "trap_factors", keys)
        yield Picks("circumstances", "Circumstances", (), required=False, options=shown)
        yield Number("personal", "Personal bonus", personal_bonus(actor), "From a skill that mentions traps.")
        yield Text("trap", "What there is to see", "", "Told only if it is spotted.", "More", required=False)

    def summary(self, scene: Scene) -> str:
        return "Players learn of this throw only if the trap is spotted"

    def _modifiers(self, scene: Scene) -> list[Modifier]:
        actor, rules = scene[self.actor], scene.rules
        armour = armour_weight(actor)
        circumstances = [key for key in self.circumstances if key != "encumbered" or not armour]
        found = chosen_rows(rules, "concealment", [self.concealment], "concealment")
        if self.care != "none":
            found += chosen_rows(rules, "trap_factors", [self.care], "care", among=CARE)
        found += chosen_rows(rules, "trap_factors", circumstances, "circumstances", among=CIRCUMSTANCES)
        found += [rules.modifier("trap_factors", key) for key in armour]
        if actor.status.mounted:
            found.append(rules.modifier("trap_factors", "mounted"))
        if self.personal:
            found.append(Modifier("personal bonus", self.personal))
        return [*found, *penalties(actor, rules, "notice"), *self.free]

    def spots(self, play: Play) -> bool:
        """Make the throw, and note that the figure has had its chance at a thing on the board."""
        actor, needed = play[self.actor], play.rules.number("trap_factors", "needed")
        total = play.throw(d6("spotting", actor.id), *self._modifiers(play.scene), needs=needed, unnoticed=True)
        if self.feature:
            play.set_stance(actor.id, marks=(*actor.stance.marks, f"trap:{self.feature}"))
            clear_owed_throw(play, actor.id, "trap", self.feature)
        return total >= needed

    def resolve(self, play: Play) -> None:
        actor, trap = play[self.actor], self.trap.strip() or "a trap"
        spots = Verdict("spotted", "{who} spots the trap", actor.id, success=True)
        misses = Verdict("missed", "{who} does not see the trap", actor.id)
        spotted = play.settle(spots if self.spots(play) else misses, lambda: (spots, misses)) == spots
        if spotted:
            play.reveal_feature(self.feature)
            play.tell("{who} spots {trap}", who=actor, trap=trap)
        else:
            play.tell("{who} does not see {trap}", unnoticed=True, who=actor, trap=trap)


def spotting(figure: Figure, thing: Feature, circumstances: tuple[str, ...] = ()) -> SpotTrap:
    """Return a figure's throw for a hidden thing. Its care and `circumstances` are those of any throw that it owes."""
    earlier = owed_throw(figure, "trap", thing.id)
    care, *others = earlier.circumstances if earlier else circumstances or (care_taken(figure),)
    return SpotTrap(
        actor=figure.id,
        concealment=thing.values.get("concealment", "normal"),
        care=care,
        circumstances=tuple(others),
        personal=personal_bonus(figure),
        trap=thing.public_name,
        feature=thing.id,
    )

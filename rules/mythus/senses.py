"""How Mythus's figures notice their foes. The articles have no rule for it, so the roll is our own."""

from typing import ClassVar

from rules.dice.sources import Die
from rules.engine.explain import Modifier
from rules.engine.gate import Gate
from rules.engine.needs import Needs
from rules.mythus.figure.condition import conditions, terms_for
from rules.mythus.figure.gate import GATE
from rules.mythus.figure.terrain import TERRAIN
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play
from rules.tactics.notice_throw import NoticeThrow
from rules.tactics.senses import Senses


class Notice(NoticeThrow, frozen=True, kw_only=True):
    """The referee's secret roll for whether a watcher notices a furtive foe, or a sleeper wakes."""

    label: ClassVar[str] = "Roll to notice a foe"
    group: ClassVar[str] = "Referee"
    gate: ClassVar[Gate] = GATE
    requires: ClassVar[Needs] = Needs(("plan",))

    def succeeds(self, play: Play) -> bool:
        watcher, rules = play[self.actor], play.rules
        terms = [Modifier("to notice", rules.number("noticing", "chance")), *self.free]
        if watcher.card.perception:
            terms.append(Modifier("Perception", watcher.card.perception))
        if watcher.mind.awareness != "unaware":
            terms.append(Modifier("alerted", rules.number("noticing", "alerted")))
        terms += terms_for(watcher, rules, "notice")
        chance = play.show("chance to notice", watcher.id, (), *terms, unnoticed=True)
        face = play.roll(Die(100, 1, "noticing", watcher.id, secret=True), lambda value: value <= chance)
        return play.show("noticing", watcher.id, (face,), note=f"needs {chance} or less", unnoticed=True) <= chance


class MythusSenses(Senses):
    def is_threat(self, figure: Figure, rules: Rulebook) -> bool:
        return "fleeing" not in conditions(figure) and super().is_threat(figure, rules)


SENSES = Notice.senses = MythusSenses(TERRAIN, GATE, Notice)

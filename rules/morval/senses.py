"""How Morval Earth's figures notice their foes: a watcher throws as it would to spot a trap."""

from typing import ClassVar

from rules.engine.gate import Gate
from rules.morval.figure.condition import penalties
from rules.morval.figure.gate import GATE
from rules.morval.measuring.terrain import TERRAIN
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play, d6
from rules.tactics.notice_throw import NoticeThrow
from rules.tactics.senses import Senses

ARMOUR_ROWS = {"medium": "medium", "heavy": "heavy", "plate": "heavy"}


class Notice(NoticeThrow, frozen=True, kw_only=True):
    """The referee's secret throw for whether a watcher notices a furtive foe, or a sleeper wakes."""

    group: ClassVar[str] = "Hazards"
    gate: ClassVar[Gate] = GATE

    def succeeds(self, play: Play) -> bool:
        watcher, rules = play[self.actor], play.rules
        rows = [ARMOUR_ROWS[watcher.card.armour]] if watcher.card.armour in ARMOUR_ROWS else []
        if watcher.status.mounted:
            rows.append("mounted")
        if watcher.mind.awareness != "unaware":
            rows.append("searching" if watcher.mind.searching else "cautious")
        modifiers, needed = (
            [rules.modifier("trap_factors", row) for row in rows],
            rules.number("trap_factors", "needed"),
        )
        modifiers += penalties(watcher, rules, "notice")
        return play.throw(d6("noticing", watcher.id), *modifiers, *self.free, needs=needed, unnoticed=True) >= needed


class MorvalSenses(Senses):
    def is_threat(self, figure: Figure, rules: Rulebook) -> bool:
        is_running = figure.stance.morale.state == "routed" or figure.stance.fear == "stampeding"
        return figure.card.nature != "steed" and not is_running and super().is_threat(figure, rules)


SENSES = Notice.senses = MorvalSenses(TERRAIN, GATE, Notice)

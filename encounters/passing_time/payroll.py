"""Paying hirelings as time passes."""

from collections import Counter

from campaigns.log.changes import Add
from characters.market.wages import current_hires, days_affordable, days_unpaid, payer_of, wage_lines
from characters.models import Hire
from encounters.play.passage import Passage
from encounters.play.timekeepers import Timekeeper
from rules.interface.calendar import HOURS_A_DAY


class Payroll(Timekeeper):
    """Pays each day's wages as it begins, and tells of them once in each entry."""

    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        self.hires = list(current_hires(passage.campaign))
        self.paid = Counter[Hire]()  # days, since the last entry

    def over(self, start: int, end: int) -> None:
        purses = self.passage.purses
        if owed := self._owed():
            coins = {purse.pk: purses.held_by(purse) for purse in map(payer_of, owed)}
            for hire, days in days_affordable(owed, end, coins).items():
                purses.change(payer_of(hire), -days * hire.wage)
                hire.paid_until += days * HOURS_A_DAY
                self.paid[hire] += days

    def before_entry(self) -> None:
        passage = self.passage
        if passage.hour == passage.play.start.hour:
            return
        unpaid = {hire: days_unpaid(hire, passage.hour) for hire in self._owed()}
        for hire in self.hires:
            days = self.paid.pop(hire, 0)
            passage.play.details += wage_lines(passage.campaign, hire, days, unpaid.get(hire, 0))
            if days:
                passage.draft.add(Add("hire", str(hire.pk), "paid_until", days * HOURS_A_DAY))

    def _owed(self) -> list[Hire]:
        """Return the hires of the living who have a day unpaid."""
        scene, is_dead = self.passage.play.scene, self.passage.table.ruleset.trade.is_dead
        due = (each for each in self.hires if each.paid_until <= scene.hour)
        return [each for each in due if not is_dead(scene[str(each.character_id)])]

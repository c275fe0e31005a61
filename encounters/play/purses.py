"""The coins that change hands while time passes, kept in memory until there is an entry to hold them."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from campaigns.log.changes import Add, Change
from campaigns.log.recording import Outcome
from characters.goods import holders
from characters.goods.holders import Holder
from encounters.state.table import Table
from rules.engine.secrecy import Part


class Purses:
    """Every purse as it stands in the middle of a passage of time. The rows' own `coins` are not to be trusted then."""

    def __init__(self, table: Table) -> None:
        characters = [*(row.character for row in table.rows.values()), *table.others]
        self.coins = {str(each.pk): each.coins for each in characters}
        self._unrecorded = Counter[tuple[str, str]]()  # by store and subject
        self._cast: dict[str, Part] = {}

    def held_by(self, holder: Holder) -> int:
        """Return the coins of a character or a party's pool."""
        return self.coins.setdefault(str(holder.pk), holder.coins)

    def change(self, holder: Holder, amount: int) -> None:
        """Put coins in a purse, or take them out. The caller checks that it holds enough."""
        self.held_by(holder)
        self.add([holders.coin_change(holder, amount)])
        name = f"{holder.pk}/purse"  # so that its ledger shows the entry
        if name not in self._cast:
            self._cast[name] = holders.cast_part(holder)

    def add(self, changes: Iterable[Change]) -> None:
        """Take in ready-made changes to characters' coins."""
        for change in changes:
            assert isinstance(change, Add)
            self.coins[change.subject] += change.amount
            self._unrecorded[change.store, change.subject] += change.amount

    @property
    def changes(self) -> list[Change]:
        """The net changes that no entry holds yet."""
        return [Add(*purse, "coins", amount) for purse, amount in self._unrecorded.items() if amount]

    def added_to(self, outcome: Outcome) -> Outcome:
        """Return the outcome with those changes. Until it is followed, they do not count."""
        changes, story = self.changes, replace(outcome.story, cast=outcome.story.cast | self._cast)
        for (_, subject), amount in self._unrecorded.items():
            self.coins[subject] -= amount
        self._unrecorded.clear()
        self._cast = {}
        return replace(outcome, story=story, changes=[*outcome.changes, *changes])

    def follow(self, changes: Iterable[Change]) -> None:
        """Keep up with an entry that has been recorded."""
        for change in changes:
            if isinstance(change, Add) and change.field == "coins" and change.subject in self.coins:
                self.coins[change.subject] += change.amount

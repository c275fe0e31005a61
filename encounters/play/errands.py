"""Carrying out the effects that the rules cannot. Coins and private words are part of the entry that caused them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from uuid import uuid4

from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, Set, column_changes, json_changes
from campaigns.log.undoing import LINKED
from campaigns.travel.access import travel_of
from characters.goods.holders import MAX_COINS, coin_change
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.adventure.befalling import Appointment
from rules.adventure.dated import CalendarEvent, Schedule
from rules.engine.play import AnyPlay
from rules.engine.secrecy import Part
from rules.refusal import Refusal

LATER = "errands"  # in an entry's data: those that make entries of their own, which are undone with it


class Errands:
    """What a play's errands add to its entry. Making it adds their lines to the play."""

    def __init__(
        self, table: Table, play: AnyPlay, purses: Mapping[str, int] | None = None, *, secret: bool = False
    ) -> None:
        """`purses` gives the coins of any figures whose rows are behind. `secret` is of the action."""
        self.table, self.play = table, play
        self.changes: list[Change] = []
        self.cast: dict[str, Part] = {}
        self.data: dict[str, Any] = {}
        self._purses = dict(purses or {})  # as the errands so far have left them
        meeting = None
        for errand in play.errands:
            match errand.effect:
                case fx.Show():
                    players = players_of(table, errand.who)
                    self.cast[errand.audience] = Part("", players, players)
                case fx.Coins() as coins if errand.exact:
                    self.changes.append(self._move_coins(coins.amount, errand.who[0]))
                case fx.Coins() as coins:
                    self.changes += self._pay(coins, errand.who)
                case fx.Meet() as meet:
                    meeting = meet.encounter
                case Appointment() as appointment:
                    is_open = table.character(errand.who[0]).is_public and not secret
                    self.changes += self._put_on_calendar(appointment, secret=not is_open)
                case _:
                    self.data.setdefault(LINKED, uuid4().hex)
                    self.data.setdefault(LATER, []).append(errand)
        if meeting is not None:
            campaign = table.campaign
            self.changes += json_changes(campaign, "travel", replace(travel_of(campaign), meeting=meeting))

    def _put_on_calendar(self, appointment: Appointment, *, secret: bool) -> list[Set]:
        when = Schedule(self.play.scene.hour + appointment.hours)
        event = CalendarEvent(appointment.title[: fx.MAX_NAME], when, secret=secret)
        return column_changes(self.table.campaign.dated_events.create(definition=as_json(event)), deleted=False)

    def _move_coins(self, amount: int, figure_id: str) -> Change:
        """Move coins between the board and a purse: all of them, or none."""
        character, name = self.table.character(figure_id), self.play[figure_id].name
        if character.coins + amount < 0:
            raise Refusal(f"{name} has only {self.table.ruleset.money(character.coins)}.", "amount")
        if character.coins + amount > MAX_COINS:
            raise Refusal(f"{name} cannot carry so many coins.")
        return coin_change(character, amount)

    def _pay(self, effect: fx.Coins, who: tuple[str, ...]) -> Iterator[Change]:
        """Give coins to the first of the figures, or take them from each in turn, unless it is so much each."""
        left = effect.amount
        for figure_id in who:
            character = self.table.character(figure_id)
            purse, wanted = self._purses.get(figure_id, character.coins), effect.amount if effect.each else left
            amount = max(-purse, min(wanted, MAX_COINS - purse))
            self._purses[figure_id], left = purse + amount, left - amount
            if amount:
                text, money = "{who} gains {what}" if amount > 0 else "{who} loses {what}", self.table.ruleset.money
                self.play.say(text, who=self.play[figure_id], what=money(abs(amount)), gives_away=[figure_id])
                yield coin_change(character, amount)
            elif wanted < 0:
                self.play.say("{who} has no coins to lose", who=self.play[figure_id], unnoticed=True, minor=True)


def players_of(table: Table, figure_ids: Iterable[str]) -> tuple[str, ...]:
    """Return the ids of the members who play any of some figures."""
    controllers = (table.character(each).controller_id for each in figure_ids)
    return tuple(sorted({str(each) for each in controllers if each}))

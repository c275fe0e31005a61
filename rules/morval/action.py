"""The bases of Morval Earth's actions."""

from rules import actions
from rules.morval.engagement import part_the_fallen
from rules.morval.terms import Play


class FigureAction(actions.FigureAction, frozen=True, kw_only=True):
    def follow_up(self, play: Play) -> None:
        part_the_fallen(play)


class TableAction(actions.TableAction, frozen=True, kw_only=True):
    def follow_up(self, play: Play) -> None:
        part_the_fallen(play)

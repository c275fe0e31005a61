"""Holding for the referee's approval whatever a player's action would add to a kit or a card from nowhere."""

from collections import Counter

from msgspec.structs import asdict, replace

from campaigns.log.changes import Change
from characters.amendments.intent import Amendment, card_amendment
from characters.amendments.services import propose
from encounters.state.table import Table
from rules.adventure.chests import Take
from rules.engine.actions import Action, FigureAction
from rules.engine.explain import listed
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure
from rules.interface.lights import lying_items


def hold_gains(table: Table, command: Action, play: AnyPlay) -> list[Change]:
    """Take the gains out of a finished play, and return the changes that ask the referee for them.

    An action that only the referee can command, or whose actor has no player, keeps its gains.
    """
    if command.referee_only or not isinstance(command, FigureAction) or not table.scene[command.actor].played:
        return []
    if isinstance(command, Take):  # it gains only what leaves the board
        return []
    scene, trade, changes = table.scene_for(type(command)), table.ruleset.trade, []
    used_up = sum((Counter(scene[each].kit) - Counter(play[each].kit) for each in play.touched), Counter[str]())
    used_up += lying_items(scene.board) - lying_items(play.scene.board)  # what is picked up comes from somewhere
    for figure_id in list(play.touched):
        before, after = scene[figure_id], play[figure_id]
        gained = Counter(after.kit) - Counter(before.kit)
        handed_over = gained & used_up
        used_up -= handed_over
        made = gained - handed_over + _renewed_items(table, before, after)
        amendment = replace(_card_gain(table, before, after), items=dict(made))
        if not (amendment.items or amendment.card_values):
            continue
        for item, count in amendment.items.items():
            play.change_kit(figure_id, item, -count)
        if amendment.card_values:
            play.set_card(figure_id, **asdict(before.card))
        play.say("What {who} gains waits for the referee's approval", who=after, gives_away=[figure_id])
        cost = listed([trade.some(*each) for each in used_up.items()]) or "no other item"
        amendment = replace(amendment, reason=f"{command.label}, using up {cost}"[:120])
        row = table.rows.get(figure_id)
        author = table.rows[command.actor].character.controller
        assert author
        changes += propose(author, row.character if row else table.bystanders[figure_id], amendment)
    return changes


def _renewed_items(table: Table, before: AnyFigure, after: AnyFigure) -> Counter[str]:
    """Return the items that have lost wear while their count stands. Each is a new one in place of the old."""
    old, new = (table.ruleset.trade.wear(each.status) for each in (before, after))
    fresher = (item for item, wear in old.items() if new.get(item, 0) < wear)
    return Counter(item for item in fresher if after.kit.get(item, 0) >= before.kit.get(item, 0) > 0)


def _card_gain(table: Table, before: AnyFigure, after: AnyFigure) -> Amendment:
    """Return the amendment for a change of card that needs approval, or an empty one."""
    if before.card == after.card or not table.ruleset.cards.needs_approval(before, after, table.campaign.rules):
        return Amendment()
    return card_amendment(table.campaign, before, after)

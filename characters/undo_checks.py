"""Checks that make undo take back both sides of a bargain, or refuse and say what to do first."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeGuard
from uuid import UUID

from campaigns.log.changes import Add, Change, Set
from campaigns.log.undoing import UNDO_AND_REDO_KEYS, changes_of
from campaigns.models import Campaign, Entry
from characters.amendments import past
from characters.amendments.services import CARD_ENTRY, points_field
from characters.goods import kits
from characters.models import Hire
from characters.showing import as_figure
from rules.engine.scene import AnyFigure
from rules.refusal import Refusal


def arms_of_edits(campaign: Campaign, entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries that brought arms with these card edits, which must be undone with them."""
    edits = [entry for entry in entries if entry.kind == CARD_ENTRY.key]
    return [arms for edit in edits for arms in past.arms_logged_apart(edit)]


def check_hirings(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """Refuse to undo a hiring whose later wages would stay paid, or whose hireling would leave with more or less."""
    hirings = [change for entry in entries if entry.kind == "hire" for change in changes_of(entry)]
    hired = [UUID(change.subject) for change in hirings if isinstance(change, Set) and change.field == "archived"]
    if not hired:
        return
    to_undo = [change for entry in entries for change in changes_of(entry) if isinstance(change, Add)]
    for hire in Hire.objects.filter(character__in=hired).select_related("character"):
        hireling, instead = hire.character, "or let them go in the market instead."
        payments = campaign.entries.filter(subjects__contains=[hire.pk], undone=False)
        payments = payments.filter(changes__contains=[{"subject": str(hire.pk), "field": "paid_until"}])
        if payments.exclude(kind__in=UNDO_AND_REDO_KEYS).exclude(pk__in=[each.pk for each in entries]).exists():
            raise Refusal(f"{hireling} has since been paid wages, which would stay paid. Undo those first, {instead}")
        if hireling.archived:
            raise Refusal(f"{hireling} has since been let go. Undo that first.")
        left = kits.holdings(hireling) | {"coins": hireling.coins}
        for change in to_undo:
            if change.subject == str(hireling.pk):
                left[change.field] = left.get(change.field, 0) - change.amount
        if any(count > 0 for count in left.values()):
            raise Refusal(f"{hireling} has since been given coins or goods. Take those back first, {instead}")


def check_points(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """Refuse to undo an award of experience that has since been spent."""
    advancement, field, gained = campaign.ruleset.advancement, points_field(campaign), Counter[str]()
    for entry in entries:
        for change in changes_of(entry):
            if change.store == "character" and change.field == field:
                gained[change.subject] += change.amount if isinstance(change, Add) else change.after - change.before
    if advancement is None or not gained:
        return
    for character in campaign.characters.filter(pk__in=gained).prefetch_related("items"):
        try:
            advancement.with_points(as_figure(campaign, character, natures={}), -gained[str(character.pk)])
        except Refusal as refusal:
            raise Refusal(f"{refusal.message} First undo whatever has changed them since.") from None


def check_arms(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """Refuse to undo the getting of arms that a card has since taken up, as it would go on counting them."""
    for entry in entries:
        if entry.kind not in ("trade", "gift", "kit", "loot"):
            continue
        gains = [change for change in changes_of(entry) if _is_gain(change)]
        for character in campaign.characters.filter(pk__in={gain.subject for gain in gains}):
            figure = as_figure(campaign, character)
            taken_up = _arms_taken_up_since(campaign, figure, entry, ignoring=entries)
            for gain in gains:
                item = gain.field
                if gain.subject == figure.id and figure.kit.get(item) == gain.amount and item in taken_up:
                    raise Refusal(f"{character}'s {item.lower()} is now {taken_up[item]}. Put it by first.")


def _is_gain(change: Change) -> TypeGuard[Add]:
    return isinstance(change, Add) and change.store == "kit" and change.amount > 0


def _arms_taken_up_since(
    campaign: Campaign, figure: AnyFigure, entry: Entry, *, ignoring: Sequence[Entry]
) -> dict[str, str]:
    """Return the items that card edits since the entry have put to use, each with its use, such as "worn"."""
    edits = campaign.entries.filter(kind=CARD_ENTRY.key, subjects__contains=[figure.id], undone=False)
    edits = edits.filter(id__gt=entry.pk).order_by("-id")
    then = past.before_entries(figure, edits)
    now = past.before_entries(figure, [edit for edit in edits if edit in ignoring])
    used_then = campaign.ruleset.trade.in_use(then, campaign.rules)
    used_now = campaign.ruleset.trade.in_use(now, campaign.rules)
    return {item: use for item, use in used_now.items() if item not in used_then}

"""Passing time from Camp, the calendar or the campaign's home, as an action at the standing table, and its preview."""

from copy import copy
from uuid import UUID, uuid4

from django.db import transaction
from msgspec import Struct

from campaigns.access import require_referee
from campaigns.log.reading import ShownLine, show_all
from campaigns.log.recording import append_all, locked
from campaigns.models import Member
from campaigns.not_found import NotFound
from encounters.access import standing_table
from encounters.passing_time.care import Patient, patients_for
from encounters.play.orders import Order, Stale
from encounters.play.other_fights import other_fights_warning
from encounters.play.passage import Passage
from encounters.play.services import act
from encounters.state.table import Table
from rules.dice.sources import RandomDice
from rules.interface.passing import Downtime, PassesTime, passing_words
from rules.refusal import Refusal

MAX_PREVIEWED = 200  # lines


class NeedsAgreement(Refusal):
    """A warning that the referee must agree to before time can pass."""


class Preview(Struct, frozen=True):
    """What passing some time would do."""

    headline: str
    date: str  # that it would then be
    lines: list[ShownLine]
    more: int  # lines that are left out
    has_dice: bool
    still_hurt: list[Patient]


def _clock(member: Member) -> Downtime:
    require_referee(member)
    if (clock := member.campaign.ruleset.clock) is None:
        raise NotFound
    return clock


def agreed_command(table: Table, days: int, hours: int, agreed: str) -> PassesTime:
    """Return the command that passes this time, unless it calls for a warning other than the one `agreed` to."""
    if (clock := table.ruleset.clock) is None:
        raise NotFound
    command = clock.passing(days, hours)
    warning = f"{other_fights_warning(table, command)} {clock.warning(table.scene_for(type(command)))}".strip()
    if warning and warning.split() != agreed.split():
        raise NeedsAgreement(warning)
    return command


def pass_time(by: Member, key: UUID, days: int, hours: int, *, shown: str, agreed: str = "") -> None:
    """Move the campaign's clock on.

    `shown` is the clock as the page had it, and `agreed` the warning that the referee accepted.
    """

    def read(member: Member, table: Table) -> Order:
        require_referee(member)
        if shown != str(table.campaign.hour):
            raise Stale(f"Time has moved since this page was drawn, so nothing was done. Now: {table.campaign.date}.")
        return Order(agreed_command(table, days, hours, agreed))

    act(by, key, standing_table(by.campaign).pk, read)


def preview_time(by: Member, days: int, hours: int) -> Preview:
    """Say what passing this time would do, by passing it in a transaction that is then rolled back.

    Its dice are not the ones that will be thrown, so the lines that follow from them are left out.
    """
    command = _clock(by).passing(days, hours)
    with locked(by.campaign_id) as campaign:
        member = copy(by)
        member.campaign = campaign
        table = Table.of(member, standing_table(campaign).pk)
        passage = Passage(member, table, Order(command), RandomDice(0), is_preview=True)
        lines = []
        entries = append_all(member, uuid4(), passage.outcomes())
        for entry, shown in zip(entries, show_all(member, entries), strict=True):
            if not any(change["field"] == "hour" for change in entry.changes):  # or its headline is only a part's time
                lines.append(ShownLine(shown.headline, shown.unseen_by_players))
            lines += [each for each in shown.details if isinstance(each, ShownLine)]
        preview = Preview(
            passing_words(passage.hour - passage.start),
            campaign.date,
            lines[:MAX_PREVIEWED],
            len(lines[MAX_PREVIEWED:]),
            passage.has_hidden_dice,
            [] if passage.has_hidden_dice else patients_for(member),
        )
        transaction.set_rollback(True)
    return preview

"""Whose turn it is at the tables that are played by post. No table is loaded to find out."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.timesince import timeuntil

from campaigns.models import Member
from campaigns.notices.kinds import Message
from campaigns.notices.models import Notice
from encounters.models import Turn


def turns_of(*members: Member) -> QuerySet[Turn]:
    """Return the turns that wait for these members, oldest first. Each has its `wait`, and that its encounter."""
    return Turn.objects.filter(member__in=members, is_over=False).select_related("member", "wait__encounter__campaign")


def what_waits(turn: Turn, member: Member) -> str:
    """Return a sentence that says what waits for the member, and for how long."""
    wait = turn.wait
    what = "The party" if wait.at_ease else f"{_move_word(turn)} {wait.move}"
    if member.is_referee:
        return f"{what} waits for you as referee."
    if wait.until is None:
        return f"{what} waits for you."
    left = timeuntil(max(wait.until, timezone.now()) + timedelta(seconds=59))  # rounded up to a minute
    return f"{what} waits for you for another {left}."


def _move_word(turn: Turn) -> str:
    word = turn.wait.encounter.campaign.ruleset.words.turn
    return word[0].upper() + word[1:]


def turn_message(notice: Notice, reader: Member) -> Message | None:
    """Word the notice of a turn, unless that is over."""
    turn = turns_of(reader).filter(pk=notice.key).first()
    if turn is None:
        return None
    return Message(f"Your turn in {turn.wait.encounter}", what_waits(turn, reader))

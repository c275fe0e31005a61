"""What Discord is told of an entry: only what a player with no figures may read, with all text escaped."""

import msgspec
from django.conf import settings
from django.urls import reverse

from campaigns.access import any_player
from campaigns.log.kinds import LogFilter, declared_kinds
from campaigns.log.reading import ShownLine, ShownThrow, reader_of, show_all
from campaigns.log.story import Story
from campaigns.log.talk import ROLL_ENTRY
from campaigns.models import Entry, Member
from campaigns.notices.discord import escaped_lines
from campaigns.notices.models import DiscordHook
from encounters.access import encounters_for
from encounters.models import Encounter, State
from encounters.recap.notes import sections_of
from encounters.recap.telling import KINDS_LEFT_OUT, recap_of, sentences_of

FILTERS_TOLD = (LogFilter.EFFECTS, LogFilter.GOODS, LogFilter.TIME)  # of what is no action at a table
MAX_RECAP_LENGTH = 5000  # its link leads to the rest


class Teller:
    """Words one campaign's entries for its hook."""

    def __init__(self, hook: DiscordHook) -> None:
        self.hook, self.campaign = hook, hook.campaign
        self.viewer = any_player(Member(campaign=hook.campaign))
        self.reader = reader_of(self.viewer)
        self.names = dict(encounters_for(self.viewer).values_list("pk", "name"))

    def heading(self, entry: Entry) -> str:
        """Return the line that names where an entry happened."""
        return _bold(self.names.get(entry.place, self.campaign.name) if entry.place else self.campaign.name)

    def lines(self, entry: Entry) -> list[str]:
        results = self._results(entry) if self.hook.results else []
        lines = escaped_lines(" ".join(results))
        if self._has_recap(entry):
            lines += self._recap(Encounter.objects.get(pk=str(entry.place)))
        return lines

    def retraction(self, entry: Entry) -> list[str]:
        """Return the lines that take back an entry which was posted."""
        results = self._results(entry) if self.hook.results or self._has_recap(entry) else []
        return escaped_lines(f"Undone: {' '.join(results)}") if results else []

    def _results(self, entry: Entry) -> list[str]:
        """Return the sentences that the recap has of an action, or else the headline of a roll or of other news."""
        if not entry.for_everyone:
            return []
        if entry.kind == ROLL_ENTRY.key:
            return self._roll(entry)
        if entry.kind in KINDS_LEFT_OUT:
            return []
        if entry.chained:
            story = msgspec.convert(entry.story, Story)
            return list(dict.fromkeys(sentences_of(self.campaign, entry, story, self.reader)))
        kind = declared_kinds().get(entry.kind)
        if kind and kind.filter in FILTERS_TOLD:
            return [shown.headline for shown in show_all(self.viewer, [entry]) if shown.headline]
        return []

    def _roll(self, entry: Entry) -> list[str]:
        return [
            text
            for shown in show_all(self.viewer, [entry])
            for text in (shown.headline, *map(_detail_of_roll, shown.details))
        ]

    def _has_recap(self, entry: Entry) -> bool:
        finishes = any(
            (change["store"], change["field"], change.get("after")) == ("encounter", "state", State.FINISHED)
            for change in entry.changes
        )
        return self.hook.recaps and finishes and entry.place in self.names

    def _recap(self, encounter: Encounter) -> list[str]:
        """Return an encounter's summary and a link. Its moves are told too, unless their results were posted."""
        recap = recap_of(encounter, self.reader)
        if self.hook.results:
            recap.moves.clear()
        lines, room = [_bold(f"Recap of {encounter.name}")], MAX_RECAP_LENGTH
        for title, sentences in sections_of(recap, self.campaign).items():
            for line in escaped_lines(f"{title}: {' '.join(sentences)}" if sentences else ""):
                room -= len(line)
                if room > 0:
                    lines.append(line)
        link = settings.SERVED_AT + reverse("recap", args=[self.campaign.pk, encounter.pk])
        return [*lines, f"The whole recap: <{link}>"]


def _detail_of_roll(detail: ShownLine | ShownThrow) -> str:
    if isinstance(detail, ShownLine):
        return detail.text
    return f"({', '.join(str(die.value) for die in detail.dice if not die.dropped)})" if detail.dice else ""


def _bold(text: str) -> str:
    return f"**{' '.join(escaped_lines(text))}**"

"""How characters spend the time to come. Healing reads it both as time passes and to say when they will be fit."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from uuid import UUID

from campaigns.models import Campaign
from characters.access import is_in_fight
from characters.models import Character
from rules.interface.healing import Span

# Is given some characters, and yields spans for any of them by id: all that is known, from now on.
Source = Callable[[Campaign, Sequence[Character]], Iterable[tuple[UUID, Span]]]
# The same for plans, which are fitted around the spans of the other sources, and so are given those too.
Plans = Callable[[Campaign, Sequence[Character], Mapping[str, Sequence[Span]]], Iterable[tuple[UUID, Span]]]


def _fights(campaign: Campaign, characters: Sequence[Character]) -> Iterator[tuple[UUID, Span]]:
    one_at_each_table = {each.engaged_in: each for each in characters if each.engaged_in}
    fights = {table for table, character in one_at_each_table.items() if is_in_fight(character)}
    return ((each.pk, Span(doing="fighting")) for each in characters if each.engaged_in in fights)


_sources: list[Source] = [_fights]
_plans: list[Plans] = []


def register_spans(source: Source) -> None:
    """Add something that says how characters will spend their time. Call it from `AppConfig.ready`."""
    _sources.append(source)


def register_plans(source: Plans) -> None:
    """Add something that forecasts what characters will choose to do. As time passes, it calls `Passage.spend`."""
    _plans.append(source)


def spans_of(campaign: Campaign, characters: Sequence[Character]) -> dict[str, tuple[Span, ...]]:
    """Return by id the spans of those of the characters who have any."""
    found = fixed_spans(campaign, characters)
    if characters:
        for character_id, span in [each for source in _plans for each in source(campaign, characters, found)]:
            found[str(character_id)] = (*found.get(str(character_id), ()), span)
    return found


def fixed_spans(campaign: Campaign, characters: Sequence[Character]) -> dict[str, tuple[Span, ...]]:
    """Return by id the spans that do not come of the characters' own plans, such as journeys and fights."""
    found: dict[str, tuple[Span, ...]] = {}
    if characters:
        for source in _sources:
            for character_id, span in source(campaign, characters):
                if span.end is None or span.end > campaign.hour:
                    found[str(character_id)] = (*found.get(str(character_id), ()), span)
    return found

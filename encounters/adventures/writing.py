"""A place's texts as the journal's markup: their links, and the links that lead to a place."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from uuid import UUID

from django.db.models import Q
from django.utils.safestring import SafeString

from campaigns.journal.links import Directory, Target, names_in, targets
from campaigns.journal.markup import render_text
from campaigns.models import Member
from encounters.access import places_for
from encounters.models import Encounter, Place
from rules.text.folding import name_key

NAMING = ("key", "title", "encounter__campaign", "encounter__adventure")


def link_targets(viewer: Member) -> Iterable[Target]:
    """Return the places that a link can name by title. Only a referee's can."""
    return targets(viewer, "place", places_for(viewer), "title")


class PlaceDirectory(Directory):
    """What the links in one board's places lead to. They can also name a place of the adventure by its number."""

    def __init__(self, viewer: Member, encounter: Encounter) -> None:
        super().__init__(viewer)
        self.encounter = encounter

    @cached_property
    def _neighbours(self) -> dict[str | UUID, Target]:
        """The adventure's places, by id and by each name. Of two with one name, that on this board is kept."""
        places = places_for(self.viewer).filter(encounter__adventure=self.encounter.adventure_id).only(*NAMING)
        found: dict[str | UUID, Target] = {}
        for place in sorted(places, key=lambda each: each.encounter_id == self.encounter.pk):
            target = Target(place.pk, str(place), "place", self.viewer.campaign_id)
            found |= dict.fromkeys([place.pk, *map(name_key, (place.key, place.title, str(place)))], target)
        return found

    def find(self, key: str, tied_to: UUID | None) -> Target | None:
        if tied_to and (target := self._neighbours.get(tied_to) or self.by_id.get(tied_to)):
            return target
        return self._neighbours.get(key) or super().find(key, None)

    def ties_in(self, *texts: str, kept: Mapping[str, str] | None = None) -> dict[str, str]:
        """Return the id that each name in the texts' links stands for. A name that is in `kept` keeps its own."""
        ties = _as_ids(kept or {})
        found = {name: self.find(name, ties.get(name)) for name in sorted(names_in("\n".join(texts)))}
        return {name: str(target.id) for name, target in found.items() if target}

    def targets_of(self, place: Place) -> list[Target]:
        """Return what a place's links lead to."""
        ties = _as_ids(place.ties)
        found = (self.find(name, ties.get(name)) for name in sorted(names_in(f"{place.read_aloud}\n{place.notes}")))
        return list(dict.fromkeys(filter(None, found)))


def render_place(
    viewer: Member, place: Place, directory: PlaceDirectory | None = None
) -> tuple[SafeString, SafeString]:
    """Return a place's text to read aloud and its notes, as HTML for a referee."""
    directory, ties = directory or PlaceDirectory(viewer, place.encounter), _as_ids(place.ties)
    return render_text(place.read_aloud, directory, ties), render_text(place.notes, directory, ties)


def backlinks(directory: Directory, target_id: UUID) -> Iterator[Target]:
    campaign_id = directory.viewer.campaign_id
    return (Target(each.pk, str(each), "place", campaign_id) for each, _ in linking_places(directory, target_id))


def linking_places(everything: Directory, target_id: UUID) -> Iterator[tuple[Place, PlaceDirectory]]:
    """Yield the places whose texts link to something, each with its board's directory."""
    directories: dict[UUID, PlaceDirectory] = {}
    viewer = everything.viewer
    places = places_for(viewer).filter(Q(notes__contains="[[") | Q(read_aloud__contains="[[")).exclude(pk=target_id)
    for place in places.iterator(100):
        if place.encounter_id not in directories:
            directories[place.encounter_id] = PlaceDirectory(viewer, place.encounter)
            directories[place.encounter_id].by_id = everything.by_id
        if any(each.id == target_id for each in directories[place.encounter_id].targets_of(place)):
            yield place, directories[place.encounter_id]


def _as_ids(ties: Mapping[str, str]) -> dict[str, UUID]:
    return {name: UUID(target) for name, target in ties.items()}

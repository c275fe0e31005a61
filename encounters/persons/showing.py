"""People, as one viewer may know them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import prefetch_related_objects
from msgspec import Struct

from campaigns.models import Member
from campaigns.travel.access import known_location
from characters.models import Character
from characters.showing import as_figure
from encounters.persons.access import people_for, person_of, person_url
from encounters.persons.naming import got_away, suggested_names, survivors
from encounters.state.table import Table
from rules.engine.display import Badge
from rules.text.sorting import alphabetical

MAX_IN_CAMP = 6


class ShownPerson(Struct, frozen=True):
    """A person. Whatever the viewer may not know is blank, just as if nobody had said it."""

    id: UUID
    name: str
    url: str
    about: str
    attitude: str
    place: str
    place_url: str
    whereabouts: str
    badges: Sequence[Badge] = ()
    secrets: frozenset[str] = frozenset()  # for a referee, which of "person", "attitude" and "where" players lack

    @property
    def where(self) -> str:
        return ", ".join(filter(None, (self.place, self.whereabouts)))


def show_person(viewer: Member, character: Character) -> ShownPerson:
    campaign, person = viewer.campaign, person_of(character)
    knows_where = viewer.is_referee or person.whereabouts_known
    location = known_location(viewer, person.location) if knows_where else None
    badges: Sequence[Badge] = ()
    secrets: frozenset[str] = frozenset()
    if viewer.is_referee:
        badges = campaign.ruleset.display.badges(as_figure(campaign, character, natures={}), campaign.rules)
        known = {"person": person.known, "attitude": person.attitude_known, "where": person.whereabouts_known}
        secrets = frozenset(name for name, is_known in known.items() if not is_known)
    return ShownPerson(
        character.pk,
        character.name,
        person_url(character),
        person.about,
        person.attitude if viewer.is_referee or person.attitude_known else "",
        location.name if location else "",
        location.get_absolute_url() if location else "",
        person.whereabouts if knows_where else "",
        badges,
        secrets,
    )


def show_people(viewer: Member, characters: Sequence[Character]) -> list[ShownPerson]:
    """Return people by name."""
    if viewer.is_referee:
        prefetch_related_objects(characters, "items")
    return [show_person(viewer, each) for each in sorted(characters, key=alphabetical)]


def listed_people(viewer: Member) -> list[Character]:
    """Return the people in the list. One that is archived stays while the players know of it."""
    return [each for each in people_for(viewer) if not each.archived or person_of(each).known]


def show_camp_people(viewer: Member) -> dict[str, Any] | None:
    """Return Camp's section: the people who are known to be where the party is, or else the latest."""
    people, here = people_for(viewer).filter(person__known=True).reverse(), viewer.campaign.party_at_id
    nearby = people.filter(person__location=here) if here else people.none()
    if not viewer.is_referee:
        nearby = nearby.filter(person__whereabouts_known=True)
    shown = list(nearby[:MAX_IN_CAMP])
    title = "People here" if shown else "People"
    shown = shown or list(people[:MAX_IN_CAMP])
    return {"title": title, "people": show_people(viewer, shown)} if shown else None


def show_survivors(table: Table) -> list[dict[str, Any]]:
    """Return an encounter's survivors for the referee, each with its own name or a suggested one."""
    campaign, rows = table.campaign, survivors(table)
    names, shown = suggested_names(table, rows), []
    for row in rows:
        character = row.character
        figure = as_figure(campaign, character, stance=row.stance, natures={})
        is_named = character.role == Character.Role.CHARACTER
        shown.append(
            {
                "id": character.pk,
                "label": table.shown_name(row),
                "name": names[character.pk],
                "badges": table.ruleset.display.badges(figure, campaign.rules),
                "has_gone": got_away(row),
                "url": person_url(character) if is_named and not character.is_public else "",
                "is_named": is_named,
            }
        )
    return shown

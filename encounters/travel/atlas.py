"""The region as one viewer knows it. All that a page, a route or a picture shows of the region comes from here."""

from uuid import UUID

from django.db.models import QuerySet

from campaigns.models import Campaign, Member
from campaigns.not_found import get_or_not_found
from campaigns.travel.access import travel_of
from campaigns.travel.models import Location
from encounters.travel.models import Way
from rules.travel.position import OnWay
from rules.travel.routes import Link


class Atlas:
    """The places and ways that are known, each by id, and the party's position among them.

    Players know a way if it is found and they know both its ends. They also know that the party is on `present_way`,
    which may lead to a place that they do not.
    """

    def __init__(self, campaign: Campaign, *, sees_all: bool) -> None:
        self.campaign, self.sees_all, self.travel = campaign, sees_all, travel_of(campaign)
        every_place = {str(each.pk): each for each in campaign.locations.filter(deleted=False)}
        self.here = every_place.get(str(campaign.party_at_id))
        self.places = {key: each for key, each in every_place.items() if sees_all or self.is_found(each)}
        self.ways: dict[str, Way] = {}
        self.present_way: Way | None = None
        for way in campaign.ways.filter(deleted=False) if every_place else ():
            start, end = every_place.get(str(way.start_id)), every_place.get(str(way.end_id))
            if start and end:
                way.start, way.end = start, end
                if sees_all or self.is_known(way):
                    self.ways[str(way.pk)] = way
                if self.travel.on_way and self.travel.on_way.way == str(way.pk):
                    self.present_way = way

    @classmethod
    def of(cls, viewer: Member) -> "Atlas":
        return cls(viewer.campaign, sees_all=viewer.is_referee)

    def is_found(self, place: Location) -> bool:
        """Return whether the players know of a place."""
        return place.found or place == self.here

    def is_known(self, way: Way) -> bool:
        """Return whether the players know of a way."""
        return way.found and self.is_found(way.start) and self.is_found(way.end)

    @property
    def position(self) -> str | OnWay | None:
        """The id of the party's place, or its point on a way. It is None until the party is put on the map."""
        if self.present_way:
            return self.travel.on_way
        return str(self.here.pk) if self.here else None

    def links(self, *, unfound: bool) -> list[Link]:
        """Return the ways for a route: those that players know and the one that they are on, and perhaps the rest."""
        ways = [each for each in self.ways.values() if unfound or self.is_known(each)]
        if self.present_way and self.present_way not in ways:
            ways.append(self.present_way)
        return [Link(str(each.pk), str(each.start_id), str(each.end_id), each.kind, each.miles) for each in ways]  # type: ignore[arg-type]

    def way_named(self, way_id: str) -> Way | None:
        """Return a way of the party's route, if it is still there."""
        return self.present_way if self.present_way and str(self.present_way.pk) == way_id else self.ways.get(way_id)


def ways_of(campaign: Campaign) -> QuerySet[Way]:
    """Return the ways that are on the map. They are for the referee alone."""
    ways = campaign.ways.filter(deleted=False, start__deleted=False, end__deleted=False)
    return ways.select_related("start", "end")


def access_way(referee: Member, way_id: UUID) -> Way:
    assert referee.is_referee
    return get_or_not_found(ways_of(referee.campaign), pk=way_id)

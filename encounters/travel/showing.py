"""The region as one viewer's templates receive it. All of it is made from their `Atlas`."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil
from typing import Any
from urllib.parse import urlencode

from msgspec.structs import asdict

from campaigns.journal.access import pages_for
from campaigns.journal.links import Directory, backlinks
from campaigns.log.reading import entries_for, page_of
from campaigns.models import Member
from campaigns.travel.models import Location
from characters.goods.holders import name_of
from characters.market.stock import merchants_for
from encounters.persons.access import people_for
from encounters.persons.showing import show_people
from encounters.travel.atlas import Atlas
from encounters.travel.company import Company
from encounters.travel.meeting import encounter_met
from encounters.travel.models import Way
from encounters.travel.proposals import choices_of, waiting_proposals
from encounters.travel.quoting import Quote, plan_journey, quote
from encounters.travel.services import last_travelling
from encounters.travel.wayfaring import JOURNEY_ENTRY
from encounters.travel.words import means_words, miles_words, position_words, time_words
from rules.engine.explain import capital, count, listed
from rules.interface.calendar import HOURS_A_DAY
from rules.refusal import Refusal
from rules.text.sorting import alphabetical
from rules.travel.position import ON_FOOT, WATERS, Choices, Journey

LATEST_ENTRIES = 6


def show_quote(atlas: Atlas, company: Company, quoted: Quote) -> dict[str, Any]:
    """Return the context of travel/quote.html: the route, the days, the bill, and who pays."""
    campaign, journey, money = atlas.campaign, quoted.journey, atlas.campaign.ruleset.money
    bill = [
        (what, f"{number} × {count(days, 'day')} × {money(each)}", money(number * days * each))
        for (what, number, each), days in quoted.charges.items()
    ]
    bill += [
        (f"Wages of {hire.character}", f"{count(days, 'day')} × {money(hire.wage)}", money(days * hire.wage))
        for hire, days in quoted.wages
    ]
    goal = atlas.places.get(journey.destination)
    walks = journey.choices.by_land == ON_FOOT and any(leg.kind not in WATERS for leg in journey.legs)
    return {
        "goal": goal.name if goal else "",
        "time": time_words(quoted.hours),
        "is_long": quoted.hours > HOURS_A_DAY,
        "arrival": campaign.calendar.words(campaign.hour + quoted.hours),
        "means": means_words(company.fares, journey),
        "legs": list(_legs(atlas, journey)),
        "travellers": listed([each.name for each in company.everyone]),
        "carried": listed([each.name for each in company.carried]) if walks else "",
        "bill": bill,
        "total": money(quoted.total) if quoted.total else "",
        "paid_by": [(name_of(company.purses[key]), money(amount)) for key, amount in quoted.paid_by.items()],
        "no_boat": bool(journey.choices.by_water) and not any(leg.kind in WATERS for leg in journey.legs),
        "why_not": quoted.why_not,
        "may_propose": not quoted.why_not or company.busy is not None,
        "version": quoted.version,
        "query": journey_query(journey.destination, journey.choices),
    }


def _legs(atlas: Atlas, journey: Journey) -> Iterator[dict[str, Any]]:
    for leg in journey.legs:
        way, place = atlas.way_named(leg.way), atlas.places.get(leg.to)
        if way and place:
            yield {
                "to": place.name,
                "by": way.name if way.name and leg.way in atlas.ways else way.get_kind_display().lower(),
                "miles": miles_words(way, abs(leg.end - leg.start)),
                "day": ceil(leg.until / HOURS_A_DAY),
                "is_unfound": atlas.sees_all and not atlas.is_known(way),
                "has_table": atlas.sees_all and way.table_id is not None,
            }


def journey_query(goal: str, choices: Choices) -> str:
    """Return what an address carries for `JourneyForm` to have these answers."""
    return urlencode({"to": goal, **asdict(choices)})


def _quoted_or_why_not(atlas: Atlas, company: Company, goal: str, choices: Choices) -> dict[str, Any]:
    try:
        return show_quote(atlas, company, quote(company, plan_journey(atlas, company, goal, choices)))
    except Refusal as refusal:
        return {"why_not": refusal.message, "query": journey_query(goal, choices)}


def show_party(viewer: Member, atlas: Atlas, company: Company | None = None) -> dict[str, Any]:
    """Return the context of travel/party.html: where the party is, its journey, what it has met, and proposals."""
    travel, proposals = atlas.travel, list(waiting_proposals(viewer))
    context: dict[str, Any] = {
        "position": position_words(atlas),
        "is_nowhere": atlas.position is None,
        "here": atlas.here,
        "is_moving": travel.is_moving,
    }
    if company is None and (travel.journey or proposals):
        company = Company(atlas.campaign)
    if travel.journey and company:
        context["journey"] = _show_journey(atlas, company, travel.journey)
    if viewer.is_referee:
        context["has_met"], context["met"] = travel.meeting is not None, encounter_met(viewer)
        last = last_travelling(viewer) if atlas.position else None
        context["undo"] = last.uuid if last else None
    context["proposals"] = [
        {
            **_quoted_or_why_not(atlas, company, str(each.destination_id), choices_of(each)),
            "id": each.pk,
            "author": str(each.author),
            "goal": each.destination.name,
            "reason": each.reason,
            "is_own": each.author_id == viewer.pk,
        }
        for each in proposals
        if company
    ]
    return context


def _show_journey(atlas: Atlas, company: Company, journey: Journey) -> dict[str, Any]:
    """Return what is ahead of the party. Players are told how long that is only if they know all of it."""
    hours, goal = atlas.travel.hours, atlas.places.get(journey.destination)
    is_known = all(leg.way in atlas.ways for leg in journey.legs if leg.until > hours)
    shown: dict[str, Any] = {"goal": goal, "left": time_words(journey.hours - hours) if is_known else ""}
    if atlas.sees_all:
        try:
            shown["on"] = show_quote(atlas, company, quote(company, journey, hours))
        except Refusal as refusal:
            shown["on"] = {"why_not": refusal.message}
        if journey.origin in atlas.places and journey.origin != atlas.position:
            shown["back"] = _quoted_or_why_not(atlas, company, journey.origin, journey.choices)
            shown["origin"] = atlas.places[journey.origin].name
    return shown


def show_camp_section(viewer: Member) -> dict[str, Any] | None:
    """Return the context of Camp's section. With no region there is none, unless an encounter waits."""
    atlas = Atlas.of(viewer)
    if not (atlas.places or (viewer.is_referee and atlas.travel.meeting is not None)):
        return None
    context = show_party(viewer, atlas) | {"has_region": bool(atlas.places)}
    return context | show_what_is_at(viewer, atlas.here) if atlas.here else context


def show_what_is_at(viewer: Member, place: Location) -> dict[str, Any]:
    """Return the context of travel/at_place.html: a place's merchants and, for a referee, its adventures."""
    merchants = merchants_for(viewer).filter(location=place).prefetch_related(None)
    adventures = (
        place.adventures.filter(deleted=False).only("name", "campaign", "location") if viewer.is_referee else []
    )
    return {
        "care": listed([word for word, has in (("beds", place.has_beds), ("a healer", place.has_healer)) if has]),
        "merchants": [(each.name, each.get_absolute_url()) for each in sorted(merchants, key=alphabetical)],
        "adventures": [(each.name, each.get_absolute_url()) for each in adventures],
    }


def show_latest(viewer: Member) -> list[Any]:
    """Return the last entries of the party's latest move."""
    entries = entries_for(viewer).filter(undone=False)
    latest = entries.filter(kind=JOURNEY_ENTRY.key).order_by("-id").values_list("author", "key").first()
    if latest is None:
        return []
    return list(page_of(viewer, entries.filter(author=latest[0], key=latest[1]), size=LATEST_ENTRIES).entries)


def show_list(atlas: Atlas) -> list[dict[str, Any]]:
    """Return the region in words: each place with the ways from it."""
    ways: dict[Any, list[dict[str, Any]]] = defaultdict(list)
    for way in atlas.ways.values():
        ways[way.start_id].append(_show_way(atlas, way, way.end))
        ways[way.end_id].append(_show_way(atlas, way, way.start))
    return [
        {
            "id": str(each.pk),
            "name": each.name,
            "kind": Location.Kind(each.kind).label.lower(),
            "description": each.description,
            "is_here": each == atlas.here,
            "is_unfound": not atlas.is_found(each),
            "ways": ways[each.pk],
        }
        for each in sorted(atlas.places.values(), key=alphabetical)
    ]


def _show_way(atlas: Atlas, way: Way, far_end: Location) -> dict[str, Any]:
    return {
        "id": str(way.pk),
        "words": f"{capital(way.name or Way.Kind(way.kind).label)} to {far_end}, {miles_words(way)}",
        "is_unfound": not atlas.is_known(way),
        "has_table": atlas.sees_all and way.table_id is not None,
    }


def show_place(viewer: Member, atlas: Atlas, place: Location) -> dict[str, Any]:
    """Return the context of a place's page."""
    page = pages_for(viewer).filter(pk=place.page_id).defer("text").first() if place.page_id else None
    people = people_for(viewer).filter(person__location=place, archived=False)
    if not viewer.is_referee:
        people = people.filter(person__whereabouts_known=True)
    return show_what_is_at(viewer, place) | {
        "place": next(each for each in show_list(atlas) if each["id"] == str(place.pk)),
        "page": (page.title, page.get_absolute_url()) if page else None,
        "people": show_people(viewer, list(people)),
        "backlinks": backlinks(Directory(viewer), place.pk),
    }

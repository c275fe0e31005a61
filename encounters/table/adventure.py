"""What the table of an adventure's board has besides: its exits, the rest of the party, and what to read."""

from collections.abc import Iterable
from typing import Any

from django.urls import reverse

from campaigns.models import Member
from campaigns.web.fragments import Region
from characters.goods.kits import is_dead
from characters.models import Character
from encounters.models import Place
from encounters.play.exits import exits_for, own_figures_at
from encounters.state.places import party_figures, places_of, places_with_party
from encounters.state.table import Table
from encounters.state.whereabouts import parties_elsewhere
from rules.adventure.figures import is_drawn
from rules.engine.explain import roll_call

MAX_HANDOUTS = 50  # the newest, among which a page notices one that has just been shown


def adventure_regions(viewer: Member, table: Table, common: dict[str, Any]) -> dict[str, str | Region]:
    """Return the regions with the ways on from here, and with what the viewer has to read."""
    if not table.encounter.adventure_id:
        return {"ways": "", "reading": ""}
    ways: dict[str, Any] = {
        "exits": show_exits(viewer, table) if table.in_play else [],
        "elsewhere": _elsewhere(viewer, table),
    }
    ways |= {"at_ease": table.at_ease, "walkers": _walkers(viewer, table)}
    reads_aloud = table.encounter.unrefereed and table.in_play
    reading = _places(viewer, table) if viewer.is_referee else {"handouts": _handouts(viewer, table)}
    return {
        "ways": Region("encounters/table/ways.html", common | ways),
        "reading": Region("encounters/table/reading.html", common | reading | {"reads_aloud": reads_aloud}),
    }


def menu_context(viewer: Member, table: Table) -> dict[str, Any]:
    """Return what the table's menu offers in an adventure: a player's characters that may leave it or join it."""
    context: dict[str, Any] = {"adventure_id": table.encounter.adventure_id, "at_ease": table.at_ease}
    if viewer.is_referee:
        return context | {"moves_counted": table.encounter.moves_counted}
    if table.at_ease:
        own, free = table.controlled_by(viewer), table.cache("free characters", lambda: _free_characters(table))
        context["may_leave"] = [(each.id, each.name) for each in party_figures(table) if each.id in own]
        context["may_join"] = [(each.pk, each.name) for each in free if each.controller_id == viewer.pk]
    return context


def _free_characters(table: Table) -> list[Character]:
    free = table.campaign.characters.filter(controller__isnull=False, engaged_in=None, archived=False, applying=False)
    return [each for each in free.prefetch_related("items") if not is_dead(table.campaign, each)]


def show_exits(viewer: Member, table: Table) -> list[dict[str, Any]]:
    """Return each exit at which the viewer has a figure, with who could take it."""
    shown, is_alone = [], len(party_figures(table)) == 1
    for way in exits_for(viewer, table):
        if there := own_figures_at(viewer, table, way):
            together = not is_alone and (viewer.is_referee or table.at_ease)
            who = [(each.id, each.name) for each in there]
            shown.append({"id": way.pk, "name": way.exit_name or str(way), "together": together, "who": who})
    return shown


def _elsewhere(viewer: Member, table: Table) -> list[dict[str, Any]]:
    """Return the other boards that the party is on. The page follows to one if the viewer has nobody left here."""
    parties, here = parties_elsewhere(table), {each.id for each in party_figures(table)}
    follow = None
    if parties and here.isdisjoint(table.controlled_by(viewer)):
        follow = next((each for each in parties if viewer.pk in each.players), None if here else parties[0])
    return [
        {
            "url": reverse("table", args=[viewer.campaign_id, each.board_id]),
            "board": each.board_name,
            "who": roll_call(each.names),
            "follow": each is follow,
        }
        for each in parties
    ]


def _walkers(viewer: Member, table: Table) -> list[str]:
    """Return the viewer's figures that can lead a walk."""
    own = table.controlled_by(viewer) if table.at_ease else ()
    return [each.id for each in party_figures(table) if each.id in own]


def _places(viewer: Member, table: Table) -> dict[str, Any]:
    """Return the places that the party is at, and those that have no pin to open them by."""

    def cards(places: Iterable[Place]) -> list[tuple[str, str]]:
        return [(reverse("place-notes", args=[viewer.campaign_id, each.pk]), str(each)) for each in places]

    unmarked = (each for each in places_of(table) if not is_drawn(table.scene, each.site))
    return {"places": cards(places_with_party(table)), "unmarked": cards(unmarked)}


def _handouts(viewer: Member, table: Table) -> list[str]:
    copies = table.campaign.pages.filter(copy_of__isnull=False, deleted=False, secret=False).order_by("-created_at")
    newest = table.cache("handouts", lambda: list(copies.values_list("pk", "readers")))
    theirs = [pk for pk, readers in newest if not readers or viewer.pk in readers][:MAX_HANDOUTS]
    return [reverse("handout", args=[viewer.campaign_id, each]) for each in theirs]

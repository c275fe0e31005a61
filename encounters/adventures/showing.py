"""What the pages of an adventure and of a place receive. Only a referee gets any of it."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Count, Q

from campaigns.access import current_members
from campaigns.journal.access import pages_for
from campaigns.journal.models import Kind
from campaigns.models import Member, Role
from encounters.access import boards_of, campaign_places, state_of
from encounters.adventures.boards import lone_encounters
from encounters.adventures.writing import PlaceDirectory, render_place
from encounters.effects.showing import show_flags, show_prepared
from encounters.limits import MAX_BOARDS
from encounters.models import Adventure, Encounter, Place, PreparedTable, PreparedTrigger, Presence, State
from encounters.state.places import party_figures, places_at
from encounters.state.table import Table
from encounters.state.whereabouts import parties_in
from rules.adventure.figures import is_drawn
from rules.board.state import LIGHT
from rules.engine.explain import roll_call
from rules.text.sorting import alphabetical


def show_adventure(member: Member, adventure: Adventure) -> dict[str, Any]:
    """Return an adventure's boards with their places, and the one thing that it most needs next."""
    present = Q(figures__presence=Presence.PRESENT)
    public = Q(figures__character__controller__isnull=False) | Q(figures__character__party__open_to_players=True)
    boards = list(
        boards_of(adventure)
        .annotate(people=Count("figures", present), ours=Count("figures", present & public))
        .order_by("created_at")
    )
    every = adventure.campaign.encounters.filter(adventure=adventure).values("pk")
    places = list(Place.objects.filter(encounter__in=every).defer("read_aloud", "notes", "ties"))
    names = {board.pk: board.name for board in boards}
    beyond: dict[UUID | None, str] = {
        each.pk: f"{names[each.encounter_id]}: {each}"
        for each in places
        if each.encounter_id in names and not each.deleted
    }
    parties = {each.board_id: roll_call(each.names) for each in parties_in(member.campaign, adventure.pk)}
    tables, triggers = (_count_by_board(model, boards) for model in (PreparedTable, PreparedTrigger))
    shown = []
    for board in boards:
        own = [_listed(each, beyond) for each in places if each.encounter_id == board.pk and not each.deleted]
        laid = bool(board.board.get("laid"))
        shown.append(
            {
                "id": board.pk,
                "name": board.name,
                "state": board.state,
                "laid": laid,
                "figures": board.people,
                "has_party": bool(board.ours),
                "party": parties.get(board.pk, ""),
                "places": own,
                "tables": tables.get(board.pk, 0),
                "triggers": triggers.get(board.pk, 0),
                "unpinned": sum(not each["pinned"] for each in own) if laid else 0,
            }
        )
    state = state_of(boards)
    return {
        "adventure_id": adventure.pk,
        "name": adventure.name,
        "deleted": adventure.deleted,
        "unrefereed": adventure.unrefereed,
        "state": state,
        "state_label": State(state).label,
        "boards": shown,
        **_show_progress(boards),
        "next_step": _next_step(shown) if state == State.PREPARING else None,
        "has_room": len(boards) < MAX_BOARDS,
        "lone": [(each.pk, each.name) for each in lone_encounters(member)],
        "deleted_boards": list(adventure.boards.filter(state=State.DELETED).values_list("pk", "name")),
        "deleted_places": [(each.pk, str(each)) for each in places if each.deleted and each.encounter_id in names],
    }


def _count_by_board(model: type[PreparedTable | PreparedTrigger], boards: Sequence[Encounter]) -> dict[Any, int]:
    rows = model.objects.filter(encounter__in=boards, deleted=False).order_by()
    return dict(rows.values_list("encounter").annotate(Count("pk")))


def _show_progress(boards: Sequence[Encounter]) -> dict[str, Any]:
    """Return an adventure's flags and finale, and the board at which a change of flag is logged."""
    if not boards:
        return {}
    table = Table(next((each for each in boards if each.under_way), boards[0]))
    return {"flags": show_flags(table), "flags_board": table.encounter.pk, "finale": table.scene.progress.finale}


def _listed(place: Place, beyond: Mapping[UUID | None, str]) -> dict[str, Any]:
    return {
        "id": place.pk,
        "key": place.key,
        "title": place.title,
        "public": place.public,
        "pinned": bool(place.pin or place.outline),
        "leads_to": beyond.get(place.leads_to_id, ""),
    }


def _next_step(boards: list[dict[str, Any]]) -> dict[str, Any]:
    """Return the first thing that an adventure in preparation lacks, and the board that lacks it."""
    if not boards:
        return {"lacks": "board"}
    for board in boards:
        if not board["laid"] and not board["places"]:
            return {"lacks": "map", "board": board}
        if not board["places"]:
            return {"lacks": "places", "board": board}
        if board["unpinned"]:
            return {"lacks": "pins", "board": board}
    if not any(board["has_party"] for board in boards):
        return {"lacks": "party", "board": boards[0]}
    return {"lacks": ""}


def show_place(member: Member, place: Place) -> dict[str, Any]:
    """Return a place's texts, what is there, and what can be done with it now."""
    encounter = place.encounter
    table, directory = Table(encounter), PlaceDirectory(member, encounter)
    read_aloud, notes = render_place(member, place, directory)
    beyond = campaign_places(member.campaign).filter(pk=place.leads_to_id).first() if place.leads_to_id else None
    context = {
        "campaign_id": member.campaign_id,
        "encounter_id": encounter.pk,
        "adventure_id": encounter.adventure_id,
        "board_name": encounter.name,
        "id": place.pk,
        "key": place.key,
        "title": place.title,
        "public": place.public,
        "deleted": place.deleted,
        "read_aloud": read_aloud,
        "notes": notes,
        "there": _what_is_there(table, place),
        "prepared": None if place.deleted else show_prepared(table, place.pk),
        "exit": beyond
        and {"name": place.exit_name, "to": str(beyond), "board": beyond.encounter.name, "id": beyond.pk},
    }
    if place.deleted or encounter.state == State.PREPARING:
        return context
    players = current_members().filter(campaign=member.campaign, role=Role.PLAYER)
    linked = [each.id for each in directory.targets_of(place)]
    pages = pages_for(member).filter(Q(kind=Kind.HANDOUT) | Q(pk__in=linked), copy_of=None).only("title", "kind")
    handouts = sorted(pages, key=alphabetical)
    has_party = table.in_play and bool(party_figures(table))
    return context | {
        "may_show": True,
        "players": [(each.pk, str(each)) for each in sorted(players, key=alphabetical)],
        "handouts": [(each.pk, each.title) for each in handouts if each.pk in linked and each.kind == Kind.HANDOUT],
        "other_handouts": [
            (each.pk, each.title) for each in handouts if each.pk not in linked or each.kind != Kind.HANDOUT
        ],
        "has_party": has_party,
        "may_arrive": has_party
        and not is_drawn(table.scene, place.site)
        and table.scene.progress.here != str(place.pk),
    }


def _what_is_there(table: Table, place: Place) -> list[str]:
    """Return the referee's figures in a place, and the things that are drawn in it."""
    if not is_drawn(table.scene, place.site):
        return []
    party = {each.id for each in party_figures(table)}
    figures = [
        each for each in table.scene.figures.values() if each.id not in party and place in places_at(table, each.at)
    ]
    spots = [
        each for each in table.board.features if each.shape == "spot" and place in places_at(table, each.points[0])
    ]
    kinds = table.ruleset.board.kinds_by_key(table.campaign.rules)
    return [
        *(f"{each.name} (hidden)" if each.concealed else each.name for each in figures),
        *(each.name or kinds[each.kind].label for each in spots if each.name or each.kind != LIGHT),
    ]

"""The referee's pages for writing tables and triggers."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.responses import form_page, no_content, post_data, request_key
from encounters.effects import services
from encounters.effects.editors import Editor, TableEditor, TriggerEditor
from encounters.effects.showing import own_tables, show_flags, show_prepared
from encounters.models import DatedEvent, PreparedTable, PreparedTrigger, State
from encounters.state.scripts import names_at
from encounters.state.table import Table
from rules.adventure.effects import Harm
from rules.adventure.names import Names
from rules.adventure.triggers import Trigger, When
from rules.adventure.words import trigger_title
from rules.refusal import Refusal


@campaign_view("referee", "GET", "POST")
def listing(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """List an encounter's tables, triggers and flags. A POST chooses whether its triggers fire by themselves."""
    if request.method == "POST":
        services.set_firing(member, request_key(request), encounter_id, by_themselves="triggers_fire" in request.POST)
        return no_content()
    table = Table.of(member, encounter_id)
    names, deleted = names_at(table), table.encounter.triggers.filter(deleted=True)
    context = {
        "encounter": table.encounter,
        "prepared": show_prepared(table),
        "flags": show_flags(table),
        "deleted_tables": own_tables(table, deleted=True),
        "deleted_triggers": [(row.pk, trigger_title(row.read(), names)) for row in deleted],
    }
    return render(request, "encounters/effects/listing.html", context)


@campaign_view("referee", "GET", "POST")
def edit_table(request: HttpRequest, member: Member, encounter_id: UUID, table_id: UUID | None = None) -> HttpResponse:
    """Write a new table, which `?place=` gives to a place, or edit one."""
    table = Table.of(member, encounter_id)
    row = services.access_table(table.encounter, table_id) if table_id else None
    if row and row.encounter_id not in (None, encounter_id):
        return redirect("edit-throw-table", member.campaign_id, row.encounter_id, row.pk)
    names = names_at(table)
    homes = _homes(table, names)
    home = _home_of(row, homes) if row else request.GET.get("place", services.ENCOUNTER)
    editor = TableEditor(
        names, post_data(request), row.read() if row else None, homes, home if home in homes else services.CAMPAIGN
    )

    def save(key: UUID, shown: str) -> None:
        assert editor.made
        services.save_table(member, key, encounter_id, table_id, editor.made, home=str(editor.home.made), shown=shown)

    return editor_page(request, "table", editor, row, save, within=table.encounter.name, back=_way_back(request, table))


def _homes(table: Table, names: Names) -> dict[str, str]:
    """Return the labels of all that a table can belong to."""
    homes = {services.CAMPAIGN: "The whole campaign"}
    if table.between_fights:
        return homes
    adventure = table.encounter.adventure
    return {**homes, services.ENCOUNTER: str(adventure or table.encounter), **names.places}


def _home_of(row: PreparedTable, homes: dict[str, str]) -> str:
    if str(row.place_id) in homes:
        return str(row.place_id)
    return services.ENCOUNTER if row.encounter_id else services.CAMPAIGN


@campaign_view("referee", "GET", "POST")
def edit_trigger(
    request: HttpRequest, member: Member, encounter_id: UUID, trigger_id: UUID | None = None
) -> HttpResponse:
    """Write a new trigger, which `?place=` sets at a place, or edit one."""
    table = Table.of(member, encounter_id)
    row, names = services.access_trigger(table.encounter, trigger_id) if trigger_id else None, names_at(table)
    editor = TriggerEditor(names, post_data(request), row.read() if row else _blank_trigger(request, names))

    def save(key: UUID, shown: str) -> None:
        assert editor.made
        services.save_trigger(member, key, encounter_id, trigger_id, editor.made, shown=shown)

    return editor_page(
        request, "trigger", editor, row, save, within=table.encounter.name, back=_way_back(request, table)
    )


def _blank_trigger(request: HttpRequest, names: Names) -> Trigger:
    """Return the trigger that a new one starts as. The address may name a trap, a door, a line or a place."""
    if (trap := request.GET.get("springs", "")) in names.traps:
        return Trigger(When("springs", subject=trap), (Harm(hazard="strike"),), by_itself=True)
    if (door := request.GET.get("opens", "")) in names.doors:
        return Trigger(When("opens", subject=door), by_itself=True)
    if "talked" in request.GET:
        return Trigger(When("talked"), by_itself=True)
    place = request.GET.get("place", "")
    return Trigger(When("enters", place if place in names.places else "") if names.places else When("move"))


def editor_page(
    request: HttpRequest,
    noun: str,
    editor: Editor,
    row: services.Prepared | DatedEvent | None,
    save: Callable[[UUID, str], None],
    *,
    within: str,
    back: str,
) -> HttpResponse:
    """Save what an editor holds, or draw it: as a page, or after a change only the part that follows the answers."""
    version, problem = request.POST.get("version", services.version_of(row)), ""
    if "save" not in request.POST:
        editor.forgive_blanks()
    elif not editor.is_valid():
        problem = "Something below needs putting right."
    else:
        try:
            save(request_key(request), version)
        except Refusal as refusal:
            problem = refusal.message
            if isinstance(refusal, services.ChangedMeanwhile):
                version = services.version_of(row)
        else:
            return redirect(back)
    context: dict[str, Any] = {"editor": editor, "fields": f"encounters/effects/{noun}_fields.html"}
    if request.method == "POST" and "save" not in request.POST:
        return render(request, "encounters/effects/editing.html", context)
    context |= {"noun": noun, "row": row, "within": within, "version": version}
    return form_page(request, "encounters/effects/editor.html", context | {"back": back, "problem": problem})


def _way_back(request: HttpRequest, table: Table) -> str:
    """Return the page of the place that `?place=` names, or the board if it led here, or else the encounter's list."""
    if request.GET.keys() & {"springs", "opens", "board"}:
        if table.encounter.state == State.PREPARING:
            return reverse("board", args=[table.campaign.pk, table.encounter.pk])
        return table.encounter.get_absolute_url()
    if (place_id := request.GET.get("place", "")) in names_at(table).places:
        return table.encounter.places.get(pk=place_id).get_absolute_url()
    return reverse("effects", args=[table.campaign.pk, table.encounter.pk])


@campaign_view("referee", "POST")
def delete(
    request: HttpRequest,
    member: Member,
    encounter_id: UUID,
    table_id: UUID | None = None,
    trigger_id: UUID | None = None,
) -> HttpResponse:
    """Delete a table or a trigger, or bring it back."""
    step, row_id = request.POST.get("step"), table_id or trigger_id
    if step not in ("delete", "bring_back") or row_id is None:
        raise NotFound
    model = PreparedTable if table_id else PreparedTrigger
    services.set_deleted(member, request_key(request), encounter_id, model, row_id, step == "delete")
    return HttpResponseClientRedirect(reverse("effects", args=[member.campaign_id, encounter_id]))

"""What the database holds, in a form that can be compared."""

import msgspec
from django.db import connection
from django.db.models import JSONField

from campaigns.database.json_values import as_json
from campaigns.journal.models import JournalPage
from campaigns.models import Campaign, Entry, Invitation, Member
from campaigns.travel.models import Location
from characters.models import Artefact, Character, Deal, Hire, Item, Merchant, Party, Proposal, Ware
from characters.plans.models import Plan
from encounters.models import Adventure, Drawing, Encounter, Figure, Place, Side, UnfinishedThrow
from encounters.travel.models import TravelProposal, Way

GAME = (Campaign, Party, Character, Proposal, Encounter, Side, Figure, Artefact, Merchant, Ware, Deal, Hire)
GAME += (Plan, Adventure, Place)
GAME += (Location, Way, TravelProposal)


def _read(models):
    """Each model's rows, as JSON. Tests ask at every step, and the ORM would take several times as long."""
    found = {}
    with connection.cursor() as cursor:
        cursor.execute("; ".join(f"SELECT * FROM {model._meta.db_table}" for model in models))
        for model in models:
            columns = [each.name for each in cursor.description]
            rows = [dict(zip(columns, row, strict=True)) for row in cursor.fetchall()]
            encoded = [each.column for each in model._meta.concrete_fields if isinstance(each, JSONField)]
            for row in rows:
                row.update({name: msgspec.Raw(row[name]) for name in encoded if row[name] is not None})
            found[model] = as_json(rows)
            cursor.nextset()
    return found


def _by_id(rows):
    return {str(row["id"]): row for row in rows}


def game_state():
    """All that the log can change: by store, subject and field."""
    rows = _read((*GAME, Drawing, Item))
    state = {model._meta.model_name: _by_id(rows[model]) for model in GAME}
    for encounter in state["encounter"].values():
        del encounter["drawing_edits"]
    state["drawing"] = {
        (row["encounter_id"], row["key"]): {"layer": row["layer"], "feature": row["feature"]} for row in rows[Drawing]
    }
    for store in ("kit", "stowed"):
        items = [row for row in rows[Item] if row["stowed"] == (store == "stowed")]
        state[store] = {(row["owner_id"] or row["party_id"], row["name"]): row["count"] for row in items}
    return state


def everything_stored():
    rows = _read((JournalPage, Invitation, UnfinishedThrow))
    return game_state() | {
        "members": set(Member.objects.values_list("pk", "role", "removed_at")),
        "pages": _by_id(rows[JournalPage]),
        "invitations": _by_id(rows[Invitation]),
        "throws": _by_id(rows[UnfinishedThrow]),
        "entries": set(Entry.objects.values_list("pk", "undone")),
    }


def fingerprint():
    """Changes with any row of the tables that `everything_stored` reads. Quick enough to follow every request."""
    models = (*GAME, Drawing, Item, Member, JournalPage, Invitation, UnfinishedThrow)
    parts = [f"SELECT sum(hashtextextended(t::text, 0)) FROM {model._meta.db_table} t" for model in models]
    parts.append(f"SELECT sum(hashtextextended((id, undone)::text, 0)) FROM {Entry._meta.db_table}")
    with connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(f"({each})" for each in parts))
        return dict(zip((model.__name__ for model in (*models, Entry)), cursor.fetchone(), strict=True))


def last_entry(**filters):
    return Entry.objects.filter(**filters).latest("id")


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def drawings_of(encounter):
    """As they are stored, the lowest first."""
    return list(Drawing.objects.filter(encounter=encounter).order_by("layer").values_list("feature", flat=True))

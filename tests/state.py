"""What the database holds, in a form that can be compared."""

from django.db import connection

from campaigns.database.json_values import as_json
from campaigns.journal.models import JournalPage
from campaigns.models import Campaign, Entry, Invitation, Member
from characters.models import Artefact, Character, Deal, Hire, Item, Merchant, Party, Proposal, Ware
from encounters.models import Adventure, Drawing, Encounter, Figure, Place, Side, UnfinishedThrow

GAME = (Campaign, Party, Character, Proposal, Encounter, Side, Figure, Artefact, Merchant, Ware, Deal, Hire)
GAME += (Adventure, Place)


def _rows(model):
    return {str(row["id"]): as_json(row) for row in model.objects.values()}


def game_state():
    """All that the log can change: by store, subject and field."""
    state = {model._meta.model_name: _rows(model) for model in GAME}
    for encounter in state["encounter"].values():
        del encounter["drawing_edits"]
    state["drawing"] = {
        (str(row.encounter_id), row.key): {"layer": row.layer, "feature": row.feature} for row in Drawing.objects.all()
    }
    for store in ("kit", "stowed"):
        items = Item.objects.filter(stowed=store == "stowed")
        state[store] = {(str(item.owner_id or item.party_id), item.name): item.count for item in items}
    return state


def everything_stored():
    return game_state() | {
        "members": set(Member.objects.values_list("pk", "role", "removed_at")),
        "pages": _rows(JournalPage),
        "invitations": _rows(Invitation),
        "throws": _rows(UnfinishedThrow),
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

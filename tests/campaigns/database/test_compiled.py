"""A compiled query gives what the ORM gives, or is refused, and leaves its connection as it found it."""

import pkgutil
from contextlib import nullcontext
from datetime import timedelta
from importlib import import_module
from inspect import signature
from itertools import product

import pytest
from django.contrib.sessions.models import Session
from django.db import DataError, connection, transaction
from django.db.models import Count, F, Model
from django.db.transaction import TransactionManagementError
from django.utils import timezone

from campaigns.database.compiled import CannotCompile, Compiled
from campaigns.live.models import OpenPage
from campaigns.models import Campaign, Entry, Member, Picture
from tests import factories
from tests.morval_site.exchange.played import played_sample

APPS = ("campaigns", "characters", "encounters", "morval_site")


class Several(list):
    """A list that the ORM can take where a query calls `Slot.among`."""

    def among(self, column_type):
        return list(self)


def queries_of_the_product():
    for app in APPS:
        for module in pkgutil.walk_packages(import_module(app).__path__, f"{app}."):
            if "Compiled" in module.module_finder.find_spec(module.name).loader.get_source(module.name):
                import_module(module.name)
    return [query for query in Compiled.instances if query.build.__module__.partition(".")[0] in APPS]


def arguments_to_try(campaign, model):
    """The values for a query's parameter, by its name. A query with a parameter of a new name needs a line here."""
    entry = campaign.entries.latest("id")
    encounter_ids = list(campaign.encounters.values_list("pk", flat=True))
    member_ids = list(campaign.members.values_list("pk", flat=True))
    all_keys = Several(model._default_manager.values_list("pk", flat=True))
    an_hour_ago = timezone.now() - timedelta(hours=1)
    return {
        "campaign_id": [campaign.pk],
        "user_id": [entry.author.user_id],
        "member_id": member_ids,
        "author_id": member_ids,
        "encounter_id": encounter_ids,
        "place": encounter_ids,
        "character_id": list(campaign.characters.values_list("pk", flat=True)),
        "owner_ids": [Several(campaign.characters.values_list("pk", flat=True))],
        "ids": [all_keys],
        "keys": [all_keys],
        "key": [entry.key],
        "picture_id": list(campaign.pictures.values_list("pk", flat=True)),
        "level": [0, 1],
        "column": [0],
        "row": [0],
        "move": [1, 2],
        "cursor": [0, entry.pk - 3],
        "since": [an_hour_ago],
        "now": [an_hour_ago],
    }


def described(row):
    """All that a row holds: each value with its type, and the same for each related object that came with it."""
    if not isinstance(row, Model):
        return row and [(type(value), value) for value in row]
    return {
        "model": type(row),
        "state": (row._state.adding, row._state.db),
        "fields": {name: (type(value), value) for name, value in vars(row).items() if name != "_state"},
        "related": {name: described(related) for name, related in row._state.fields_cache.items()},
    }


def test_every_compiled_query_gives_the_rows_that_the_orm_does(db):
    campaign = played_sample(factories.UserFactory(), factories.UserFactory())
    OpenPage.objects.create(campaign_id=campaign.pk, member_id=campaign.members.first().pk, request=1, asked=b"\0")
    campaign.pictures.first().tiles.create(level=0, column=0, row=0, content=b"tile", separable=b"copy")
    Session.objects.create(session_key="one", session_data="data", expire_date=timezone.now())
    for encounter in campaign.encounters.all():
        encounter.unfinished_moves.create(author=campaign.members.first(), move=1, lineup={})
    queries = queries_of_the_product()

    for query in queries:
        with_slots = query.queryset_with_slots()
        name = f"{query.build.__module__}.{query.build.__qualname__} of {with_slots.model.__name__}"
        run = query.tuples if with_slots.query.values_select else query
        choices = arguments_to_try(campaign, with_slots.model)
        compared = 0
        for values in product(*(choices[parameter] for parameter in signature(query.build).parameters)):
            expected = [described(row) for row in query.build(*values)]
            found = [described(row) for row in run(*(list(v) if isinstance(v, Several) else v for v in values))]
            if not with_slots.ordered:
                expected, found = (sorted(rows, key=repr) for rows in (expected, found))
            assert found == expected, name
            compared += len(found)
        assert compared, f"{name} found no row to compare"
    assert {query.build.__module__.partition(".")[0] for query in queries} >= {"campaigns", "characters", "encounters"}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda rows: rows.annotate(entries=Count("entry")), "annotations"),
        (lambda rows: rows.alias(other=F("name")), "annotations"),
        (lambda rows: rows.extra(select={"one": "1"}), "extra"),
        (lambda rows: rows.values("name"), "values_select"),
        (lambda rows: rows.values_list("name"), "values_select"),
        (lambda rows: rows.prefetch_related("entry_set"), "prefetch_related"),
        (lambda rows: rows.defer("name"), "deferred_loading"),
        (lambda rows: rows.only("name"), "deferred_loading"),
        (lambda rows: rows.distinct(), "distinct"),
        (lambda rows: rows.union(Member.objects.all()), "combinator"),
        (lambda rows: rows.using("default"), "_db"),
        (lambda rows: rows.none(), "no row"),
        (lambda rows: Picture.objects.select_related("in_journal"), "backwards"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(campaign, change, named):
    query = Compiled(lambda campaign_id: change(Member.objects.filter(campaign=campaign_id)))

    with pytest.raises(CannotCompile, match=named):
        query(campaign.pk)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda rows: rows, "values_list"),
        (lambda rows: rows.values("kind"), "values_list"),
        (lambda rows: rows.values_list("kind", flat=True), "flat"),
        (lambda rows: rows.values_list("kind", named=True), "named"),
        (lambda rows: rows.values_list(Count("pk")), "annotations"),
        (lambda rows: rows.values_list("kind", "story"), "Entry.story"),
    ],
)
def test_tuples_are_only_of_plain_columns(campaign, change, named):
    query = Compiled(lambda campaign_id: change(Entry.objects.filter(campaign=campaign_id)))

    with pytest.raises(CannotCompile, match=named):
        query.tuples(campaign.pk)


def test_a_model_that_does_something_as_it_is_loaded_is_refused(campaign, monkeypatch):
    monkeypatch.setattr(Campaign, "from_db", classmethod(lambda *args: None))

    with pytest.raises(CannotCompile, match="from_db"):
        Compiled(lambda pk: Campaign.objects.filter(pk=pk))(campaign.pk)


def ask(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("around", [nullcontext, transaction.atomic])
def test_the_generic_plan_is_forced_for_the_compiled_query_alone(campaign, around, django_assert_num_queries):
    query = Compiled(lambda pk: Campaign.objects.filter(pk=pk).exclude(name=around.__name__))

    with around():
        with django_assert_num_queries(1):
            assert query(campaign.pk) == [campaign]
        assert ask("SHOW plan_cache_mode") == ("auto",)
        with pytest.raises(DataError), around():
            query("not an id")
        assert ask("SHOW plan_cache_mode") == ("auto",)

    assert ask("SHOW plan_cache_mode") == ("auto",)
    newest = "SELECT generic_plans, custom_plans FROM pg_prepared_statements ORDER BY prepare_time DESC LIMIT 1"
    assert ask(newest) == (1, 0)


@pytest.mark.django_db(transaction=True)
def test_rows_are_locked_only_within_a_transaction(campaign):
    query = Compiled(lambda pk: Campaign.objects.select_for_update().filter(pk=pk))
    with transaction.atomic():
        assert query(campaign.pk) == [campaign]

    with pytest.raises(TransactionManagementError):
        query(campaign.pk)

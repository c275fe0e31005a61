"""The databases of the tests' own PostgreSQL."""

from uuid import uuid4

import psycopg
from django.apps import apps
from django.db import connection, transaction

MIGRATED = "migrated"  # the template of all that need Morval's tables, since migrating takes seconds


def url_of(cluster_url, name):
    return cluster_url.replace("/morval?", f"/{name}?")


def url_of_test_database(cluster_url):
    return url_of(cluster_url, connection.settings_dict["NAME"])


def new_database(cluster_url, name=None, template="template1"):
    """Returns its URL."""
    name = name or f"new_{uuid4().hex}"
    with psycopg.connect(cluster_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return url_of(cluster_url, name)


@transaction.atomic
def delete_all_rows():
    """Django's flush makes new files for every table, and then the permissions again, which is ten times as slow."""
    models = apps.get_models(include_auto_created=True)
    tables = {model._meta.db_table for model in models} - {"django_content_type", "auth_permission"}
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {', '.join(sorted(tables))}")  # a server may still be answering a closed page
        cursor.execute("; ".join(f"DELETE FROM {table}" for table in tables))

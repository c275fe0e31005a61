"""Rows that were slow to make, kept for the tests that follow."""

import re
from collections import defaultdict
from uuid import uuid4

from django.apps import apps
from django.db import connection, transaction

AN_ID = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
APPS = ("accounts", "campaigns", "characters", "encounters")


class Snapshot:
    def __init__(self):
        self.tables = {}
        with connection.cursor() as cursor:
            for table in (model._meta.db_table for app in APPS for model in apps.get_app_config(app).get_models()):
                with cursor.copy(f"COPY {table} TO STDOUT") as rows:
                    self.tables[table] = b"".join(rows)

    @transaction.atomic
    def load(self):
        """Into empty tables, with new ids, so that nothing that a server remembers of an earlier test applies."""
        ids = defaultdict(lambda: str(uuid4()).encode())
        with connection.cursor() as cursor:
            for table, text in self.tables.items():
                with cursor.copy(f"COPY {table} FROM STDIN") as rows:
                    rows.write(AN_ID.sub(lambda old: ids[old[0]], text))

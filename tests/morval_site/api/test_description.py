"""The OpenAPI document, the page that is made from it, and the API held to it by schemathesis.

For a long run, set MORVAL_API_EXAMPLES to 70 or so.
"""

import os
import re
import socket
from collections import Counter

import hypothesis
import jsonschema_rs
import pytest
from django.db import transaction

from morval_site.api.reference import example_of
from tests.api import Program, operations, site_in_this_transaction
from tests.morval_site.api.test_access import furnished, well_formed

EXAMPLES = int(os.environ.get("MORVAL_API_EXAMPLES", "2"))  # for each operation


def test_anyone_can_read_the_reference_which_needs_nothing_from_elsewhere(signed_out):
    page = signed_out.open(signed_out.open("/api/").location)

    assert page.response["Content-Security-Policy"].startswith("default-src 'self';")
    assert not re.search(r"https?://|<style|style=|<script(?![^>]* src=)", page.html)
    anchors = {each.id for each in page.tree.css("[id]")}
    assert anchors >= operations().keys() | set(re.findall(r'href="#(.*?)"', page.html))


def test_each_schemas_example_is_valid_by_it(signed_out):
    components = signed_out.client.get("/api/openapi.json").json()["components"]
    for name, schema in components["schemas"].items():
        assert schema["description"], name
        jsonschema_rs.validate(schema | {"components": components}, example_of(schema))


@pytest.fixture
def offline(monkeypatch):
    """Python can open no connection. The database's are made by libpq."""

    def refuse(*args, **kwargs):
        pytest.fail(f"a connection was tried: {args}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def test_generated_requests_get_the_answers_that_are_described(referee, settings, offline):
    import schemathesis  # slow to import
    from schemathesis.specs.openapi import checks

    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    player, ids = furnished(referee)
    tokens = hypothesis.strategies.sampled_from([Program(each).token for each in (referee, player)])
    held_to = [
        schemathesis.checks.not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]

    statuses = Counter()

    def fuzz(name, operation):
        cases = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        known = well_formed(name, ids | {"character_id": str(ids["character_id"]), "entry_id": str(ids["entry_id"])})
        real = {each: known[each] for each in known.keys() & {"figure", "figures", "move", "start", "through"}}

        @hypothesis.settings(max_examples=EXAMPLES, suppress_health_check=list(hypothesis.HealthCheck), database=None)
        @hypothesis.given(hypothesis.strategies.one_of(cases), tokens)
        def run(case, token):
            # Made-up ids would get no further than a 404.
            case.path_parameters = {each: str(ids[each]) for each in operations()[name].ids}
            for values in (case.body, case.query):
                if isinstance(values, dict):
                    values.update({each: real[each] for each in real.keys() & values.keys()})
            headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "identity"}
            with transaction.atomic():
                response = case.call_and_validate(headers=headers, checks=held_to)
                statuses[response.status_code] += 1
                transaction.set_rollback(True)

        run()

    with site_in_this_transaction() as site:
        schema = schemathesis.openapi.from_wsgi("/api/openapi.json", site, config=schemathesis.Config())
        for name, each in operations().items():
            fuzz(name, schema[each.path][each.method])

    assert statuses.keys() >= {200, 409, 422}

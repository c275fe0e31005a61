"""Every row, and what has none."""

import re

from django.test import RequestFactory

from rules.registry import RULE_SETS
from tests.api import operations
from tests.bench.wide.rows import actions, api, campaign, characters, exchange, play, preparation, site
from tests.campaigns.test_access import routes


def all_rows(only=""):
    """Those whose names have the pattern `only`."""
    modules = (site, campaign, characters, preparation, play, actions, api, exchange)
    return [row for module in modules for rows in module.ROWS for row in rows if re.search(only, row.name)]


def lacking_rows():
    """Name each method of a route, operation of the API and action of a rule set that nothing times."""
    rows = all_rows()
    wanted = {f"{each.method} api:{name}" for name, each in operations().items()}
    for route, names in routes():
        if route.name not in ("api-gateway", "baseline"):
            wanted |= {f"{method} {route.name}" for method in _methods_of(route.callback, names)}
    wanted |= {f"{rules} {action}" for rules, ruleset in RULE_SETS.items() for action in ruleset.play.actions}
    timed = {f"{row.method} {row.route}" for row in rows} | {f"{row.rules} {row.action}" for row in rows}
    return sorted(wanted - timed)


def _methods_of(view, parameters):
    if hasattr(view, "methods"):
        return view.methods
    if kind := getattr(view, "view_class", None):
        return [each.upper() for each in ("get", "post") if each in kind.http_method_names and hasattr(kind, each)]
    allowed = view(RequestFactory().options("/"), **dict.fromkeys(parameters))["Allow"]
    return [each for each in ("GET", "POST") if each in allowed]

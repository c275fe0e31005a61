"""The JSON API, its personal tokens and its reference page.

`gateway_views.py` checks the token of every request, and passes it to one of the `operations/`. Each of those calls the
services and projections that a page calls, and copies the listed fields of the result into one of the `schemas/`.

django-ninja and pydantic are imported by `routes.py` and what it imports, which the first use of the API loads.
"""

"""The addresses under /api/. All but the first three lead through the gateway to those in `routes.py`."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path, re_path
from django.views.generic import RedirectView

from morval_site.api import views
from morval_site.api.gateway_views import gateway

urlpatterns = [
    path("", login_not_required(RedirectView.as_view(pattern_name="api-reference")), name="api-root"),
    path("docs", views.reference, name="api-reference"),
    path("openapi.json", views.description, name="api-description"),
    re_path("", gateway, name="api-gateway"),
]

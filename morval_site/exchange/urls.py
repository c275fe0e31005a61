"""The addresses for exporting and importing."""

from django.urls import include, path

from morval_site.exchange import views

in_a_campaign = [
    path("export/", views.export_campaign, name="export-campaign"),
    path("export/copy/", views.export_copy, name="export-copy"),
    path("export/types/", views.export_types, name="export-types"),
    path("export/encounters/<uuid:encounter_id>/", views.export_encounter, name="export-encounter"),
    path("export/adventures/<uuid:adventure_id>/", views.export_adventure, name="export-adventure"),
    path("share/", views.share, name="share"),
]

urlpatterns = [
    path("import/", views.import_campaign, name="import-campaign"),
    path("c/<uuid:campaign_id>/", include(in_a_campaign)),
]

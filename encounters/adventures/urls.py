from django.urls import path

from encounters.adventures import party_views, paste_views, place_views, unrefereed_views, views

urlpatterns = [
    path("adventures/<uuid:adventure_id>/", views.adventure, name="adventure"),
    path("adventures/<uuid:adventure_id>/table/", views.table, name="adventure-table"),
    path("adventures/<uuid:adventure_id>/step/", views.take_step, name="adventure-step"),
    path("adventures/<uuid:adventure_id>/reset/", views.reset, name="reset-adventure"),
    path("adventures/<uuid:adventure_id>/no-referee/", unrefereed_views.no_referee, name="no-referee"),
    path("encounters/<uuid:encounter_id>/unrefereed/", unrefereed_views.take_step, name="unrefereed-step"),
    path("adventures/<uuid:adventure_id>/check/", views.check, name="check-adventure"),
    path("adventures/<uuid:adventure_id>/booklet/", views.booklet, name="booklet"),
    path("encounters/<uuid:encounter_id>/places/paste/", paste_views.paste, name="paste-notes"),
    path("places/<uuid:place_id>/", place_views.place, name="place"),
    path("places/<uuid:place_id>/notes/", place_views.notes, name="place-notes"),
    path("places/<uuid:place_id>/edit/", place_views.edit, name="edit-place"),
    path("places/<uuid:place_id>/step/", place_views.take_step, name="place-step"),
    path("handouts/<uuid:page_id>/", place_views.handout, name="handout"),
    path("encounters/<uuid:encounter_id>/places/new/", place_views.new_place, name="new-place"),
    path("encounters/<uuid:encounter_id>/hand-out/", place_views.hand_out, name="hand-out"),
    path("encounters/<uuid:encounter_id>/walk/", party_views.walk, name="walk"),
    path("encounters/<uuid:encounter_id>/exits/<uuid:place_id>/", party_views.take_exit, name="take-exit"),
    path("encounters/<uuid:encounter_id>/party/", party_views.take_step, name="party-step"),
]

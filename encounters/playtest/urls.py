from django.urls import path

from encounters.playtest import views

urlpatterns = [
    path("", views.playtest, name="playtest"),
    path("progress/", views.progress, name="playtest-progress"),
    path("<uuid:rehearsal_id>/heat/<uuid:encounter_id>/", views.heat, name="playtest-heat"),
    path("<uuid:rehearsal_id>/<slug:which>/watch/", views.watch, name="watch-playtest"),
]

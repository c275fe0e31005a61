from django.urls import path

from encounters.persons import views

urlpatterns = [
    path("persons/", views.people, name="persons"),
    path("persons/<uuid:character_id>/", views.person, name="person"),
    path("persons/<uuid:character_id>/edit/", views.edit, name="edit-person"),
    path("persons/<uuid:character_id>/meetings/", views.meetings, name="meetings"),
    path("persons/<uuid:character_id>/cast/", views.cast, name="cast-person"),
    path("encounters/<uuid:encounter_id>/survivors/", views.survivors, name="survivors"),
]

"""The addresses of the calendar, its events, and the passing of time."""

from django.urls import path

from encounters.passing_time import calendar_views, views

urlpatterns = [
    path("calendar/", calendar_views.calendar, name="calendar"),
    path("calendar/pass/", views.advance, name="pass-time"),
    path("calendar/preview/", views.preview, name="time-preview"),
    path("calendar/care/<uuid:character_id>/", views.set_care, name="care"),
    path("calendar/events/new/", calendar_views.edit_event, name="new-event"),
    path("calendar/events/<uuid:event_id>/", calendar_views.edit_event, name="edit-event"),
    path("calendar/events/<uuid:event_id>/delete/", calendar_views.delete_event, name="delete-event"),
]

"""The addresses of a person's notices, which belong to no campaign."""

from django.urls import path

from campaigns.notices import views

urlpatterns = [
    path("", views.notices, name="notices"),
    path("devices/", views.add_device, name="add-device"),
    path("devices/<uuid:device_id>/remove/", views.remove_device, name="remove-device"),
    path("trial/", views.trial, name="trial-notice"),
    path("stop/<uuid:token>/", views.stop, name="stop-notices"),
]

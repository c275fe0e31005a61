from django.urls import path

from encounters.travel import editor_views, views

urlpatterns = [
    path("", views.region, name="region"),
    path("travel/", views.travel, name="travel"),
    path("propose/", views.propose, name="propose-journey"),
    path("picture/", views.picture, name="region-picture"),
    path("picture/edit/", editor_views.edit_picture, name="edit-region-picture"),
    path("places/new/", editor_views.new_place, name="new-location"),
    path("places/<uuid:location_id>/", views.location, name="location"),
    path("places/<uuid:location_id>/edit/", editor_views.edit_place, name="edit-location"),
    path("ways/new/", editor_views.new_way, name="new-way"),
    path("ways/<uuid:way_id>/", editor_views.edit_way, name="way"),
]

from django.urls import path

from encounters.effects import play_views, views

urlpatterns = [
    path("", views.listing, name="effects"),
    path("at-hand/", play_views.at_hand, name="tables-at-hand"),
    path("flag/", play_views.flag, name="flag"),
    path("due/", play_views.fire_due, name="fire-due"),
    path("tables/new/", views.edit_table, name="new-throw-table"),
    path("tables/<uuid:table_id>/", views.edit_table, name="edit-throw-table"),
    path("tables/<uuid:table_id>/delete/", views.delete, name="delete-throw-table"),
    path("tables/<uuid:table_id>/throw/", play_views.throw, name="throw-on-table"),
    path("triggers/new/", views.edit_trigger, name="new-trigger"),
    path("triggers/<uuid:trigger_id>/", views.edit_trigger, name="edit-trigger"),
    path("triggers/<uuid:trigger_id>/delete/", views.delete, name="delete-trigger"),
    path("triggers/<uuid:trigger_id>/fire/", play_views.fire, name="fire-trigger"),
    path("triggers/<uuid:trigger_id>/arm/", play_views.arm, name="arm-trigger"),
]

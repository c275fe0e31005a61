"""The addresses of campaigns, their people, rules, calendar and journal."""

from django.urls import URLPattern, URLResolver, include, path, re_path

from campaigns import views
from campaigns.calendar import views as calendar
from campaigns.house import views as house
from campaigns.live import redrawing
from campaigns.log import views as log
from campaigns.people import views as people
from campaigns.web import commands

in_a_campaign: list[URLPattern | URLResolver] = [
    path("settings/", views.campaign_settings, name="settings"),
    path("delete/", views.delete, name="delete-campaign"),
    path("changes/stream/", redrawing.stream, name="changes-stream"),
    path("look/", people.look, name="look"),
    path("leave/", people.leave, name="leave"),
    path("rules/", house.reference, name="reference"),
    path("rules/house/", house.house_rules, name="house-rules"),
    path("rules/house/<slug:section>/", house.amend, name="amend"),
    path("rules/house/<slug:section>/<slug:key>/", house.amend, name="amend"),
    path("rules/<slug:key>/", house.topic, name="topic"),
    path("next-session/", calendar.next_session, name="next-session"),
    path("journal/", include("campaigns.journal.urls")),
    path("people/", people.people, name="people"),
    path("people/<uuid:member_id>/", people.change_member, name="change-member"),
    path("invitations/", people.invite, name="invite"),
    path("invitations/<uuid:invitation_id>/revoke/", people.revoke, name="revoke"),
    path("log/<uuid:entry_id>/undo/", log.undo, name="undo"),
    path("log/<uuid:entry_id>/redo/", log.redo, name="redo"),
]

urlpatterns = [
    path("", views.campaigns, name="campaigns"),
    path("landed/", commands.landed, name="landed"),
    path("deleted/<uuid:deleted_id>/restore/", views.restore, name="restore-campaign"),
    re_path(r"^join/(?P<token>[\w-]+)/$", people.join, name="join"),
    path("c/<uuid:campaign_id>/", include(in_a_campaign)),
]

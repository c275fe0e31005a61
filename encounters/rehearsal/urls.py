from django.urls import path

from encounters.rehearsal import views

urlpatterns = [
    path("", views.rehearsal, name="rehearsal"),
    path("start/", views.start, name="rehearse"),
    path("balance/", views.balance, name="balance"),
    path("progress/", views.progress, name="rehearsal-progress"),
    path("<uuid:rehearsal_id>/use/<int:number>/", views.use_number, name="use-number"),
    path("<uuid:rehearsal_id>/heat/", views.heat, name="rehearsal-heat"),
    path("<uuid:rehearsal_id>/<slug:which>/watch/", views.watch, name="watch-rehearsal"),
    path("<uuid:rehearsal_id>/<slug:which>/", views.run, name="rehearsed-fight"),
]

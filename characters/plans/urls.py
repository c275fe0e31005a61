from django.urls import path

from characters.plans import views

urlpatterns = [
    path("", views.plans, name="plans"),
    path("reports/", views.reports, name="reports"),
    path("approve/", views.approve, name="approve-plans"),
    path("<uuid:character_id>/new/", views.new_plan, name="new-plan"),
    path("<uuid:character_id>/<uuid:plan_id>/", views.plan_step, name="plan-step"),
    path("<uuid:character_id>/<uuid:plan_id>/decide/", views.decide, name="decide-plan"),
]

from django.urls import path

from characters.quests import views

urlpatterns = [
    path("steps/", views.steps, name="quest-steps"),
    path("state/", views.state, name="quest-state"),
    path("reward/", views.reward, name="quest-reward"),
    path("reward/give/", views.give, name="give-reward"),
]

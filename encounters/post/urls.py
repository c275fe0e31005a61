from django.urls import path

from encounters.post import views

urlpatterns = [
    path("turn/", views.your_turn, name="your-turn"),
]

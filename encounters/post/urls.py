from django.urls import path

from encounters.post import views

urlpatterns = [
    path("adventures/<uuid:adventure_id>/pace/", views.adventure_pace, name="adventure-pace"),
    path("encounters/<uuid:encounter_id>/pace/", views.pace, name="pace"),
    path("encounters/<uuid:encounter_id>/done/", views.done, name="done"),
    path("encounters/<uuid:encounter_id>/turn/", views.your_turn, name="your-turn"),
]

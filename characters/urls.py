from django.urls import path

from characters import views
from characters.belongings import views as belongings
from characters.cards import views as cards

urlpatterns = [
    path("characters/", views.characters, name="characters"),
    path("characters/new/", cards.new_card, name="new-card"),
    path("characters/paste/", cards.paste, name="paste"),
    path("characters/ready-made/", cards.ready_made, name="ready-made"),
    path("characters/<uuid:character_id>/", views.character, name="character"),
    path("characters/<uuid:character_id>/edit/", cards.edit, name="edit-card"),
    path("characters/<uuid:character_id>/kit/", belongings.kit, name="kit"),
    path("characters/<uuid:character_id>/purse/", belongings.purse, name="purse"),
    path("characters/<uuid:character_id>/assign/", views.assign, name="assign"),
    path("characters/<uuid:character_id>/archive/", views.archive, name="archive"),
    path("requests/<uuid:proposal_id>/", views.proposal, name="proposal"),
    path("types/", views.types, name="types"),
    path("parties/new/", views.party, name="new-party"),
    path("parties/<uuid:party_id>/", views.party, name="party"),
]

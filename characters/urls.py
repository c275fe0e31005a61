from django.urls import include, path

from characters import views
from characters.cards import editor, importing
from characters.parties import views as parties

urlpatterns = [
    path("characters/", views.characters, name="characters"),
    path("characters/new/", editor.new_card, name="new-card"),
    path("characters/paste/", importing.paste, name="paste"),
    path("characters/ready-made/", importing.ready_made, name="ready-made"),
    path("characters/<uuid:character_id>/", views.character, name="character"),
    path("characters/<uuid:character_id>/edit/", editor.edit, name="edit-card"),
    path("", include("characters.belongings.urls")),
    path("market/", include("characters.market.urls")),
    path("characters/<uuid:character_id>/assign/", views.assign, name="assign"),
    path("characters/<uuid:character_id>/archive/", views.archive, name="archive"),
    path("requests/<uuid:proposal_id>/", views.proposal, name="proposal"),
    path("types/", views.types, name="types"),
    path("parties/new/", parties.party, name="new-party"),
    path("parties/<uuid:party_id>/", parties.party, name="party"),
]

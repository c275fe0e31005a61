from django.urls import include, path

from characters.advancement import views as advancement
from characters.cards import editor_views, import_views
from characters.pages import character_views

urlpatterns = [
    path("characters/", character_views.characters, name="characters"),
    path("characters/new/", editor_views.new_card, name="new-card"),
    path("characters/guided/", editor_views.guided, name="guided-card"),
    path("characters/paste/", import_views.paste, name="paste"),
    path("characters/ready-made/", import_views.ready_made, name="ready-made"),
    path("characters/<uuid:character_id>/", character_views.character, name="character"),
    path("characters/<uuid:character_id>/edit/", editor_views.edit, name="edit-card"),
    path("", include("characters.pages.belongings_urls")),
    path("market/", include("characters.market.urls")),
    path("characters/<uuid:character_id>/assign/", character_views.assign, name="assign"),
    path("characters/<uuid:character_id>/archive/", character_views.archive, name="archive"),
    path("characters/<uuid:character_id>/admit/", character_views.admit, name="admit"),
    path("characters/<uuid:character_id>/copy/", editor_views.copy, name="copy-card"),
    path("characters/<uuid:character_id>/hand-over/", character_views.hand_over, name="hand-over"),
    path("characters/<uuid:character_id>/notes/", character_views.private_notes, name="private-notes"),
    path("characters/<uuid:character_id>/orders/", character_views.standing_orders, name="standing-orders"),
    path("characters/<uuid:character_id>/portrait/", character_views.portrait, name="portrait"),
    path("characters/<uuid:character_id>/history/<uuid:entry_id>/revert/", character_views.revert, name="revert"),
    path("", include("characters.printing.urls")),
    path("characters/<uuid:character_id>/advance/", advancement.advance, name="advance"),
    path("award/", advancement.award, name="award"),
    path("quests/<uuid:page_id>/", include("characters.quests.urls")),
    path("plans/", include("characters.plans.urls")),
    path("requests/<uuid:proposal_id>/", character_views.proposal, name="proposal"),
    path("types/", character_views.types, name="types"),
    path("parties/", include("characters.parties.urls")),
]

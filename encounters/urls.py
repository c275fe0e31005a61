from django.urls import URLPattern, URLResolver, include, path

from encounters import views
from encounters.board import editor_views, map_views, moving_views, revealing_views
from encounters.board import views as board
from encounters.board.in_sight_views import in_sight
from encounters.board.pointing_views import point
from encounters.foes import views as foes
from encounters.foes.briefing_views import orders
from encounters.loot.views import loot_page
from encounters.prepare import printing_views
from encounters.prepare import views as prepare
from encounters.recap import views as recap
from encounters.replay import views as replay
from encounters.table import button_views, log_views, overrule_views
from encounters.table import views as play
from encounters.table.deed_views import deeds
from encounters.table.panel.views import action_panel

in_an_encounter: list[URLPattern | URLResolver] = [
    path("", play.table, name="table"),
    path("stream/", play.stream, name="table-stream"),
    path("log/", log_views.earlier, name="earlier"),
    path("log/filters/", log_views.filters, name="log-filters"),
    path("chat/", log_views.chat, name="chat"),
    path("panel/", action_panel, name="panel"),
    path("end-move/", foes.end_move, name="end-move"),
    path("orders/", orders, name="orders"),
    path("foes/", foes.plan, name="plan"),
    path("foes/own/", foes.play_own, name="play-own"),
    path("foes/switch/", foes.switch, name="foes-switch"),
    path("selected/", button_views.change_selected, name="change-selected"),
    path("due/", button_views.settle, name="settle"),
    path("due/odds/", button_views.due_odds, name="due-odds"),
    path("throws/<uuid:throw_id>/", button_views.give_die, name="give-die"),
    path("recap/", recap.recap, name="recap"),
    path("recap/note/", recap.session_note, name="session-note"),
    path("loot/", loot_page, name="loot"),
    path("step/", views.take_step, name="encounter-step"),
    path("print/", printing_views.cards, name="print-encounter"),
    path("board/", editor_views.board, name="board"),
    path("board/stream/", editor_views.stream, name="board-stream"),
    path("board/draw/", editor_views.draw, name="draw"),
    path("board/features/<uuid:feature_id>/", editor_views.feature, name="feature"),
    path("board/undo/", editor_views.turn_back, {"direction": "undo"}, name="board-undo"),
    path("board/redo/", editor_views.turn_back, {"direction": "redo"}, name="board-redo"),
    path("board/features/<uuid:feature_id>/reveal/", revealing_views.reveal, name="reveal"),
    path("board/light/", revealing_views.switch, name="board-light"),
    path("board/gaps/", editor_views.close_gaps, name="close-gaps"),
    path("board/set-out/", editor_views.set_out, name="set-out"),
    path("board/move/", moving_views.move, name="move-figure"),
    path("board/deeds/", deeds, name="deeds"),
    path("board/doors/<uuid:feature_id>/", moving_views.door, name="door"),
    path("board/map/", map_views.tile, name="map"),
    path("board/map/file/", map_views.map_file, name="map-file"),
    path("board/scale/", map_views.scale, name="board-scale"),
    path("board/portraits/<uuid:figure_id>/", board.portrait, name="token-portrait"),
    path("board/in-sight/", in_sight, name="in-sight"),
    path("board/point/", point, name="point"),
    path("screen/", board.shared_screen, name="shared-screen"),
    path("screen/stream/", board.shared_stream, name="shared-stream"),
    path("replay/", replay.replay, name="replay"),
    path("prepare/", prepare.prepare, name="prepare"),
    path("effects/", include("encounters.effects.urls")),
    path("rehearsal/", include("encounters.rehearsal.urls")),
    path("sides/new/", prepare.side, name="new-side"),
    path("sides/<uuid:side_id>/", prepare.side, name="side"),
    path("sides/<uuid:side_id>/figures/", prepare.add_figures, name="add-figures"),
    path("figures/<uuid:figure_id>/", prepare.figure, name="figure"),
]

urlpatterns = [
    path("encounters/", views.encounters, name="encounters"),
    path("encounters/<uuid:encounter_id>/", include(in_an_encounter)),
    path("", include("encounters.adventures.urls")),
    path("", include("encounters.post.urls")),
    path("adventures/<uuid:adventure_id>/playtest/", include("encounters.playtest.urls")),
    path("", include("encounters.passing_time.urls")),
    path("", include("encounters.persons.urls")),
    path("region/", include("encounters.travel.urls")),
    path("between-fights/", play.between_fights, name="between-fights"),
    path("hearers/", log_views.hearers, name="hearers"),
    path("log/<uuid:entry_id>/overrule/", overrule_views.overrule, name="overrule"),
]

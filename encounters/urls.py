from django.urls import URLPattern, URLResolver, include, path

from encounters import loot, passing_time, printing, views
from encounters.play import controls
from encounters.play import views as play
from encounters.prepare import views as prepare
from encounters.recap import views as recap

in_an_encounter: list[URLPattern | URLResolver] = [
    path("", play.table, name="table"),
    path("stream/", play.stream, name="table-stream"),
    path("log/", play.earlier, name="earlier"),
    path("chat/", play.chat, name="chat"),
    path("panel/", play.action_panel, name="panel"),
    path("end-move/", controls.end_move, name="end-move"),
    path("due/", controls.settle, name="settle"),
    path("due/odds/", controls.due_odds, name="due-odds"),
    path("throws/<uuid:throw_id>/", controls.give_die, name="give-die"),
    path("recap/", recap.recap, name="recap"),
    path("recap/note/", recap.session_note, name="session-note"),
    path("loot/", loot.loot_page, name="loot"),
    path("step/", views.take_step, name="encounter-step"),
    path("print/", printing.cards, name="print-encounter"),
    path("prepare/", prepare.prepare, name="prepare"),
    path("rehearsal/", include("encounters.rehearsal.urls")),
    path("sides/new/", prepare.side, name="new-side"),
    path("sides/<uuid:side_id>/", prepare.side, name="side"),
    path("sides/<uuid:side_id>/figures/", prepare.add_figures, name="add-figures"),
    path("figures/<uuid:figure_id>/", prepare.figure, name="figure"),
]

urlpatterns = [
    path("encounters/", views.encounters, name="encounters"),
    path("encounters/<uuid:encounter_id>/", include(in_an_encounter)),
    path("calendar/pass/", passing_time.advance, name="pass-time"),
    path("between-fights/", play.between_fights, name="between-fights"),
    path("log/<uuid:entry_id>/overrule/", controls.overrule, name="overrule"),
]

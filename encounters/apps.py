"""Registers the encounters' stores, hook and undo check with the campaign log."""

from importlib import import_module
from operator import attrgetter

from django.apps import AppConfig

from rules.board.state import Board
from rules.engine.briefs import Brief, Mind
from rules.engine.progress import Progress


class EncountersConfig(AppConfig):
    name = "encounters"

    # The modules that declare an `EntryKind`.
    entry_writers = (
        "encounters.board.doors",
        "encounters.board.moving",
        "encounters.foes.playing",
        "encounters.loot.services",
        "encounters.persons.services",
        "encounters.passing_time.care",
        "encounters.passing_time.events",
        "encounters.play.done",
        "encounters.play.exits",
        "encounters.play.handouts",
        "encounters.play.holding",
        "encounters.play.other_fights",
        "encounters.play.outcomes",
        "encounters.play.real_dice",
        "encounters.play.starting",
        "encounters.play.taking_back",
        "encounters.post.services",
        "encounters.services",
        "encounters.state.arrangement",
        "encounters.travel.editing",
        "encounters.travel.proposals",
        "encounters.travel.wayfaring",
    )

    def ready(self) -> None:
        from campaigns.journal.links import register_linkers, register_targets
        from campaigns.log.changes import RowStore, register_store
        from campaigns.log.recording import register_hook, register_listener, register_sequel
        from campaigns.log.undoing import register_dependents, register_undo_check
        from campaigns.notices.kinds import Kind, register_writer
        from campaigns.notices.requests import RequestType, register_request_type
        from campaigns.search.sources import register_source
        from characters.access import register_respite
        from characters.healing.spans import register_spans
        from encounters.adventures import party, writing
        from encounters.adventures.errands import finish_request
        from encounters.adventures.running import run_adventures
        from encounters.discord.posting import wake_hook
        from encounters.foes.services import play_on
        from encounters.models import Adventure, Encounter, Figure, Place, PreparedTable, PreparedTrigger, Side
        from encounters.passing_time.events import Almanac
        from encounters.passing_time.models import DatedEvent
        from encounters.passing_time.payroll import Payroll
        from encounters.passing_time.planning import PlanKeeper
        from encounters.persons.access import link_targets
        from encounters.persons.models import Meeting, Person
        from encounters.persons.naming import check_namings
        from encounters.play.dealing import charge_for_dealing
        from encounters.play.dependents import dependents
        from encounters.play.timekeepers import register_timekeeper
        from encounters.play.triggers import watch_for_triggers
        from encounters.post.awaited import turn_message
        from encounters.post.waiting import keep_tables_waiting
        from encounters.state import drawings
        from encounters.state.drawing_store import DrawingStore
        from encounters.travel import links as region_links
        from encounters.travel.models import TravelProposal, Way
        from encounters.travel.wayfaring import Wayfarer, spans_of_the_party

        for module in self.entry_writers:
            import_module(module)
        progress = {"progress": lambda ruleset: Progress}
        register_store(
            "encounter",
            RowStore(Encounter, ground=attrgetter("stored.ground"), board=lambda ruleset: Board, **progress),
        )
        register_store(drawings.STORE, DrawingStore())
        register_store("side", RowStore(Side, state=attrgetter("stored.side_state")))
        register_store(
            "figure",
            RowStore(
                Figure, stance=attrgetter("stored.stance"), brief=lambda ruleset: Brief, mind=lambda ruleset: Mind
            ),
        )
        register_store("adventure", RowStore(Adventure, **progress))
        register_store("preparedtable", RowStore(PreparedTable))
        register_store("preparedtrigger", RowStore(PreparedTrigger))
        register_store("person", RowStore(Person))
        register_store("meeting", RowStore(Meeting))
        register_store("datedevent", RowStore(DatedEvent))
        register_store("place", RowStore(Place))
        register_store("way", RowStore(Way))
        register_store("travelproposal", RowStore(TravelProposal))
        register_hook(charge_for_dealing)
        register_sequel(play_on)
        register_hook(watch_for_triggers)
        register_listener(wake_hook)
        register_request_type(RequestType(TravelProposal, "waiting", True, "author_id"))
        register_dependents(dependents)
        register_timekeeper(Payroll)
        register_timekeeper(PlanKeeper)
        register_timekeeper(Wayfarer)
        register_spans(spans_of_the_party)
        register_targets(region_links.link_targets)
        register_linkers(region_links.places_with_page)
        register_source("The region", region_links.search_region, order=17)
        register_timekeeper(Almanac)
        register_targets(writing.link_targets)
        register_targets(link_targets)
        register_undo_check(check_namings)
        register_linkers(writing.backlinks)
        register_respite(party.is_at_ease)
        register_sequel(finish_request)  # after the others, which may set triggers off
        register_sequel(run_adventures)
        register_sequel(keep_tables_waiting)
        register_writer(Kind.TURN, turn_message)

"""Registers this app's stores, hooks and undo checks with the log, and its link targets with the journal."""

from importlib import import_module
from operator import attrgetter
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_save

from rules.engine.briefs import Brief


class CharactersConfig(AppConfig):
    name = "characters"

    # The modules that declare an `EntryKind`.
    entry_writers = (
        "characters.advancement.services",
        "characters.amendments.services",
        "characters.belongings.artefacts",
        "characters.cards.services",
        "characters.goods.holders",
        "characters.goods.transfers",
        "characters.market.baskets",
        "characters.market.deals",
        "characters.market.hiring",
        "characters.market.merchants",
        "characters.parties.services",
        "characters.personal",
        "characters.plans.reports",
        "characters.plans.services",
        "characters.quests.services",
        "characters.services",
        "characters.standing_orders",
    )

    def ready(self) -> None:
        from campaigns.journal.links import register_targets
        from campaigns.journal.models import Kind
        from campaigns.journal.panels import register_panel
        from campaigns.log.changes import RowStore, register_store
        from campaigns.log.recording import register_hook, register_listener
        from campaigns.log.undoing import register_dependents, register_undo_check
        from campaigns.notices.requests import RequestType, register_request_type
        from characters import journal_links, undo_checks
        from characters.belongings.renaming import follow_renamed_items
        from characters.cards.follow_tables import follow_amended_tables
        from characters.goods.looted_arms import remove_looted_arms
        from characters.goods.store import KitStore
        from characters.healing.spans import register_plans
        from characters.market.wages import pay_wages_again
        from characters.models import Artefact, Character, Deal, Hire, Merchant, Party, Proposal, Ware
        from characters.plans.interrupting import interrupt_plans
        from characters.plans.models import Plan
        from characters.plans.planner import planned_spans
        from characters.plans.reports import tell_players
        from characters.quests.models import Quest
        from characters.quests.showing import show_quest

        for module in self.entry_writers:
            import_module(module)
        register_store("party", RowStore(Party))
        register_store(
            "character",
            RowStore(
                Character,
                card=attrgetter("stored.card"),
                status=attrgetter("stored.status"),
                standing_orders=lambda ruleset: Brief,
            ),
        )
        register_store("proposal", RowStore(Proposal))
        register_targets(journal_links.link_targets)
        register_panel(Kind.QUEST, show_quest)
        pre_save.connect(journal_links.keep_links_on_rename, sender=Character)
        register_store("kit", KitStore(stowed=False))
        register_store("stowed", KitStore(stowed=True))
        for model in (Artefact, Merchant, Ware, Deal, Hire, Plan, Quest):
            register_store(model.__name__.lower(), RowStore(model))
        register_hook(pay_wages_again)
        register_hook(follow_renamed_items)
        register_hook(follow_amended_tables)
        register_hook(remove_looted_arms)
        register_hook(interrupt_plans)
        register_listener(tell_players)
        register_plans(planned_spans)
        register_dependents(undo_checks.arms_of_edits)
        register_undo_check(undo_checks.check_hirings)
        register_undo_check(undo_checks.check_arms)
        register_undo_check(undo_checks.check_points)
        register_request_type(RequestType(Proposal, "state", "waiting", "author_id", page_of="character"))
        register_request_type(RequestType(Character, "applying", True, "controller_id"))
        post_save.connect(_make_first_party, sender="campaigns.Campaign")


def _make_first_party(instance: Any, created: bool, raw: bool, **kwargs: Any) -> None:
    """Give a new campaign a party that its players can see."""
    if created and not raw:
        instance.parties.create(name="The party", open_to_players=True)

"""Connects this app to the log and the queue when Django starts."""

from importlib import import_module

from django.apps import AppConfig
from django_tasks.signals import task_enqueued


class CampaignsConfig(AppConfig):
    name = "campaigns"

    # The modules that declare an `EntryKind`.
    entry_writers = (
        "campaigns.calendar.services",
        "campaigns.house.services",
        "campaigns.journal.services",
        "campaigns.log.imported",
        "campaigns.log.talk",
        "campaigns.log.undoing",
        "campaigns.people.services",
        "campaigns.services",
    )

    def ready(self) -> None:
        from campaigns.jobs.queue import wake_dispatcher
        from campaigns.journal.links import Directory
        from campaigns.journal.models import JournalPage
        from campaigns.log.changes import RowStore, register_store
        from campaigns.log.reading import register_linker
        from campaigns.models import Campaign
        from campaigns.travel.models import Location
        from rules.travel.position import Travel

        for module in self.entry_writers:
            import_module(module)
        register_store("campaign", RowStore(Campaign, travel=lambda ruleset: Travel))
        register_store("location", RowStore(Location))
        register_store("journalpage", RowStore(JournalPage))
        register_linker(lambda viewer: Directory(viewer).pieces)
        task_enqueued.connect(wake_dispatcher)

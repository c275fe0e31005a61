from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.journal.models import JournalPage
        from campaigns.log.changes import Rows, register_store
        from campaigns.models import Campaign

        register_store("campaign", Rows(Campaign))
        register_store("journalpage", Rows(JournalPage))

from django.apps import AppConfig


class EncountersConfig(AppConfig):
    name = "encounters"

    def ready(self) -> None:
        from campaigns.log.changes import Rows, register_store
        from campaigns.log.recording import register_rider
        from encounters.dealing import as_a_deal_is_made
        from encounters.models import Encounter, Figure, Side

        register_store("encounter", Rows(Encounter))
        register_store("side", Rows(Side))
        register_store("figure", Rows(Figure))
        register_rider(as_a_deal_is_made)

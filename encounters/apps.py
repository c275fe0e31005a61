from django.apps import AppConfig


class EncountersConfig(AppConfig):
    name = "encounters"

    def ready(self) -> None:
        from campaigns.log.changes import Rows, register_store
        from encounters.models import Encounter, Figure, Side

        register_store("encounter", Rows(Encounter))
        register_store("side", Rows(Side))
        register_store("figure", Rows(Figure))

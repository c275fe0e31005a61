"""Registers the end of a member's tokens when they leave."""

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "morval_site.api"

    def ready(self) -> None:
        from campaigns.log.recording import register_sequel
        from morval_site.api.services import revoke_for_removed

        register_sequel(revoke_for_removed)

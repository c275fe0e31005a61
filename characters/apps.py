from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_save


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from campaigns.journal.links import register_targets
        from campaigns.log.changes import Rows, register_store
        from characters import journal_links
        from characters.belongings.store import Kits
        from characters.models import Character, Party, Proposal

        register_store("party", Rows(Party))
        register_store("character", Rows(Character))
        register_store("proposal", Rows(Proposal))
        register_store("kit", Kits())
        register_targets(journal_links.link_targets)
        pre_save.connect(journal_links.before_saving, sender=Character)
        post_save.connect(_make_first_party, sender="campaigns.Campaign")


def _make_first_party(instance: Any, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:
        instance.parties.create(name="The party", open_to_players=True)

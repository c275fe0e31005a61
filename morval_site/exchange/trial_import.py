"""Finds out, while the campaign is still there, that an export of it could not be imported."""

from typing import IO
from uuid import uuid4

from campaigns.journal.models import JournalPage
from campaigns.models import Campaign
from morval_site.exchange import playable
from morval_site.exchange.archive import Damaged
from morval_site.exchange.reading import ImportFile
from morval_site.exchange.tables import EXPORTED
from morval_site.exchange.whole import database_snapshot
from rules.refusal import Refusal


class Unimportable(Exception):
    """An import would refuse the file. The text is the cause."""


def check_importable(file: IO[bytes], campaign: Campaign) -> None:
    """Run the import's checks on an export without saving, and raise `Unimportable` if one fails.

    Pictures were checked when the campaign took them.
    """
    try:
        source = ImportFile(file, uuid4(), "campaign", "adventure", "encounter", "types")
        for model in EXPORTED:
            for _ in source.values(model):
                pass
        for page in source.rows(JournalPage):
            playable.check_page(page)
        if source.manifest.kind == "campaign":
            with database_snapshot():
                playable.check_campaign(Campaign.objects.get(pk=campaign.pk))
    except Refusal as refusal:
        raise Unimportable(refusal.cause if isinstance(refusal, Damaged) else refusal.message) from None

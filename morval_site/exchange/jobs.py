"""The exports and imports that run on the queue."""

from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO
from uuid import UUID

from django.urls import reverse

from campaigns.access import any_player, current_members
from campaigns.jobs.services import Result, Work, job
from campaigns.models import Role
from campaigns.not_found import get_or_not_found
from encounters.access import access_adventure
from morval_site.exchange import packing, player_copy, unpacking, whole
from morval_site.exchange.archive import filename_for
from morval_site.exchange.trial_import import Unimportable, check_importable


@job("exchange")
def export_campaign(work: Work) -> Result:
    return _checked_export(work, work.member.campaign.name, lambda file: whole.export_campaign(work.member, file))


@job("exchange")
def export_adventure(work: Work, adventure_id: str) -> Result:
    adventure = access_adventure(work.member, UUID(adventure_id))
    return _checked_export(work, adventure.name, lambda file: packing.export_adventure(work.member, adventure, file))


def _checked_export(work: Work, name: str, write: Callable[[IO[bytes]], None]) -> Result:
    """Offer what `write` writes, with a warning if an import would refuse the file."""
    warning = ""
    with TemporaryFile() as file:
        write(file)
        try:
            check_importable(file, work.member.campaign)
        except Unimportable as cause:
            warning = str(cause)
        return work.download(file, filename_for(name), warning)


@job("exchange")
def export_copy(work: Work, player_id: str | None) -> Result:
    """Export a player's copy. With no player, it holds what every player sees."""
    campaign, viewer = work.member.campaign, any_player(work.member)
    if player_id:
        viewer = get_or_not_found(current_members(), campaign=campaign, role=Role.PLAYER, pk=UUID(player_id))
    with TemporaryFile() as file:
        player_copy.export_copy(viewer, file)
        return work.download(file, filename_for(f"{campaign} player's copy"))


@job("exchange")
def import_campaign(work: Work, as_exporter: bool) -> Result:
    with work.upload() as file:
        campaign = whole.import_campaign(work.user, work.key, file, as_exporter=as_exporter).campaign
    if campaign.invitations.exists():
        message = f"Imported {campaign}. Send each person their own link."
        return Result(url=reverse("people", args=[campaign.pk]), message=message)
    return Result(url=campaign.get_absolute_url(), message=f"Imported {campaign}.")


@job("exchange")
def import_part(work: Work) -> Result:
    """Import an adventure, an encounter or a set of types into the member's campaign."""
    with work.upload() as file:
        entry = unpacking.import_part(work.member, work.key, file)
    encounter_id, campaign_id = entry.data["encounter"], entry.campaign_id
    url = reverse("prepare", args=[campaign_id, encounter_id]) if encounter_id else reverse("types", args=[campaign_id])
    if adventure_id := entry.data.get("adventure"):
        url = reverse("adventure", args=[campaign_id, adventure_id])
    return Result(url=url, message=entry.data["summary"])

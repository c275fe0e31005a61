"""Setting and removing a campaign's hook. It is no part of the game, so the log never holds its address."""

from urllib.parse import urlsplit

from django.db.models import QuerySet

from campaigns.access import require_referee
from campaigns.log.reading import newest_entry_id
from campaigns.log.recording import locked
from campaigns.models import Campaign, Member
from campaigns.notices import discord
from campaigns.notices.models import Channel, Destination, DiscordHook
from campaigns.notices.services import retire
from rules.refusal import Refusal


def destination_of(campaign: Campaign) -> QuerySet[Destination]:
    return Destination.objects.filter(hook__campaign=campaign)


def set_hook(by: Member, address: str, *, results: bool, recaps: bool) -> None:
    """Post to this address from now on. With none, only change what the present hook is told."""
    require_referee(by)
    with locked(by.campaign_id) as campaign:
        if address and not destination_of(campaign).filter(address=address, closed=False).exists():
            _start_hook(campaign, address)
        if not DiscordHook.objects.filter(campaign=campaign).update(results=results, recaps=recaps):
            raise Refusal("Paste the webhook's address.", field="address")


def _start_hook(campaign: Campaign, address: str) -> None:
    try:
        discord.check_address(address)
    except Refusal as refusal:
        raise Refusal(refusal.message, field="address") from None
    _end_hook(campaign)
    label = f"The webhook at {urlsplit(address).hostname}"[:100]
    destination = Destination.objects.create(channel=Channel.DISCORD, address=address, label=label)
    newest = newest_entry_id(campaign.pk)
    DiscordHook.objects.create(campaign=campaign, destination=destination, began_after=newest, posted_until=newest)
    Campaign.objects.filter(pk=campaign.pk).update(posts_to_discord=True)


def remove_hook(by: Member) -> None:
    require_referee(by)
    with locked(by.campaign_id) as campaign:
        _end_hook(campaign)


def _end_hook(campaign: Campaign) -> None:
    retire(destination_of(campaign))
    DiscordHook.objects.filter(campaign=campaign).delete()
    Campaign.objects.filter(pk=campaign.pk).update(posts_to_discord=False)

from django.db.models import prefetch_related_objects

from campaigns.models import Campaign
from characters.models import Character


def natures(campaign: Campaign, character: Character) -> dict[str, str]:
    """Of the artefacts that it carries. A secret one is blank unless only the referee knows the bearer's card."""
    prefetch_related_objects([campaign], "artefacts")  # one query for a whole table of figures
    return {
        each.name: each.nature if each.revealed or not character.is_public else ""
        for each in campaign.artefacts.all()
        if each.nature and each.name in character.read_kit()
    }

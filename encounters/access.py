from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from campaigns.log.changes import plain
from campaigns.models import Campaign, Member
from encounters.models import Encounter, Side, State


def encounters_for(viewer: Member) -> QuerySet[Encounter]:
    encounters = Encounter.objects.filter(campaign=viewer.campaign)
    return encounters if viewer.is_referee else encounters.exclude(state=State.PREPARING)


def access_encounter(viewer: Member, encounter_id: UUID) -> Encounter:
    encounter = get_object_or_404(encounters_for(viewer), pk=encounter_id)
    encounter.campaign = viewer.campaign
    return encounter


@transaction.atomic
def standing_table(campaign: Campaign) -> Encounter:
    defaults = {"name": State.BETWEEN.label, "ground": plain(campaign.ruleset.ground())}
    encounter, created = Encounter.objects.get_or_create(campaign=campaign, state=State.BETWEEN, defaults=defaults)
    if created:
        new_side(encounter, "The company", 0).save()
        new_side(encounter, "Others", 1).save()
    return encounter


def new_side(encounter: Encounter, name: str, position: int) -> Side:
    return Side(encounter=encounter, name=name, position=position, state=plain(encounter.campaign.ruleset.side_state()))

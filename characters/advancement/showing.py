"""Experience, as templates receive it."""

from itertools import groupby
from typing import Any

from django.urls import reverse

from campaigns.log.reading import entries_for, page_of
from campaigns.models import Member
from characters.access import controls, in_play_for
from characters.advancement.services import AWARD_ENTRY, advancement_of, after_waiting_advances, living_characters
from characters.amendments.services import ADVANCE_ENTRY, waiting_proposals
from characters.amendments.showing import show_proposals
from characters.models import Character
from characters.showing import as_figure
from rules.engine.explain import capital
from rules.interface.advancement import MAX_STEPS

GROWTH_SHOWN = 30  # entries


def show_experience(viewer: Member) -> dict[str, Any] | None:
    """Return Camp's section: each of the company who has points to spend, and the advances that wait."""
    campaign, advancement = viewer.campaign, viewer.campaign.ruleset.advancement
    if advancement is None or not any(each.is_public for each in in_play_for(viewer)):
        return None
    rows = []
    for character in living_characters(viewer):
        held = advancement.held(as_figure(campaign, character, natures={}))
        if held and character.is_public:
            url = reverse("advance", args=[campaign.pk, character.pk])
            rows.append({"name": character.name, "held": held, "url": url, "may_spend": controls(viewer, character)})
    proposals = show_proposals(viewer, waiting_proposals(viewer).exclude(advance=""))
    if not (rows or proposals or viewer.is_referee):
        return None
    return {"title": capital(advancement.points), "points": advancement.points, "rows": rows, "proposals": proposals}


def show_advances(viewer: Member, character: Character) -> dict[str, Any]:
    """Return a character's points, what they would buy after its waiting requests, and how it has grown."""
    campaign, advancement = viewer.campaign, advancement_of(viewer.campaign)
    planned = after_waiting_advances(campaign, character)
    held, free = advancement.held(as_figure(campaign, character)), advancement.held(planned)
    offers = [
        {
            "key": each.key,
            "group": each.group,
            "label": each.label,
            "change": each.change,
            "cost": advancement.in_words(each.cost),
            "why_not": each.why_not,
            "short_by": max(each.cost - free, 0),
            "steps": range(1, min(free // each.cost, MAX_STEPS) + 1),
        }
        for each in advancement.advances(planned.card, campaign.rules)
    ]
    growth = entries_for(viewer).filter(
        subjects__contains=[character.pk], kind__in=(AWARD_ENTRY.key, ADVANCE_ENTRY.key)
    )
    return {
        "id": character.pk,
        "name": character.name,
        "url": character.get_absolute_url(),
        "points": advancement.points,
        "held": advancement.in_words(held),
        "asked_for": held - free,
        "rule": advancement.rule,
        "may_spend": controls(viewer, character),
        "groups": [(group, list(rows)) for group, rows in groupby(offers, lambda offer: offer["group"])],
        "proposals": show_proposals(viewer, waiting_proposals(viewer).filter(character=character).exclude(advance="")),
        "growth": page_of(viewer, growth, size=GROWTH_SHOWN, about=str(character.pk)).entries,
    }

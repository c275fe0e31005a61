"""The tag by which pages of other apps lead with “Your turn”."""

from collections.abc import Sequence
from typing import Any

from django import template

from campaigns.models import Member
from encounters.post.awaited import turns_of

register = template.Library()


@register.inclusion_tag("encounters/post/turns.html")
def your_turns(members: Sequence[Member], *, with_campaign: bool = False) -> dict[str, Any]:
    """List the turns that wait for one person, who is these members."""
    return {"turns": turns_of(*members), "with_campaign": with_campaign}

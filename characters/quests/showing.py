"""Quests, as one viewer may know them."""

from typing import Any

from django.db.models import Q

from campaigns.journal.access import pages_for, text_for
from campaigns.journal.links import Directory, ties_of
from campaigns.journal.markup import plain_words, render_text
from campaigns.journal.models import JournalPage, Kind
from campaigns.journal.steps import steps_in, without_steps
from campaigns.models import Member
from characters.access import in_play_for
from characters.quests.models import Quest
from characters.quests.services import describe_reward, quest_of

MAX_LISTED = 12  # open quests, on the home page and in Camp


def known_reward(viewer: Member, quest: Quest) -> str:
    """Return the reward in words, or nothing if the viewer may not know it."""
    if viewer.is_referee or quest.reward_known or quest.rewarded:
        return describe_reward(viewer.campaign, quest)
    return ""


def show_quest(directory: Directory, page: JournalPage) -> dict[str, Any]:
    """Return a quest's panel, and its page's text without the steps that the panel lists."""
    viewer, quest, ties = directory.viewer, quest_of(page), ties_of(page)
    text = text_for(viewer, page.text)
    steps = [
        {"key": each.key, "done": each.done, "secret": each.secret, "html": render_text(each.text, directory, ties)}
        for each in steps_in(text)
    ]
    panel = {
        "steps": steps,
        "state": quest.state,
        "reward": known_reward(viewer, quest),
        "rewarded": quest.rewarded,
        "reward_is_secret": viewer.is_referee and not quest.reward_known and not quest.rewarded,
        "may_run": viewer.is_referee and not page.deleted,
    }
    return {"quest": panel, "body": render_text(without_steps(text), directory, ties)}


def show_open_quests(viewer: Member) -> dict[str, Any]:
    """Return the context of `quests/open.html`: the newest open quests, each with its progress and next step."""
    is_open = Q(quest=None) | Q(quest__state=Quest.State.OPEN)
    pages = list(pages_for(viewer).filter(is_open, kind=Kind.QUEST).select_related("quest").reverse()[: MAX_LISTED + 1])
    quests = []
    for page in pages[:MAX_LISTED]:
        steps = steps_in(text_for(viewer, page.text))
        to_do = [each for each in steps if not each.done]
        quests.append(
            {
                "title": page.title,
                "url": page.get_absolute_url(),
                "secret": page.secret,
                "steps": len(steps),
                "done": len(steps) - len(to_do),
                "next": plain_words(to_do[0].text) if to_do else "",
                "reward": known_reward(viewer, quest_of(page)),
            }
        )
    return {"quests": quests, "more_quests": len(pages) > MAX_LISTED}


def show_camp_quests(viewer: Member) -> dict[str, Any] | None:
    """Return Camp's section. A referee gets an empty one too, once there is somebody to send on a quest."""
    shown = show_open_quests(viewer)
    return shown if shown["quests"] or (viewer.is_referee and in_play_for(viewer)) else None

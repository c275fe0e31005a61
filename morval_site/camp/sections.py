"""The parts of the Camp page. Each feature has its own template, and a function that says what one viewer gets."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from campaigns.models import Member
from characters.advancement.showing import show_experience
from characters.plans.showing import show_camp_plans
from characters.quests.showing import show_camp_quests
from encounters.passing_time.care import show_hurt
from encounters.passing_time.showing import show_next
from encounters.persons.showing import show_camp_people
from encounters.travel.showing import show_camp_section
from morval_site.camp.showing import show_latest


class Section(NamedTuple):
    """One sheet of the page. It is left out for a viewer for whom `show` returns nothing."""

    key: str  # its id in the page, so that `camp/#key` leads to it
    template: str  # starts with its own <h2>. It also receives the context of the clock
    show: Callable[[Member], Mapping[str, Any] | None]


# In the order in which a phone shows them. A wider screen has two columns.
SECTIONS: tuple[Section, ...] = (
    Section("party", "travel/camp.html", show_camp_section),
    Section("hurt", "calendar/hurt.html", show_hurt),
    Section("plans", "plans/camp.html", show_camp_plans),
    Section("next", "calendar/next.html", show_next),
    Section("quests", "quests/open.html", show_camp_quests),
    Section("experience", "advancement/camp.html", show_experience),
    Section("people", "persons/camp.html", show_camp_people),
    Section("latest", "camp/latest.html", show_latest),
)

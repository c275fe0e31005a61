"""Mythus's downtime, as the rest of the product sees it."""

from collections.abc import Iterator

from rules.interface.plans import Job, PlanRules
from rules.mythus.plans.castings import LearnCasting
from rules.mythus.plans.crafting import CraftItem
from rules.mythus.plans.martial_arts import TrainMartialArts, inherited_training
from rules.mythus.plans.resting import rested
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure
from rules.plans.activities import Project, Rest, Train, Work


def jobs(figure: Figure, rules: Rulebook) -> Iterator[Job]:
    """Yield labouring, and a job for each K/S area that pays better."""
    least = rules.number("downtime", "labour")
    yield Job("labour", "Labourer", "as a labourer", least)
    for skill in figure.card.skills:
        if (wage := skill.steep * rules.number("downtime", "skilled") // 100) > least:
            yield Job(f"skill:{skill.name}", skill.name, f"at {skill.name}", wage)


PLANS = PlanRules(
    activities={each.key: each for each in (Rest, Work, TrainMartialArts, Train, CraftItem, LearnCasting, Project)},
    jobs=jobs,
    bed_price=lambda rules: rules.number("downtime", "bed"),
    rested=rested,
    inherited=inherited_training,
)

"""An encounter takes none of the clock's time, but it breaks a week of training."""

from msgspec.structs import replace

from campaigns.log.changes import Change, Set, column_changes
from campaigns.log.recording import Outcome
from campaigns.models import Campaign
from characters.models import Character
from characters.plans.loading import changes_to_adopt, task_of
from characters.plans.planner import Planner
from characters.plans.reports import part_of
from rules.engine.explain import Line
from rules.interface.calendar import length_words


def interrupt_plans(campaign: Campaign, outcome: Outcome) -> Outcome:
    """Make those whom an outcome brings into an encounter lose any stage that they are part of the way through."""
    joining = [
        each.subject for each in outcome.changes if isinstance(each, Set) and each.field == "engaged_in" and each.after
    ]
    if not joining:
        return outcome
    characters = campaign.characters.filter(pk__in=joining, role=Character.Role.CHARACTER).select_related("party")
    planner, story = Planner(campaign, list(characters)), outcome.story
    changes: list[Change] = []
    for plan in (plan for queue in planner.queues.values() for plan in queue):
        if lost := task_of(campaign, plan).at_stake:
            changes += changes_to_adopt(campaign, plan, planner.figures[str(plan.character_id)])
            changes += column_changes(plan, done=plan.done - lost)
            who, values = f"{plan.character_id}/plans", {"name": plan.name, "time": length_words(lost)}
            line = Line("{who} breaks off {name}, and loses {time}", {"who": who}, values, (who,), minor=True)
            story = replace(story, lines=(*story.lines, line), cast=story.cast | {who: part_of(plan.character)})
    return replace(outcome, story=story, changes=[*outcome.changes, *changes]) if changes else outcome

"""What an action that touches the whole campaign, such as passing hours, would do to fights at other tables."""

from collections.abc import Iterator

from django.db.models import Q

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome
from campaigns.log.story import plain_story
from campaigns.log.undoing import LINKED
from encounters.models import State
from encounters.state.table import Table
from rules.dice.sources import RandomDice
from rules.engine.actions import Action
from rules.engine.explain import listed
from rules.engine.resolve import resolve
from rules.engine.scene import AnyFigure
from rules.interface.passing import passing_words

MAX_NAMED = 12
ELSEWHERE_ENTRY = EntryKind("time_elsewhere", LogFilter.TIME)


class OtherTables:
    """The other tables that are being played, whose logs should show that time has passed.

    Of an adventure's boards, only those with some of the party on them count.
    """

    def __init__(self, table: Table) -> None:
        with_party = {each.engaged_in for each in table.bystanders.values() if each.is_public} - {None}
        under_way = table.campaign.encounters.filter(state__in=(State.RUNNING, State.PAUSED))
        others = under_way.filter(Q(adventure=None) | Q(pk__in=with_party)).exclude(pk=table.encounter.pk)
        self.encounters = list(others.values_list("pk", "name"))

    def told_of(self, hours: int, link: str) -> Iterator[Outcome]:
        """Yield a line for each table's log, which is undone with the entry that has this link."""
        for place, name in self.encounters:
            story = plain_story("{time} at {name}", time=passing_words(hours), name=name)
            yield Outcome(ELSEWHERE_ENTRY, story, place=place, data={LINKED: link})


def other_fights_warning(table: Table, command: Action) -> str:
    """Return a warning of what the command would do in other fights, or "" if none is under way.

    Raises any refusal that the command would meet. The dice are seeded, so that the warning which the referee agrees
    to is the one that they were shown.
    """
    under_way = table.campaign.encounters.filter(state__in=(State.RUNNING, State.PAUSED))
    others = under_way.exclude(pk=table.encounter.pk)
    if not (fights := [each for each in others if not (each.adventure_id and Table(each).at_ease)]):
        return ""
    going_on = f"{listed([str(each) for each in fights])} {'is' if len(fights) == 1 else 'are'} under way"
    scene = table.scene_for(type(command))
    play = resolve(command, scene, RandomDice(0))
    threw_dice = {face.die.by for face in play.faces}
    remarks = []
    for fight in fights:
        for figure_id, figure in Table(fight).scene.figures.items():
            if figure_id in threw_dice:
                remarks.append(f"{figure.name}: as the dice decide.")
            elif figure_id in scene.figures and scene[figure_id] != play[figure_id]:
                remarks.append(f"{figure.name}: {_describe_changes(table, scene[figure_id], play[figure_id])}.")
    if len(remarks) > MAX_NAMED:
        remarks[MAX_NAMED:] = [f"And {len(remarks) - MAX_NAMED} more."]
    return f"{going_on}, and the time would pass there too. {' '.join(remarks) or 'Nobody in it would be changed.'}"


def _describe_changes(table: Table, before: AnyFigure, after: AnyFigure) -> str:
    """Put into words how a figure's badges and gauges change."""
    ruleset, rules = table.ruleset, table.campaign.rules
    was, now = ([badge.label for badge in ruleset.display.badges(each, rules)] for each in (before, after))
    old, new = ({stat.label: stat.value for stat in ruleset.display.gauges(each, rules)} for each in (before, after))
    remarks = [f"no longer {each}" for each in was if each not in now] + [each for each in now if each not in was]
    remarks += [f"{label} {value} → {new[label]}" for label, value in old.items() if new.get(label, value) != value]
    return ", ".join(remarks) or "that much time has passed"

"""What is wrong with a table or a trigger: totals that two bands or none cover, and things that have gone."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from rules.adventure import effects as fx
from rules.adventure.checks import LIGHT, Check
from rules.adventure.names import Names
from rules.adventure.tables import MAX_TOTAL, Band, ThrowTable
from rules.adventure.triggers import SPOKEN, Trigger
from rules.adventure.words import hazard_answers
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal

ENDLESS = MAX_TOTAL + 1  # stands for a total that has no bound


def table_faults(table: ThrowTable, names: Names) -> list[str]:
    """Return a sentence for each thing that is wrong with a table."""
    checks = [each.check for each in table.bonuses if each.check]
    effects = [each for band in table.bands for each in band.effects]
    return [*band_faults(table, names.ruleset), *_check_faults(checks, names), *effect_faults(effects, names)]


def band_faults(table: ThrowTable, ruleset: RuleSet) -> Iterator[str]:
    """Point out the totals that can be thrown and have no band or several, and the bands that no throw reaches."""
    least, most = total_range(table, ruleset)
    edges = {edge for band in table.bands for edge in (band.low, None if band.high is None else band.high + 1)}
    starts = sorted({least, *(edge for edge in edges if edge is not None and least < edge <= most)})
    stretches = zip(starts, [*(each - 1 for each in starts[1:]), most], strict=True)
    for covering, run in groupby(stretches, lambda each: min(sum(band.covers(each[0]) for band in table.bands), 2)):
        ends = [end for stretch in run for end in stretch]
        totals = Band(None if ends[0] == -ENDLESS else ends[0], None if ends[-1] == ENDLESS else ends[-1]).totals
        if covering == 0:
            yield f"No band covers {totals}, so nothing would come of that."
        elif covering > 1:
            yield f"Bands overlap at {totals}. The first one counts."
    for band in table.bands:
        if (band.low is not None and band.low > most) or (band.high is not None and band.high < least):
            yield f"No throw reaches the band {band.totals}."


def total_range(table: ThrowTable, ruleset: RuleSet) -> tuple[int, int]:
    """Return the least and the most that a table's throw can come to, short of a free modifier."""
    faces = ruleset.play.die(table.sides).faces
    least, most = table.count * faces[0], table.count * faces[-1]
    falls = rises = False
    for bonus in table.bonuses:
        if bonus.kind == "fixed":
            least, most = least + bonus.value, most + bonus.value
        elif bonus.kind in ("ticked", "if"):
            least, most = least + min(bonus.value, 0), most + max(bonus.value, 0)
        else:
            falls |= bonus.kind == "card" or bonus.value < 0
            rises |= bonus.kind == "card" or bonus.value > 0
    return -ENDLESS if falls else least, ENDLESS if rises else most


def trigger_faults(trigger: Trigger, names: Names) -> list[str]:
    """Return a sentence for each thing that a trigger refers to in vain."""
    when, faults = trigger.when, []
    by_kind = {"sees": names.figures, "opens": names.doors, "breaks": names.sides, "springs": names.traps}
    subjects = names.figures if when.kind in SPOKEN else by_kind.get(when.kind)
    if when.place and when.place not in names.places:
        faults.append("Its place is no longer there, so nothing will set it off.")
    elif subjects is not None and when.subject and when.subject not in subjects:
        faults.append("What it waits for is no longer there, so nothing will set it off.")
    return [*faults, *_check_faults(trigger.checks, names), *effect_faults(trigger.effects, names)]


def effect_faults(effects: Iterable[fx.Effect], names: Names) -> list[str]:
    """Return, once each, the reasons why any of some effects would do nothing."""
    faults = []
    for effect in effects:
        for among, key, noun in _references(effect, names):
            if key not in among:
                faults.append(f"An effect names a {noun} that is no longer there, and will do nothing.")
        if isinstance(effect, fx.Harm):
            try:
                hazard_answers(effect, names.ruleset, names.rules)
            except Refusal as refusal:
                faults.append(f"An effect will do nothing: {refusal.message}")
    return list(dict.fromkeys(faults))


def _references(effect: fx.Effect, names: Names) -> Iterator[tuple[Mapping[str, str], str, str]]:
    """Yield each id in an effect, with the names among which it should be, and the word for its kind."""
    whom = getattr(effect, "whom", fx.ACTOR)
    if (among := names.of_whom(whom.kind)) is not None:
        yield among, whom.id, whom.kind
    match effect:
        case fx.Handout():
            yield names.handouts, effect.source, "page"
        case fx.ThrowOn():
            yield names.tables, effect.table, "table"
        case fx.Meet() if effect.encounter:
            yield names.encounters, effect.encounter, "prepared encounter"
        case fx.WorkDoor():
            yield names.doors, effect.door, "door"
        case fx.GoToBoard():
            yield names.far_places, effect.place, "place"
        case fx.MoveTo() | fx.BringIn() | fx.GiveOrder() if effect.place:
            yield names.places, effect.place, "place"
        case fx.GiveOrder() if effect.figure:
            yield names.figures, effect.figure, "figure"
        case fx.GiveCondition() | fx.EndCondition():
            yield names.ruleset.effects.condition_labels(names.rules), effect.condition, "condition"


def _check_faults(checks: Iterable[Check], names: Names) -> Iterator[str]:
    rules = names.ruleset.effects
    known = {"trait": {LIGHT, *rules.traits}, "condition": set(rules.condition_labels(names.rules))}
    for check in checks:
        if check.kind in known and check.name not in known[check.kind]:
            yield f"It asks about “{check.name}”, which these rules do not have."

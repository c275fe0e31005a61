"""A playtest's results, worded for the page."""

from typing import Any

import msgspec

from encounters.playtest.job import Findings
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.showing import show_harms, show_ignored, show_shades, with_margin
from rules.engine.explain import count
from rules.interface.ruleset import RuleSet
from rules.playtest.report import COMES_HOME, Report
from rules.playtest.walking import ENDINGS
from rules.rehearsal.statistics import Share

TONES = {"won": "party", "through": "party", "lost": "foes", "beaten": "foes", "stalled": "neither"}


def findings_of(row: Rehearsal) -> Findings:
    return msgspec.json.decode(row.result, type=Findings)


def show_findings(row: Rehearsal, ruleset: RuleSet) -> dict[str, Any]:
    findings, tactics = findings_of(row), ruleset.tactics
    report, names = findings.report, findings.names
    coins = report.coins
    return {
        "id": row.pk,
        "verdict": _verdict(report, tactics.harms[-1]),
        "runs": report.runs,
        "cut_short": report.runs < findings.wanted,
        "seed": row.asked["seed"],
        "length": count(report.moves, tactics.turn),
        "endings": [
            (ENDINGS[key], TONES[key], with_margin(share)) for key, share in report.endings.items() if share.hits
        ],
        "stops": report.stops,
        "has_no_way": any(each.no_way.hits for each in report.stops),
        "boards": [(key, names[key]) for key, heat in report.heat.items() if heat],
        "worst_harm": tactics.harms[-1],
        "harms": show_shades(tactics),
        "party": show_harms("The party", {key: (names[key], each) for key, each in report.harms.items()}, tactics),
        "coins": coins
        and {"share": coins.share, "usual": ruleset.money(coins.usual), "most": ruleset.money(coins.most)},
        "gained": report.gained,
        "used": report.used,
        "triggers": report.triggers,
        "never_fired": sum(not share.hits for _, share in report.triggers),
        "ignored": show_ignored(findings.ignored, names),
    }


def _verdict(report: Report, worst_harm: str) -> str:
    home = Share(sum(report.endings[each].hits for each in COMES_HOME), report.runs)
    verdict = f"The party comes home in {home} of runs, and in {report.anyone_lost} at least one of it is {worst_harm}"
    worst = max(report.stops, key=lambda each: each.lost.hits)
    return f"{verdict}, most often at {worst.place}." if worst.lost.hits else f"{verdict}."

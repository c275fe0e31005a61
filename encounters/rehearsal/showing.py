"""Results, worded and measured for the page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any
from uuid import uuid5

import msgspec

from campaigns.log.reading import ShownEntry, show_detail
from encounters.rehearsal import charts
from encounters.rehearsal.job import Asked, Findings, Run
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.staging import kinds_of_foe
from encounters.state.table import Table
from rules.engine.explain import Line, count, listed
from rules.engine.secrecy import Part, Reader, sentence
from rules.interface.tactics import Ignored, Tactics
from rules.rehearsal.balance import Curve
from rules.rehearsal.series import risks
from rules.rehearsal.statistics import Share, quantile
from rules.rehearsal.verdict import summarise

REFEREE = Reader("", is_referee=True)
MAX_NAMES = 3


def findings_of(row: Rehearsal) -> Findings:
    return msgspec.json.decode(row.result, type=Findings)


def show_findings(row: Rehearsal, tactics: Tactics) -> dict[str, Any]:
    """Return the results of a series of fights, for the page."""
    findings, asked = findings_of(row), msgspec.convert(row.asked, Asked)
    report, names = findings.report, findings.names
    endings = [(names[side], share, "party" if side == asked.party else "foes") for side, share in report.wins.items()]
    others = {
        "Nobody is left": report.deserted,
        "Undecided": report.undecided,
    }
    endings += [(label, share, "neither") for label, share in others.items() if share.hits]
    median, ninetieth = (count(quantile(report.lengths, share), tactics.turn) for share in (0.5, 0.9))
    return {
        "id": row.pk,
        "verdict": summarise(report, asked.party, names[asked.party], tactics.harms[-1]),
        "fights": f"{report.fights:,}",
        "cut_short": report.fights < findings.wanted,
        "is_old": findings.heat is None,
        "start": _describe_start(asked, tactics),
        "seed": asked.seed,
        "wins": [{"name": name, "tone": tone, **with_margin(share)} for name, share, tone in endings],
        "risks": [(text.capitalize(), with_margin(report.risks[key])) for key, text in risks(tactics).items()],
        "harms": show_shades(tactics),
        "sides": [
            _show_side(findings, side, tactics) for side in sorted(report.wins, key=lambda side: side != asked.party)
        ],
        "length": f"Half are over within {median}, and nine in ten within {ninetieth}.",
        "columns": charts.columns(report.lengths),
        "ignored": show_ignored(findings.ignored, names),
    }


def _describe_start(asked: Asked, tactics: Tactics) -> str:
    return "from their places on the board" if asked.on_board else f"from {asked.distance:g} {tactics.unit} apart"


def with_margin(share: Share) -> dict[str, Any]:
    """Return a share with its margin of error, and their places in a chart."""
    low, high = map(charts.x_of, share.interval)
    return {
        "share": share,
        "margin": f"{share.margin * 100:.1f}",
        "x": charts.x_of(share.chance),
        "low": low,
        "high": high,
    }


def _shade(index: int, tactics: Tactics) -> str:
    """Return how dark a harm's bar is. However many harms a rule set has, the worst is the darkest."""
    return f"{(index + 1) / len(tactics.harms):.2f}"


def show_shades(tactics: Tactics) -> list[tuple[str, str]]:
    return [(harm, _shade(index, tactics)) for index, harm in enumerate(tactics.harms)]


def _show_side(findings: Findings, side: str, tactics: Tactics) -> dict[str, Any]:
    names, harms = findings.names, findings.report.harms
    members = {key: (names[key], each) for key, each in harms.items() if findings.sides[key] == side}
    return show_harms(names[side], members, tactics)


def show_harms(title: str, members: Mapping[str, tuple[str, tuple[Share, ...]]], tactics: Tactics) -> dict[str, Any]:
    """Return a table of some figures, given each one's name and its chance of each harm."""
    figures = [
        {
            "name": name,
            "shares": shares,
            "bars": [(span, _shade(index, tactics)) for index, span in enumerate(charts.stacked(shares))],
        }
        for name, shares in members.values()
    ]
    return {"name": title, "figures": figures}


def show_ignored(ignored: Sequence[Ignored], name_of: Mapping[str, str]) -> list[tuple[str, str]]:
    """Return what the tactics could not use, with the names of the figures that have it."""
    alike: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for each in ignored:
        alike[each.what].append(name_of[each.figure])
    return [
        (listed(names if len(names) <= MAX_NAMES else [names[0], f"{len(names) - 1} others"]), "; ".join(what))
        for what, names in alike.items()
    ]


def show_curve(row: Rehearsal, table: Table) -> dict[str, Any]:
    """Return the results of a balance, for the page: the risk for each number of foes that was tried."""
    curve, asked = msgspec.json.decode(row.result, type=Curve), msgspec.convert(row.asked, Asked)
    question, tactics = asked.question, table.ruleset.tactics
    assert question
    foes = kinds_of_foe(table, asked.party).get(asked.foe)
    best, points = curve.points[curve.best], charts.points(curve)
    chances = [share.chance for share in curve.points.values()]
    remark = ""
    if min(chances) > question.wanted:
        remark = "Even one is more than you asked for: try weakening the other foes."
    elif max(chances) < question.wanted:
        remark = f"No number up to {max(curve.points)} is as much as you asked for."
    return {
        "id": row.pk,
        "foe": asked.foe_name,
        "risk": risks(tactics)[question.risk],
        "wanted": f"{question.wanted:.0%}",
        "wanted_y": charts.y_of(question.wanted),
        "best": curve.best,
        "best_risk": with_margin(best),
        "remark": remark,
        "present": len(foes.rows) if foes else 0,
        "start": _describe_start(asked, tactics),
        "seed": asked.seed,
        "points": points,
        "rows": [{"number": number, **with_margin(share)} for number, share in curve.points.items()],
        "segments": list(pairwise(points)),
        "grid": [(f"{share:.0%}", charts.y_of(share)) for share in (0, 0.25, 0.5, 0.75, 1)],
    }


def describe_ending(run: Run, findings: Findings, tactics: Tactics) -> str:
    winners = listed([findings.names[side] for side in run.winners])
    after = count(run.length, tactics.turn)
    return f"Won by {winners}, after {after}." if winners else f"Nobody has won after {after}."


def show_beats(run: Run, first: int, end: int, row: Rehearsal, names: Mapping[str, str]) -> list[ShownEntry]:
    """Return some of a run's steps as log entries, so that the log's template can show them."""
    cast = {each: Part(name, None, None) for each, name in names.items()}
    return [
        ShownEntry(
            id=uuid5(row.pk, str(number)),
            kind=beat.kind,
            author="Rehearsal",
            at=row.created_at,
            headline=sentence(beat.lines[0], cast, REFEREE) if isinstance(beat.lines[0], Line) else "",
            details=[show_detail(line, cast, REFEREE, mark_secrets=False) for line in beat.lines[1:]],
            rule=beat.rule,
            undone=False,
            unseen_by_players=False,
            can_undo=False,
            can_overrule=False,
            cues=msgspec.json.encode(run.frames[number].cues).decode() if run.frames else "",
        )
        for number, beat in enumerate(run.log[first:end], first)
    ]

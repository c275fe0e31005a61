"""The arguments of `morval cards`, `morval odds`, `morval map` and `morval notes`."""

import argparse
import math
from typing import Any

_FILE = "cards in the rulebook's notation, as UTF-8 text; - for standard input"


def add_commands(subparsers: Any) -> None:
    _add_command(subparsers, "cards", "show how a file of cards is read")
    purpose = "exact odds between the cards in a file"
    odds = subparsers.add_parser("odds", help=purpose, description=purpose)
    contests = odds.add_subparsers(dest="contest", required=True, metavar="CONTEST")
    _add_command(contests, "melee", "one round, not the first, of the first card against the other one to four")
    shoot = _add_command(contests, "shoot", "one shot by the first card at the second")
    shoot.add_argument(
        "--range", type=_parse_inches, required=True, metavar="INCHES", help="the distance to the target"
    )
    _add_map_command(subparsers)
    purpose = "show how a referee's numbered notes are read, as places and tables"
    _add_command(subparsers, "notes", purpose, "notes as text or Markdown; - for standard input").set_defaults(
        run=_run_notes
    )


def _add_map_command(subparsers: Any) -> None:
    purpose = "show how a Universal VTT file is read, in inches from its picture's top left"
    command = subparsers.add_parser("map", help=purpose, description=purpose)
    command.add_argument("file", metavar="FILE", help="a .dd2vtt, .uvtt or .df2vtt file; - for standard input")
    for option, name, words in (
        ("--from", "start", "also give the outline of what is seen from here by day"),
        ("--to", "goal", "with --from, also give a man's way to here, opening doors"),
    ):
        command.add_argument(option, dest=name, type=_parse_point, metavar="X,Y", help=words)
    command.add_argument("--json", action="store_true", help="print one JSON value and no table")
    command.set_defaults(run=_run_map)


def _add_command(subparsers: Any, name: str, purpose: str, file: str = _FILE) -> argparse.ArgumentParser:
    command: argparse.ArgumentParser = subparsers.add_parser(name, help=purpose, description=purpose)
    command.add_argument("file", metavar="FILE", help=file)
    command.add_argument("--rules", metavar="NAME", help="morval, which is the default, or mythus")
    command.add_argument("--json", action="store_true", help="print one JSON value and no table")
    command.set_defaults(run=_run, report=name)
    return command


def _parse_inches(text: str) -> float:
    try:
        inches = float(text.rstrip('"”″'))
    except ValueError:
        inches = math.nan
    if not 0 <= inches < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a distance in inches, such as 12 or 7.5")
    return inches


def _parse_point(text: str) -> tuple[float, float]:
    try:
        x, y = map(_parse_inches, text.split(","))
    except (ValueError, argparse.ArgumentTypeError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a place in inches, such as 12,7.5") from None
    return x, y


def _run(args: argparse.Namespace) -> int:
    from morval_site.terminal import reports  # not at the top: starting the server should not wait for the engine

    return reports.run(args)


def _run_map(args: argparse.Namespace) -> int:
    from morval_site.terminal import map_report  # not at the top, for the same reason

    return map_report.run(args)


def _run_notes(args: argparse.Namespace) -> int:
    from morval_site.terminal import notes_report  # not at the top, for the same reason

    return notes_report.run(args)

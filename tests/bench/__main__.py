"""Print each figure of a benchmark beside its target, and exit 1 if any misses."""

import argparse
import sys
from importlib import import_module

# Modules of this package, imported only when asked for, since some start a server.
BENCHES = {
    "crowd": "Settle all, selections, undo and Play the foes, with 30 figures and with 300",
    "browser": "live pages in Chromium after 1,000 actions, and the first load",
    "exchange": "export and import of a campaign with 100,000 log entries and 1 GB of pictures",
    "faults": "kill -9 of the server and of its database during play, 50 times each, and then `notices`",
    "load": "200 tables at once, half of them in dark dungeons",
    "notices": "kill -9 of the server while notices are on their way, 50 times",
    "odds": "exact odds of a round of melee, beside icepool",
    "rehearsal": "a thousand rehearsed fights, small and large",
    "sight": "outlines, moves that uncover ground, and map tiles, on boards of up to 5,000 walls",
    "tactics": "routes beside extremitypathfinder, which it installs, played moves, fights and playtests",
    "web": "actions, live updates and pages on an idle server, with short logs and long",
    "wide": "every page, action, import, export and API call, at a usual size and at ten times that",
    "year": "passing a year for 50 characters who are hurt, with plans, hirelings and recurring events",
}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("name", choices=BENCHES, help="; ".join(f"{name}: {what}" for name, what in BENCHES.items()))
    parser.add_argument("--seed", type=int, default=argparse.SUPPRESS, help="for wide: of its campaigns and dice")
    parser.add_argument("--only", default=argparse.SUPPRESS, help="for wide: a pattern for the names of rows to time")
    options = vars(parser.parse_args(argv))
    name = options.pop("name")
    if options and name != "wide":
        parser.error("only wide takes options")
    missed = False
    for figure in import_module(f"tests.bench.{name}").figures(**options):
        verdict = f"{figure.target:<16} {'met' if figure.met else 'MISSED'}" if figure.target else ""
        print(f"{figure.name:<52} {figure.measured:>10}   {verdict}".rstrip(), flush=True)
        missed = missed or not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

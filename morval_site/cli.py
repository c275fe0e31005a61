"""The `morval` command."""

import argparse
import os
import re
import sys
from contextlib import suppress

from morval_site import terminal
from morval_site.hosting import CannotStart
from morval_site.hosting.signals import interrupt_on_stop_signals, uninterrupted

HIGHEST_PORT = 65535


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    args = _parser().parse_args(words)
    try:
        status: int = args.run(args)
    except CannotStart as error:
        print(f"morval: {error}", file=sys.stderr)
        return 1
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="morval", description="A campaign manager for Morval Earth.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    # MORVAL_URL belongs to the real site; a demo beside it is somewhere else.
    for name, purpose, url in (
        ("serve", "serve your campaigns (the default)", os.environ.get("MORVAL_URL", "")),
        ("demo", "serve a sample campaign from a throw-away database", ""),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets your network in")
        command.add_argument("--port", type=_port, default=8000, help="default 8000; 0 takes any free port")
        command.add_argument("--url", type=_origin, default=url, help="the public address, if a proxy is in front")
        command.set_defaults(run=_host)
    terminal.add_commands(commands)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {HIGHEST_PORT}")
    return int(text)


def _origin(text: str) -> str:
    match = re.fullmatch(r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d+))?/?", text.lower())
    if text and not (match and int(match[1] or 0) <= HIGHEST_PORT):
        raise argparse.ArgumentTypeError(f"{text!r} is not an address without a path, like https://morval.example")
    return text.lower().rstrip("/")


def _host(args: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt):
        interrupt_on_stop_signals()
        with uninterrupted():
            from morval_site.hosting import serving  # not at the top: the other commands run without Django

        start = serving.demo if args.command == "demo" else serving.serve
        start(args.host, args.port, args.url)
    return 0

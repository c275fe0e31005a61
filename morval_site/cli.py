"""The `morval` command."""

import argparse
import os
import re
import sys
import tomllib
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from morval_site.hosting import CannotStart
from morval_site.hosting.signals import INTERRUPTED, interrupt_on_stop_signals, uninterrupted
from morval_site.terminal.arguments import add_commands

MAX_PORT = 65535
MAX_WORKERS = 16


def main(argv: list[str] | None = None) -> int:
    """Run a command, `serve` by default, and return the exit status."""
    words = sys.argv[1:] if argv is None else argv
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    args = _parser().parse_args(words)
    try:
        status: int = args.run(args)
    except CannotStart as error:
        print(f"morval: {error}", file=sys.stderr)
        return 1
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="morval", description="A campaign manager for Morval Earth and Mythus.")
    parser.add_argument("--version", action="version", version=f"Morval {_version()}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    # MORVAL_URL belongs to the real site; a demo beside it is somewhere else.
    for name, purpose, url in (
        ("serve", "serve your campaigns (the default)", os.environ.get("MORVAL_URL", "")),
        ("demo", "serve a sample campaign from a throw-away database", ""),
    ):
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets your network in")
        command.add_argument("--port", type=_parse_port, default=8000, help="default 8000; 0 takes any free port")
        command.add_argument(
            "--url", type=_parse_origin, default=url, help="the public address, if a proxy is in front"
        )
        command.set_defaults(run=_run_server)
        if name == "serve":
            command.add_argument("--workers", type=_parse_workers, default=1, help="default 1; each can use one core")
    _add_upkeep_commands(commands)
    add_commands(commands)
    return parser


def _version() -> str:
    """Return the version of this checkout, or else of the installed package."""
    project = Path(__file__).parents[1] / "pyproject.toml"
    if project.with_name("manage.py").exists():
        return str(tomllib.loads(project.read_text())["project"]["version"])
    return metadata.version("morval")


def _add_upkeep_commands(commands: Any) -> None:
    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        command: argparse.ArgumentParser = commands.add_parser(name, help=purpose, description=purpose)
        command.set_defaults(run=_run_upkeep)
        return command

    add("backup", "save every campaign and account in one file, and print its path").add_argument(
        "target", nargs="?", type=Path, metavar="PATH", help="a new file, or a folder; default the backups folder"
    )
    add("restore", "replace everything with a backup, after saving what is there").add_argument(
        "path", type=Path, metavar="FILE"
    )
    add("reset-password", "print a one-time link with which someone chooses a new password").add_argument(
        "name", metavar="NAME", help="the account's name"
    )
    add("check", "check that the settings are safe for the internet")


def _parse_workers(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_WORKERS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to {MAX_WORKERS}")
    return int(text)


def _parse_port(text: str) -> int:
    if not text.isdecimal() or int(text) > MAX_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {MAX_PORT}")
    return int(text)


def _parse_origin(text: str) -> str:
    match = re.fullmatch(r"https?://(?:[a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d+))?/?", text.lower())
    if text and not (match and int(match[1] or 0) <= MAX_PORT):
        raise argparse.ArgumentTypeError(f"{text!r} is not an address without a path, like https://morval.example")
    return text.lower().rstrip("/")


def _run_server(args: argparse.Namespace) -> int:
    with suppress(KeyboardInterrupt):
        interrupt_on_stop_signals()
        with uninterrupted():
            from morval_site.server import serving  # not at the top: the other commands run without Django

        if args.command == "demo":
            serving.demo(args.host, args.port, args.url)
        else:
            serving.serve(args.host, args.port, args.url, args.workers)
    return 0


def _run_upkeep(args: argparse.Namespace) -> int:
    try:
        interrupt_on_stop_signals()
        with uninterrupted():
            from morval_site.server import upkeep

        match args.command:
            case "backup":
                upkeep.backup(args.target)
            case "restore":
                upkeep.restore(args.path)
            case "reset-password":
                upkeep.reset_password(args.name)
            case "check":
                upkeep.check()
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0

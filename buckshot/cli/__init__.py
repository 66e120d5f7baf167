"""The `buckshot` command.

A subcommand is a line in `COMMANDS` and a module of the same name here, with two functions:
`configure(parser)` adds its options, and `run(args)` returns its exit code. Only the chosen module
is imported, and it loads numba, pandas or Jupyter only inside `run`, so that help is instant.
Before `run`, `paths.check` refuses any output that could not be written safely.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from buckshot import __version__
from buckshot.cli import console, paths
from buckshot.common.errors import BuckshotError, DealNotEnumerableError

COMMANDS = {
    "lab": "open the notebooks in JupyterLab",
    "app": "open the workbench as a web page",
    "advise": "rank the moves of a position by their chance of winning",
    "review": "grade the decisions of a saved round, and separate luck from skill",
    "play": "play a round against the dealer or the solver",
    "watch": "watch the solver play the dealer",
    "fit": "fit the horizon for a set of rules, and keep it for later searches",
    "batch": "play many seeded rounds, and count the wins",
    "rollout": "rank the moves of a position by playing them out",
    "odds": "the chance of clearing story mode, and when to cash out of Double or Nothing",
    "tournament": "play strategies against each other in the itemless duel",
    "publish": "run notebooks, and write them as a site that works offline",
    "site": "write the workbench as a static site that runs in the browser",
    "risk": "RISK, the second game: matches between agents, replays and a board to play on",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command line, and return its exit code."""
    console.escape_unencodable_text()
    # Collecting numba's objects as Python exits takes longer than most searches.
    atexit.register(gc.freeze)
    try:
        try:
            return _dispatch(list(sys.argv[1:] if argv is None else argv))
        finally:
            console.flush()
    except BuckshotError as error:
        console.complain(str(error))
        return console.BAD_INPUT
    except KeyboardInterrupt:
        return console.INTERRUPTED
    except MemoryError:
        console.complain("out of memory (a smaller --memory may help)")
        return console.FAILED
    except OSError as error:
        console.discard_output()
        if console.is_closed_pipe(error):
            return console.CLOSED_PIPE
        console.complain(str(error))
        return console.FAILED


class _Parser(argparse.ArgumentParser):
    """Reports a bad option in one line, like any other bad input."""

    def error(self, message: str) -> NoReturn:
        raise BuckshotError(f"{message.removeprefix('argument ')} (see {self.prog} --help)")


def _dispatch(argv: list[str]) -> int:
    # Abbreviations are off, since a later option would change what a script's abbreviation means.
    parser = _Parser(
        prog="buckshot",
        description="A research workbench for Buckshot Roulette.",
        epilog="Each command has its own --help.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"buckshot {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if argv[:1] == [name]:
            return _run(name, command, argv)
    parser.parse_args(argv)
    parser.print_help()
    return 0


def _run(name: str, parser: argparse.ArgumentParser, argv: list[str]) -> int:
    """Parse a subcommand's options and run it. `args.argv` holds the whole command line.

    Unknown options are an error, unless the command sets a default for `passed_on` to receive them.
    """
    module = importlib.import_module(f"{__name__}.{name}")
    parser.description = module.__doc__
    module.configure(parser)
    args, unknown = parser.parse_known_args(argv[1:], argparse.Namespace(argv=argv))
    if "passed_on" in args:
        args.passed_on = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    paths.check(args)
    try:
        return int(module.run(args))
    except DealNotEnumerableError as error:
        if "classic" not in args or "--classic" in argv:
            raise
        # The classic model's deal is fixed, so suggest the same command with that model.
        raise BuckshotError(f"{error}\n  {console.command_line(argv, '--classic')}") from None

"""The options of the commands that play many rounds."""

from __future__ import annotations

import argparse
from typing import Any

from buckshot.cli import options
from buckshot.common import settings
from buckshot.model.limits import Limits

PLAYERS = ("solver", "classic", "baseline", "cheat_sheet", "random", "rivals", "minimiser")

read_rounds = settings.whole(1, 10**7)


def add_job(parser: argparse.ArgumentParser, rounds: int, about_rounds: str) -> None:
    """Add the options that `job` reads."""
    group = parser.add_argument_group("the job")
    options.add(group, "--rounds", read_rounds, about_rounds, rounds)
    options.add_seed(group)
    options.add_threads(group)
    group.add_argument(
        "--no-resume", action="store_true", help="neither use nor keep finished chunks on disk"
    )


def job(args: argparse.Namespace) -> dict[str, Any]:
    return options.given(args, "rounds", "seed", "threads") | {"resume": not args.no_resume}


def add_players(parser: argparse.ArgumentParser, limits: Limits) -> None:
    """Add the options that `players` reads."""
    add, opponents = parser.add_argument, ("dealer", *PLAYERS)
    add("--player", choices=PLAYERS, default="solver", help="who plays your seat (default solver)")
    options.add_seat(parser)
    about = f"who plays the other seats: {', '.join(opponents)} (default: by rules)"
    add("--opponent", choices=opponents, metavar="NAME", help=about)
    options.add_search_limits(parser, limits)


def players(args: argparse.Namespace) -> dict[str, Any]:
    return options.given(args, "player", "seat") | options.search(args)

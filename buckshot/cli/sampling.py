"""The options of the commands that play many rounds."""

from __future__ import annotations

import argparse
from typing import Any

from buckshot.cli import options
from buckshot.common import settings
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.rules import read_reloads

PLAYERS = ("solver", "classic", "baseline", "random")


def add_job(parser: argparse.ArgumentParser, rounds: int, about_rounds: str) -> None:
    """Add the options that `job` and `options.memory` read."""
    group = parser.add_argument_group("the job")
    group.add_argument(
        "--rounds",
        type=count(1, 10**7),
        metavar="N",
        default=rounds,
        help=f"{about_rounds} (default {rounds})",
    )
    group.add_argument(
        "--seed", type=count(0, 10**18 - 1), metavar="N", default=0, help="the seed (default 0)"
    )
    group.add_argument(
        "--threads", type=count(1, 1024), metavar="N", help="threads (default: one a core)"
    )
    options.add_memory(group, PLAYER_LIMITS)
    group.add_argument(
        "--no-resume", action="store_true", help="neither use nor keep finished chunks on disk"
    )


def add_players(parser: argparse.ArgumentParser, node_limit: int) -> None:
    """Add the options that `players` reads."""
    add = parser.add_argument
    add("--player", choices=PLAYERS, default="solver", help="who plays your seat (default solver)")
    options.add_seat(parser)
    add(
        "--opponent",
        choices=("dealer", "minimiser", *PLAYERS),
        metavar="NAME",
        help=f"who plays the other seats: dealer, {', '.join(PLAYERS)} (default: by rules)",
    )
    add(
        "--reloads",
        type=options.checked(read_reloads),
        metavar="N",
        help="reloads that a solver looks through (default 0, or 2 for the classic model)",
    )
    add(
        "--node-limit",
        type=count(1, 10**15),
        metavar="N",
        default=node_limit,
        help=f"states that one search examines at most (default {node_limit})",
    )


def players(args: argparse.Namespace) -> dict[str, Any]:
    names = ("player", "seat", "opponent", "reloads", "node_limit")
    return {name: getattr(args, name) for name in names} | options.memory(args)


def job(args: argparse.Namespace) -> dict[str, Any]:
    given = {name: getattr(args, name) for name in ("rounds", "seed", "threads")}
    return given | {"resume": not args.no_resume}


def count(low: int, high: int) -> Any:
    return options.checked(settings.whole(low, high))

"""Play strategies against each other in the itemless duel, in both seat orders."""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import sys
from typing import TYPE_CHECKING

from buckshot.cli import options, paths
from buckshot.common import settings

if TYPE_CHECKING:
    from buckshot.tournament import Duel
    from buckshot.tournament.strategies import Strategy


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "With none of --live, --blank and --health, it runs the six experiments. With any, it runs "
        "every combination of their values, and the others are 4 live, 4 blank and health 3."
    )
    add = parser.add_argument
    add("--live", nargs="+", metavar="N", help="live shells in a load")
    add("--blank", nargs="+", metavar="N", help="blank shells in a load")
    add("--health", nargs="+", metavar="N", help="each seat's health at the start")
    about = "matches for each pairing, or 0 for exact values alone (default 100000)"
    options.add(parser, "--trials", settings.whole(0, 10**8), about)
    add(
        "--strategy",
        action="append",
        default=[],
        type=paths.Input,
        metavar="FILE",
        help="run this Python file and enter its strategies (may be repeated)",
    )
    add("--only", nargs="+", metavar="NAMES", help="the strategies that play, such as greedy,safe")
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_job_name(parser)
    options.add_out(parser, "save every pairing, as CSV if FILE ends in .csv, or JSON")
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot import tournament

    duels, given = _duels(args), options.given(args, "trials", "seed", "threads", "resume")
    # What a user's strategy prints must not end up inside the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        result = tournament.run(_strategies(args), duels, **given)
    with paths.saving({args.out: result}):
        print(json.dumps([cell.to_dict() for cell in result.cells]) if args.json else result)
    return 0


def _duels(args: argparse.Namespace) -> list[Duel]:
    from buckshot.tournament import EXPERIMENTS, Duel

    given = options.given(args, "live", "blank", "health")
    if not given:
        return list(EXPERIMENTS)
    combinations = itertools.product(*given.values())
    return [Duel(**dict(zip(given, values, strict=True))) for values in combinations]


def _strategies(args: argparse.Namespace) -> dict[str, Strategy]:
    from buckshot.tournament import STRATEGIES, load_strategies
    from buckshot.tournament.strategies import entrants, find_name

    strategies: dict[str, Strategy] = {name: name for name in STRATEGIES}
    if own := [strategy for path in args.strategy for strategy in load_strategies(path)]:
        # A user's strategy replaces a built-in one of the same name.
        strategies |= {one.name: one.source for one in entrants(own)}
    if args.only is None:
        return strategies
    wanted = [find_name(name, strategies) for name in settings.sequence(",".join(args.only))]
    return {name: strategies[name] for name in wanted}

"""Rank the moves of a position by playing each one out, on the same seeds."""

from __future__ import annotations

import argparse
import json

from buckshot.cli import options, sampling
from buckshot.common import settings
from buckshot.common.errors import BuckshotError

_EXAMPLE = 'buckshot rollout "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (LINE | --position LINE) [options]"
    parser.epilog = f"Example: {_EXAMPLE}"
    parser.add_argument("line", nargs="*", metavar="LINE", help="a position, in notation")
    parser.add_argument("--position", nargs="+", metavar="LINE", help="the same, as an option")
    parser.add_argument(
        "--tolerance",
        type=options.checked(settings.chance),
        default=0.01,
        metavar="CHANCE",
        help="stop once no move can beat the leader by more than this (default 0.01)",
    )
    sampling.add_players(parser, node_limit=500_000)
    options.add_json(parser)
    sampling.add_job(parser, 2000, "the most rounds for any one move")
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.line) == bool(args.position):
        raise BuckshotError(f"give one position, such as: {_EXAMPLE}")
    line, rules = " ".join(args.line or args.position), options.rules(args)

    from buckshot import rollout

    with options.suggesting_classic(args):
        result = rollout(
            line, rules, tolerance=args.tolerance, **sampling.players(args), **sampling.job(args)
        )
    print(json.dumps(result.to_dict()) if args.json else result.report())
    return 0

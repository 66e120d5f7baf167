"""Go over a saved round: the chance of winning after each event, what each decision lost against
the best move, and how much of the result was luck."""

from __future__ import annotations

import argparse
import json

from buckshot.cli import options
from buckshot.common import settings
from buckshot.model.rules import read_reloads
from buckshot.model.seats import Seat


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a round's record")
    parser.add_argument(
        "--seat",
        type=options.checked(Seat.parse),
        help="whose decisions to judge (default: the tracked seat, or p1)",
    )
    parser.add_argument(
        "--reloads",
        type=options.checked(read_reloads),
        metavar="N",
        help="reloads to look through (default: by the record's rules)",
    )
    parser.add_argument(
        "--node-limit",
        type=options.checked(settings.whole(1, 10**15)),
        metavar="N",
        help="states to examine at most, for each position (default 5000000)",
    )
    options.add_memory(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot.analysis.reviewing.grading import review

    result = review(args.file, seat=args.seat, **options.search(args))
    print(json.dumps(result.to_dict()) if args.json else result.report())
    return 0

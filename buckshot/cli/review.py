"""Review a saved round: the chance of winning after each event, what each decision lost against
the best move, and how much of the result was luck."""

from __future__ import annotations

import argparse

import buckshot
from buckshot.cli import console, options, paths
from buckshot.model.limits import SESSION_LIMITS
from buckshot.model.seats import Seat


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=paths.Input, metavar="FILE", help="a round's record")
    about = "whose decisions to grade (default: the seat that you played or tracked, or p1)"
    options.add(parser, "--seat", Seat.parse, about, metavar="SEAT")
    options.add_search_limits(parser, SESSION_LIMITS)
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    result = buckshot.review(args.file, seat=args.seat, **options.search(args))
    console.print_result(result, args.json)
    return 0

"""The options that `play` and `watch` share."""

from __future__ import annotations

import argparse

from buckshot.cli import options
from buckshot.cli.sampling import count
from buckshot.model.limits import SESSION_LIMITS
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat


def add_table(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=count(0, 10**18 - 1), metavar="N", help="default: drawn, shown at the end")
    add("--seats", type=count(2, len(Seat)), metavar="N", default=2, help="2 to 4 (default 2)")
    add("--charges", metavar="N|A-B", help="each seat's charges (default: by mode)")
    options.add_search(parser, SESSION_LIMITS)
    options.add_rules(parser)


def rules(args: argparse.Namespace) -> Rules:
    chosen = options.rules(args)
    return chosen if args.charges is None else chosen.replace(charges=args.charges)

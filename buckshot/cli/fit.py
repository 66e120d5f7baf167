"""Fit the horizon for a set of rules. Later searches under those rules use it."""

from __future__ import annotations

import argparse
import json

import buckshot
from buckshot.cli import options
from buckshot.common import settings, storage
from buckshot.model.limits import ADVICE_LIMITS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: buckshot fit --quick --med-success 0.4"
    add = parser.add_argument
    add("--quick", action="store_true", help="adjust the nearest shipped fit, in about a minute")
    add("--from-scratch", action="store_true", help="give the rivals' network random weights first")
    about = "the total of reloads to search, or against rivals of rounds to play"
    options.add(parser, "--samples", settings.whole(100, 10**7), about)
    options.add_opponent(parser)
    options.add_table(parser)
    options.add_node_limit(parser, "one sample's search")
    options.add_seed(parser)
    options.add_threads(parser)
    options.add_memory(parser, ADVICE_LIMITS)
    options.add_out(parser, "write the fit there, instead of keeping it for searches")
    options.add_json(parser)
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot.solver.horizon_store import fit_path

    rules = options.rules(args)
    given = options.given(args, "seats", "quick", "from_scratch", "samples", "seed", "threads")
    horizon = buckshot.fit(rules, keep=args.out is None, **given, **options.search(args))
    if args.out is not None:
        storage.save_or_rescue(args.out, horizon.save)
    path = args.out or fit_path(rules, horizon.opponent, horizon.seats)
    if args.json:
        passes = [row._asdict() for row in horizon.passes]
        print(json.dumps({"file": str(path), "converged": horizon.converged, "passes": passes}))
    else:
        print(f"{horizon.report()}\nSaved to {path}")
    return 0

"""Fit the horizon for a set of rules. Later searches under those rules use it."""

from __future__ import annotations

import argparse
import json

from buckshot.cli import options
from buckshot.cli.sampling import count
from buckshot.model import rule_values
from buckshot.model.opponents import read_opponent


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: buckshot fit --quick --med-success 0.4"
    add = parser.add_argument
    add("--quick", action="store_true", help="adjust the nearest shipped fit, in about a minute")
    add("--samples", type=count(100, 10**6), metavar="N", help="reloads to search in all")
    add(
        "--opponent", type=options.checked(read_opponent), metavar="dealer|solver", help="as advise"
    )
    add("--seats", type=count(2, 4), metavar="N", default=2, help="2 to 4 (default 2)")
    add("--charges", type=options.checked(rule_values.charges), metavar="N|A-B", help="to cover")
    add("--node-limit", type=count(1, 10**15), metavar="N", help="states for one sample at most")
    add("--seed", type=count(0, 10**18 - 1), metavar="N", default=0, help="the seed (default 0)")
    add("--threads", type=count(1, 1024), metavar="N", help="threads (default: one a core)")
    options.add_memory(parser)
    add("--out", metavar="FILE", help="write the fit there, instead of keeping it for searches")
    options.add_json(parser)
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    rules = options.rules(args)
    rules = rules if args.charges is None else rules.replace(charges=args.charges)

    from buckshot import fit
    from buckshot.solver.horizon_store import fit_path

    names = ("opponent", "seats", "quick", "samples", "seed", "node_limit", "threads")
    given = {name: getattr(args, name) for name in names} | options.memory(args)
    horizon = fit(rules, keep=args.out is None, **given)
    if args.out is not None:
        horizon.save(args.out)
    path = args.out or fit_path(rules, horizon.opponent, horizon.seats)
    if args.json:
        passes = [row._asdict() for row in horizon.passes]
        print(json.dumps({"file": str(path), "converged": horizon.converged, "passes": passes}))
    else:
        print(f"{horizon.report()}\nSaved to {path}")
    return 0

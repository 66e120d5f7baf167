"""The chances of Double or Nothing's sets and its cash-out table, or of clearing story mode."""

from __future__ import annotations

import argparse
import json

from buckshot.cli import options, sampling


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: buckshot odds --mode story"
    parser.add_argument(
        "--pot",
        type=sampling.count(1, 10**12),
        default=70_000,
        metavar="N",
        help="what the first set pays (default 70000)",
    )
    parser.add_argument(
        "--sets",
        type=sampling.count(1, 100),
        default=10,
        metavar="N",
        help="rows of the cash-out table (default 10)",
    )
    options.add_json(parser)
    sampling.add_job(parser, 400, "openings to value for each kind of round")
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    rules, job = options.rules(args), sampling.job(args)

    from buckshot.analysis.odds import STAGES, set_odds, story_odds

    story = rules.mode in STAGES
    odds = (
        story_odds(rules, **job) if story else set_odds(rules, pot=args.pot, sets=args.sets, **job)
    )
    print(json.dumps(odds.to_dict()) if args.json else odds.report())
    return 0

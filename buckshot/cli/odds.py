"""The chances of Double or Nothing's sets and its cash-out table, or of clearing story mode."""

from __future__ import annotations

import argparse
import json

from buckshot.cli import options, sampling
from buckshot.common.errors import BuckshotError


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
    parser.add_argument("--out", metavar="FILE", help="save the odds of Double or Nothing as JSON")
    options.add_json(parser)
    sampling.add_job(parser, 400, "openings to value for each kind of round")
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    rules, job = options.rules(args), sampling.job(args) | options.memory(args)

    from buckshot.analysis.odds import SetOdds, set_odds, story_odds
    from buckshot.play.runs import STAGES

    story = rules.mode in STAGES
    if story and args.out is not None:
        raise BuckshotError("--out saves the odds of Double or Nothing; for story mode use --json")
    odds = (
        story_odds(rules, **job) if story else set_odds(rules, pot=args.pot, sets=args.sets, **job)
    )
    print(json.dumps(odds.to_dict()) if args.json else odds.report())
    if isinstance(odds, SetOdds) and args.out is not None:
        odds.save(args.out)
    return 0

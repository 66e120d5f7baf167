"""Estimate the chance of clearing story mode, or when to cash out of Double or Nothing."""

from __future__ import annotations

import argparse

import buckshot
from buckshot.cli import console, options, paths, sampling
from buckshot.common import settings
from buckshot.common.errors import BuckshotError
from buckshot.model.limits import CASH_OUT_SETS, FULL_POT, ODDS_ROUNDS, PLAYER_LIMITS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: buckshot odds --mode story"
    options.add(
        parser, "--pot", settings.whole(1, 10**12), "the dollars that the first set pays", FULL_POT
    )
    options.add(parser, "--sets", settings.whole(1, 100), "sets to tabulate", CASH_OUT_SETS)
    options.add_out(parser, "save the odds of Double or Nothing as JSON")
    options.add_json(parser)
    options.add_memory(parser, PLAYER_LIMITS)
    sampling.add_job(parser, ODDS_ROUNDS, "openings to value for each kind of round")
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot.play.runs import STAGES

    rules, job = options.rules(args), sampling.job(args) | options.given(args, "memory")
    if rules.mode not in STAGES:
        odds = buckshot.set_odds(rules, pot=args.pot, sets=args.sets, **job)
        with paths.saving({args.out: odds}):
            console.print_result(odds, args.json)
    elif args.out is None:
        console.print_result(buckshot.story_odds(rules, **job), args.json)
    else:
        raise BuckshotError("--out saves the odds of Double or Nothing; for story mode use --json")
    return 0

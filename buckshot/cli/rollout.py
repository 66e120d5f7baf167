"""Rank the moves of a position by playing each one out, on the same seeds."""

from __future__ import annotations

import argparse

import buckshot
from buckshot.cli import console, options, sampling
from buckshot.common import settings
from buckshot.common.errors import BuckshotError
from buckshot.model.limits import ROLLOUT_LIMITS, ROLLOUT_ROUNDS, ROLLOUT_TOLERANCE

_EXAMPLE = f"buckshot rollout {options.EXAMPLE_POSITION}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (LINE | --position LINE) [options]"
    parser.epilog = f"Example: {_EXAMPLE}"
    options.add_position(parser)
    about = "stop once no move can beat the leader by more than this"
    options.add(parser, "--tolerance", settings.chance, about, ROLLOUT_TOLERANCE, "CHANCE")
    sampling.add_players(parser, ROLLOUT_LIMITS)
    options.add_json(parser)
    sampling.add_job(parser, ROLLOUT_ROUNDS, "the most rounds for any one move")
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.line) == bool(args.position):
        raise BuckshotError(f"give one position, such as: {_EXAMPLE}")
    line, rules = " ".join(args.line or args.position), options.rules(args)
    given = sampling.players(args) | sampling.job(args) | options.given(args, "tolerance")
    console.print_result(buckshot.rollout(line, rules, **given), args.json)
    return 0

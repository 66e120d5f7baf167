"""Play many seeded rounds, and report the win rate and the calibration of the quoted chances."""

from __future__ import annotations

import argparse
import dataclasses
from collections.abc import Callable
from typing import Any

import buckshot
from buckshot.cli import console, options, paths, sampling
from buckshot.common.errors import BuckshotError
from buckshot.common.jobs.options import JobOptions
from buckshot.model.limits import BATCH_ROUNDS, PLAYER_LIMITS


class _OpponentShorthand(argparse.Action):
    """`--selfplay 100` is short for `--opponent solver --rounds 100`."""

    def __call__(self, parser: Any, args: Any, rounds: Any, option: str | None = None) -> None:
        args.opponent = "solver" if option == "--selfplay" else "baseline"
        args.rounds = rounds or args.rounds


class _SecondSide(argparse.Action):
    """Parses the options after `--versus` into a second set-up, which starts as the first."""

    def __call__(self, parser: Any, args: Any, words: Any, option: str | None = None) -> None:
        if not words:
            raise BuckshotError("--versus needs the options that differ, such as --player classic")
        inherited = vars(args) | {"out": None, "load": None}
        args.versus = parser.parse_args(words, argparse.Namespace(**inherited))
        if args.versus.versus is not None:
            raise BuckshotError("--versus compares two set-ups, so it can be given only once")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [--versus OPTIONS...]"
    parser.epilog = "Example: buckshot batch --rounds 500 --versus --player classic --reloads 0"
    add = parser.add_argument
    sampling.add_players(parser, PLAYER_LIMITS)
    for option, who in (("--selfplay", "the solver"), ("--baseline", "the baseline heuristic")):
        about = f"{who} plays every other seat, for N rounds if given"
        rounds = options.checked(sampling.read_rounds)
        add(option, action=_OpponentShorthand, nargs="?", type=rounds, metavar="N", help=about)
    options.add_table(parser)
    add("--position", nargs="+", metavar="LINE", help="start every round from this position")
    add("--luck", action="store_true", help="also estimate the win rate with luck taken out")
    add("--keep", action="store_true", help="keep every round's moves in the file of --out")
    options.add_out(parser, "save the result as JSON")
    add("--load", type=paths.Input, metavar="FILE", help="read a saved result instead of playing")
    add(
        "--versus",
        action=_SecondSide,
        nargs=argparse.REMAINDER,
        help="compare, on the same seeds, with this set-up as changed by the later options",
    )
    options.add_json(parser)
    sampling.add_job(parser, BATCH_ROUNDS, "rounds to play")
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    sides = [args] if args.versus is None else [args, args.versus]

    from buckshot.common.jobs.checkpoints import Checkpoint

    job = sampling.job(sides[-1])
    # Both set-ups are checked before either is played.
    plans = [_plan(side) for side in sides]
    saved = [plan for plan in plans if not callable(plan)]
    if saved:
        job |= {"rounds": saved[0].rounds, "seed": saved[0].seed}
    # Chunks stay until all is written, so a failed write or a stopped second half loses nothing.
    checkpoint = Checkpoint(keep=True)
    results = [plan(**job, checkpoint=checkpoint) if callable(plan) else plan for plan in plans]
    with paths.saving({side.out: result for side, result in zip(sides, results, strict=True)}):
        shown = results[0] if len(results) == 1 else results[0].compare(results[1])
        console.print_result(shown, sides[-1].json)
    checkpoint.discard()
    return 0


def _plan(args: argparse.Namespace) -> buckshot.Batch | Callable[..., buckshot.Batch]:
    """Load a saved result, or validate a set-up and return a function that plays it."""
    from buckshot.analysis.batches.lineups import line_up
    from buckshot.analysis.batches.running import play_batch

    if args.load is not None:
        return buckshot.Batch.load(args.load)
    start = args.position and " ".join(args.position)
    lineup = line_up(options.rules(args), seats=args.seats, start=start, **sampling.players(args))

    def play(resume: bool, threads: int | None = None, **rest: Any) -> buckshot.Batch:
        job = JobOptions(threads, progress=f"Playing {args.player}", resume=resume)
        result = play_batch(lineup, job=job, luck=args.luck, keep=args.keep, **rest)
        return dataclasses.replace(result, command=console.command_line(args.argv))

    return play

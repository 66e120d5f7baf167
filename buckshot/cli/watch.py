"""Watch the solver play a round, with its best moves and the rule behind each of the dealer's."""

from __future__ import annotations

import argparse
import textwrap
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from buckshot.cli import options, seating
from buckshot.cli.sampling import count
from buckshot.model.limits import SESSION_LIMITS
from buckshot.model.text import board_text

if TYPE_CHECKING:
    from buckshot.play.watching import Frame


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--pace",
        type=count(0, 60_000),
        default=0,
        metavar="MS",
        help="milliseconds to wait before each move (default 0)",
    )
    parser.add_argument("--save", metavar="FILE", help="write the round's record here")
    seating.add_table(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot.play.setup import Setup
    from buckshot.play.watching import WatchSession

    setup = Setup(seating.rules(args), args.opponent, args.seats, seed=args.seed)
    with options.suggesting_classic(args):
        session = WatchSession(setup, options.limits(args, SESSION_LIMITS), args.reloads)
    has_explained = False
    for frame in session.frames():
        print("\n".join(_lines(frame)), flush=True)
        if frame.advice and not frame.advice.exact and not has_explained:
            print(textwrap.indent(frame.advice.assumptions, "  "), flush=True)
            has_explained = True
        if not frame.position.is_over:
            time.sleep(args.pace / 1000)
    record = session.record()
    print(f"The seed was {record.seed}.")
    if args.save is not None:
        record.save(args.save)
    return 0


def _lines(frame: Frame) -> Iterator[str]:
    yield from map(str, frame.events[-frame.fresh :])
    if frame.advice is None:
        return
    yield f"\n{board_text(frame.position, frame.viewer)}"
    quality = "exact" if frame.advice.exact else "estimated"
    yield f"{frame.viewer} (solver) weighs, by its {quality} chance of winning:"
    width = max(len(str(row.move)) for row in frame.top_moves)
    for row in frame.top_moves:
        spends = "  only spends the item" if row.spends_only else ""
        yield f"  {'*' if row.is_best else ' '} {row.move!s:{width}}  {row.value:.4f}{spends}"
    yield from (f"  {note}" for note in (frame.tie_note, frame.advice.limit) if note)

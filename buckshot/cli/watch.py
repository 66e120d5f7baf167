"""Watch the solver play a round, showing its best moves and the dealer's reason for each of his."""

from __future__ import annotations

import argparse
import textwrap
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from buckshot.cli import console, options, paths
from buckshot.common import settings
from buckshot.model.limits import Limits
from buckshot.model.names import SeatNames
from buckshot.model.text import board_text
from buckshot.model.wording import event_line, move_words

if TYPE_CHECKING:
    from buckshot.play.watching import Frame


def configure(parser: argparse.ArgumentParser) -> None:
    about = "milliseconds to wait before each move"
    options.add(parser, "--pace", settings.whole(0, 60_000), about, 0, "MS")
    options.add_out(parser, "write the round's record here", "--save")
    options.add_round(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot.play.setup import Setup
    from buckshot.play.watching import WatchSession

    setup = Setup(options.rules(args), **options.given(args, "opponent", "seats", "seed"))
    session = WatchSession.start(setup, Limits(args.node_limit, args.memory), args.reloads)
    session.keep()
    printed_assumptions = False
    for frame in session.frames():
        print("\n".join(_lines(frame, session.names)), flush=True)
        if frame.advice and not frame.advice.exact and not printed_assumptions:
            print(textwrap.indent(frame.advice.assumptions, "  "), flush=True)
            printed_assumptions = True
        if not frame.position.is_over:
            time.sleep(args.pace / 1000)
    if session.save_error:
        console.complain(session.save_error)
    record = session.record()
    with paths.saving({args.save: record}):
        print(f"The seed was {record.seed}.")
    return 0


def _lines(frame: Frame, names: SeatNames) -> Iterator[str]:
    yield from (event_line(event, names) for event in frame.events[-frame.fresh :])
    if frame.advice is None:
        return
    yield f"\n{board_text(frame.position, frame.viewer, frame.advice.rules)}"
    quality = "exact" if frame.advice.exact else "estimated"
    yield f"{frame.viewer} (solver) weighs, by its {quality} chance of winning:"
    labels = [move_words(row.move, frame.viewer, names) for row in frame.top_moves]
    width = max(map(len, labels))
    for label, row in zip(labels, frame.top_moves, strict=True):
        spends = "  only spends the item" if row.spends_only else ""
        yield f"  {'*' if row.is_best else ' '} {label:{width}}  {row.value:.4f}{spends}"
    yield from (f"  {note}" for note in (frame.tie_note, frame.advice.limit) if note)

"""Rank every legal move of a position by the chance of being the last seat alive."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any

import buckshot
from buckshot.cli import console, options, paths
from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.model.notation import is_link
from buckshot.model.position_files import read_positions
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

_EXAMPLE = f"buckshot advise {options.EXAMPLE_POSITION}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [LINE | LINK | --position LINE | --file FILE] [options]"
    parser.epilog = f"With no position, narrate a real round at a prompt. Example: {_EXAMPLE}"
    options.add_position(parser)
    parser.add_argument(
        "--file",
        type=paths.Input,
        help="one position per line, or CSV with a position column; - is standard input",
    )
    options.add_out(parser, "with --file, also save the answers as CSV")
    options.add_resume(parser, "FILE", "continue a tracked round (default: the newest one)")
    parser.add_argument("--assumptions", action="store_true", help="print the assumptions in full")
    options.add_seat(parser)
    parser.set_defaults(seat=None)  # So that a link's seat gives way only to a typed one.
    options.add_json(parser)
    options.add_search(parser)
    options.add_threads(parser)
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    given = [bool(args.line), bool(args.position), args.file is not None]
    if sum(given) + (args.resume is not None) > 1:
        raise BuckshotError(f"give one position, one --file or --resume, such as: {_EXAMPLE}")
    if args.out is not None and args.file is None:
        raise BuckshotError("--out saves the answers to a --file, so it needs one")
    typed_seat = options.given(args, "seat")
    args.seat = args.seat or Seat.P1
    if not any(given):
        from buckshot.cli import prompt

        return prompt.run(args)
    if args.file is not None:
        return _advise_file(options.rules(args), args)
    text = " ".join(args.line or args.position)
    asked: dict[str, Any]
    if is_link(text):
        asked = buckshot.read_link(text) | typed_seat
    else:
        asked = {"position": buckshot.Position.parse(text), "seat": args.seat}
    asked |= {"rules": options.rules(args, asked.get("rules")), **options.search(args)}

    from buckshot.cli.first_look import advise_with_first_look

    advice = advise_with_first_look(**asked, threads=args.threads)
    print(json.dumps(advice.to_dict()) if args.json else advice.report(full=args.assumptions))
    return 0


def _advise_file(rules: Rules, args: argparse.Namespace) -> int:
    name = "standard input" if args.file == "-" else args.file
    file = read_positions(_read(args.file, name), name)

    from buckshot.analysis.file_advice import BadRow, FileAdvice, advise_rows, check_csv_name
    from buckshot.cli.first_look import advise_with_first_look

    if args.out is not None:
        check_csv_name(args.out)
    kept, bad = [], 0
    search = {"seat": args.seat, "threads": args.threads, **options.search(args)}
    try:
        for row in advise_rows(file.rows, rules, advise_with_first_look, **search):
            if args.out is not None:
                kept.append(row)
            if isinstance(row, BadRow):
                console.complain(f"{name}, line {row.line}: {row.error}")
                bad += 1
            else:
                print(_row_answer(row.line, row.advice, args), flush=True)
    except (KeyboardInterrupt, MemoryError, OSError):
        so_far = FileAdvice(rules, tuple(kept), file.columns)
        if kept and (path := storage.rescue("answers.csv", so_far.save)):
            console.complain(f"stopped early. The answers so far are kept in {path}")
        raise
    if args.out is not None:
        storage.save_or_rescue(args.out, FileAdvice(rules, tuple(kept), file.columns).save)
    if 0 < bad < len(file.rows) and sys.stderr.isatty():  # The errors may have scrolled away.
        console.complain(f"no answer for {bad:,} of {len(file.rows):,} rows: see above")
    return console.BAD_INPUT if bad else 0


def _read(file: str, name: str) -> str:
    if file != "-":
        return storage.read_text(file)
    if sys.stdin is None:
        raise BuckshotError("there is no standard input to read")
    return storage.read_stream(sys.stdin.buffer, name)


def _row_answer(number: int, advice: buckshot.Advice, args: argparse.Namespace) -> str:
    if args.json:
        return json.dumps({**advice.to_dict(), "line": number})
    return f"# line {number}: {advice.position}\n{advice.report(full=args.assumptions)}\n"

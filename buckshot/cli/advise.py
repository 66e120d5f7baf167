"""Rank every legal move of a position by the chance of being the last seat alive."""

from __future__ import annotations

import argparse
import json
import sys
from typing import TYPE_CHECKING

from buckshot.cli import console, options
from buckshot.model import storage
from buckshot.model.errors import BuckshotError, FileFormatError
from buckshot.model.position import Position
from buckshot.model.rules import Rules

if TYPE_CHECKING:
    from buckshot import Advice

_EXAMPLE = 'buckshot advise "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"'


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [LINE | --position LINE | --file FILE] [options]"
    parser.epilog = f"With no position, narrate a real round at a prompt. Example: {_EXAMPLE}"
    parser.add_argument("line", nargs="*", metavar="LINE", help="a position, in notation")
    parser.add_argument("--position", nargs="+", metavar="LINE", help="the same, as an option")
    parser.add_argument("--file", help="one position a line, with # comments; - is standard input")
    parser.add_argument(
        "--resume",
        nargs="?",
        const="",
        metavar="FILE",
        help="go on narrating a saved round (default: the last one tracked)",
    )
    parser.add_argument("--assumptions", action="store_true", help="print the assumptions in full")
    options.add_seat(parser)
    options.add_json(parser)
    options.add_search(parser)
    options.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    given = [bool(args.line), bool(args.position), args.file is not None]
    if sum(given) + (args.resume is not None) > 1:
        raise BuckshotError(f"give one position, one --file or --resume, such as: {_EXAMPLE}")
    if not any(given):
        from buckshot.cli import prompt

        return prompt.run(args)
    rules = options.rules(args)
    if args.file is not None:
        return _advise_file(rules, args)
    position = Position.parse(" ".join(args.line or args.position))
    with options.suggesting_classic(args):
        advice = _advise(position, rules, args)
    print(json.dumps(advice.to_dict()) if args.json else advice.report(full=args.assumptions))
    return 0


def _advise(position: Position, rules: Rules, args: argparse.Namespace) -> Advice:
    from buckshot import advise

    return advise(position, rules, seat=args.seat, **options.search(args))


def _advise_file(rules: Rules, args: argparse.Namespace) -> int:
    name = "standard input" if args.file == "-" else args.file
    rows = _read_rows(args.file, name)

    from buckshot.solver import DealNotEnumerableError

    exit_code = 0
    with options.suggesting_classic(args):
        for number, row in rows:
            try:
                advice = _advise(Position.parse(row), rules, args)
            except DealNotEnumerableError:
                raise  # The fault is in the options, so every row would repeat it.
            except BuckshotError as error:
                console.complain(f"{name}, line {number}: {error}")
                exit_code = console.BAD_INPUT
            else:
                print(_row_answer(number, advice, args), flush=True)
    return exit_code


def _read_rows(file: str, name: str) -> list[tuple[int, str]]:
    """Each line that is more than a comment, with its number as an editor shows it."""
    text = storage.read_stream(sys.stdin.buffer, name) if file == "-" else storage.read_text(file)
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    rows = [(number, line) for number, line in enumerate(lines, start=1) if line]
    if not rows:
        raise FileFormatError(f"{name} holds no positions")
    return rows


def _row_answer(number: int, advice: Advice, args: argparse.Namespace) -> str:
    if args.json:
        return json.dumps({**advice.to_dict(), "line": number})
    return f"# line {number}: {advice.position}\n{advice.report(full=args.assumptions)}\n"

"""Play a round against the scripted dealer or the solver, from a numbered menu."""

from __future__ import annotations

import argparse
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import buckshot
from buckshot.cli import console, options
from buckshot.common import storage
from buckshot.common.errors import BuckshotError, IllegalMoveError
from buckshot.model.limits import Limits
from buckshot.model.moves import Move
from buckshot.model.text import board_text
from buckshot.model.wording import event_line, move_words

if TYPE_CHECKING:
    from buckshot.play.playing import Observation, PlaySession
    from buckshot.play.saves import SavedRound


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tutor", action="store_true", help="warn before a blunder")
    about = "continue a saved round, under its own rules (default: the newest unfinished one)"
    options.add_resume(parser, "NAME", about)
    parser.add_argument("--list", action="store_true", help="list the unfinished rounds")
    options.add_seat(parser)
    options.add_round(parser)


def run(args: argparse.Namespace) -> int:
    from buckshot.play.playing import PlaySession
    from buckshot.play.saves import summarise
    from buckshot.play.setup import Setup

    if args.list:
        lines = ["  ".join([saved.name, *summarise(saved)]) for saved in _unfinished()]
        print("\n".join(lines) or "No played round is unfinished.")
        return 0
    limits = Limits(args.node_limit, args.memory)
    if args.resume is None:
        table = options.given(args, "opponent", "seats", "seat", "seed")
        session = PlaySession.start(Setup(options.rules(args), **table), limits, args.reloads)
    else:
        session = PlaySession.resume(_saved(args.resume), limits, args.reloads)
    session.keep()
    try:
        _Terminal(session, tutor=args.tutor, limits=limits).play()
    finally:
        unsaved = session.save_error
        if unsaved and (kept := storage.rescue("round.json", session.record().save)):
            console.complain(f"the round is kept in {kept}")
    return 0


class _Terminal:
    """Plays a session in the terminal: prints its events, and asks for the user's moves."""

    def __init__(self, session: PlaySession, *, tutor: bool, limits: Limits) -> None:
        self._session, self._tutor, self._limits = session, tutor, limits
        self._was_offered_skip = False
        self._printed = 0
        self._save_error: str | None = None

    def play(self) -> None:
        while (seen := self._print_new_events()).winner is None:
            if not self._step(seen):
                print(seen.save_error or "Saved. To go on: buckshot play --resume")
                return
        print(f"\n{seen.result} The seed was {seen.seed}.")

    def _step(self, seen: Observation) -> bool:
        """Make one move, or ask how to go on. Return False to quit."""
        if seen.is_out and not self._was_offered_skip:
            return self._offer_skip()
        if self._session.others_to_move:
            self._session.advance()
        elif (move := self._choose(seen)) is not None:
            self._session.play(move)
        else:
            return False
        return True

    def _offer_skip(self) -> bool:
        self._was_offered_skip = True
        menu = "\nYou are out.\n  Enter) skip to the result   w) watch   r) review now   q) quit"
        print(menu)
        while (reply := _ask("> ")) in ("r", "review"):
            print("Reviewing...", flush=True)
            print(buckshot.review(self._session.record(), **asdict(self._limits)), flush=True)
            print(menu)
        if reply in ("q", "quit"):
            return False
        if reply not in ("w", "watch"):
            print("Skipping. The solvers think less, so another of them may win.")
            self._session.skip_to_result()
        return True

    def _print_new_events(self) -> Observation:
        seen = self._session.observe()
        for at, event in enumerate(seen.events[self._printed :], start=self._printed):
            remark = f" ({seen.remarks[at]})" if at in seen.remarks else ""
            print(event_line(event, seen.names) + remark, flush=True)
        if seen.save_error and seen.save_error != self._save_error:
            console.complain(seen.save_error)
        self._printed, self._save_error = len(seen.events), seen.save_error
        return seen

    def _choose(self, seen: Observation) -> Move | None:
        """Ask for the user's move. Return None to quit."""
        board = board_text(seen.position, seen.seat, self._session.rules)
        print(f"\n{board}\n\nYour move, {seen.seat}:")
        for number, move in enumerate(seen.moves, start=1):
            print(f"  {number}) {move_words(move, seen.seat, seen.names)}")
        print(f"  h) hint   t) turn the tutor {'off' if self._tutor else 'on'}   q) quit")
        while (reply := _ask("> ")) not in (None, "q", "quit"):
            if reply in ("h", "hint"):
                print(self._session.hint().report(board=False))
            elif reply in ("t", "tutor"):
                self._tutor = not self._tutor
                print(f"The tutor is {'on' if self._tutor else 'off'}.")
            elif reply:
                try:
                    if self._confirmed(move := _from_menu(reply, seen)):
                        return move
                except IllegalMoveError as error:
                    print(error)
        return None

    def _confirmed(self, move: Move) -> bool:
        blunder = self._session.blunder(move) if self._tutor else None
        return blunder is None or _ask(f"{blunder} Play it anyway? [y/N] ") in ("y", "yes")


def _from_menu(reply: str, seen: Observation) -> Move:
    moves = seen.moves
    for number, move in enumerate(moves, start=1):
        if reply in (
            str(number),
            str(move).lower(),
            move_words(move, seen.seat, seen.names).lower(),
        ):
            return move
    raise IllegalMoveError(f"{reply!r:.60} is not on the menu: type 1 to {len(moves)}, h, t or q.")


def _ask(prompt: str) -> str | None:
    """Return a reply in lower case, or None at the end of the input."""
    try:
        reply = input(prompt)
    except EOFError:
        print()
        return None
    except UnicodeDecodeError:
        raise BuckshotError("standard input is not text") from None
    if not sys.stdin.isatty():
        print()
    return " ".join(reply.lower().split())


def _unfinished(limit: int | None = None) -> tuple[SavedRound, ...]:
    from buckshot.play.saves import list_saved

    listing = list_saved("played", unfinished=True, limit=limit)
    for note in listing.notes:
        console.complain(note)
    return listing.saves


def _saved(name: str) -> SavedRound:
    from buckshot.play.saves import open_saved

    if name:
        return open_saved(name)
    if newest := _unfinished(limit=1):
        return newest[0]
    raise BuckshotError("no played round is unfinished, so there is nothing to resume")

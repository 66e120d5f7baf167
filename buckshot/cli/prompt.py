"""`buckshot advise` with no position: a round narrated at a prompt, or by a script on a pipe."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from buckshot.cli import console, options, paths
from buckshot.common import settings, storage
from buckshot.common.errors import BuckshotError, FileFormatError, IllegalMoveError, NotationError
from buckshot.common.formatting import counted
from buckshot.common.slices import run_slices
from buckshot.model.opponents import OPPONENT_NAMES
from buckshot.model.rules import DEALER_FLAGS, RULE_FLAGS
from buckshot.model.text import board_text
from buckshot.play import saves
from buckshot.play.record import Record
from buckshot.play.tracking import commands, manual
from buckshot.play.tracking.tracker import LaterLineError, Tracker, state_of
from buckshot.play.tracking.words import without_comment

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

_GREETING = "Narrate the round. An empty line advises, Tab completes, and help lists the rest."

_Lines = dict[int, list[str]]
_REWRITES = ("fix", "insert", "delete")
_read_line_number = settings.whole(1, 10**6)


def run(args: argparse.Namespace) -> int:
    if sys.stdin is None:
        raise BuckshotError("there is no input to narrate from, so give a position")
    interactive = sys.stdin.isatty()
    prompt = Prompt(_tracker(args, autosave=interactive), args, interactive=interactive)
    if interactive:
        prompt.greet()
    # With the output redirected, the prompt would draw into the file, and on Windows fail.
    if interactive and sys.stdout.isatty():
        lines = _typed_lines(prompt.tracker)
    else:
        lines = storage.stream_lines(sys.stdin.buffer, "standard input")
    exit_code = 0
    for number, line in enumerate(lines, start=1):
        try:
            if not prompt.execute(line):
                break
        except BuckshotError as error:
            console.flush()
            console.complain(str(error) if interactive else f"line {number}: {error}")
            exit_code = 0 if interactive else console.BAD_INPUT
        except KeyboardInterrupt:
            if not interactive:
                raise
            print("Stopped.")
        console.flush()
    return exit_code


class Prompt:
    """Executes typed lines. With `--json`, only advice is printed on standard output."""

    def __init__(self, tracker: Tracker, args: argparse.Namespace, *, interactive: bool) -> None:
        self.tracker, self._args, self._interactive = tracker, args, interactive
        self._bare_commands: dict[str, Callable[[], None]] = {
            "advise": self._advise,
            "go": self._advise,
            "state": lambda: self._say(str(tracker.position)),
            "board": self.show_board,
            "rules": self._show_rules,
            "opponent": self._show_opponent,
            "log": self._show_log,
            "help": lambda: self._say(manual.HELP),
            "undo": lambda: self._change(tracker.undo),
            "redo": lambda: self._change(tracker.redo),
        }

    def greet(self) -> None:
        self._say(_GREETING)
        self.show_board()

    def execute(self, typed: str) -> bool:
        """Execute one line, and return False if it asks to quit."""
        line = without_comment(typed)
        verb, _, rest = line.partition(" ")
        verb = verb.lower() if typed.strip() else "advise"
        if verb in ("quit", "exit"):
            return False
        if verb in self._bare_commands and not rest:
            self._bare_commands[verb]()
        elif verb in self._bare_commands and verb not in commands.COMMANDS:
            raise NotationError(f"{verb} takes nothing after it")
        elif verb in _REWRITES:
            self._rewrite(line)
        elif verb == "save":
            path = "".join(typed.split(maxsplit=1)[1:]).strip().strip('"')
            paths.check(argparse.Namespace(rules=self._args.rules, out=paths.OutputFile(path)))
            self.tracker.record().save(path)
            self._say(f"Saved {path}")
        elif line:
            self._tell(line)
        return True

    def show_board(self) -> None:
        settings = state_of(self.tracker).settings
        self._say(board_text(self.tracker.position, settings.seat, settings.rules))
        if chances := self.tracker.chances:
            self._say("chance of live: " + " ".join(f"{chance:.0%}" for chance in chances))

    def _tell(self, line: str) -> None:
        self.tracker.tell(line)
        entry = self.tracker.log[-1]
        if entry.text != entry.line:
            self._say(entry.text)
        if entry.note:
            self._say(f"Note: {entry.note}")
        self._show_change()

    def _rewrite(self, line: str) -> None:
        inserted, replaced, drop_later = _read_changes(line)
        old = self.tracker.log
        try:
            self.tracker.rewrite(replaced, before=inserted, drop_later=drop_later)
        except LaterLineError as error:
            raise IllegalMoveError(
                f"{error}. Add '; fix {error.number} LINE' to change it too, or '; drop' to drop "
                "it and the lines after it"
            ) from None
        log = self.tracker.log
        added = sum(map(len, [*inserted.values(), *replaced.values()]))
        if dropped := len(old) - len(replaced) + added - len(log):
            self._say(f"Dropped the last {counted(dropped, 'line')}. Type undo to go back.")
        noted = {(entry.line, entry.note) for entry in old}
        for entry in log:
            if entry.note and (entry.line, entry.note) not in noted:
                self._say(f"Note on line {entry.number}: {entry.note}")
        self._show_change()

    def _change(self, change: Callable[[], None]) -> None:
        change()
        self._show_change()

    def _show_change(self) -> None:
        run = state_of(self.tracker)
        if fault := self.tracker.save_fault:
            console.complain(fault)
        self.show_board()
        if run.ledger.is_over:
            self._say(f"{run.ledger.winner} wins. {manual.what_follows(run)}")
        if run.may_double and run.against_dealer:
            from buckshot.analysis.odds.running import doubling_advice

            self._say(run_slices(doubling_advice(run.position, run.settings.rules)))
        elif self._interactive and self._advises_unasked():
            self._advise()

    def _advises_unasked(self) -> bool:
        """Advise on the user's turn, unless the search looks through reloads, which is slow."""
        run = state_of(self.tracker)
        settings = run.settings
        deep = settings.rules.default_reloads if settings.reloads is None else settings.reloads
        return bool(run.ledger.choices()) and run.ledger.mover is settings.seat and not deep

    def _advise(self) -> None:
        advice = self.tracker.advise(**options.given(self._args, "node_limit", "memory"))
        report = advice.report(full=self._args.assumptions, board=False)
        print(json.dumps(advice.to_dict()) if self._args.json else report)

    def _show_opponent(self) -> None:
        self._say(f"opponent {OPPONENT_NAMES[state_of(self.tracker).ledger.opponent]}")

    def _show_rules(self) -> None:
        rules = self.tracker.rules
        self._say(repr(rules))
        for name in RULE_FLAGS:
            self._say(f"  {name.replace('_', '-'):15} {rules.written(name):7} {rules.about(name)}")

    def _show_log(self) -> None:
        for entry in self.tracker.log:
            self._say(f"{entry.number:3}  {entry.line}" + (entry.note and f"  # {entry.note}"))

    def _say(self, text: str) -> None:
        print(text, file=sys.stderr if self._args.json else sys.stdout)


def _read_changes(line: str) -> tuple[_Lines, _Lines, bool]:
    """Parse `fix 2 LINE; LINE; delete 5; drop` as insertions, replacements and whether to drop."""
    text, drops = re.subn(r"; *drop *$", "", line, flags=re.IGNORECASE)
    inserted: _Lines = {}
    replaced: _Lines = {}
    for command in re.split(rf"; *(?=(?:{'|'.join(_REWRITES)})\b)", text, flags=re.IGNORECASE):
        verb, _, rest = command.strip().lower().partition(" ")
        first, _, new = rest.partition(" ")
        number = settings.named("the line's number in the log", _read_line_number, first)
        lines = new.split(";") if new else []
        if bool(lines) == (verb == "delete"):
            raise NotationError("write fix N LINE, insert N LINE or delete N")
        changes = inserted if verb == "insert" else replaced
        if number in changes:
            raise NotationError(f"line {number} is changed twice")
        changes[number] = lines
    return inserted, replaced, bool(drops)


def prompt_session(tracker: Tracker) -> PromptSession[str]:
    """Return a prompt with a saved history, which completes the words that are valid now."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import DynamicCompleter, WordCompleter
    from prompt_toolkit.history import FileHistory, History, InMemoryHistory

    def completer() -> WordCompleter:
        typed = session.default_buffer.document.text_before_cursor
        return WordCompleter(manual.next_words(tracker, typed), ignore_case=True, WORD=True)

    file = storage.data_folder() / "prompt-history.txt"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.open("ab").close()
        history: History = FileHistory(str(file))
    except OSError:
        history = InMemoryHistory()
    session: PromptSession[str] = PromptSession(
        "> ", history=history, completer=DynamicCompleter(completer), complete_while_typing=False
    )
    return session


def _typed_lines(tracker: Tracker) -> Iterator[str]:
    prompt = prompt_session(tracker)
    while True:
        try:
            yield prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _tracker(args: argparse.Namespace, *, autosave: bool) -> Tracker:
    if args.resume is None:
        seats = " ".join(f"p{number}=4/4" for number in range(1, max(2, args.seat + 1) + 1))
        return Tracker(
            options.rules(args),
            seat=args.seat,
            opponent=args.opponent,
            reloads=args.reloads,
            start=f"{seats} tube=2L2B turn=p1",
            autosave=autosave,
        )
    chosen = options.given(args, "mode", "rules", "opponent", "reloads", *RULE_FLAGS, *DEALER_FLAGS)
    if chosen or args.classic or args.seat:
        console.complain(
            "a resumed run keeps its own seat, opponent, reloads and rules, so those options are "
            "ignored: change them with lines such as seat p2 or rule NAME VALUE"
        )
    if args.resume:
        path = Path(args.resume)
        is_autosave = path.resolve() in map(Path.resolve, saves.FOLDER.newest_first("tracked-.*"))
        return Tracker.resume(path.name if is_autosave else Record.load(path))
    newest = saves.list_saved("tracked", limit=1).saves
    if not newest:
        raise FileFormatError(f"there is no tracked round to resume in {saves.FOLDER.path}")
    return Tracker.resume(newest[0].name)

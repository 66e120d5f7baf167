"""Rounds that save themselves in the user's data folder.

A file has one writer for its whole life, so windows need no lock. A window that resumes a round
writes a copy of its own, and removes the original only if the copy holds all of it.
"""

from __future__ import annotations

import contextlib
import os
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.play.record import Record

Kind = Literal["played", "tracked"]
LISTED = 8

_NAME = re.compile(rf"(?P<round>(?P<kind>{'|'.join(get_args(Kind))})-[\w-]+)-\w+\.json", re.ASCII)


def folder() -> Path:
    return storage.data_folder() / "rounds"


@dataclass(frozen=True)
class SavedRound:
    """A file in `folder()`, and what it held when it was read."""

    path: Path
    kind: str
    saved_at: datetime
    record: Record

    @property
    def name(self) -> str:
        return self.path.name


class Listing(NamedTuple):
    """Sound rounds, newest first, and a note for each damaged file that was passed over."""

    rounds: tuple[SavedRound, ...] = ()
    notes: tuple[str, ...] = ()


class Autosave:
    """Keeps one round on disk for one window. Give `resumed` to go on with a saved round.

    Attributes:
        path: The file, which exists after the first save.
        fault: Why the last save failed, or None.
    """

    def __init__(self, kind: Kind, resumed: SavedRound | None = None) -> None:
        if kind not in get_args(Kind):
            raise FileFormatError(f"a saved round is {' or '.join(get_args(Kind))}, not {kind!r}")
        named = _NAME.fullmatch(resumed.name) if resumed else None
        fresh = f"{kind}-{datetime.now():%Y%m%d-%H%M%S}-{_token()}"
        self._round = named["round"] if named and named["kind"] == kind else fresh
        self._original = resumed if named and named["kind"] == kind else None
        self._saved = resumed.record if resumed else None
        self.path = self._new_path()
        self.fault: str | None = None

    def save(self, record: Record) -> str | None:
        """Write the round if it has changed. A failure is returned in words, never raised."""
        try:
            if record != self._saved:
                record.save(self.path)
                self._saved = record
                self._retire_original(record)
            self.fault = None
        except BuckshotError as error:
            self.fault = f"This round is not being saved: {error}"
        return self.fault

    def _new_path(self) -> Path:
        return folder() / f"{self._round}-{_token()}.json"

    def _retire_original(self, record: Record) -> None:
        original, self._original = self._original, None
        if original is None or not _continues(record, original.record):
            return
        # Moved before it is read, so that its own window cannot write between check and removal.
        with contextlib.suppress(OSError, BuckshotError):
            moved = original.path.rename(self._new_path())
            if _continues(record, Record.load(moved)):
                moved.unlink()


def list_saved(*kinds: Kind, limit: int | None = LISTED, unfinished: bool = False) -> Listing:
    """The newest saved rounds of these kinds, or of every kind."""
    rounds: list[SavedRound] = []
    notes = []
    for path in _newest_first(*kinds):
        if len(rounds) == limit:
            break
        try:
            saved = _read(path)
        except BuckshotError as error:
            notes.append(f"Skipped: {str(error).replace(str(path), path.name)}")
            continue
        if not unfinished or saved.record.winner is None:
            rounds.append(saved)
    return Listing(tuple(rounds), tuple(notes))


def open_saved(name: str) -> SavedRound:
    """The round of that file name, or its newest copy if another window has since taken it up."""
    named = _NAME.fullmatch(str(name))
    if named is None:
        raise FileFormatError(f"{name!r} is not the name of a saved round")
    copies = [path for path in _newest_first() if path.name.startswith(f"{named['round']}-")]
    path = folder() / name
    return _read(path if path in copies or not copies else copies[0])


def _newest_first(*kinds: Kind) -> list[Path]:
    found = []
    with contextlib.suppress(OSError):
        for path in folder().iterdir():
            named = _NAME.fullmatch(path.name)
            if named and (not kinds or named["kind"] in kinds):
                found.append(path)
    return sorted(found, key=lambda path: (_modified(path), path.name), reverse=True)


def _read(path: Path) -> SavedRound:
    saved_at = datetime.fromtimestamp(_modified(path))
    return SavedRound(path, path.name.partition("-")[0], saved_at, Record.load(path))


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _continues(later: Record, earlier: Record) -> bool:
    return later.rules == earlier.rules and later.events[: len(earlier.events)] == earlier.events


def _token() -> str:
    return os.urandom(4).hex()

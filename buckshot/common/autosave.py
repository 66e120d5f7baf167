"""Saves games in progress to the user's data folder, and lists them.

    ROUNDS = SaveFolder("rounds", "round", Record.load)

    autosave = Autosave(ROUNDS, "played-")      # add `resumed=` to continue a listed save
    autosave.save(record)                       # after each move; returns an error message or None
    saves, notes = ROUNDS.list_saves(r"played-.*")

Each file has a single writer, so windows need no lock. A window that resumes a game writes its
own copy, and deletes the original only if the copy contains or corrects it. A file is named
`{prefix}{date}-{time}-{game id}-{copy id}.json`, so copies of one game differ in the last part.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from buckshot.common import storage
from buckshot.common.errors import BuckshotError

LISTED = 8


class Saveable(Protocol):
    """An immutable record of a game, comparable with `==`."""

    def save(self, path: storage.PathLike) -> None: ...

    def continues(self, earlier: Self) -> bool:
        """Return whether this is the same game as `earlier`, with all of its moves."""


R = TypeVar("R", bound=Saveable)


@dataclass(frozen=True)
class Saved(Generic[R]):
    """A file, and the record that it held when it was read."""

    path: Path
    saved_at: datetime
    record: R

    @property
    def name(self) -> str:
        return self.path.name


class SaveFile(NamedTuple):
    """A file that has not been read. It equals an earlier listing's unless it has changed."""

    folder: Path
    name: str
    modified_ns: int
    size: int

    @property
    def path(self) -> Path:
        return self.folder / self.name


class Listing(NamedTuple, Generic[R]):
    """Saves, newest first, and a note for each damaged file that was skipped."""

    saves: tuple[Saved[R], ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class SaveFolder(Generic[R]):
    """The subfolder `name` of the data folder. `noun` is what messages call one of its games."""

    name: str
    noun: str
    load: Callable[[Path], R]

    @property
    def path(self) -> Path:
        return storage.data_folder() / self.name

    def read(self, path: Path) -> Saved[R]:
        return Saved(path, datetime.fromtimestamp(_modified(path)), self.load(path))

    def newest_first(self, pattern: str = ".*") -> list[Path]:
        return [file.path for file in self.files(pattern)]

    def files(self, pattern: str) -> list[SaveFile]:
        """Return the JSON files whose stems match the regular expression, newest first."""
        folder, wanted, found = self.path, re.compile(rf"(?:{pattern})\.json"), []
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if wanted.fullmatch(entry.name):
                    with contextlib.suppress(OSError):  # Another window may have just renamed it.
                        status = entry.stat()
                        found.append(
                            SaveFile(folder, entry.name, status.st_mtime_ns, status.st_size)
                        )
        return sorted(found, key=lambda file: (file.modified_ns, file.name), reverse=True)

    def list_saves(
        self,
        pattern: str = ".*",
        limit: int | None = LISTED,
        keep: Callable[[R], bool] = lambda record: True,
    ) -> Listing[R]:
        """Read the newest saves that match `pattern` and that `keep` accepts, up to `limit`."""
        saves: list[Saved[R]] = []
        notes = []
        for path in self.newest_first(pattern):
            if len(saves) == limit:
                break
            try:
                if keep((saved := self.read(path)).record):
                    saves.append(saved)
            except BuckshotError as error:
                notes.append(f"Skipped: {str(error).replace(str(path), path.name)}")
        return Listing(tuple(saves), tuple(notes))


class Autosave(Generic[R]):
    """One window's file for one game. A `resumed` file of another folder or prefix is left alone.

    Attributes:
        path: The file, which exists after the first save.
        error: Why the last save failed, or None.
    """

    def __init__(
        self, folder: SaveFolder[R], prefix: str = "", resumed: Saved[R] | None = None
    ) -> None:
        self._folder = folder
        self._game = f"{prefix}{datetime.now():%Y%m%d-%H%M%S}-{_random_id()}"
        self._original: Saved[R] | None = None
        self._last: R | None = None
        in_folder = resumed and resumed.path.resolve().parent == folder.path.resolve()
        if resumed and in_folder and resumed.name.startswith(prefix):
            self._game = resumed.path.stem.rsplit("-", 1)[0]
            self._original, self._last = resumed, resumed.record
        self.path = self._new_path()
        self.error: str | None = None

    @property
    def name(self) -> str:
        """The name of the file that holds the game now."""
        return self._original.name if self._original else self.path.name

    def save(self, record: R, *, corrects: bool = False) -> str | None:
        """Write the record if it has changed. Return `error`, and never raise it.

        With `corrects`, it replaces a resumed file even if it lacks some of that file's moves.
        """
        if record == self._last:
            self.error = None
        else:
            self._write(record, lambda: record.save(self.path), corrects)
        return self.error

    def discard(self) -> None:
        """Delete the save of a game that was taken back, unless another window has gone on."""
        if original := self._original:
            self._delete_original(original, lambda held: held == original.record)
        self._original = self._last = None
        with contextlib.suppress(OSError):
            self.path.unlink()

    def finish(self, record: R, archive: Callable[[], None]) -> str | None:
        """Call `archive` to store a finished game elsewhere, then delete its save."""
        self._write(record, archive)
        if self.error is None:
            self.discard()
        return self.error

    def _write(self, record: R, write: Callable[[], None], corrects: bool = False) -> None:
        try:
            write()
        except BuckshotError as error:
            self.error = f"This {self._folder.noun} is not being saved: {error}"
            return
        original, self._original, self._last, self.error = self._original, None, record, None
        if original and (corrects or record.continues(original.record)):
            self._delete_original(
                original, lambda held: held == original.record or record.continues(held)
            )

    def _delete_original(self, original: Saved[R], is_replaced: Callable[[R], bool]) -> None:
        # Renamed first, so that its own window cannot write between the check and the deletion.
        with contextlib.suppress(OSError, BuckshotError):
            moved = original.path.rename(self._new_path())
            if is_replaced(self._folder.load(moved)):
                moved.unlink()

    def _new_path(self) -> Path:
        return self._folder.path / f"{self._game}-{_random_id()}.json"


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _random_id() -> str:
    return os.urandom(4).hex()

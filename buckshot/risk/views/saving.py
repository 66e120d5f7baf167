"""Keeps the game on the screen in the data folder, and finds it there again."""

from __future__ import annotations

import os
import re
from pathlib import Path

from buckshot.common.autosave import Autosave, Saved
from buckshot.common.storage import PathLike
from buckshot.risk.logs import write_log
from buckshot.risk.saves import FOLDER, SavedGame
from buckshot.risk.session import Session

_FINISHED = "finished-"
UNFINISHED = f"(?!{_FINISHED}).*"


class GameFiles:
    """One game's autosave. A finished game gets a log, and a last save that the form omits.

    Attributes:
        path: The file that holds the game as it was last saved or opened, if there is one.
    """

    def __init__(self, resumed: Saved[SavedGame] | None = None) -> None:
        self._autosave = Autosave(FOLDER, resumed=resumed)
        self._record = resumed.record if resumed else None
        self.path = resumed.path.absolute() if resumed else None

    @property
    def error(self) -> str | None:
        return self._autosave.error

    @property
    def log_path(self) -> Path | None:
        log = self.path.with_suffix(".log") if self.path else None
        return log if log and log.name.startswith(_FINISHED) else None

    def save(self, session: Session) -> None:
        record, path = session.saved(), self._autosave.path
        if session.is_over and not self.log_path:
            path = path.with_name(_FINISHED + path.name)

            def archive() -> None:
                write_log(path.with_suffix(".log"), session.log())
                record.save(path)

            self._autosave.finish(record, archive)
        elif record != self._record:
            self._autosave.save(record)
        else:
            return
        if not self.error:
            self._record, self.path = record, path


def read_save(path: PathLike) -> Saved[SavedGame]:
    """Read a save. An autosave is renamed when it is played on, so a missing one is looked for."""
    path = Path(path)
    if os.path.realpath(path.parent) == os.path.realpath(FOLDER.path) and not os.path.lexists(path):
        game = re.escape(path.stem.rsplit("-", 1)[0])
        copies = FOLDER.newest_first(f"({_FINISHED})?{game}-[0-9a-f]+")
        path = copies[0] if copies else path
    return FOLDER.read(path)


def latest_continuation(saved: Saved[SavedGame]) -> Saved[SavedGame]:
    """Return the newest autosave of this game that is ahead of `saved`, or else `saved`."""

    def continues(record: SavedGame) -> bool:
        return [*record.players] == [*saved.record.players] and record.continues(saved.record)

    found = FOLDER.list_saves(limit=1, keep=continues).saves
    # With as many actions, the newer file says who plays each seat.
    return max((saved, *found), key=lambda each: (len(each.record.actions), each.saved_at))

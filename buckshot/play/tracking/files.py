"""The records of a tracked run's rounds, and the autosave files that hold them.

Each round has one file. That of the newest round holds the narration of the whole run, so that the
run can be resumed from it. The others hold only their own lines.
"""

from __future__ import annotations

import bisect
import contextlib
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from buckshot.common.errors import BuckshotError
from buckshot.play import saves
from buckshot.play.record import Narration, Record
from buckshot.play.tracking.state import RunState


def narrated_record(narration: Narration, states: Sequence[RunState]) -> Record:
    """Return the last state's round, with the lines since the first, which `narration` opens."""
    lines = tuple(run.line for run in states[1:])
    return replace(states[-1].record(), narration=replace(narration, lines=lines))


class RunFiles:
    """Keeps the files of a run equal to its rounds. Rounds are keyed by `RunState.serial`.

    Attributes:
        name: That of the file from which the run can be resumed, or None if there is none yet.
        error: Why the last update failed, or None. The next one tries again.
    """

    def __init__(
        self,
        narration: Narration,
        states: Sequence[RunState],
        resumed: saves.SavedRound | None = None,
    ) -> None:
        self._narration = narration
        self._written = self._records(states, 0)
        if resumed is None:
            self._written.pop(states[-1].serial, None)
        self._first_stale = states[-1].serial
        self._files = {states[-1].serial: saves.autosave("tracked", resumed)}
        self.name = resumed.name if resumed else None
        self.error: str | None = None

    def update(self, states: Sequence[RunState], first_changed: int) -> None:
        """Save each round from `first_changed` on, and delete the files of rounds that are gone."""
        first = self._first_stale = min(self._first_stale, first_changed)
        newest = states[-1].serial
        records = self._records(states, first)
        changed = [at for at in reversed(records) if records[at] != self._written.get(at)]
        gone = [at for at in self._written if at >= first and at not in records]
        for serial in {*changed, *gone, newest} - self._files.keys():
            found = self._find(self._written[serial]) if serial in self._written else None
            self._files[serial] = saves.autosave("tracked", found)
        # The newest goes first, so that some file always holds the whole narration.
        for serial in changed:
            self.error = self._files[serial].save(records[serial], corrects=True)
            if self.error:
                return
            self._written[serial] = records[serial]
        for serial in gone:
            self._files.pop(serial).discard()
            del self._written[serial]
        self._first_stale = newest
        self.name = self._files[newest].name if newest in records else None
        self.error = None
        if changed != [newest] and self.name:
            # Lists offer the latest file for resuming, and that must be the newest round's.
            with contextlib.suppress(OSError):
                os.utime(self._files[newest].path, (time.time(),) * 2)

    def _records(self, states: Sequence[RunState], first: int) -> dict[int, Record]:
        """Return the record of each round from `first` on that is worth a file."""
        records, newest = {}, states[-1].serial
        for serial in range(first, newest):
            start, end = (
                bisect.bisect_left(states, at, key=attrgetter("serial"))
                for at in (serial, serial + 1)
            )
            if states[end - 1].has_begun:
                opening = states[start].as_opening() if start else self._narration
                records[serial] = narrated_record(opening, states[start:end])
        if len(states) > 1 or states[-1].has_begun:
            records[newest] = narrated_record(self._narration, states)
        return records

    def _find(self, record: Record) -> saves.SavedRound | None:
        """Return the file of a round that was saved before the run was resumed, if it is left."""
        taken = {file.name for file in self._files.values()}
        for path in saves.FOLDER.newest_first("tracked-.*"):
            with contextlib.suppress(BuckshotError):
                if path.name not in taken and _holds(saved := saves.FOLDER.read(path), record):
                    return saved
        return None


def _holds(saved: saves.SavedRound, wanted: Record) -> bool:
    """Whether a file holds this round. One of version 1 also has the lines of earlier rounds."""
    found = saved.record
    told, lines = (each.narration.lines if each.narration else () for each in (found, wanted))
    return (
        found.events == wanted.events
        and found.round_number in (None, wanted.round_number)
        and told[len(told) - len(lines) :] == lines
    )

"""Records as the bytes of their files, and adding one from elsewhere to the saved rounds."""

from __future__ import annotations

import contextlib
import tempfile
from pathlib import Path

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.play import saves
from buckshot.play.record import Record


def record_bytes(record: Record) -> bytes:
    """Return what `Record.save` writes."""
    with tempfile.TemporaryDirectory() as folder:
        record.save(path := Path(folder, "round.json"))
        return path.read_bytes()


def add_round(name: str, data: bytes) -> tuple[saves.SavedRound, bool]:
    """Save the record in `data` unless it is saved already. Return its save, and whether it is new.

    `name` is what errors call the file. It is never used as a path.
    """
    record = _read_record(name, data)
    # A save by an earlier release may differ from what this one would write.
    versions = (data, record_bytes(record))
    for file in saves.round_files():
        with contextlib.suppress(OSError):
            if file.size in map(len, versions) and file.path.read_bytes() in versions:
                return saves.FOLDER.read(file.path), False
    record.save(path := saves.autosave(_kind(record)).path)
    return saves.FOLDER.read(path), True


def _read_record(name: str, data: bytes) -> Record:
    with tempfile.TemporaryDirectory() as folder:
        storage.write_bytes(path := Path(folder, "round.json"), data)
        try:
            return Record.load(path)
        except BuckshotError as error:
            raise FileFormatError(str(error).replace(str(path), name)) from None


def _kind(record: Record) -> saves.Kind:
    if record.narration:
        return "tracked"
    has_person = record.seat is not None or not record.players
    return "played" if has_person and record.seed is not None else "watched"

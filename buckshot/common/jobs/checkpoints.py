"""Stores finished chunks on disk, so that an interrupted job can resume."""

from __future__ import annotations

import contextlib
import json
import shutil
import time
from pathlib import Path
from typing import Any

from buckshot.common import storage
from buckshot.common.errors import FileFormatError
from buckshot.common.jobs.fingerprints import fingerprint

_VERSION = 1
_ABANDONED_SECONDS = 30 * 24 * 3600


class ChunkStore:
    """One job's finished chunks. With no folder, or one that cannot be written, none are kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, chunk: object) -> dict[str, Any] | None:
        """Return `{"result": ...}` if the chunk is stored and undamaged."""
        if path := self._path(chunk):
            with contextlib.suppress(FileFormatError, KeyError):
                return {"result": storage.read_document(path, "chunk", _VERSION).body["result"]}
        return None

    def put(self, chunk: object, result: Any) -> Any:
        """Store a result, and return it as it would be read back."""
        if not (path := self._path(chunk)):
            return result
        text = json.dumps({"format": "buckshot-chunk", "version": _VERSION, "result": result})
        with contextlib.suppress(FileFormatError):
            storage.write_text(path, text)
        return json.loads(text)["result"]

    def _path(self, chunk: object) -> Path | None:
        key = self._folder and fingerprint(chunk)
        return self._folder / f"{key}.json" if self._folder and key else None


class Checkpoint:
    """The stored chunks of one or more jobs, each under the fingerprint of its function.

    The chunks are deleted when the job ends. With `keep` they stay until `discard`, for work that
    is made of several jobs. If anything cannot be fingerprinted, nothing is stored.
    """

    def __init__(self, *, keep: bool = False) -> None:
        self.keep = keep
        self._folders: set[Path] = set()

    def store(self, work: object) -> ChunkStore:
        """Return the store for the chunks of the function `work`."""
        key = fingerprint(work)
        if key is None:
            return ChunkStore(None)
        jobs = storage.cache_folder() / "jobs"
        _delete_abandoned(jobs)
        self._folders.add(jobs / key)
        return ChunkStore(jobs / key)

    def discard(self) -> None:
        """Delete the stored chunks."""
        while self._folders:
            shutil.rmtree(self._folders.pop(), ignore_errors=True)


def _delete_abandoned(jobs: Path) -> None:
    with contextlib.suppress(OSError):
        for folder in jobs.iterdir():
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

"""Stores finished chunks on disk, so that an interrupted job can resume."""

from __future__ import annotations

import contextlib
import json
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from buckshot.common import storage
from buckshot.common.errors import FileFormatError
from buckshot.common.jobs.fingerprints import fingerprint
from buckshot.common.jobs.options import Resume
from buckshot.common.jobs.progress import is_interactive

_VERSION = 1
_ABANDONED_SECONDS = 30 * 24 * 3600


class ChunkStore:
    """One job's finished chunks. With no folder, or one that cannot be written, none are kept."""

    def __init__(
        self,
        folder: Path | None,
        name: str | None = None,
        on_reuse: Callable[[str | None], None] = lambda name: None,
    ) -> None:
        self._folder, self._name, self._on_reuse = folder, name, on_reuse

    def get(self, chunk: object) -> dict[str, Any] | None:
        """Return `{"result": ...}` if the chunk is stored and undamaged."""
        if path := self._path(chunk):
            with contextlib.suppress(FileFormatError, KeyError):
                result = storage.read_document(path, "chunk", _VERSION).body["result"]
                self._on_reuse(self._name)
                return {"result": result}
        return None

    def put(self, chunk: object, result: Any) -> Any:
        """Store a result if it is a JSON value, and return it as it would be read back."""
        if not (path := self._path(chunk)):
            return result
        try:
            text = json.dumps({"format": "buckshot-chunk", "version": _VERSION, "result": result})
        except TypeError:
            return result
        with contextlib.suppress(FileFormatError):
            storage.write_text(path, text)
        return json.loads(text)["result"]

    def _path(self, chunk: object) -> Path | None:
        key = self._folder and fingerprint(chunk, self._name)
        return self._folder / f"{key}.json" if self._folder and key else None


class Checkpoint:
    """The stored chunks of one or more jobs, each under the fingerprint of its set-up.

    The chunks are deleted when the job ends. With `keep` they stay until `discard`, for work that
    is made of several jobs. The first reuse of a chunk is announced on stderr.
    """

    def __init__(self, *, keep: bool = False) -> None:
        self.keep = keep
        self._folders: set[Path] = set()
        self._announced = False

    def store(self, work: object, resume: Resume) -> ChunkStore:
        """Return the store for the chunks of the function `work`."""
        name = resume if isinstance(resume, str) else None
        key = fingerprint(work, name)
        if key is None:
            return ChunkStore(None)
        jobs = storage.cache_folder() / "jobs"
        _delete_abandoned(jobs)
        self._folders.add(jobs / key)
        return ChunkStore(jobs / key, name, self._announce)

    def discard(self) -> None:
        """Delete the stored chunks."""
        while self._folders:
            shutil.rmtree(self._folders.pop(), ignore_errors=True)

    def _announce(self, name: str | None) -> None:
        if self._announced:
            return
        self._announced = True
        if name:
            advice = "If your code has changed since then, use a new name."
            print(f"Resuming {name!r} from an earlier run's results. {advice}", file=sys.stderr)
        elif is_interactive():
            print("Resuming from an earlier run's results.", file=sys.stderr)


def _delete_abandoned(jobs: Path) -> None:
    with contextlib.suppress(OSError):
        for folder in jobs.iterdir():
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)

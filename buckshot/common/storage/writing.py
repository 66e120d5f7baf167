"""Writes files atomically."""

from __future__ import annotations

import contextlib
import os
import shutil
import time
from pathlib import Path

from buckshot.common.errors import FileFormatError
from buckshot.common.storage.paths import PathLike, checked_path, failure_reason

_REPLACE_WAITS = (0.01, 0.05, 0.2, 0.5)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8, whole or not at all. Line ends are left as they are on every system."""
    write_bytes(path, text.encode("utf-8", errors="backslashreplace"))


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file whole, or leave what was there. Missing folders are made."""
    target = Path(os.path.realpath(checked_path(path)))
    draft = target.parent / f".buckshot-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            shutil.copymode(target, draft)
        _replace(draft, target)
    except OSError as error:
        raise FileFormatError(f"cannot write {path}: {failure_reason(path, error)}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    # Windows refuses while a virus scanner or an indexer has either file open.
    for wait in _REPLACE_WAITS:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(wait)
    draft.replace(target)

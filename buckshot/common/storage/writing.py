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
    """Write UTF-8 atomically. Line ends are not translated on any system."""
    write_bytes(path, text.encode("utf-8", errors="backslashreplace"))


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file atomically: a failure leaves the old one. Create any missing folders."""
    target = Path(os.path.realpath(checked_path(path)))
    temporary = target.parent / f".buckshot-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            shutil.copymode(target, temporary)
        _replace(temporary, target)
    except OSError as error:
        raise FileFormatError(f"cannot write {path}: {failure_reason(path, error)}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _replace(temporary: Path, target: Path) -> None:
    # Windows refuses while a virus scanner or an indexer has either file open.
    for wait in _REPLACE_WAITS:
        try:
            temporary.replace(target)
            return
        except PermissionError:
            time.sleep(wait)
    temporary.replace(target)

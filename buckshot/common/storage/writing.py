"""Writes files atomically."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

from buckshot.common.errors import FileFormatError
from buckshot.common.storage.paths import PathLike, checked_path, failure_reason, system_reason

_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_REPLACE_WAITS = (0.01, 0.05, 0.2, 0.5)


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 atomically. Line ends are not translated on any system."""
    write_bytes(path, text.encode("utf-8", errors="backslashreplace"))


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file atomically: a failure leaves the old one. Create any missing folders."""
    target = Path(os.path.realpath(checked_path(path)))
    temporary = target.parent / f".buckshot-{os.urandom(8).hex()}.tmp"
    try:
        with failing_to_write(path):
            check_replaceable(target)
            target.parent.mkdir(parents=True, exist_ok=True)
            with temporary.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with contextlib.suppress(OSError):
                shutil.copymode(target, temporary)
            _replace(temporary, target)
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def check_replaceable(target: Path) -> None:
    """Raise `OSError` if `target` exists and is protected, or is not an ordinary file."""
    try:
        mode = target.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return
    if not stat.S_ISREG(mode):
        raise OSError("it is not an ordinary file")
    # Renaming over a file ignores its permissions, and so does everything that root does.
    if not (mode & _ANY_WRITE and os.access(target, os.W_OK)):
        raise OSError("it is read-only")


@contextlib.contextmanager
def failing_to_write(path: PathLike, *, is_folder: bool = False) -> Iterator[None]:
    """Turn an `OSError` in the block into a `FileFormatError` that names `path` and the cause."""
    try:
        yield
    except OSError as error:
        cause = system_reason(error) if is_folder else failure_reason(path, error)
        raise FileFormatError(f"cannot write {path}: {cause}") from None


def _replace(temporary: Path, target: Path) -> None:
    # Windows refuses while a virus scanner or an indexer has either file open.
    for wait in _REPLACE_WAITS:
        try:
            temporary.replace(target)
            return
        except PermissionError:
            time.sleep(wait)
    temporary.replace(target)

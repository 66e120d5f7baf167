"""The user's folders, and errors about paths."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path

import platformdirs

from buckshot.common.errors import FileFormatError

PathLike = str | os.PathLike[str]


def data_folder() -> Path:
    """Where a user's fits and saved rounds are kept. `BUCKSHOT_DATA_DIR` moves it."""
    return _data_folder(os.environ.get("BUCKSHOT_DATA_DIR"))


@functools.lru_cache(maxsize=4)
def _data_folder(chosen: str | None) -> Path:
    return Path(chosen or platformdirs.user_data_dir("buckshot", appauthor=False))


def cache_folder() -> Path:
    """Where buckshot keeps what it can make again. `BUCKSHOT_CACHE_DIR` moves it."""
    chosen = os.environ.get("BUCKSHOT_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("buckshot", appauthor=False))


def checked_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise FileFormatError(f"{path!r} is not a file name")
    return Path(path)


def failure_reason(path: PathLike, error: OSError) -> str:
    # Windows reports a folder as "permission denied".
    with contextlib.suppress(OSError):
        if Path(path).is_dir():
            return "it is a folder"
    return (error.strerror or str(error)).lower()

"""The folders that buckshot uses, and error messages about paths."""

from __future__ import annotations

import contextlib
import os
from importlib import resources
from pathlib import Path

import platformdirs

from buckshot.common.errors import FileFormatError

PathLike = str | os.PathLike[str]


def data_folder() -> Path:
    """Return the folder of the user's fits and saved games. `BUCKSHOT_DATA_DIR` overrides it."""
    chosen = os.environ.get("BUCKSHOT_DATA_DIR")
    return Path(chosen or platformdirs.user_data_dir("buckshot", appauthor=False))


def cache_folder() -> Path:
    """Return the folder of files that can be rebuilt. `BUCKSHOT_CACHE_DIR` overrides it."""
    chosen = os.environ.get("BUCKSHOT_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("buckshot", appauthor=False))


def shipped_folder() -> Path:
    """Return the folder of the data that is installed with the package."""
    return Path(str(resources.files("buckshot.data")))


def checked_path(path: PathLike) -> Path:
    """Return `path` as a `Path`, or raise an error if it cannot be a file name."""
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise FileFormatError(f"{path!r} is not a file name")
    return Path(path)


def failure_reason(path: PathLike, error: OSError) -> str:
    """Return why reading or writing `path` failed, for the end of a message."""
    # Windows reports a folder as "permission denied".
    with contextlib.suppress(OSError):
        if Path(path).is_dir():
            return "it is a folder"
    return system_reason(error)


def system_reason(error: OSError) -> str:
    """Return an error's own words, for the end of a message."""
    return error.strerror.lower() if error.strerror else str(error)

"""Checks a job's outputs before it starts, and keeps its result if the write fails even so."""

from __future__ import annotations

import contextlib
import os
import stat
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.common.storage.paths import PathLike, checked_path, data_folder
from buckshot.common.storage.writing import check_replaceable, failing_to_write

# A file's path, or the descriptor of a standard stream.
_File = PathLike | int


class SavedElsewhereError(FileFormatError):
    """A result could not be written where it was asked for, and is at `path` instead."""

    path: Path


def check_outputs(outputs: Iterable[PathLike], others: Iterable[tuple[_File, str]] = ()) -> None:
    """Raise unless each file can be written, and is neither another output nor one of `others`.

    Files are compared by what their paths resolve to. Each of `others` comes with the words that
    describe it, such as "the input rules.json".
    """
    taken = {_identity(file): words for file, words in others}
    folders: dict[object, PathLike] = {}
    for path in outputs:
        with failing_to_write(path):
            target = _resolved(path)
            if os.fspath(path).endswith(("/", os.sep)):
                raise OSError("it names a folder")
            if words := taken.get(identity := _identity(target)):
                raise OSError(f"that would overwrite {words}")
            if identity in folders:
                raise OSError(f"the output {folders[identity]} needs it as a folder")
            for parent in map(_identity, target.parents):
                if parent in taken:
                    raise OSError(f"its folder would be {taken[parent]}")
                folders[parent] = path
            check_replaceable(target)
            _try_creating(target)
        taken[identity] = f"the output {path}"


def check_output_folder(folder: PathLike) -> None:
    """Raise unless files can be written in `folder`, which need not exist yet."""
    with failing_to_write(folder, is_folder=True):
        _try_creating(_resolved(folder) / "file")


def save_or_rescue(path: PathLike, save: Callable[[Path], object]) -> None:
    """Call `save(path)`. If that fails, save elsewhere and raise `SavedElsewhereError`."""
    try:
        save(Path(path))
    except (BuckshotError, OSError) as failure:
        if not (kept := rescue(Path(path).name, save)):
            raise
        error = SavedElsewhereError(f"{failure}. It is kept in {kept} instead")
        error.path = kept
        raise error from None


def rescue(name: str, save: Callable[[Path], object]) -> Path | None:
    """Save under `name` in a new folder, in the data folder or else the system's temporary one.

    Return the path, or None if neither can be written.
    """
    for parent in (data_folder() / "rescued", None):
        with contextlib.suppress(BuckshotError, OSError):
            if parent:
                parent.mkdir(parents=True, exist_ok=True)
            path = Path(tempfile.mkdtemp(prefix="buckshot-", dir=parent), name or "result")
            save(path)
            return path
    return None


def _resolved(path: PathLike) -> Path:
    return Path(os.path.realpath(checked_path(path)))


def _identity(file: _File) -> object:
    """Return a value that all names of one file share: its inode, or its real path if it is new.

    A folder or a device equals nothing, since no output can replace it.
    """
    name = file if isinstance(file, int) else os.path.realpath(file)
    try:
        found = os.stat(name)  # noqa: PTH116 (Path takes no descriptor)
    except OSError:
        return name if isinstance(name, int) else os.path.normcase(name)
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else object()


def _try_creating(target: Path) -> None:
    """Create what is missing of `target` inside a temporary folder, which leaves nothing behind."""
    existing = next(parent for parent in target.parents if os.path.lexists(parent))
    if not stat.S_ISDIR(existing.stat().st_mode):
        raise OSError(f"{existing} is a file, not a folder")
    with tempfile.TemporaryDirectory(prefix=".buckshot-", dir=existing) as scratch:
        trial = scratch / target.relative_to(existing)
        trial.parent.mkdir(parents=True, exist_ok=True)
        trial.touch()

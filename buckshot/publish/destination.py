"""Writes a site to disk. Only files that publishing wrote are ever replaced or deleted."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from buckshot.common import storage
from buckshot.common.errors import BuckshotError
from buckshot.publish.pages import GENERATOR

RECORD_NAME = ".buckshot-site.json"

_RECORD_VERSION = 1
_SITE_FILE = re.compile(r"([a-z0-9_-]+/)?[a-z0-9_][a-z0-9_.-]*")
_HEAD_BYTES = 200


def check_folder(folder: Path, names: Collection[str]) -> set[str]:
    """Return the files published to `folder` before. Raise if `names` would replace any other."""
    storage.check_output_folder(folder)
    if not folder.exists():
        return set()
    if not (folder / RECORD_NAME).exists():
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise BuckshotError(
                f"{folder} is not empty and is not a published site: choose another --out"
            )
        return set()
    ours = _read_record(folder / RECORD_NAME)
    for name in names:
        path = folder / name
        if os.path.lexists(path) and (name not in ours or path.is_symlink() or path.is_dir()):
            raise BuckshotError(f"{path} was not written by publishing: move it away")
    present = (folder / name for name in (RECORD_NAME, *ours))
    storage.check_outputs(path for path in present if path.is_file() and not path.is_symlink())
    return ours


def write_folder(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write `files` in order, then delete those that only the previous site had."""
    previous = check_folder(folder, files)
    # Recorded first, so that publishing again can repair a site whose writing was cut short.
    _write_record(folder, previous | set(files))
    for name, data in files.items():
        storage.write_bytes(folder / name, data.encode() if isinstance(data, str) else data)
    for name in previous - set(files):
        if (folder / name).is_file():
            (folder / name).unlink()
    _write_record(folder, set(files))


def check_file(path: Path) -> None:
    """Raise an error if `path` exists and is not a published page."""
    storage.check_outputs([path])
    if path.is_file():
        with path.open("rb") as file:
            if GENERATOR.encode("ascii") in file.read(_HEAD_BYTES):
                return
    if path.exists():
        raise BuckshotError(f"{path} was not written by publishing: choose another --out")


def write_file(path: Path, text: str) -> None:
    check_file(path)
    storage.write_text(path, text)


def _read_record(path: Path) -> set[str]:
    with storage.loading(path, "site", _RECORD_VERSION, {"files": [str]}) as body:
        if not all(map(_SITE_FILE.fullmatch, body["files"])):
            raise BuckshotError('its "files" are not the names of a site\'s files')
        return set(body["files"])


def _write_record(folder: Path, names: set[str]) -> None:
    storage.write_document(folder / RECORD_NAME, "site", _RECORD_VERSION, {"files": sorted(names)})

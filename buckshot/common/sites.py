"""Writes a folder of web pages for `buckshot site` or `buckshot publish`.

A record in the folder lists what the command wrote, and only those files are ever replaced or
deleted. Reports in a folder inside a site may load the site's runtime, which then stays.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from buckshot.common import shapes, storage
from buckshot.common.errors import BuckshotError, quoted

RECORD_NAME = ".buckshot-site.json"
# What some system does not allow in a file's name, or as its name.
UNSAFE_CHARACTER = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
WINDOWS_DEVICES = {"con", "prn", "aux", "nul"} | {
    f"{port}{number}" for port in ("com", "lpt") for number in range(10)
}

_RECORD_VERSION = 2


class SiteRecord(NamedTuple):
    """What a command wrote. `shared` names the enclosing site's folders that its pages load."""

    command: str
    files: frozenset[str] = frozenset()
    shared: frozenset[str] = frozenset()


def check_folder(folder: Path, command: str, names: Collection[str]) -> SiteRecord:
    """Return what `command` wrote in `folder` before. Raise if `names` would replace any more."""
    storage.check_output_folder(folder)
    if not (folder / RECORD_NAME).exists():
        if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise BuckshotError(
                f"{folder} is not empty and is not a published site: choose another --out"
            )
        return SiteRecord(command)
    record = read_record(folder)
    if record.command != command:
        example = f", such as {folder / 'reports'}" if command == "publish" else ""
        raise BuckshotError(
            f"{folder} holds the pages of `buckshot {record.command}`, which this would replace: "
            f"choose another --out{example}"
        )
    for name in names:
        path = folder / name
        is_replaceable = name in record.files and path.is_file()
        if _is_linked(folder, name) or (path.exists() and not is_replaceable):
            raise BuckshotError(f"{path} was not written by publishing: move it away")
    present = (name for name in (RECORD_NAME, *record.files) if _is_own_file(folder, name))
    storage.check_outputs(folder / name for name in present)
    return record


def write_folder(
    folder: Path, command: str, files: Mapping[str, str | bytes], shared: Collection[str] = ()
) -> None:
    """Write `files` in order, then delete the previous ones that no page loads any longer."""
    previous = check_folder(folder, command, files)
    in_use = {name for record in reports_in(folder).values() for name in record.shared}
    kept = {name for name in previous.files if name.partition("/")[0] in in_use}
    record = SiteRecord(command, frozenset({*files, *kept}), frozenset(shared))
    # Both are recorded first, so that writing again can repair a site that was cut short.
    both = SiteRecord(command, record.files | previous.files, record.shared | previous.shared)
    _write_record(folder, both)
    for name, data in files.items():
        storage.write_bytes(folder / name, data.encode() if isinstance(data, str) else data)
    for name in previous.files - record.files:
        _delete(folder, name)
    _write_record(folder, record)


def enclosing_site(folder: Path) -> Path | None:
    """Return the nearest folder above this one that `buckshot site` wrote."""
    recorded = (parent for parent in folder.resolve().parents if (parent / RECORD_NAME).is_file())
    return next((parent for parent in recorded if read_record(parent).command == "site"), None)


def reports_in(site: Path) -> dict[str, SiteRecord]:
    """Return the record of each folder of reports inside a site, by its path from there."""
    folders = sorted(path.parent for path in site.glob(f"*/**/{RECORD_NAME}"))
    records = {folder.relative_to(site).as_posix(): read_record(folder) for folder in folders}
    return {name: record for name, record in records.items() if record.command == "publish"}


def read_record(folder: Path) -> SiteRecord:
    path = folder / RECORD_NAME
    shape = {"command": str, "files": [_read_name], "shared": [_read_name]}
    version, body = storage.read_document(path, "site", _RECORD_VERSION)
    if version == 1:
        body |= {"command": "publish", "shared": []}
    with storage.prefixed_errors(f"{path} is damaged"):
        body = shapes.parse(body, shape)
    return SiteRecord(body["command"], frozenset(body["files"]), frozenset(body["shared"]))


def _write_record(folder: Path, record: SiteRecord) -> None:
    names = {"files": sorted(record.files), "shared": sorted(record.shared)}
    body = {"command": record.command, **names}
    storage.write_document(folder / RECORD_NAME, "site", _RECORD_VERSION, body)


def _read_name(name: object) -> str:
    """Accept only a path that stays inside the site, and names nothing hidden."""
    if not isinstance(name, str) or any(
        not part or part.startswith(".") or UNSAFE_CHARACTER.search(part)
        for part in name.split("/")
    ):
        raise BuckshotError(f"{quoted(name)} is not the name of a site's file")
    return name


def _is_linked(folder: Path, name: str) -> bool:
    """Whether the file, or a folder between `folder` and it, is a symbolic link."""
    return Path(os.path.realpath(folder / name)) != folder.resolve() / name


def _is_own_file(folder: Path, name: str) -> bool:
    return (folder / name).is_file() and not _is_linked(folder, name)


def _delete(folder: Path, name: str) -> None:
    """Delete a file, and the folders that this leaves empty."""
    if _is_own_file(folder, name):
        (folder / name).unlink()
        with contextlib.suppress(OSError):
            for parent in PurePosixPath(name).parents[:-1]:
                (folder / parent).rmdir()

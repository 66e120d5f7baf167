"""Reading and writing users' files. docs/formats.md describes what is stored."""

from __future__ import annotations

import codecs
import contextlib
import functools
import json
import os
import shutil
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import platformdirs

from buckshot.model.errors import FileFormatError

PathLike = str | os.PathLike[str]

MEGABYTE = 2**20
MAX_TEXT_BYTES = 16 * MEGABYTE

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_REPLACE_WAITS = (0.01, 0.05, 0.2, 0.5)


class Document(NamedTuple):
    """A stored JSON object: the version it was written in, and every other field."""

    version: int
    body: dict[str, Any]


def data_folder() -> Path:
    """Where a user's fits and saved rounds are kept. `BUCKSHOT_DATA_DIR` moves it."""
    return _data_folder(os.environ.get("BUCKSHOT_DATA_DIR"))


@functools.lru_cache(maxsize=4)
def _data_folder(chosen: str | None) -> Path:
    return Path(chosen or platformdirs.user_data_dir("buckshot", appauthor=False))


def read_text(path: PathLike, *, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in any usual encoding, with `\\n` for every line end. `limit` is in bytes."""
    try:
        with _checked(path).open("rb") as file:
            return read_stream(file, str(path), limit=limit)
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {_reason(path, error)}") from None


def read_stream(stream: BinaryIO, name: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    """Like `read_text`, for an open stream that errors call `name`."""
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise FileFormatError(f"{name} is larger than the limit of {limit / MEGABYTE:g} MB")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise FileFormatError(f"{name} is damaged or is not text (save it as UTF-8)") from None
    if "\0" in text:
        raise FileFormatError(f"{name} is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8, whole or not at all. Line ends are left as they are on every system."""
    write_bytes(path, text.encode("utf-8", errors="backslashreplace"))


def write_bytes(path: PathLike, data: bytes) -> None:
    """Write a file whole, or leave what was there. Missing folders are made."""
    target = Path(os.path.realpath(_checked(path)))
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
        raise FileFormatError(f"cannot write {path}: {_reason(path, error)}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_document(path: PathLike, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store `body` as a JSON object that starts with its format and version."""
    document = {"format": f"buckshot-{kind}", "version": version, **body}
    write_text(path, json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def read_document(
    path: PathLike,
    kind: str,
    newest: int,
    *,
    header_optional: bool = False,
    limit: int = MAX_TEXT_BYTES,
) -> Document:
    """Read a document of one kind, in any version from 1 to `newest`.

    With `header_optional`, for files that people write by hand, a missing format means this kind
    and a missing version means 1.
    """
    body = _parse_object(read_text(path, limit=limit), path)
    expected = f"buckshot-{kind}"
    found = body.pop("format", expected if header_optional else None)
    version = body.pop("version", 1 if header_optional else None)
    if found is None:
        raise FileFormatError(f'{path} is not a {expected} file: it has no "format"')
    if found != expected:
        raise FileFormatError(f"{path} is a {found} file, not a {expected} file")
    if type(version) is not int or version < 1:
        raise FileFormatError(f'{path} needs a "version" that is a whole number from 1')
    if version > newest:
        raise FileFormatError(
            f"{path} is in version {version} of {expected}, and this release reads up to "
            f"version {newest}: upgrade buckshot-workbench"
        )
    return Document(version, body)


def _checked(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path) or "\0" in str(path):
        raise FileFormatError(f"{path!r} is not a file name")
    return Path(path)


def _reason(path: PathLike, error: OSError) -> str:
    # Windows reports a folder as "permission denied".
    with contextlib.suppress(OSError):
        if Path(path).is_dir():
            return "it is a folder"
    return (error.strerror or str(error)).lower()


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding)
    # Without a mark, UTF-16 shows itself by the zero byte in its first, ASCII, character.
    if data[:2].count(0) == 1:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def _replace(draft: Path, target: Path) -> None:
    # Windows refuses while a virus scanner or an indexer has either file open.
    for wait in _REPLACE_WAITS:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(wait)
    draft.replace(target)


def _parse_object(text: str, path: PathLike) -> dict[str, Any]:
    if not text.strip():
        raise FileFormatError(f"{path} is empty")
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        if text.lstrip().startswith("{") and text.count("{") > text.count("}"):
            raise FileFormatError(f"{path} is cut off: it ends before its closing }}") from None
        place = f"line {error.lineno}, column {error.colno}"
        raise FileFormatError(f"{path} is not valid JSON at {place}: {error.msg}") from None
    except RecursionError:
        raise FileFormatError(f"{path} is nested too deeply") from None
    except ValueError as error:
        raise FileFormatError(f"{path}: {error}") from None
    if not isinstance(value, dict):
        raise FileFormatError(f"{path} must hold a JSON object, in braces")
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise FileFormatError(f"{name!r} is given twice")
    return fields

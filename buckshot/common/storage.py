"""Reading and writing users' files. docs/formats.md describes what is stored."""

from __future__ import annotations

import codecs
import contextlib
import functools
import io
import json
import math
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import platformdirs

from buckshot.common.errors import FileFormatError, quoted, shortened

PathLike = str | os.PathLike[str]

MEGABYTE = 2**20
MAX_TEXT_BYTES = 16 * MEGABYTE
MAX_JSON_DEPTH = 32

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_ZIP_MARK = b"PK\x03\x04"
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


def cache_folder() -> Path:
    """Where buckshot keeps what it can make again. `BUCKSHOT_CACHE_DIR` moves it."""
    chosen = os.environ.get("BUCKSHOT_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("buckshot", appauthor=False))


def read_text(path: PathLike, *, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in any usual encoding, with `\\n` for every line end. `limit` is in bytes."""
    try:
        with _checked(path).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, str(path), limit)
            return read_stream(file, str(path), limit=limit)
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {_reason(path, error)}") from None


def read_stream(stream: BinaryIO, name: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    """Like `read_text`, for an open stream that errors call `name`."""
    data = stream.read(limit + 1)
    _check_size(len(data), name, limit)
    if data.startswith(_ZIP_MARK):
        raise FileFormatError(f"{name} is a workbook or an archive, not text (save a sheet as CSV)")
    try:
        text = _decode(data).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise FileFormatError(f"{name} is damaged or is not text (save it as UTF-8)") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileFormatError(f"{name} is not a text file: line {line} has a NUL character")
    # Files that were joined end to end keep each one's mark, and `copy` ends them with Ctrl-Z.
    return text.replace("\n\ufeff", "\n").removesuffix("\x1a")


def stream_lines(stream: BinaryIO, name: str) -> Iterator[str]:
    """Each line as it arrives, so that another program can hold a conversation."""
    data = stream.readline(MEGABYTE + 1)
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # PowerShell's UTF-16 cannot be cut into lines before it is decoded.
        whole = io.BytesIO(data + stream.read(MAX_TEXT_BYTES))
        yield from read_stream(whole, name).removesuffix("\n").split("\n")
        return
    while data:
        _check_size(len(data), f"a line of {name}", MEGABYTE)
        yield from map(_decode_line, data.splitlines())
        data = stream.readline(MEGABYTE + 1)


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
    body = parse_object(read_text(path, limit=limit), path)
    expected = f"buckshot-{kind}"
    found = body.pop("format", expected if header_optional else None)
    written = body.pop("version", 1 if header_optional else None)
    if found is None:
        raise FileFormatError(f'{path} is not a {expected} file: it has no "format"')
    if found != expected:
        raise FileFormatError(f"{path} is a {shortened(str(found))} file, not a {expected} file")
    # People write it as "1", and some programs as 1.0.
    if not (digits := re.fullmatch(r"([1-9][0-9]{0,17})(\.0)?", str(written))):
        raise FileFormatError(
            f'{path} needs a "version" that is a whole number from 1, not {quoted(written)}'
        )
    if (version := int(digits[1])) > newest:
        raise FileFormatError(
            f"{path} is in version {version} of {expected}, and this release reads up to "
            f"version {newest}: upgrade buckshot-workbench"
        )
    return Document(version, body)


def parse_object(text: str, path: PathLike) -> dict[str, Any]:
    """A JSON object with no repeated key, no NaN or infinity, and a bounded depth."""
    if not text.strip():
        raise FileFormatError(f"{path} is empty")
    too_deep = f"{path} is nested too deeply: the limit is {MAX_JSON_DEPTH} levels"
    try:
        value = json.loads(
            text, object_pairs_hook=_without_repeats, parse_float=_finite, parse_constant=_finite
        )
    except json.JSONDecodeError as error:
        raise FileFormatError(f"{path} {_json_fault(text, error)}") from None
    except RecursionError:
        raise FileFormatError(too_deep) from None
    except FileFormatError as error:
        raise FileFormatError(f"{path}: {error}") from None
    except ValueError:
        raise FileFormatError(f"{path} has a number of more than 4,300 digits") from None
    if not isinstance(value, dict):
        raise FileFormatError(f"{path} must hold a JSON object, in braces")
    if _is_too_deep(value):
        raise FileFormatError(too_deep)
    return value


def _check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise FileFormatError(f"{name} is larger than the limit of {limit / MEGABYTE:g} MB")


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


def _decode_line(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def _replace(draft: Path, target: Path) -> None:
    # Windows refuses while a virus scanner or an indexer has either file open.
    for wait in _REPLACE_WAITS:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(wait)
    draft.replace(target)


def _json_fault(text: str, error: json.JSONDecodeError) -> str:
    here, before = text[error.pos : error.pos + 3], text[: error.pos].rstrip()
    if here.startswith(("//", "/*", "#")):
        cause = "JSON has no comments"
    elif here == "```":
        cause = "remove the code fence"
    elif re.match(r",\s*[]}]", before[-1:] + here) or "trailing comma" in error.msg:
        cause = "remove the comma after the last entry"
    elif here.startswith(("'", "\u2018", "\u201c", "\u201e")):
        cause = 'JSON needs straight double quotes (")'
    elif text.lstrip().startswith("{") and text.count("{") > text.count("}"):
        return "is cut off: it ends before its closing }"
    else:
        cause = error.msg.removesuffix(" at")
    return f"is not valid JSON at line {error.lineno}, column {error.colno}: {cause}"


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [part for parts in inside for part in parts if isinstance(part, dict | list)]
    return bool(level)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise FileFormatError(f"{shortened(written)} is not a number that a file can hold")
    return number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise FileFormatError(f"{quoted(name)} is given twice")
    return fields

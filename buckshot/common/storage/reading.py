"""Reads text from files and pipes, in the encodings that people save it in."""

from __future__ import annotations

import codecs
import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from buckshot.common.errors import FileFormatError
from buckshot.common.storage.paths import PathLike, checked_path, failure_reason, shipped_folder

MEGABYTE = 2**20
MAX_TEXT_BYTES = 16 * MEGABYTE

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030"),
)
_ZIP_SIGNATURE = b"PK\x03\x04"


def read_text(path: PathLike, *, limit: int = MAX_TEXT_BYTES) -> str:
    """Return a file's text, with `\\n` for every line end. `limit` is in bytes."""
    source = checked_path(path)
    try:
        if source.is_relative_to(shipped_folder()):
            # The package's own data is UTF-8, and loading chardet would slow every command.
            return source.read_text(encoding="utf-8")
        with source.open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, str(path), limit)
            return read_stream(file, str(path), limit=limit)
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {failure_reason(path, error)}") from None


def read_stream(stream: BinaryIO, name: str, *, limit: int = MAX_TEXT_BYTES) -> str:
    """Return the text of an open stream, as `read_text` would. Errors call it `name`."""
    data = stream.read(limit + 1)
    _check_size(len(data), name, limit)
    if data.startswith(_ZIP_SIGNATURE):
        raise FileFormatError(f"{name} is a workbook or an archive, not text (save a sheet as CSV)")
    try:
        text = _decode(data).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise FileFormatError(f"{name} is damaged or is not text (save it as UTF-8)") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise FileFormatError(f"{name} is not a text file: line {line} has a NUL character")
    # Concatenated files keep each one's byte-order mark, and `copy` ends them with Ctrl-Z.
    return text.replace("\n\ufeff", "\n").removesuffix("\x1a")


def stream_lines(stream: BinaryIO, name: str) -> Iterator[str]:
    """Yield each line as it arrives, so that the writer can wait for a reply to it."""
    data = stream.readline(MEGABYTE + 1)
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # PowerShell's UTF-16 cannot be split into lines before it is decoded.
        whole = io.BytesIO(data + stream.read(MAX_TEXT_BYTES))
        yield from read_stream(whole, name).removesuffix("\n").split("\n")
        return
    while data:
        _check_size(len(data), f"a line of {name}", MEGABYTE)
        yield from (_decode(line, errors="replace") for line in data.splitlines())
        data = stream.readline(MEGABYTE + 1)


def _decode(data: bytes, errors: str = "strict") -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    # chardet names no encoding for short text with a control character, such as Ctrl-Z.
    return data.decode(found["encoding"] or "utf-8", errors)


def _check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise FileFormatError(f"{name} is larger than the limit of {limit / MEGABYTE:g} MB")

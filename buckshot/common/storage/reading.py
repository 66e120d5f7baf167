"""Reads text from files and pipes, in the encodings that people save it in."""

from __future__ import annotations

import codecs
import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from buckshot.common.errors import FileFormatError
from buckshot.common.storage.paths import PathLike, checked_path, failure_reason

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
_ZIP_MARK = b"PK\x03\x04"


def read_text(path: PathLike, *, limit: int = MAX_TEXT_BYTES) -> str:
    """A text file in any usual encoding, with `\\n` for every line end. `limit` is in bytes."""
    try:
        with checked_path(path).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, str(path), limit)
            return read_stream(file, str(path), limit=limit)
    except OSError as error:
        raise FileFormatError(f"cannot read {path}: {failure_reason(path, error)}") from None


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


def _check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise FileFormatError(f"{name} is larger than the limit of {limit / MEGABYTE:g} MB")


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

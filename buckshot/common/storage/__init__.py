"""Reads and writes users' files. docs/formats.md describes what is stored."""

from buckshot.common.storage.documents import (
    check_version,
    loading,
    prefixed_errors,
    read_document,
    write_document,
)
from buckshot.common.storage.json_text import MAX_JSON_DEPTH, parse_object
from buckshot.common.storage.paths import PathLike, cache_folder, data_folder, shipped_folder
from buckshot.common.storage.reading import (
    MAX_TEXT_BYTES,
    MEGABYTE,
    read_stream,
    read_text,
    stream_lines,
)
from buckshot.common.storage.writing import write_bytes, write_text

__all__ = [
    "MAX_JSON_DEPTH",
    "MAX_TEXT_BYTES",
    "MEGABYTE",
    "PathLike",
    "cache_folder",
    "check_version",
    "data_folder",
    "loading",
    "parse_object",
    "prefixed_errors",
    "read_document",
    "read_stream",
    "read_text",
    "shipped_folder",
    "stream_lines",
    "write_bytes",
    "write_document",
    "write_text",
]

"""Reads and writes users' files. docs/reference/formats.md describes what is stored."""

from buckshot.common.storage.documents import (
    check_version,
    loading,
    prefixed_errors,
    read_document,
    write_document,
)
from buckshot.common.storage.outputs import (
    SavedElsewhereError,
    check_output_folder,
    check_outputs,
    rescue,
    save_or_rescue,
)
from buckshot.common.storage.paths import PathLike, cache_folder, data_folder, shipped_folder
from buckshot.common.storage.reading import MEGABYTE, read_stream, read_text, stream_lines
from buckshot.common.storage.writing import write_bytes, write_text

__all__ = [
    "MEGABYTE",
    "PathLike",
    "SavedElsewhereError",
    "cache_folder",
    "check_output_folder",
    "check_outputs",
    "check_version",
    "data_folder",
    "loading",
    "prefixed_errors",
    "read_document",
    "read_stream",
    "read_text",
    "rescue",
    "save_or_rescue",
    "shipped_folder",
    "stream_lines",
    "write_bytes",
    "write_document",
    "write_text",
]

"""The types of the options that name files, and the check that runs before every command.

Give each such option one of these classes as its `type`. tests/cli/test_outputs.py fails for an
option that takes free text and has none.
"""

from __future__ import annotations

import argparse
import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol

from buckshot.common import storage
from buckshot.common.errors import BuckshotError

_STREAMS = {0: "standard input", 1: "standard output", 2: "standard error"}


class _Saveable(Protocol):
    def save(self, path: Path) -> object: ...


class Input(str):
    """A file that the command reads."""


class OutputFile(str):
    """A file that the command writes."""


class OutputFolder(str):
    """A folder in which the command writes files."""


class OutputFileOrFolder(str):
    """Either of those, depending on other options."""


def check(args: argparse.Namespace) -> None:
    """Raise unless every output can be written without replacing an input or another output."""
    values = list(_values(args))
    files: list[str] = [value for value in values if isinstance(value, OutputFile)]
    folders: list[str] = [value for value in values if isinstance(value, OutputFolder)]
    for value in values:
        if isinstance(value, OutputFileOrFolder):
            (files if os.path.isfile(value) else folders).append(value)  # noqa: PTH113
    inputs = [(value, f"the input {value}") for value in values if isinstance(value, Input)]
    streams = [(number, f"the file that is {name}") for number, name in _STREAMS.items()]
    storage.check_outputs(files, [*streams, *inputs])
    for folder in folders:
        storage.check_output_folder(folder)


@contextlib.contextmanager
def saving(results: Mapping[str | None, _Saveable]) -> Iterator[None]:
    """Save each result that has a path after the block that prints it, even if the block fails."""
    try:
        yield
    finally:
        faults: list[str] = []
        for path, result in results.items():
            try:
                if path is not None:
                    storage.save_or_rescue(path, result.save)
            except BuckshotError as error:
                faults += error.faults
        if faults:
            raise BuckshotError(*faults)


def _values(value: object) -> Iterator[object]:
    """Yield every option's value, including those in lists and in a nested set of options."""
    if isinstance(value, argparse.Namespace):
        value = list(vars(value).values())
    if isinstance(value, list):
        for each in value:
            yield from _values(each)
    else:
        yield value

"""The terminal: exit codes, messages, and streams that may be closed or not UTF-8."""

from __future__ import annotations

import errno
import io
import json
import os
import re
import shlex
import sys
from collections.abc import Sequence
from typing import Any

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def escape_unencodable_text() -> None:
    """Print an escape for a character that the console's encoding lacks, instead of failing."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def print_result(result: Any, as_json: bool) -> None:
    """Print a result's `report()`, or its `to_dict()` as JSON."""
    print(json.dumps(result.to_dict()) if as_json else result.report())


def complain(message: str) -> None:
    """Print a message on stderr. It may quote a file, so control characters are escaped."""
    shown = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], message)
    print(f"buckshot: {shown}", file=sys.stderr)


def flush() -> None:
    """Write what is buffered now, while a failure can still be handled."""
    if sys.stdout is not None:
        sys.stdout.flush()


def discard_output() -> None:
    """Drop output that cannot be written, or Python would fail on it again as it exits."""
    try:
        flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def is_closed_pipe(error: OSError) -> bool:
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def command_line(argv: Sequence[str], *more_options: str) -> str:
    """Return a `buckshot` command, quoted so that it can be pasted into this system's shell."""
    end = argv.index("--") if "--" in argv else len(argv)
    words = ["buckshot", *argv[:end], *more_options, *argv[end:]]
    return " ".join(map(_quoted_for_windows, words)) if os.name == "nt" else shlex.join(words)


def _quoted_for_windows(word: str) -> str:
    """Quote for cmd and PowerShell. The latter expands `$` and backticks in double quotes."""
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    return "'" + word.replace("'", "''") + "'" if re.search('[$`"]', word) else f'"{word}"'

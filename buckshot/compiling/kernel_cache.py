"""A kernel's machine code on disk, in place of numba's own cache.

numba's runs whatever its files hold, so damage can crash Python. It also needs a folder that can
be written, and an index that two processes may fill in differently. Here each signature has one
file, which is written whole and starts with its checksum.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import pickle
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from numba.core import serialize
from numba.core.compiler import CompileResult

from buckshot.common import storage
from buckshot.common.errors import FileFormatError

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache:
    """A numba dispatcher uses `cache_path`, `load_overload` and `save_overload`."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self.cache_path = folder

    def holds_code(self, context: Any) -> bool:
        """Whether there is a sound file for this processor, of any signature."""
        with contextlib.suppress(OSError):
            return any(map(_read, self.cache_path.glob(f"{self._stem(context)}-*.bin")))
        return False

    def load_overload(self, signature: Sequence[Any], context: Any) -> Any:
        """None makes numba compile."""
        context.refresh()
        stored = _read(self._path(signature, context))
        return CompileResult._rebuild(context, *pickle.loads(stored)) if stored else None

    def save_overload(self, signature: Sequence[Any], compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            warnings.warn(f"{self._name} holds an address, so it cannot be cached", stacklevel=1)
            return
        stored = serialize.dumps(compiled._reduce())
        path = self._path(signature, compiled.target_context)
        try:
            storage.write_bytes(path, hashlib.sha256(stored).digest() + stored)
        except FileFormatError as error:
            _say_once_that_nothing_is_kept(self.cache_path.parent, str(error).rpartition(": ")[2])

    def _stem(self, context: Any) -> str:
        return f"{self._name}-{_short_hash(context.codegen().magic_tuple())}"

    def _path(self, signature: Sequence[Any], context: Any) -> Path:
        return self.cache_path / f"{self._stem(context)}-{_short_hash(signature)}.bin"


def _read(path: Path) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum, stored = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return stored if hashlib.sha256(stored).digest() == checksum else None


def _short_hash(parts: Sequence[Any]) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:12]


@functools.cache
def _say_once_that_nothing_is_kept(folder: Path, reason: str) -> None:
    print(
        f"buckshot: cannot keep compiled code in {folder} ({reason}), so every run compiles. "
        "Set BUCKSHOT_CACHE_DIR to a folder that you can write.",
        file=sys.stderr,
    )

"""A kernel's machine code on disk, in place of numba's own cache.

numba's cache does not notice a change in another module, and runs a damaged file, which can crash
Python. It also needs a writable folder, and an index that two processes may fill in differently.
Here each signature has one file, named after a hash of all that the code depends on. The file is
written atomically and starts with its checksum.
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

import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult

from buckshot.common import storage
from buckshot.common.errors import FileFormatError
from buckshot.compiling.fingerprint import fingerprint

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# What turns bytecode into machine code: these versions, and this package's own options.
_TOOLCHAIN = (
    sys.version,
    numba.__version__,
    np.__version__,
    *(path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))),
)


class KernelCache:
    """One kernel's files. numba uses `cache_path`, `load_overload` and `save_overload`."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function = function
        self._name = f"{function.__module__}.{function.__name__}"
        self.cache_path = folder

    def holds_code(self, context: Any) -> bool:
        """Return whether there is an undamaged file for this processor, of any signature."""
        with contextlib.suppress(OSError):
            return any(map(_read, self.cache_path.glob(f"{self._stem(context)}-*.bin")))
        return False

    def load_overload(self, signature: Sequence[Any], context: Any) -> Any:
        """Return the stored code, or None to make numba compile."""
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
            _warn_unwritable_once(self.cache_path, str(error).rpartition(": ")[2])

    @functools.cached_property
    def _source_hash(self) -> str:
        # Computed on first use, since a kernel may name globals that are defined after it.
        return _short_hash([*_TOOLCHAIN, fingerprint(self._function)])

    def _stem(self, context: Any) -> str:
        return f"{self._name}-{self._source_hash}-{_short_hash(context.codegen().magic_tuple())}"

    def _path(self, signature: Sequence[Any], context: Any) -> Path:
        return self.cache_path / f"{self._stem(context)}-{_short_hash(signature)}.bin"


def _read(path: Path) -> bytes | None:
    """Return a file's contents after its checksum, or None if it is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    checksum, stored = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    return stored if hashlib.sha256(stored).digest() == checksum else None


def _short_hash(parts: Sequence[Any]) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:12]


@functools.cache
def _warn_unwritable_once(folder: Path, reason: str) -> None:
    print(
        f"buckshot: cannot keep compiled code in {folder} ({reason}), so every run compiles. "
        "Set BUCKSHOT_CACHE_DIR to a folder that you can write.",
        file=sys.stderr,
    )

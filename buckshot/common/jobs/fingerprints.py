"""Hashes a job's set-up together with buckshot's source, with one result in every process."""

from __future__ import annotations

import dataclasses
import enum
import functools
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from buckshot import __version__

_PLAIN = (type(None), bool, int, float, str, bytes, range)


def fingerprint(value: object, job_name: str | None = None) -> str | None:
    """Return a hash of `value`, the job's name and this version of buckshot.

    A user's function, object or file can change in ways that no hash shows, so the job's name
    stands for it. If `value` holds one and the job has no name, return None.
    """
    digest = hashlib.sha256(_own_source())
    for piece in _pieces((__version__, job_name, value)):
        if piece is None and job_name is None:
            return None
        digest.update(len(piece or b"").to_bytes(8) + (piece or b""))
    return digest.hexdigest()[:32]


def _pieces(value: Any) -> Iterator[bytes | None]:
    """Yield the bytes that describe a value, and None for each part that is the user's."""
    if type(value) in _PLAIN or (isinstance(value, enum.Enum) and _is_own(type(value))):
        yield ascii(value).encode()
    elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif isinstance(value, type | FunctionType) and _is_own(value):
        yield f"{value.__module__}.{value.__qualname__}".encode()
    elif (parts := _parts(value)) is None:
        yield None
    else:
        yield f"{type(value).__name__} of {len(parts)}".encode()
        for part in parts:
            yield from _pieces(part)


def _parts(value: Any) -> list[Any] | None:
    if type(value) is functools.partial:
        return [value.func, value.args, value.keywords]
    if type(value) in (tuple, list):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if type(value) in (set, frozenset):
        return sorted(value, key=repr)
    if not _is_own(type(value)):
        return None
    if dataclasses.is_dataclass(value):
        # Only the fields, since a cached property may or may not be set.
        return [type(value), *(getattr(value, field.name) for field in dataclasses.fields(value))]
    return [type(value), *value] if isinstance(value, tuple) else None


def _is_own(defined: type | FunctionType) -> bool:
    """Return whether buckshot defines this class or function, and not just one that it wraps."""
    module = defined.__module__ or ""
    found = getattr(sys.modules.get(module), defined.__qualname__, None)
    return module.partition(".")[0] == "buckshot" and found is defined


@functools.cache
def _own_source() -> bytes:
    digest, package = hashlib.sha256(), Path(__file__).parents[2]
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in ("cli", "draw"):
            digest.update(path.read_bytes())
    return digest.digest()

"""Hashes values and the code that they run, with the same result in every process."""

from __future__ import annotations

import copyreg
import functools
import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range)
_INSTALLED_IN = {"site-packages", "dist-packages"}


def fingerprint(*values: object) -> str | None:
    """Return a hash of the values, or None if one cannot be inspected, such as an open file.

    The hash of a user's function covers its code, its defaults, and every variable, function, class
    and module that it names. Installed libraries are hashed by name and version, and this package
    by its source.
    """
    digest = hashlib.sha256(_own_source())
    try:
        for piece in _pieces(values, {}):
            digest.update(len(piece).to_bytes(8) + piece)
    except Exception:  # Inspecting an unknown object can raise anything.
        return None
    return digest.hexdigest()[:32]


def _pieces(value: Any, seen: dict[int, tuple[int, Any]]) -> Iterator[bytes]:
    if type(value) in _PLAIN:
        yield repr(value).encode()
    elif isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        yield f"{value.dtype}{value.shape}".encode() + value.tobytes()
    elif name := _library_name(value):
        yield name.encode()
    elif id(value) in seen:
        yield f"cycle {seen[id(value)][0]}".encode()
    else:
        seen[id(value)] = len(seen), value
        parts = _parts(value)
        yield f"{type(value).__name__} of {len(parts)}".encode()
        for part in parts:
            yield from _pieces(part, seen)
        del seen[id(value)]


def _parts(value: Any) -> list[Any]:
    if type(value) in (tuple, list):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if type(value) in (set, frozenset):
        return sorted(value, key=repr)
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, FunctionType):
        named = {name: value.__globals__.get(name) for name in _names(value.__code__)}
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = value.__defaults__, value.__kwdefaults__
        return [value.__code__, defaults, named, enclosed, vars(value)]
    if isinstance(value, ModuleType | type):
        members = [item for item in vars(value).items() if _is_behaviour(*item)]
        return [value.__name__, getattr(value, "__bases__", ()), members]
    if isinstance(value, property):
        return [value.fget]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if _is_own(type(value).__module__) and hasattr(value, "__dataclass_fields__"):
        # Only the fields, since a cached property may or may not be set.
        return [type(value), *(getattr(value, name) for name in value.__dataclass_fields__)]
    reduced = copyreg.dispatch_table.get(type(value), lambda it: it.__reduce_ex__(4))(value)
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _is_behaviour(name: str, member: Any) -> bool:
    if name.startswith("__"):
        return isinstance(member, FunctionType)
    return name != "_abc_impl" and not inspect.ismemberdescriptor(member)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _library_name(value: Any) -> str | None:
    """Return the name and version of a library's module, class or function, or else None."""
    if isinstance(value, ModuleType):
        module, name = value.__name__, ""
    elif isinstance(value, type | FunctionType):
        module, name = value.__module__ or "", value.__qualname__
    elif inspect.isbuiltin(value) and isinstance(value.__self__, ModuleType | None):
        module, name = value.__module__ or "builtins", value.__qualname__
    else:
        return None
    top = module.partition(".")[0]
    package = sys.modules.get(top)
    installed = _INSTALLED_IN.intersection(Path(getattr(package, "__file__", "") or "").parts)
    library = top != "__main__" and (installed or top in sys.stdlib_module_names or _is_own(top))
    if not library or "<locals>" in name:
        return None
    return f"{module}.{name} {getattr(package, '__version__', '')}"


def _is_own(module: str) -> bool:
    return module.partition(".")[0] == "buckshot"


@functools.cache
def _own_source() -> bytes:
    digest, package = hashlib.sha256(), Path(__file__).parents[2]
    for path in sorted(package.rglob("*.py")):
        if path.relative_to(package).parts[0] not in ("cli", "draw"):
            digest.update(path.read_bytes())
    return digest.digest()

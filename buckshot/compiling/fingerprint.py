"""A hash of everything that a kernel's machine code is built from.

numba compiles bytecode, and freezes the globals that it names. So the hash covers the bytecode of
the kernel and of every function that it reaches, and the value of every constant that they read,
in whatever module. Comments, the text of docstrings, and code that is not reached are left out.
"""

from __future__ import annotations

import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# The cache's key has the versions of these, so a name is enough to identify what is in them.
_LIBRARIES = sys.stdlib_module_names | {"numpy", "numba"}


def fingerprint(function: Callable[..., Any]) -> str:
    return hashlib.sha256("\n".join(_describe(function, {})).encode()).hexdigest()


def _describe(value: Any, visited: dict[FunctionType, int]) -> Iterator[str]:
    """Yield lines of text that differ if the value would compile differently."""
    if hasattr(value, "py_func"):  # a numba dispatcher
        yield repr(sorted(value.targetoptions.items()))
        value = value.py_func
    if isinstance(value, FunctionType) and not _is_library(value.__module__):
        yield from _describe_function(value, visited)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype!r} {value.shape} {value.tobytes().hex()}"
    elif isinstance(value, tuple):
        yield f"tuple of {len(value)} {getattr(value, '_fields', '')}"
        for member in value:
            yield from _describe(member, visited)
    elif isinstance(value, type) and issubclass(value, Enum):
        yield repr({name: member.value for name, member in value.__members__.items()})
    elif isinstance(value, type) and hasattr(value, "_fields"):  # a named tuple's class
        yield repr((value, value._fields, vars(value).get("_field_defaults")))
    elif isinstance(value, ModuleType) or inspect.isroutine(value):
        yield f"{getattr(value, '__module__', '')} {value.__name__}"
    else:
        # `repr` need not show an enum member's value.
        yield f"{value!r} {getattr(value, 'value', '')}"


def _describe_function(function: FunctionType, visited: dict[FunctionType, int]) -> Iterator[str]:
    if function in visited:
        yield f"function {visited[function]}"
        return
    visited[function] = len(visited)
    names: list[str] = []
    for code in _code_objects(function.__code__):
        names += code.co_names
        constants = [_constant(each, function) for each in code.co_consts]
        yield f"{code.co_code.hex()} {code.co_argcount} {code.co_names} {constants}"
    # Callers may pass arguments by name.
    yield repr(function.__code__.co_varnames[: function.__code__.co_argcount])
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    yield from _describe((function.__defaults__, *closure), visited)
    for value in _named_values(function.__globals__, names, set()):
        yield from _describe(value, visited)


def _constant(value: Any, function: FunctionType) -> Any:
    """Hide the function's docstring, and nested code, whose `repr` has its file and address."""
    return None if value is function.__doc__ or isinstance(value, CodeType) else value


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _named_values(namespace: dict[str, Any], names: list[str], opened: set[str]) -> Iterator[Any]:
    """Yield what these names mean in a namespace, and in the modules among them (`table.find`)."""
    for value in [namespace[name] for name in names if name in namespace]:
        yield value
        is_ours = isinstance(value, ModuleType) and not _is_library(value.__name__)
        if is_ours and value.__name__ not in opened:
            yield from _named_values(vars(value), names, opened | {value.__name__})


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES

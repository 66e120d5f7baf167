"""Writes a call as text that is the same in every process, and changes with what it depends on."""

from __future__ import annotations

import dis
import inspect
import numbers
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from buckshot.common.errors import BuckshotError
from buckshot.model.items import Item
from buckshot.model.opponents import MINIMISER
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import horizon_for

_JOB_OPTIONS = ("threads", "executor", "progress", "resume")  # none of them changes a result


def describe_call(
    function: FunctionType, args: tuple[Any, ...], kwargs: Mapping[str, Any]
) -> tuple[str, str]:
    """Return the call as a person would write it, and everything that its result depends on.

    That is its arguments, the horizons of any rules among them and, for a function of the user's,
    its source and the variables that it reads. Installed code is known only by its name.
    """
    signature, writer = inspect.signature(function), _Writer()
    given = signature.bind(*args, **kwargs).arguments
    if "rules" in signature.parameters and given.get("rules") is None:
        writer.write(read_rules(None))
    written = [f"{name}={writer.write(given[name])}" for name in given if name not in _JOB_OPTIONS]
    call = f"{writer.write(function)}({', '.join(written)})"
    return call, "\n".join([call, *sorted(writer.conditions)])


class _Writer:
    """Writes values, and collects the `conditions` that their text leaves out."""

    def __init__(self) -> None:
        self.conditions: set[str] = set()
        self._functions: set[FunctionType] = set()

    def write(self, value: object) -> str:
        match value:
            case Position() | Seat() | Item():
                return repr(str(value))
            case None | str() | range() | ModuleType() | type():
                return getattr(value, "__name__", repr(value))
            case numbers.Real():
                return str(value)
            case list() | tuple():
                return f"[{', '.join(map(self.write, value))}]"
            case dict():
                pairs = (f"{self.write(key)}: {self.write(each)}" for key, each in value.items())
                return f"{{{', '.join(pairs)}}}"
            case Rules():
                models = value.default_opponent, MINIMISER
                horizons = [horizon_for(value, model, 2).identity for model in models]
                self.conditions.add(f"{value.fingerprint} {horizons}")
                return repr(value)
            case Horizon():
                return value.identity
            case FunctionType():
                self._follow(inspect.unwrap(value))
                return value.__name__
        raise BuckshotError(
            f"a cached call cannot depend on a value of type {type(value).__name__}. It takes "
            "rules, positions, functions, numbers and text, and lists and dicts of those"
        )

    def _follow(self, function: FunctionType) -> None:
        if _is_installed(function) or function in self._functions:
            return
        self._functions.add(function)
        try:
            self.conditions.add(inspect.getsource(function).strip())
        except OSError:
            raise BuckshotError(
                f"{function.__name__} cannot be cached, since Python has not kept its source. "
                "Define it in a notebook or a file"
            ) from None
        names = function.__globals__.keys() & set(_global_names(function.__code__))
        variables = {name: function.__globals__[name] for name in names}
        variables |= inspect.getclosurevars(function).nonlocals
        variables["defaults"] = function.__defaults__, function.__kwdefaults__
        self.conditions.update(f"{name}={self.write(value)}" for name, value in variables.items())


def _is_installed(function: FunctionType) -> bool:
    libraries = Path(function.__code__.co_filename).is_relative_to(sysconfig.get_path("purelib"))
    package = function.__module__.partition(".")[0]
    return libraries or package in ("buckshot", *sys.stdlib_module_names)


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)

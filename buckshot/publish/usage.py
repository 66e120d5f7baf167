"""Which rules and seeds a notebook uses, seen in its calls to this package as they happen.

Only outermost calls count: a batch's seed is worth reporting, and those of its rounds are not.
Watching calls needs no list of functions, and sees defaults and loaded results too.
"""

from __future__ import annotations

import dataclasses
import numbers
import sys
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

from buckshot.model.rules import Rules

# A stored study returns plain numbers. Its rules and seed show as it checks them for staleness.
_STUDY_CHECK = "Part.conditions"
# One call may play under several rule sets, as story mode's stages do. Each is seated here.
_SEATING = "line_up"


class Usage:
    """`rules` and `seeds` are ordered sets, in the order of first use."""

    def __init__(self) -> None:
        self.rules: dict[Rules, None] = {}
        self.seeds: dict[str, None] = {}
        self._inside = False
        self._arguments: dict[str, Any] = {}

    def watch(self) -> None:
        """Watch this thread from now on."""
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, _event: str, _value: object) -> Any:
        if self._inside:
            if frame.f_code.co_qualname == _STUDY_CHECK:
                self._note({"rules": frame.f_locals["self"].rules, "seed": frame.f_locals["seed"]})
            elif frame.f_code.co_qualname == _SEATING:
                self._note({"rules": frame.f_locals["rules"]})
            return None
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith("buckshot.") or module.startswith("buckshot.publish"):
            return None
        code = frame.f_code
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        self._arguments = {name: frame.f_locals.get(name) for name in names}
        self._inside = True
        frame.f_trace_lines = False
        return self._on_return

    def _on_return(self, frame: FrameType, event: str, result: object) -> Any:
        if event == "return":
            # Making rules or comparing them is not using them.
            if not frame.f_globals["__name__"].startswith("buckshot.model."):
                self._note_call(frame.f_code.co_name, self._arguments, result)
            self._inside, self._arguments = False, {}
        return self._on_return

    def _note_call(self, name: str, arguments: dict[str, Any], result: object) -> None:
        made = arguments.pop("self", None)
        if name == "__init__" and isinstance(rules := _rules_of(made), Rules):
            arguments["rules"] = rules
        for values in (arguments, *_fields_of(result)):
            self._note(values)

    def _note(self, values: dict[str, Any]) -> None:
        self.rules |= {value: None for value in values.values() if isinstance(value, Rules)}
        if isinstance(seed := values.get("seed"), numbers.Integral | tuple):
            self.seeds[str(seed)] = None


def _rules_of(made: object) -> object:
    try:
        return getattr(made, "rules", None)
    except Exception:  # An object whose arguments were refused is only half made.
        return None


def _fields_of(result: object, depth: int = 3) -> Iterator[dict[str, Any]]:
    """The `rules` and `seed` of a result, or of each result that it holds."""
    if dataclasses.is_dataclass(result):
        yield {name: getattr(result, name, None) for name in ("rules", "seed")}
        # A sweep holds its variants as changes to its rules.
        if isinstance(rules := getattr(result, "rules", None), Rules):
            for effect in getattr(result, "effects", ()):
                yield {"rules": rules.replace(**effect.changes)}
        elif depth and not isinstance(result, type):
            for field in dataclasses.fields(result):
                yield from _fields_of(getattr(result, field.name, None), depth - 1)
    elif depth and isinstance(result, Mapping | list | tuple):
        for part in result.values() if isinstance(result, Mapping) else result:
            yield from _fields_of(part, depth - 1)

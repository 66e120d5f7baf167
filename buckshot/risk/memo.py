"""A cache for the calls that an agent makes for every action that it weighs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_ENTRIES = 50_000


class Memo(dict[Key, Value]):
    """A dict that fills itself from a function. A lookup is faster than a call of `lru_cache`."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        value = self[key] = self._function(key)
        return value

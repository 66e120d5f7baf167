"""Parsing a line of narration word by word."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from buckshot.common import settings
from buckshot.common.errors import NotationError
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.notation import MAX_LINE_LENGTH
from buckshot.model.position import Shell
from buckshot.model.seats import Seat

T = TypeVar("T")

SEAT_NAMES = tuple(map(str, Seat))
_read_shell = settings.choice("live", "blank", l="live", b="blank")


def without_comment(line: str) -> str:
    """Remove a comment, which starts at a `#` that does not number a copy."""
    return " ".join(re.sub(r"#(?!\d).*", "", line).split())


class Words:
    """The words of a line that are still unread."""

    def __init__(self, line: str) -> None:
        if len(line) > MAX_LINE_LENGTH:
            raise NotationError(f"a line is at most {MAX_LINE_LENGTH} characters, not {len(line)}")
        self._left = line.lower().replace("#", " #").split()

    def __bool__(self) -> bool:
        return bool(self._left)

    def next(self, wanted: str) -> str:
        if not self._left:
            raise NotationError(f"{wanted} is missing")
        return self._left.pop(0)

    def read(self, wanted: str, reader: Callable[[str], T]) -> T:
        return settings.named(wanted, reader, self.next(wanted))

    def rest(self) -> str:
        rest, self._left = " ".join(self._left), []
        return rest

    def seat(self) -> Seat:
        return Seat.parse(self.next("a seat"))

    def seat_if_any(self) -> Seat | None:
        return self.seat() if self._left and self._left[0] in SEAT_NAMES else None

    def shell(self) -> Shell:
        return Shell[self.read("live or blank", _read_shell).upper()]

    def item(self) -> Item:
        return Item.parse(self.next("an item"))

    def items(self) -> tuple[Item, ...]:
        """Parse all the remaining words as items. There must be at least one."""
        names = self.rest().replace(",", " ").split()
        if not names:
            raise NotationError("an item is missing")
        return tuple(map(Item.parse, names))

    def copy(self) -> int | None:
        """Remove a `#k` from anywhere among the words, and return k."""
        for word in self._left:
            if word.startswith("#"):
                self._left.remove(word)
                return settings.named("copy", settings.whole(1, HAND_SIZE), word[1:])
        return None

    def finish(self) -> None:
        if self._left:
            raise NotationError(f"{self.rest()!r} is more than this command takes")

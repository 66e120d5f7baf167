"""The eleven items and the names people call them by."""

from __future__ import annotations

import difflib
import re
from enum import IntEnum

from buckshot.common.errors import NotationError, quoted, shortened

HAND_SIZE = 8


class Item(IntEnum):
    """An item. Moves are listed in this order; 0 is kept for an empty slot in a packed hand."""

    GLASS = 1
    BEER = 2
    CIGARETTES = 3
    HANDCUFFS = 4
    SAW = 5
    PHONE = 6
    ADRENALINE = 7
    INVERTER = 8
    MEDICINE = 9
    JAMMER = 10
    REMOTE = 11

    @property
    def token(self) -> str:
        """The short name used in notation, such as `mg`."""
        return _NAMES[self][0]

    @property
    def label(self) -> str:
        """The full name used in moves, such as `Magnifying Glass`."""
        return _NAMES[self][1]

    def __str__(self) -> str:
        return self.token

    def __repr__(self) -> str:
        return f"Item.{self.name}"

    @classmethod
    def parse(cls, name: Item | str) -> Item:
        """Read a token, full name or nickname, ignoring case, spaces, hyphens and underscores."""
        if isinstance(name, Item):
            return name
        spelling = _squeeze(str(name))
        if spelling in _BY_SPELLING:
            return _BY_SPELLING[spelling]
        close = difflib.get_close_matches(shortened(spelling), _BY_SPELLING, n=1)
        items = ", ".join(map(str, cls))
        hint = f"did you mean {_BY_SPELLING[close[0]]}?" if close else f"the items are {items}"
        raise NotationError(f"unknown item {quoted(name)} ({hint})")


def _squeeze(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


_NAMES = {
    Item.GLASS: ("mg", "Magnifying Glass", "glass", "magnifier"),
    Item.BEER: ("beer", "Beer"),
    Item.CIGARETTES: ("cig", "Cigarettes", "cigarette", "cigs", "smoke"),
    Item.HANDCUFFS: ("cuff", "Handcuffs", "cuffs", "handcuff"),
    Item.SAW: ("saw", "Hand Saw"),
    Item.PHONE: ("phone", "Burner Phone", "burner"),
    Item.ADRENALINE: ("adr", "Adrenaline"),
    Item.INVERTER: ("inv", "Inverter"),
    Item.MEDICINE: ("med", "Expired Medicine", "medicine"),
    Item.JAMMER: ("jam", "Jammer"),
    Item.REMOTE: ("rem", "Remote"),
}
_BY_SPELLING = {_squeeze(name): item for item, names in _NAMES.items() for name in names}

"""The items, and the one table of their names and traits."""

from __future__ import annotations

import difflib
import re
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from buckshot.common.errors import NotationError, quoted, shortened

HAND_SIZE = 8
ITEM_BITS = 4  # The bits in each slot of a packed hand, enough for 15 item types.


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
    def traits(self) -> ItemTraits:
        """The item's row in the table of traits."""
        return _TRAITS[self]

    @property
    def token(self) -> str:
        """The short name used in notation, such as `mg`."""
        return _TRAITS[self].token

    @property
    def label(self) -> str:
        """The full name used in moves, such as `Magnifying Glass`."""
        return _TRAITS[self].label

    def __str__(self) -> str:
        return self.token

    def __repr__(self) -> str:
        return f"Item.{self.name}"

    @classmethod
    def parse(cls, name: Item | str) -> Item:
        """Parse a token, full name or nickname, ignoring case, spaces, hyphens and underscores."""
        if isinstance(name, Item):
            return name
        spelling = _normalise(str(name))
        if spelling in _BY_SPELLING:
            return _BY_SPELLING[spelling]
        close = difflib.get_close_matches(shortened(spelling), _BY_SPELLING, n=1)
        items = ", ".join(map(str, cls))
        hint = f"did you mean {_BY_SPELLING[close[0]]}?" if close else f"the items are {items}"
        raise NotationError(f"unknown item {quoted(name)} ({hint})")


class ItemEffect(Enum):
    """The kind of effect that an item has, which decides the shortcuts that the search may take."""

    # It may do anything, so no shortcut at all is taken while it is held or may be dealt.
    UNKNOWN = auto()
    # It only shows shells to its user. The minimiser never uses such an item.
    REVEALS_SHELLS = auto()
    # It only changes its user's charges, whatever the rest of the table is like.
    CHANGES_OWN_CHARGES = auto()
    # Every shortcut has been checked against this item, and names it where it matters.
    CHECKED_BY_NAME = auto()


class Phase(IntEnum):
    """When in a turn the search tries an item. See `solver.kernels.phases`."""

    ANY_TIME = 0
    INVERTING = 1
    DISCARDING = 2
    HEALING = 3
    RESTRAINING = 4
    SAWING = 5


class ItemTraits(NamedTuple):
    """An item's names, and what the solver may assume about it. The defaults assume nothing.

    Attributes:
        token: The short name used in notation.
        label: The full name used in moves.
        key: Its lower-case letter in the Track view, if it has one.
        nicknames: Other names that `Item.parse` accepts.
        effect: Which of the shortcuts about other items still hold while it is in play.
        phase: The search may put it off until this phase of the turn.
        useless_on_last_shell: The search may drop it from the hands of two seats when one shell
            is left and only charges count afterwards.
        may_do_nothing: A use of it may be marked as only spending the item.
    """

    token: str
    label: str
    key: str = ""
    nicknames: tuple[str, ...] = ()
    effect: ItemEffect = ItemEffect.UNKNOWN
    phase: Phase = Phase.ANY_TIME
    useless_on_last_shell: bool = False
    may_do_nothing: bool = False


_TRAITS = {
    Item.GLASS: ItemTraits(
        "mg",
        "Magnifying Glass",
        "g",
        ("glass", "magnifier"),
        effect=ItemEffect.REVEALS_SHELLS,
        useless_on_last_shell=True,
        may_do_nothing=True,
    ),
    # Ejecting the last shell is never better than firing it at the rival.
    Item.BEER: ItemTraits(
        "beer", "Beer", "b", effect=ItemEffect.CHECKED_BY_NAME, useless_on_last_shell=True
    ),
    Item.CIGARETTES: ItemTraits(
        "cig",
        "Cigarettes",
        "c",
        ("cigarette", "cigs", "smoke"),
        effect=ItemEffect.CHANGES_OWN_CHARGES,
        phase=Phase.HEALING,
        may_do_nothing=True,
    ),
    Item.HANDCUFFS: ItemTraits(
        "cuff",
        "Handcuffs",
        "h",
        ("cuffs", "handcuff"),
        effect=ItemEffect.CHECKED_BY_NAME,
        phase=Phase.RESTRAINING,
        useless_on_last_shell=True,
    ),
    Item.SAW: ItemTraits(
        "saw", "Hand Saw", "s", effect=ItemEffect.CHECKED_BY_NAME, phase=Phase.SAWING
    ),
    Item.PHONE: ItemTraits(
        "phone",
        "Burner Phone",
        "p",
        ("burner",),
        effect=ItemEffect.REVEALS_SHELLS,
        useless_on_last_shell=True,
        may_do_nothing=True,
    ),
    Item.ADRENALINE: ItemTraits(
        "adr",
        "Adrenaline",
        "a",
        effect=ItemEffect.CHECKED_BY_NAME,
        phase=Phase.DISCARDING,
        may_do_nothing=True,
    ),
    Item.INVERTER: ItemTraits(
        "inv", "Inverter", "i", effect=ItemEffect.CHECKED_BY_NAME, phase=Phase.INVERTING
    ),
    Item.MEDICINE: ItemTraits(
        "med",
        "Expired Medicine",
        "m",
        ("medicine",),
        effect=ItemEffect.CHANGES_OWN_CHARGES,
        may_do_nothing=True,
    ),
    Item.JAMMER: ItemTraits(
        "jam",
        "Jammer",
        "j",
        effect=ItemEffect.CHECKED_BY_NAME,
        phase=Phase.RESTRAINING,
        useless_on_last_shell=True,
    ),
    Item.REMOTE: ItemTraits(
        "rem", "Remote", "r", effect=ItemEffect.CHECKED_BY_NAME, useless_on_last_shell=True
    ),
}


def _normalise(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _index_spellings(table: dict[Item, ItemTraits]) -> dict[str, Item]:
    """Map every name to its item. Raise ValueError if the table is incomplete or ambiguous."""
    spellings: dict[str, Item] = {}
    keys: dict[str, Item] = {}
    for code, item in enumerate(Item.__members__.values(), start=1):
        if item != code or code >= 2**ITEM_BITS:
            raise ValueError(f"items must be numbered from 1 without a gap, below {2**ITEM_BITS}")
        if item not in table:
            raise ValueError(f"{item!r} has no row in the table of traits")
        token, label, key, nicknames, *_ = table[item]
        for name in (token, label, *nicknames):
            if (other := spellings.setdefault(_normalise(name), item)) is not item:
                raise ValueError(f"{item!r} and {other!r} share the name {name!r}")
        if key and (other := keys.setdefault(key, item)) is not item:
            raise ValueError(f"{item!r} and {other!r} share the key {key!r}")
    return spellings


_BY_SPELLING = _index_spellings(_TRAITS)

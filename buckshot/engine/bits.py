"""Named bit fields, and small sets as bit masks."""

from __future__ import annotations

from typing import NamedTuple

from buckshot.compiling.jit import helper


class Field(NamedTuple):
    """A run of bits in a word: where it starts, and its largest value."""

    shift: int
    largest: int


class Layout:
    """An allocator of the bits of one word, lowest first. The sign bit is never used."""

    def __init__(self, used: int = 0) -> None:
        self.used = used

    def take(self, width: int) -> Field:
        field = Field(self.used, 2**width - 1)
        self.used += width
        assert self.used < 64, "the word is full"
        return field


@helper
def get(word: int, field: Field) -> int:
    return (word >> field.shift) & field.largest


@helper
def put(word: int, field: Field, value: int) -> int:
    """Return the word with one field replaced. The value must fit the field."""
    return (word & ~(field.largest << field.shift)) | (value << field.shift)


@helper
def bit(member: int) -> int:
    """Return the set that holds just `member`."""
    return 1 << member


@helper
def below(count: int) -> int:
    """Return the set of 0 to `count` - 1."""
    return (1 << count) - 1


@helper
def contains(members: int, member: int) -> bool:
    return (members >> member) & 1 != 0


@helper
def without_lowest(members: int) -> int:
    return members & (members - 1)


@helper
def shifted_down(members: int) -> int:
    """Return the set with every member one lower, and 0 dropped."""
    return members >> 1

"""A reader for valid notation with short item names. Refusing bad input is not its job."""

import re
from dataclasses import dataclass, field

from .dealer import Memory
from .table import DEALER, ITEMS, PLAYER, Seat, Table
from .tube import Tube


@dataclass
class Written:
    """A position as typed. The table's shells are all undrawn; sightings are kept apart."""

    table: Table
    sightings: list[tuple[int, int, str]] = field(default_factory=list)  # seat, offset, l/b/?
    reads: list[tuple[int, int]] = field(default_factory=list)  # seat, tube size at the time
    dealer_notes: list[str] = field(default_factory=list)
    load: int = 1

    @property
    def memory(self):
        """The dealer's memory. With `seen`, the root replaces the belief by the true one."""
        memory = Memory(dosed="med" in self.dealer_notes)
        if "seen" in self.dealer_notes or "believes:b" in self.dealer_notes:
            return memory.believing(False)
        if "aim:self" in self.dealer_notes:
            return memory._replace(aim=DEALER)
        if "aim:p1" in self.dealer_notes:
            return memory._replace(aim=PLAYER)
        return memory


FLAGS = {"sawed": "sawed", "restraintused": "restraint_used", "listcigs": "list_bit"}
DIRECTIONS = {"cw": 1, "+": 1, "ccw": -1, "-": -1}


def seat_index(name):
    return int(name.removeprefix("p")) - 1


def read(line):
    tokens = [token.partition("=")[::2] for token in line.lower().split()]
    seats = {key: _read_seat(text) for key, text in tokens if re.fullmatch(r"p\d", key)}
    written = Written(Table(tuple(seats[key] for key in sorted(seats)), Tube.loaded(0, 0)))
    for key, text in tokens:
        if key not in seats:
            _apply(written, key, text)
    return written


def _read_seat(text):
    charges, maximum, items = re.fullmatch(r"(\d+)(?:/(\d+))?(?:\[(.*)\])?", text).groups()
    hand = tuple(items.split(",")) if items else ()
    if unknown := set(hand) - set(ITEMS):
        raise ValueError(f"unknown items {sorted(unknown)}")
    return Seat(int(charges), int(maximum or charges), hand)


def _apply(written, key, text):
    table = written.table
    match key:
        case "tube":
            live, blank = map(int, re.fullmatch(r"(\d)l(\d)b", text).groups())
            tube = Tube.loaded(live, blank)._replace(flipped=table.tube.flipped)
            written.table = table._replace(tube=tube)
        case "inverted":
            written.table = table._replace(tube=table.tube._replace(flipped=True))
        case "sawed" | "restraintused" | "listcigs":
            written.table = table._replace(**{FLAGS[key]: True})
        case "turn":
            written.table = table._replace(mover=seat_index(text))
        case "dir":
            written.table = table._replace(direction=DIRECTIONS[text])
        case "cuffed" | "skipped":
            for name in text.split(","):
                written.table = written.table.with_seat(seat_index(name), **{key: True})
        case "known":
            name, shells = text.split(":")
            written.sightings += [(seat_index(name), int(s[0]), s[1]) for s in shells.split(",")]
        case "phoned":
            name, sizes = text.split("@")
            written.reads += [(seat_index(name), int(size)) for size in sizes.split(",")]
        case "dealer":
            written.dealer_notes = text.split(",")
        case "load":
            written.load = int(text)
        case _:
            raise ValueError(f"unknown token {key!r}")

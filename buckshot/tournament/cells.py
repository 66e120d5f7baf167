"""The result of one ordered pairing, and the files that hold a table of them."""

from __future__ import annotations

import csv
import io
import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from buckshot.analysis.intervals import Interval, wilson
from buckshot.model import settings, storage
from buckshot.model.errors import FileFormatError
from buckshot.tournament.duel import Duel

read_trials = settings.whole(0, 10**8)

_KIND, _VERSION = "tournament", 1
_MAX_BYTES = 256 * storage.MEGABYTE
# A spreadsheet would run a field that starts with one of the first four.
_NEEDS_QUOTE = ("=", "+", "-", "@", " ", "'")


class Cell(NamedTuple):
    """`first_wins` of `trials` matches, and the `exact` chance unless a `Stratagem` played."""

    live: int
    blank: int
    health: int
    first: str
    second: str
    trials: int
    first_wins: int
    exact: float | None

    @property
    def duel(self) -> Duel:
        return Duel(live=self.live, blank=self.blank, health=self.health)

    @property
    def chance(self) -> float:
        """The first mover's chance: exact where that is known, and otherwise the share won."""
        return self.first_wins / self.trials if self.exact is None else self.exact

    @property
    def interval(self) -> Interval:
        return wilson(self.first_wins, self.trials)

    def to_dict(self) -> dict[str, Any]:
        rate = self.first_wins / self.trials if self.trials else None
        return {**self._asdict(), "win_rate": rate, **self.interval._asdict()}


def save_cells(path: storage.PathLike, cells: Sequence[Cell], seed: int) -> None:
    rows = [cell.to_dict() for cell in cells]
    if not _is_csv(path):
        storage.write_document(path, _KIND, _VERSION, {"seed": seed, "cells": rows})
        return
    header = {"seed": seed, "format": f"buckshot-{_KIND}", "version": _VERSION}
    text = io.StringIO()
    writer = csv.DictWriter(text, [*rows[0], *header], lineterminator="\n")
    writer.writeheader()
    for row in rows:
        names = {seat: _as_text(row[seat]) for seat in ("first", "second")}
        writer.writerow(row | names | header)
    # Without the mark, Excel misreads any name that is not ASCII.
    storage.write_text(path, ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue())


def load_cells(path: storage.PathLike) -> tuple[tuple[Cell, ...], int]:
    """The cells of a saved tournament, and its seed."""
    try:
        if _is_csv(path):
            body = _read_csv(path)
        else:
            body = storage.read_document(path, _KIND, _VERSION, limit=_MAX_BYTES).body
        cells = tuple(map(_cell, body["cells"]))
        _check_complete(cells)
        return cells, settings.named("seed", settings.whole(0, 10**18), body["seed"])
    except FileFormatError:
        raise
    except KeyError as error:
        raise FileFormatError(f"{path} is damaged: it has no {error}") from None
    except (TypeError, ValueError, csv.Error) as error:
        raise FileFormatError(f"{path} is damaged: {error}") from None


def _is_csv(path: storage.PathLike) -> bool:
    return str(path).lower().endswith(".csv")


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(_NEEDS_QUOTE) else name


def _read_csv(path: storage.PathLike) -> dict[str, Any]:
    rows = list(csv.DictReader(io.StringIO(storage.read_text(path, limit=_MAX_BYTES))))
    if not rows or any(row.get("format") != f"buckshot-{_KIND}" for row in rows):
        raise FileFormatError(f"{path} is not a whole buckshot-{_KIND} file")
    if (version := int(rows[0]["version"])) > _VERSION:
        raise FileFormatError(
            f"{path} is in version {version} of buckshot-{_KIND}, and this release reads up to "
            f"version {_VERSION}: upgrade buckshot-workbench"
        )
    for row in rows:
        row.update({seat: row[seat].removeprefix("'") for seat in ("first", "second")})
        row["exact"] = row["exact"] or None
    return {"seed": rows[0]["seed"], "cells": rows}


def _cell(row: Mapping[str, Any]) -> Cell:
    duel = Duel(live=row["live"], blank=row["blank"], health=row["health"])
    trials = settings.named("trials", read_trials, row["trials"])
    wins = settings.named("first_wins", settings.whole(0, trials), row["first_wins"])
    read_exact = settings.optional(settings.chance) if trials else settings.chance
    exact = settings.named("exact", read_exact, row["exact"])
    names = str(row["first"]), str(row["second"])
    return Cell(duel.live, duel.blank, duel.health, *names, trials, wins, exact)


def _check_complete(cells: Sequence[Cell]) -> None:
    found = sorted(
        ((cell.live, cell.blank, cell.health), cell.first, cell.second) for cell in cells
    )
    duels = sorted({duel for duel, _, _ in found})
    names = sorted({name for _, *pair in found for name in pair})
    is_full = len(found) == len(duels) * len(names) ** 2
    if not (found and is_full and found == list(itertools.product(duels, names, names))):
        raise ValueError("it does not hold each pairing exactly once")

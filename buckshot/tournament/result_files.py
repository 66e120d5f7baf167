"""Saving and loading a tournament's results, as JSON or CSV."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from buckshot.common import settings, shapes, spreadsheets, storage
from buckshot.common.errors import FileFormatError, quoted
from buckshot.common.estimates import Interval
from buckshot.tournament.cells import Cell, read_trials
from buckshot.tournament.duel import Duel

_KIND, _VERSION = "tournament", 1
_CSV_COLUMNS = (*Cell._fields, "seed", "format", "version")
_DERIVED_COLUMNS = ("win_rate", *Interval._fields)
_MAX_BYTES = 256 * storage.MEGABYTE
_read_seed = settings.whole(0, 10**18)


def save_cells(path: storage.PathLike, cells: Sequence[Cell], seed: int) -> None:
    rows = [cell.to_dict() for cell in cells]
    if not spreadsheets.is_csv(path):
        storage.write_document(path, _KIND, _VERSION, {"seed": seed, "cells": rows})
        return
    header = {"seed": seed, "format": f"buckshot-{_KIND}", "version": _VERSION}
    records = ((row | header).values() for row in rows)
    spreadsheets.write_csv(path, [*rows[0], *header], records)


def load_cells(path: storage.PathLike) -> tuple[tuple[Cell, ...], int]:
    """Return the cells and the seed of a saved tournament."""
    if spreadsheets.is_csv(path):
        return _load_csv(path)
    shape = {"cells": [_cell], "seed": _read_seed}
    with storage.loading(path, _KIND, _VERSION, shape, limit=_MAX_BYTES) as body:
        _check_complete(body["cells"])
        return body["cells"], body["seed"]


def _load_csv(path: storage.PathLike) -> tuple[tuple[Cell, ...], int]:
    cells, seeds = [], set()
    for line, row in _csv_rows(path):
        if row.get("format") != f"buckshot-{_KIND}":
            raise FileFormatError(
                f"{path}, line {line}: not a whole row of a buckshot-{_KIND} file"
            )
        storage.check_version(path, _KIND, _VERSION, row.get("version"))
        with storage.prefixed_errors(f"{path} is damaged at line {line}"):
            shapes.parse(row, {"exact": str, "seed": str})
            # A spreadsheet that separates with semicolons also writes decimal commas.
            cells.append(_cell(row | {"exact": row["exact"].strip().replace(",", ".") or None}))
            seeds.add(settings.named("seed", _read_seed, row["seed"]))
    if not cells:
        raise FileFormatError(f"{path} is not a buckshot-{_KIND} file: it has no rows of results")
    with storage.prefixed_errors(f"{path} is damaged"):
        _check_complete(cells)
        if len(seeds) > 1:
            raise ValueError(
                f"its rows have different seeds, such as {min(seeds)} and {max(seeds)}"
            )
        return tuple(cells), seeds.pop()


def _csv_rows(path: storage.PathLike) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row of results with its line number, and warn of any cells that are not read."""
    text = storage.read_text(path, limit=_MAX_BYTES)
    for top in itertools.islice(spreadsheets.rows(text), spreadsheets.MAX_TITLE_ROWS + 1):
        if header := spreadsheets.as_header(top.text, "trials"):
            break
    else:
        return
    separator, names = header[0], [name.lower() for name in header[1]]
    if repeated := [name for name in _CSV_COLUMNS if names.count(name) > 1]:
        raise FileFormatError(f"{path}, line {top.line}: two columns are named {repeated[0]}")
    above = spreadsheets.rows(spreadsheets.text_above(text, top.line), separator, 1, _is_result)
    below = spreadsheets.rows(text, separator, top.line + 1, _is_result)
    unread: set[int] = set()
    for row in itertools.chain(filter(_is_result, above), below):
        values = list(row.values())
        unread.update(at for at, value in enumerate(values) if value)
        yield row.line, dict(zip(names, values, strict=False))
    unread -= {at for at, name in enumerate(names) if name in (*_CSV_COLUMNS, *_DERIVED_COLUMNS)}
    if unread:
        numbers = ", ".join(str(at + 1) for at in sorted(unread))
        warnings.warn(f"{path}: a tournament does not keep column {numbers}", stacklevel=2)


def _is_result(row: spreadsheets.Row) -> bool:
    return f"buckshot-{_KIND}" in row.values()


def _cell(row: Mapping[str, Any]) -> Cell:
    shapes.parse(row, dict.fromkeys(Cell._fields, object))
    duel = Duel(live=row["live"], blank=row["blank"], health=row["health"])
    trials = settings.named("trials", read_trials, row["trials"])
    wins = settings.named("first_wins", settings.whole(0, trials), row["first_wins"])
    read_exact = settings.optional(settings.chance) if trials else settings.chance
    exact = settings.named("exact", read_exact, row["exact"])
    first, second = (settings.named(seat, _read_name, row[seat]) for seat in ("first", "second"))
    return Cell(duel.live, duel.blank, duel.health, first, second, trials, wins, exact)


def _read_name(name: Any) -> str:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise ValueError(f"expected a strategy's name, not {quoted(name)}")
    return name


def _check_complete(cells: Sequence[Cell]) -> None:
    found = sorted(
        ((cell.live, cell.blank, cell.health), cell.first, cell.second) for cell in cells
    )
    duels = sorted({duel for duel, _, _ in found})
    names = sorted({name for _, *pair in found for name in pair})
    if not found:
        raise ValueError("it holds no pairing")
    for held, wanted in itertools.zip_longest(found, itertools.product(duels, names, names)):
        if held != wanted:
            _, first, second = min(filter(None, (held, wanted)))
            raise ValueError(f"it must hold {first!r} against {second!r} exactly once in each duel")

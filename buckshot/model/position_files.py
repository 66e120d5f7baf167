"""Reads positions from a text or CSV file, in the forms given in docs/reference/formats.md."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from buckshot.common import spreadsheets
from buckshot.common.errors import FileFormatError, NotationError, quoted
from buckshot.common.spreadsheets import Row, unescape_formulas
from buckshot.model.notation import MAX_LINE_LENGTH, is_comma_in_position, normalise
from buckshot.model.position import Position

MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
COLUMN = "position"

# More commas than a position needs for four full hands and four seats that know every shell.
_MAX_COMMAS = 128
_SEAT_TOKEN = re.compile(r"\bp\d=\d", re.IGNORECASE)
# A first column named `#` would make the header a comment.
_NUMBER_COLUMN = re.compile(
    rf'^"?#"?(?=[,;\t](.*[,;\t])? *"?{COLUMN}s?"? *([,;\t]|$))', re.IGNORECASE | re.MULTILINE
)


class PositionRow(NamedTuple):
    """A row that should hold a position.

    Attributes:
        line: Its number, as an editor shows it.
        text: The position as written.
        cells: What the other named columns hold.
        fault: Why no position can be extracted from the row, or None.
    """

    line: int
    text: str
    cells: tuple[str, ...] = ()
    fault: str | None = None

    def position(self) -> Position:
        if self.fault:
            raise NotationError(self.fault)
        return Position.parse(self.text)


class PositionFile(NamedTuple):
    """The names of a file's other columns, and its `length` rows, which are parsed lazily."""

    columns: tuple[str, ...]
    length: int
    rows: Iterator[PositionRow]


def read_positions(text: str, name: str) -> PositionFile:
    """Split a file's text into rows, or raise `FileFormatError`. Errors call the file `name`."""
    text = _NUMBER_COLUMN.sub("number", text)
    header = _find_header(text)
    if header and sum(spreadsheets.is_named(column, COLUMN) for column in header.names) > 1:
        raise FileFormatError(f"{name}, line {header.line}: two columns are named {COLUMN}")
    # Count the rows before parsing any, since parsing takes far longer.
    rows = list(
        itertools.islice(header.rows(text) if header else spreadsheets.rows(text), MAX_ROWS + 1)
    )
    if len(rows) > MAX_ROWS:
        raise FileFormatError(f"{name} has more rows than the limit of {MAX_ROWS:,}: split it")
    columns = header.other_names if header else ()
    if len(rows) * (len(columns) + 1) > MAX_CELLS:
        raise FileFormatError(f"{name} has more cells than the limit of {MAX_CELLS:,}: split it")
    above = list(_positions_above(header, text)) if header else []
    if not (above or rows):
        raise FileFormatError(f"{name} holds no positions")
    below = map(header.read if header else _whole_line, rows)
    return PositionFile(columns, len(above) + len(rows), itertools.chain(above, below))


class _Header:
    """The row that names the columns."""

    def __init__(self, row: Row, separator: str, names: list[str]) -> None:
        self.line, self.names = row.line, names
        self._text, self._separator = row.text, separator
        named = [at for at, name in enumerate(names) if name]
        self._column = next(at for at in named if spreadsheets.is_named(names[at], COLUMN))
        self._others = [at for at in named if at != self._column]
        self.other_names = tuple(names[at] for at in self._others)
        self._is_only_column = self._column == 0 and not self._others

    def rows(self, text: str) -> Iterator[Row]:
        below = spreadsheets.rows(
            text, None if self._is_only_column else self._separator, self.line + 1
        )
        # Files that were joined end to end repeat their header.
        return (row for row in below if row.text != self._text)

    def read(self, row: Row) -> PositionRow:
        if self._is_only_column:
            return _whole_line(row)
        cells, at, fault = row.cells.copy(), self._column, None
        cells += [""] * (len(self.names) - len(cells))
        if self._separator == "," and at not in row.quoted:
            pieces = _count_pieces(cells[at:])
            if pieces > 1 and self._is_ambiguous(row):
                fault = (
                    f"{quoted(cells[at + 1])} may be part of the position or the next column: "
                    "put the position in double quotes"
                )
            cells[at : at + pieces] = [",".join(cells[at : at + pieces])]
            cells += [""] * (pieces - 1)
        written = unescape_formulas(cells[at].partition("#")[0].strip() or cells[at].strip())
        others = tuple(unescape_formulas(cells[other].strip()) for other in self._others)
        if not written:
            fault = f"its {COLUMN} column is empty"
        elif not _count_seats(written):
            fault = f"{quoted(written)} is not a position"
        return PositionRow(row.line, written, others, fault)

    def _is_ambiguous(self, row: Row) -> bool:
        """Return whether the row also fits the header if every comma separates two columns."""
        first = row.cells[self._column]
        fits = len(row.cells) == len(self.names) and self._column + 1 in self._others
        return fits and first.count("[") == first.count("]")


def _find_header(text: str) -> _Header | None:
    """Return the last header before the positions start, since a title may look like one."""
    header = None
    for row in itertools.islice(spreadsheets.rows(text), spreadsheets.MAX_TITLE_ROWS + 1):
        seats = _count_seats(row.text)
        if header and seats >= 2:
            break
        if not seats and (found := spreadsheets.as_header(row.text, COLUMN)):
            header = _Header(row, *found)
    return header


def _positions_above(header: _Header, text: str) -> Iterator[PositionRow]:
    """Yield any positions above the header. Other lines there are titles, and are skipped."""
    for row in itertools.takewhile(lambda row: row.line < header.line, spreadsheets.rows(text)):
        found = _whole_line(row)
        if re.match(r"\w+ ?=", found.text) and not found.fault:
            yield found._replace(cells=("",) * len(header.other_names))


def _whole_line(row: Row) -> PositionRow:
    # A spreadsheet quotes a cell that has commas, and may pad the row with separators.
    written = row.text.partition("#")[0].strip().strip(f' "{spreadsheets.SEPARATORS}') or row.text
    if _count_seats(written):
        return PositionRow(row.line, written)
    fault = f"{quoted(written)} is not a position, a # comment or a header with a {COLUMN} column"
    return PositionRow(row.line, written, fault=fault)


def _count_pieces(cells: list[str]) -> int:
    """Count the leading cells that are one unquoted position, split at its own commas."""
    text, count = cells[0], 1
    for cell in cells[1 : _MAX_COMMAS + 1]:
        if len(text) > MAX_LINE_LENGTH or "#" in text or not is_comma_in_position(text, cell):
            break
        text, count = f"{text},{cell}", count + 1
    return count


def _count_seats(text: str) -> int:
    return len(_SEAT_TOKEN.findall(normalise(text[:MAX_LINE_LENGTH])))

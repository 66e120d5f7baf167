"""Reads positions from a text or CSV file, in the forms given in docs/reference/formats.md."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator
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
_POSITION_START = re.compile(r"\w+ ?=")
_PROSE_COMMENT = re.compile(r' *"?#+\s')
# A first column named `#` would make the header a comment.
_NUMBER_COLUMN = re.compile(
    rf'^"?#"?(?=[,;\t](.*[,;\t])? *"?{COLUMN}s?"? *([,;\t]|$))', re.IGNORECASE | re.MULTILINE
)


class PositionRow(NamedTuple):
    """A row that should hold a position.

    Attributes:
        line: Its number, as an editor shows it.
        text: The position as written.
        cells: What the other columns hold.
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
    """The names of a file's other columns, and its rows."""

    columns: tuple[str, ...]
    rows: list[PositionRow]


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
    if not rows:
        raise FileFormatError(f"{name} holds no positions")
    if header is None:
        return PositionFile((), list(map(_whole_line, rows)))
    found = list(map(header.read, rows))
    columns = header.other_columns(found)
    if len(found) * (len(columns) + 1) > MAX_CELLS:
        raise FileFormatError(f"{name} has more cells than the limit of {MAX_CELLS:,}: split it")
    return PositionFile(tuple(columns.values()), [_with_columns(row, columns) for row in found])


class _Header:
    """The row that names the columns."""

    def __init__(self, row: Row, separator: str, names: list[str]) -> None:
        self.line, self.names = row.line, names
        self._text, self._separator = row.text, separator
        self._named = [at for at, name in enumerate(names) if name]
        self._column = next(at for at in self._named if spreadsheets.is_named(names[at], COLUMN))

    def rows(self, text: str) -> Iterator[Row]:
        """Yield the rows above the header that hold a position, then all those below it."""
        above = spreadsheets.text_above(text, self.line)
        if len(self.names) == 1:
            yield from filter(self._holds_position, spreadsheets.rows(above))
            below = spreadsheets.rows(text, None, self.line + 1)
        else:
            titles_and_rows = spreadsheets.rows(above, self._separator, 1, self._fits)
            yield from filter(self._holds_position, titles_and_rows)
            below = spreadsheets.rows(text, self._separator, self.line + 1, self._fits)
        # Files that were joined end to end repeat their header.
        yield from (row for row in below if row.text != self._text)

    def read(self, row: Row) -> PositionRow:
        """Return a row's position, with all of its cells. That of the position is left empty."""
        is_bare = row.line < self.line and not _count_seats(self._position_cell(row))
        if len(self.names) == 1 or is_bare:
            return _whole_line(row)
        cells, at, fault = row.cells.copy(), self._column, None
        cells += [""] * (at + 1 - len(cells))
        if self._separator == "," and at not in row.quoted:
            pieces = _count_pieces(cells[at:])
            if pieces > 1 and self._is_ambiguous(row):
                fault = (
                    f"{quoted(cells[at + 1])} may be part of the position or the next column: "
                    "put the position in double quotes"
                )
            cells[at : at + pieces] = [",".join(cells[at : at + pieces])]
        written = unescape_formulas(cells[at].partition("#")[0].strip() or cells[at].strip())
        cells[at] = ""
        if not written:
            fault = f"its {COLUMN} column is empty"
        elif not _count_seats(written):
            fault = f"{quoted(written)} is not a position"
        elif written.startswith("#"):
            fault = "its position starts with #: remove that, or the row"
        others = tuple(unescape_formulas(cell.strip()) for cell in cells)
        return PositionRow(row.line, written, others, fault)

    def other_columns(self, rows: list[PositionRow]) -> dict[int, str]:
        """Name, by its index, each column beside the position's that has a name or any content."""
        filled = {at for row in rows for at, cell in enumerate(row.cells) if cell}
        return {
            at: self.names[at] if at in self._named else f"column {at + 1}"
            for at in sorted(filled.union(self._named) - {self._column})
        }

    def _position_cell(self, row: Row) -> str:
        return row.cells[self._column] if self._column < len(row.cells) else ""

    def _holds_position(self, row: Row) -> bool:
        """Tell a row above the header from a title, which may mention one seat."""
        cells = (cell.strip(' "') for cell in row.cells)
        starts_as_one = any(_POSITION_START.match(cell) and _count_seats(cell) for cell in cells)
        return starts_as_one or _count_seats(row.text) >= 2

    def _fits(self, row: Row) -> bool:
        """Tell a row that starts with `#` from a comment, which may also contain separators."""
        if _count_seats(self._position_cell(row)):
            return self._column > 0 or len(row.cells) > self._named[-1] > 0
        return len(row.cells) == len(self.names) and not _PROSE_COMMENT.match(row.text)

    def _is_ambiguous(self, row: Row) -> bool:
        """Return whether the row also fits the header if every comma separates two columns."""
        first = row.cells[self._column]
        fits = len(row.cells) == len(self.names) and self._column < self._named[-1]
        return fits and first.count("[") == first.count("]")


def _with_columns(row: PositionRow, columns: Iterable[int]) -> PositionRow:
    return row._replace(cells=tuple(row.cells[at] if at < len(row.cells) else "" for at in columns))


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

"""Reads CSV as people and spreadsheets save it, and writes CSV with formulas escaped."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from buckshot.common import storage

SEPARATORS = ",;\t"
MAX_COLUMNS = 1000
MAX_TITLE_ROWS = 100

# A `#` starts a comment, unless it starts a spreadsheet's error value.
_COMMENT = r' *+"?#(?!N/A|(?:REF|VALUE|NUM|DIV/0)!|NAME\?)[^\n]*+'
_BLANK = r'(?:[^\S\n]++|[,;]++|"")*+'
_CODE_FENCE = r"```\w*+ *+"
_IS_COMMENT = re.compile(_COMMENT)
_EMPTY_LINES = re.compile(rf"(?:\n++|(?:{_BLANK}|{_CODE_FENCE})(?:\n|\Z))*+")
_NOT_ROWS = re.compile(rf"(?:\n++|(?:{_COMMENT}|{_BLANK}|{_CODE_FENCE})(?:\n|\Z))*+")
# The csv module cannot say which cells were quoted, and lets a stray quote swallow later rows.
_CELLS = {
    separator: re.compile(
        rf' *+"(?P<quoted>(?:[^"]++|"")*+)"'
        rf"(?: *+(?=[{separator}\n]|\Z)|(?P<comment> *+#[^{separator}\n]*+))"
        rf"|[^{separator}\n]*+"
    )
    for separator in SEPARATORS
}

# A spreadsheet that expects another separator starts a new cell after each of these.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?='|[ "]*+[-=+@\uff0d\uff1d\uff0b\uff20])"""
_NEEDS_ESCAPE = re.compile(rf"{_CELL_START}{_FORMULA}|^(?=\s)")
_ESCAPE = re.compile(rf"{_CELL_START}'{_FORMULA}|^'(?=\s)")
# Reading drops the spaces around a cell that is not quoted.
_NEEDS_QUOTES = re.compile(r'[,"\r\n]|\s\Z')


class Row(NamedTuple):
    """A row: the line it starts on, its text there, and its cells. `quoted` indexes `cells`."""

    line: int
    text: str
    cells: list[str]
    quoted: frozenset[int] = frozenset()

    @property
    def starts_with_hash(self) -> bool:
        return _IS_COMMENT.match(self.text) is not None

    def values(self) -> Iterator[str]:
        """Yield each cell, unescaped. Spaces around an unquoted cell are removed."""
        for at, cell in enumerate(self.cells):
            yield unescape_formulas(cell if at in self.quoted else cell.strip())


def rows(
    text: str,
    separator: str | None = None,
    first_line: int = 1,
    holds_data: Callable[[Row], bool] | None = None,
) -> Iterator[Row]:
    """Yield each row that is not blank or a comment, from `first_line` on.

    With no `separator`, each line is a row of one cell. A line that starts with `#` is a comment,
    unless `holds_data` returns True for it.
    """
    line, at = 1, 0
    while (start := _end(_EMPTY_LINES if holds_data else _NOT_ROWS, text, at)) < len(text):
        line += text.count("\n", at, start)
        at = end = _line_end(text, start)
        written = text[start:at]
        if line < first_line:
            continue
        if separator is None:
            row = Row(line, written, [written])
        elif '"' not in written and written.count(separator) < MAX_COLUMNS:
            row = Row(line, written, written.split(separator))
        else:
            cells, quoted, end = _split(text, start, separator)
            row = Row(line, written, cells, quoted)
        if holds_data and row.starts_with_hash and not holds_data(row):
            continue
        yield row
        line, at = line + text.count("\n", at, end), end


def text_above(text: str, line: int) -> str:
    """Return the lines before this one. A stray quote in them cannot run on into the rest."""
    return "\n".join(text.split("\n", line - 1)[:-1])


def is_csv(path: storage.PathLike) -> bool:
    return str(path).lower().endswith(".csv")


def as_header(line: str, column: str) -> tuple[str, list[str]] | None:
    """Return the separator and the column names, if this line is a header with that `column`."""
    if column in line.lower():
        for separator in SEPARATORS:
            names = [unescape_formulas(cell.strip()) for cell in _split(line, 0, separator)[0]]
            if any(is_named(name, column) for name in names):
                return separator, names
    return None


def is_named(name: str, column: str) -> bool:
    """Return whether a header cell names `column`, ignoring case, a plural and a comment."""
    return name.partition("#")[0].strip().lower() in (column, f"{column}s")


def write_csv(
    path: storage.PathLike, columns: Sequence[str], records: Iterable[Iterable[object]]
) -> None:
    """Write a table atomically, escaping any cell that could be read as a formula."""
    text = "".join(",".join(map(_format_cell, record)) + "\n" for record in (columns, *records))
    # Without a byte-order mark, Excel misreads any text that is not ASCII.
    storage.write_text(path, text if text.isascii() else f"\ufeff{text}")


def escape_formulas(text: str) -> str:
    """Insert a `'` wherever a spreadsheet could start to read a formula."""
    return _NEEDS_ESCAPE.sub("'", text)


def unescape_formulas(cell: str) -> str:
    """Undo `escape_formulas`."""
    return _ESCAPE.sub("", cell)


def _format_cell(cell: object) -> str:
    if isinstance(cell, int | float):
        return str(cell)
    text = "" if cell is None else escape_formulas(str(cell))
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _split(text: str, at: int, separator: str) -> tuple[list[str], frozenset[int], int]:
    """Return the cells of the row that starts at `at`, which are quoted, and where it ends.

    Whatever follows the first `MAX_COLUMNS` cells is one more cell.
    """
    cells: list[str] = []
    quoted = set()
    while len(cells) < MAX_COLUMNS and (found := _CELLS[separator].match(text, at)):
        if found["quoted"] is None:
            cells.append(found[0])
        else:
            quoted.add(len(cells))
            cells.append(found["quoted"].replace('""', '"') + (found["comment"] or ""))
        at = found.end()
        if not text.startswith(separator, at):
            break
        at += 1
    else:
        cells.append(text[at : _line_end(text, at)].rstrip(separator))
    return cells, frozenset(quoted), _line_end(text, at)


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end

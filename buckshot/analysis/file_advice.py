"""Advice for every position in a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.common import spreadsheets, storage
from buckshot.common.errors import FileFormatError, PositionError, RulesError
from buckshot.common.jobs.progress import Progress, reporting
from buckshot.common.reports import TextReport
from buckshot.common.usage import recorded
from buckshot.model.position import Position, SeatState
from buckshot.model.position_files import PositionRow, read_positions
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise

if TYPE_CHECKING:
    from pandas import DataFrame

_ANSWER_COLUMNS = ("value", "best", "exact", "complete", "states", "error", "ignored")
_FILE_COLUMNS = ("rules", "seat", "opponent", "format", "version")
_FILE_VERSION = 1


@dataclass(frozen=True)
class AnsweredRow:
    """A row's `line` number, its `advice`, and the `cells` of the file's other columns."""

    line: int
    advice: Advice
    cells: tuple[str, ...] = ()


@dataclass(frozen=True)
class BadRow:
    """A row's `line` number, its position's `text` as written, and the `error` in words."""

    line: int
    text: str
    error: str
    cells: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class FileAdvice(TextReport):
    """What `advise_file` returns. It prints a line for each row, and is a table in a notebook.

    Attributes:
        rows: Every row, answered or bad, in the file's order.
        columns: The names of the file's other columns, in the order of each row's `cells`.
    """

    rules: Rules
    rows: tuple[AnsweredRow | BadRow, ...]
    columns: tuple[str, ...] = ()

    @property
    def answered(self) -> tuple[AnsweredRow, ...]:
        return tuple(row for row in self.rows if isinstance(row, AnsweredRow))

    @property
    def bad(self) -> tuple[BadRow, ...]:
        return tuple(row for row in self.rows if isinstance(row, BadRow))

    def to_frame(self) -> DataFrame:
        """Return every row, with the file's own columns. A bad row has an `error` and no answer."""
        from pandas import DataFrame

        frame = DataFrame(map(_record, self.rows), columns=self._names())
        kinds = {"value": float, "exact": "boolean", "complete": "boolean", "states": "Int64"}
        return frame.astype(kinds)

    def save(self, path: storage.PathLike) -> None:
        """Write the table as CSV, which `advise_file` can read again."""
        check_csv_name(path)
        records = ((*_record(row), *self._conditions(row)) for row in self.rows)
        spreadsheets.write_csv(path, [*self._names(), *_FILE_COLUMNS], records)

    def report(self) -> str:
        return "\n".join([self._headline(), *map(_line, self.rows)])

    def _repr_html_(self) -> str:
        from buckshot.draw.file_advice import file_advice_html

        return file_advice_html(self, self._headline())

    def _headline(self) -> str:
        return f"{len(self.answered):,} answered and {len(self.bad):,} bad, under {self.rules!r}"

    def _names(self) -> list[str]:
        ours = ("line", "position", *_ANSWER_COLUMNS, *_FILE_COLUMNS)
        return ["line", "position", *_distinct(self.columns, ours), *_ANSWER_COLUMNS]

    def _conditions(self, row: AnsweredRow | BadRow) -> tuple[object, ...]:
        asked = (
            (None, None) if isinstance(row, BadRow) else (str(row.advice.seat), row.advice.opponent)
        )
        return (repr(self.rules), *asked, "buckshot-advice", _FILE_VERSION)


@recorded
def advise_file(
    path: storage.PathLike,
    rules: Rules | None = None,
    *,
    progress: Progress = "Advising",
    **options: Any,
) -> FileAdvice:
    """Advise on each position of a text file, or of a CSV file's `position` column.

    A bad row is kept in the result's `bad`, and the others are answered. Only a file that cannot
    be read, or options that suit no position, raise an error.

    Args:
        path: The file. docs/reference/formats.md describes its forms and limits.
        rules: By default the game's Double or Nothing.
        progress: The label of a progress bar, a function of (done, total), or False.
        options: Any keywords of `advise`, such as `seat`, `opponent` and `node_limit`.
    """
    rules = read_rules(rules)
    file = read_positions(storage.read_text(path), str(path))
    rows = []
    with reporting(progress, len(file.rows)) as advance:
        for row in advise_rows(file.rows, rules, **options):
            rows.append(row)
            advance(resumed=False)
    return FileAdvice(rules, tuple(rows), file.columns)


def advise_rows(
    rows: Iterable[PositionRow],
    rules: Rules,
    advise: Callable[..., Advice] = advise,
    /,
    **options: Any,
) -> Iterator[AnsweredRow | BadRow]:
    """Yield each row's advice or error, as soon as `advise` has it."""
    # A finished round can fail only on bad options, so raise for those once, and not for each row.
    advise(_finished_round(Seat.parse(options.get("seat", Seat.P1))), rules, **options)
    for row in rows:
        try:
            advice = advise(row.position(), rules, **options)
        except (PositionError, RulesError) as error:
            yield BadRow(row.line, row.text, str(error), row.cells)
        else:
            yield AnsweredRow(row.line, advice, row.cells)


def check_csv_name(path: storage.PathLike) -> None:
    if not spreadsheets.is_csv(path):
        raise FileFormatError(
            f"advice is saved as CSV, so the name must end in .csv, unlike {path}"
        )


def _finished_round(seat: Seat) -> Position:
    losers = [SeatState(charges=0, maximum=1)] * max(seat, 1)
    return Position(seats=(SeatState(charges=1, maximum=1), *losers))


def _record(row: AnsweredRow | BadRow) -> tuple[object, ...]:
    if isinstance(row, BadRow):
        return (row.line, row.text, *row.cells, None, None, None, None, None, row.error, None)
    advice = row.advice
    best = None if advice.best is None else str(advice.best)
    answer = (advice.value, best, advice.exact, advice.complete, advice.states, None)
    ignored = " ".join(advice.notes) or None
    return (row.line, str(advice.position), *row.cells, *answer, ignored)


def _line(row: AnsweredRow | BadRow) -> str:
    if isinstance(row, BadRow):
        return f"line {row.line}: {row.error}"
    advice = row.advice
    best = "" if advice.best is None else f", {advice.best}"
    limit = "" if advice.complete else " (limit met)"
    notes = "".join(f"\n  Note: {note}" for note in advice.notes)
    return f"line {row.line}: {advice.value:.4f}{limit}{best}  # {advice.position}{notes}"


def _distinct(names: Sequence[str], reserved: Iterable[str]) -> Iterator[str]:
    """Yield the names, adding a number to each that is reserved or repeated."""
    taken = set(reserved)
    for name in names:
        free, number = name, 1
        while free in taken:
            number += 1
            free = f"{name}_{number}"
        taken.add(free)
        yield free

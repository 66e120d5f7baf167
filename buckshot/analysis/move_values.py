"""`move_values`: the value of every move in many positions, as one tidy table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from buckshot.analysis.batches.results import Batch
from buckshot.analysis.file_advice import BadRow, FileAdvice, advise_file
from buckshot.analysis.reviewing.grading import review
from buckshot.analysis.reviewing.habits import BatchReview
from buckshot.common.errors import RulesError
from buckshot.common.storage import PathLike
from buckshot.common.usage import recorded
from buckshot.model.rules import Rules
from buckshot.solver.advice import Advice

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = ["position", "move", "value", "loss", "complete"]
Row = tuple[object, ...]


@recorded
def move_values(
    source: Batch | BatchReview | FileAdvice | PathLike, rules: Rules | None = None, **options: Any
) -> DataFrame:
    """Return a row for each legal move of each position.

    Args:
        source: A batch that kept its rounds, or a file of positions. The result of `review` or
            `advise_file` for one of those serves too, and is not searched again.
        rules: For a file. A batch has its own.
        options: Keywords of `review` for a batch, or of `advise_file` for a file.
    """
    from pandas import DataFrame

    if isinstance(source, BatchReview | FileAdvice) and (rules or options):
        raise RulesError("these positions are already searched, so they take no rules or options")
    if isinstance(source, Batch):
        if rules not in (None, source.rules):
            raise RulesError(f"this batch is valued under its own rules, {source.rules!r}")
        source = review(source, **options)
    if isinstance(source, BatchReview):
        return DataFrame(_batch_rows(source), columns=["round", "decision", *_COLUMNS, "played"])
    if not isinstance(source, FileAdvice):
        source = advise_file(source, rules, **options)
    return DataFrame(_file_rows(source), columns=["line", *_COLUMNS, "error"])


def _batch_rows(reviewed: BatchReview) -> Iterator[Row]:
    for number, decisions in enumerate(reviewed.rounds):
        for count, decision in enumerate(decisions):
            for ranked, row in zip(decision.advice.moves, _rows(decision.advice), strict=True):
                yield number, count, *row, ranked == decision.played


def _file_rows(advised: FileAdvice) -> Iterator[Row]:
    for each in advised.rows:
        if isinstance(each, BadRow):
            yield each.line, each.text, None, None, None, None, each.error
        else:
            yield from ((each.line, *row, None) for row in _rows(each.advice))


def _rows(advice: Advice) -> list[Row]:
    """Return the cells of each move, or of the position itself if it has no moves."""
    moves: list[Row] = [(str(row.move), row.value, row.loss) for row in advice.moves]
    cells = moves or [(None, advice.value, None)]
    return [(str(advice.position), *each, advice.complete) for each in cells]

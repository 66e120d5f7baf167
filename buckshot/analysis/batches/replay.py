"""Plays a batch's rounds again from their seeds and the moves that it kept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from buckshot.common import settings
from buckshot.common.errors import BuckshotError
from buckshot.engine.packing import unpack_move
from buckshot.model.moves import Move
from buckshot.play.round import opponent_of
from buckshot.play.table import Table

if TYPE_CHECKING:
    from buckshot.analysis.batches.results import Batch

SEPARATOR = "; "  # between the moves of a round


def kept_moves(batch: Batch) -> tuple[str, ...]:
    if batch.moves is None:
        raise BuckshotError("this batch did not keep its rounds: play it again with keep=True")
    return batch.moves


class Replay:
    """One round. Iterating yields each chosen move, while `table` is as it was before the move."""

    def __init__(self, batch: Batch, number: int) -> None:
        number = settings.named("round", settings.whole(0, batch.rounds - 1), number)
        self._labels = filter(None, kept_moves(batch)[number].split(SEPARATOR))
        self.table = Table(
            batch.rules,
            seed=(batch.seed, number),
            seats=len(batch.players),
            opponent=opponent_of(batch.players, batch.rules),
            start=batch.start,
            seat=batch.seat,
        )

    def __iter__(self) -> Iterator[Move]:
        self._play_dealer()
        for label in self._labels:
            yield unpack_move(self.table.find_move(label), self.table.state)
            self.table.play(label)
            self._play_dealer()

    def _play_dealer(self) -> None:
        while self.table.dealer_to_move:
            self.table.advance_dealer()

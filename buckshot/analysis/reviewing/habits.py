"""The review of a batch: a player's mistakes, grouped by kind and ranked by their cost."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from buckshot.analysis.batches.replay import Replay, kept_moves
from buckshot.analysis.batches.results import Batch
from buckshot.analysis.reviewing.results import GradedMove
from buckshot.common.errors import PositionError
from buckshot.common.estimates import Estimate, Moments
from buckshot.common.formatting import counted, format_estimate
from buckshot.common.jobs.chunks import chunks_in_slices, spans
from buckshot.common.jobs.options import JobOptions
from buckshot.common.reports import TextReport
from buckshot.common.slices import Slices
from buckshot.knowledge.links import link
from buckshot.knowledge.request import make_request
from buckshot.model.limits import Limits
from buckshot.model.moves import Move
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.solver.advise import advise_in_slices
from buckshot.solver.ranking import TIE

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

_CHUNK_ROUNDS = 5
_EXAMPLES = 3
_HABITS_SHOWN = 10


class Example(NamedTuple):
    """One mistake. `link` opens its position in an editor, with the rules and the seat."""

    round: int
    position: Position
    played: Move
    best: Move
    loss: float
    link: str


class Habit(NamedTuple):
    """A kind of mistake, with its costliest `examples`. `cost` is the win chance lost a round."""

    name: str
    cases: int
    cost: Estimate
    examples: tuple[Example, ...]


@dataclass(frozen=True, repr=False)
class BatchReview(TextReport):
    """One seat's graded decisions, for each round of a batch."""

    batch: Batch
    seat: Seat
    rounds: tuple[tuple[GradedMove, ...], ...]

    @property
    def decisions(self) -> tuple[GradedMove, ...]:
        return tuple(decision for decisions in self.rounds for decision in decisions)

    @property
    def cost(self) -> Estimate:
        """The win chance that all the mistakes lose in a round."""
        return Moments.of(sum(each.loss for each in own) for own in self.rounds).estimate()

    @property
    def loss_per_decision(self) -> float:
        return self.cost.value * len(self.rounds) / max(len(self.decisions), 1)

    @functools.cached_property
    def habits(self) -> tuple[Habit, ...]:
        """The kinds of mistake, costliest first."""
        kinds: defaultdict[str, list[tuple[int, GradedMove]]] = defaultdict(list)
        for number, decisions in enumerate(self.rounds):
            for decision in decisions:
                if decision.loss > TIE:
                    kinds[_kind_of(decision)].append((number, decision))
        found = (self._habit(name, mistakes) for name, mistakes in kinds.items())
        return tuple(sorted(found, key=lambda habit: -habit.cost.value))

    def _habit(self, name: str, mistakes: Sequence[tuple[int, GradedMove]]) -> Habit:
        by_round = [0.0] * len(self.rounds)
        for number, decision in mistakes:
            by_round[number] += decision.loss
        worst = sorted(mistakes, key=lambda mistake: -mistake[1].loss)[:_EXAMPLES]
        examples = tuple(_example(*mistake) for mistake in worst)
        return Habit(name, len(mistakes), Moments.of(by_round).estimate(), examples)

    def to_frame(self) -> DataFrame:
        """Return a row for each habit, with the position of its costliest example."""
        from pandas import DataFrame

        rows = [(h.name, h.cases, *h.cost, str(h.examples[0].position)) for h in self.habits]
        return DataFrame(rows, columns=["habit", "cases", "cost", "low", "high", "example"])

    def plot(self) -> Figure:
        from buckshot.draw.comparisons import points_figure

        costs = {f"{h.name} ({h.cases:,})": h.cost for h in self.habits[:_HABITS_SHOWN]}
        title = f"The costliest habits in {counted(len(self.rounds), 'round')} (cases)"
        return points_figure({"Cost": costs}, title, "Points lost a round")

    def report(self) -> str:
        decisions, total = self.decisions, "{value} points a round ({low} to {high})"
        lines = [
            f"{self.batch.players[self.seat]} as {self.seat}: {counted(len(decisions), 'decision')}"
            f" in {counted(len(self.rounds), 'round')} under {self.batch.rules!r}",
            f"It loses {format_estimate(self.cost, total)}, "
            f"or {100 * self.loss_per_decision:.2f} a decision",
        ]
        for habit in self.habits[:_HABITS_SHOWN]:
            cost, worst = format_estimate(habit.cost, "{value} ± {margin}"), habit.examples[0]
            lines += [
                "",
                f"{cost} points a round: {habit.name} ({counted(habit.cases, 'case')})",
                f"  {worst.position}",
                f"  Here {worst.played} loses {100 * worst.loss:.1f} points to {worst.best}.",
            ]
        if limited := sum(not decision.advice.complete for decision in decisions):
            lines += ["", f"The search met a limit at {counted(limited, 'decision')}."]
        return "\n".join(lines)


def review_batch(
    batch: Batch, seat: Seat | str | None, limits: Limits, reloads: int | None, job: JobOptions
) -> Slices[BatchReview]:
    """Grade every decision of a seat, by default the batch's own."""
    seat, rounds = batch.seat if seat is None else Seat.parse(seat), len(kept_moves(batch))
    if seat >= len(batch.players) or batch.players[seat] == SCRIPTED_DEALER:
        raise PositionError(f"{seat} decides nothing in a batch of {', '.join(batch.players)}")
    work = functools.partial(_grade_rounds, batch, seat, limits, reloads)
    chunks = yield from chunks_in_slices(work, spans(rounds, _CHUNK_ROUNDS), job)
    return BatchReview(batch, seat, tuple(decisions for chunk in chunks for decisions in chunk))


def _grade_rounds(
    batch: Batch, seat: Seat, limits: Limits, reloads: int | None, numbers: range
) -> Slices[list[tuple[GradedMove, ...]]]:
    rounds = []
    for number in numbers:
        replay, decisions = Replay(batch, number), []
        table = replay.table
        for move in replay:
            if table.mover is seat:
                request = make_request(table.view(seat), batch.rules, table.opponent, seat, reloads)
                advice = yield from advise_in_slices(request, limits)
                decisions.append(GradedMove.of(move, advice))
        rounds.append(tuple(decisions))
    return rounds


def _example(number: int, decision: GradedMove) -> Example:
    advice = decision.advice
    address = link(advice.position, advice.rules, opponent=advice.opponent, seat=advice.seat)
    move = decision.played.move
    return Example(number, advice.position, move, decision.best, decision.loss, address)


def _kind_of(decision: GradedMove) -> str:
    rival = "the dealer" if decision.advice.opponent == SCRIPTED_DEALER else "a rival"
    played, best = (_doing(move, rival) for move in (decision.played.move, decision.best))
    if played != best:
        return f"{played} instead of {best}"
    return f"{played}, but the wrong {'one' if decision.best.item is None else 'copy or seat'}"


def _doing(move: Move, rival: str) -> str:
    if move.item is None:
        return f"shooting {'yourself' if move.target is None else rival}"
    return f"{'using' if move.stolen_from is None else 'stealing'} {move.item.label}"

"""The lines of play that the search expects from a state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from buckshot.common.slices import Slices
from buckshot.engine import calls
from buckshot.engine.dealer import is_thought
from buckshot.engine.state import DEALER, MOVER, State, is_alive, living_count, shared
from buckshot.engine.tube import is_blind, shell_count, view_of
from buckshot.knowledge.starts import Starts
from buckshot.knowledge.steps import Step, event_of
from buckshot.model.events import Acted
from buckshot.model.moves import Move
from buckshot.model.seats import Seat
from buckshot.solver.kernels.ties import BLIND_TIE
from buckshot.solver.search import Search
from buckshot.solver.tie_break import best_index


class Line(NamedTuple):
    """One outcome of the next visible move, with any hidden steps of the dealer's before it."""

    chance: float
    steps: tuple[Step, ...]

    @property
    def after(self) -> State:
        return self.steps[-1].after


class Forecast(NamedTuple):
    """What happens between a move and the advised seat's next turn, or the next reload."""

    risk: float
    replies: dict[tuple[Seat, Move], float]


class _ForecastState(NamedTuple):
    state: State
    turn_passed: bool
    replied: bool


class Lines:
    """Lists the lines of play for a search's request. The search picks each seat's moves."""

    def __init__(self, search: Search) -> None:
        request = search.request
        self._request, self._search, self._rules = request, search, request.constants
        self._maxima = [seat.maximum for seat in request.position.seats]
        self._chosen: dict[tuple[State, bool], list[int]] = {}

    def has_stopped(self, state: State) -> bool:
        """Whether the round is over for the advised seat, or the tube is empty."""
        alive = is_alive(state, self._request.seat)
        return not alive or living_count(state) <= 1 or not shell_count(state)

    def seen(self, line: Line) -> Acted:
        """Return the line as the advised seat sees it."""
        event = event_of(line.steps[-1], self._maxima, self._request.rules)
        assert isinstance(event, Acted)
        return event.seen_by(self._request.seat)

    def of_move(self, starts: Starts, move: int) -> Slices[list[Line]]:
        """List a move's outcomes, and make the search value them as it does in that move."""
        lines: list[Line] = []
        yield from self._search.focus(starts, move)
        for state, chance in zip(starts.states, starts.chances, strict=True):
            yield from self._search.pace()
            lines += self._outcomes(state, move, chance)
        return lines

    def onward(self, state: State, chance: float) -> Slices[list[Line]]:
        """List the outcomes of the mover's next visible move. Their chances sum to `chance`."""
        yield from self._search.pace()
        lines = []
        for move, share in (yield from self._moves(state, chance)):
            for line in self._outcomes(state, move, chance * share):
                if is_thought(move):
                    for rest in (yield from self.onward(line.after, line.chance)):
                        lines.append(Line(rest.chance, line.steps + rest.steps))
                else:
                    lines.append(line)
        return lines

    def forecast(self, lines: Iterable[Line]) -> Slices[Forecast]:
        seat, risk = self._request.seat, 0.0
        replies: defaultdict[tuple[Seat, Move], float] = defaultdict(float)
        pending = [(line, False, False) for line in lines]
        first = True
        while pending:
            reached: defaultdict[_ForecastState, float] = defaultdict(float)
            for line, passed, replied in pending:
                yield from self._search.pace()
                event, after = self.seen(line), line.after
                if event.seat is not seat and not (replied or first):
                    replies[event.seat, event.move] += line.chance
                    replied = True
                ours = shared(after, MOVER) == seat
                passed = passed or event.seat is not seat or not ours or bool(event.skipped)
                if not is_alive(after, seat):
                    risk += line.chance
                elif not self.has_stopped(after) and not (passed and ours):
                    reached[_ForecastState(after, passed, replied)] += line.chance
            pending = []
            for stage, chance in reached.items():
                onward = yield from self.onward(stage.state, chance)
                pending += [(line, stage.turn_passed, stage.replied) for line in onward]
            first = False
        return Forecast(min(risk, 1.0), dict(replies))

    def _outcomes(self, state: State, move: int, chance: float) -> Iterator[Line]:
        for outcome in calls.outcomes(state, move, self._rules):
            step = Step(state, move, outcome.branch, outcome.state, self._request.position.load)
            yield Line(chance * outcome.chance, (step,))

    def _moves(self, state: State, chance: float) -> Slices[list[tuple[int, float]]]:
        mover = shared(state, MOVER)
        if self._request.scripted and mover == DEALER:
            return calls.dealer_moves(state, self._rules)
        # An opponent that cannot see what we know may tie moves whose values differ for us.
        # Only then is every tied move followed.
        key = view_of(state, mover), mover != self._request.seat and is_blind(state, mover)
        if key not in self._chosen:
            self._chosen[key] = yield from self._choose(*key, chance)
        return [(move, 1 / len(self._chosen[key])) for move in self._chosen[key]]

    def _choose(self, view: State, every_tie: bool, chance: float) -> Slices[list[int]]:
        moves, scores = yield from self._search.expected_moves(view, chance)
        if every_tie:
            top = max(scores)
            return [
                move for move, score in zip(moves, scores, strict=True) if top - score <= BLIND_TIE
            ]
        return [moves[(yield from best_index(self._search, Starts([view], [1.0]), moves, scores))]]

"""The game tree as one seat can see it. A node holds every state that the seat cannot rule out."""

from __future__ import annotations

import copy
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from buckshot.analysis.explaining.lines import Line, Lines
from buckshot.common.slices import Slices, map_in_slices
from buckshot.engine.calls import legal_moves
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import MOVER, State, shared
from buckshot.knowledge.request import Request
from buckshot.knowledge.sights import Sights
from buckshot.knowledge.starts import Starts
from buckshot.model.events import Acted
from buckshot.model.limits import Limits
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.solver.horizon import Horizon
from buckshot.solver.passes import Pass, deepest_pass
from buckshot.solver.search import Search, run_search
from buckshot.solver.searches import open_search
from buckshot.solver.tie_break import ranked_tiers

T = TypeVar("T")


class Tree(NamedTuple):
    """What all the nodes of one tree share."""

    request: Request
    limits: Limits
    horizon: Horizon

    def search(self, work: Callable[[NodeBuilder], Slices[T]]) -> Slices[Pass[T]]:
        with open_search(self.request, self.limits, self.horizon) as search:
            return (yield from deepest_pass(search, lambda: work(NodeBuilder(self, search))))


@dataclass(frozen=True)
class Node:
    """Something that the advised seat can see happen, or a move that it can choose.

    Attributes:
        chance: How likely it is, given its parent. None for a move to choose.
        value: The advised seat's chance of winning from here.
        position: What the seat sees afterwards; for a move to choose, beforehand.
        event: What happened, or None for a move to choose.
        is_leaf: The round is over for this seat, or the tube is empty.
    """

    move: Move
    event: Acted | None
    chance: float | None
    value: float
    position: Position
    is_leaf: bool
    _tree: Tree = field(repr=False, compare=False)
    _starts: Starts = field(repr=False, compare=False)
    _sights: Sights = field(repr=False, compare=False)
    _chosen: int | None = field(default=None, repr=False, compare=False)  # `move`, packed

    @property
    def label(self) -> str:
        return str(self.move) if self.event is None else event_label(self.event)

    def children(self, *, cancel: threading.Event | None = None) -> tuple[Node, ...]:
        """Search for the next outcomes, likeliest first, or the seat's moves, best first."""
        return run_search(children_in_slices(self), cancel)


def children_in_slices(node: Node) -> Slices[tuple[Node, ...]]:
    """Compute `Node.children`, yielding between slices."""
    if node.is_leaf:
        return ()
    return (yield from node._tree.search(lambda builder: builder.children(node))).result


def event_label(event: Acted) -> str:
    """Describe on one line an event that holds only what one seat saw."""
    found = event.private_text
    return event.public_text + (f" {found.capitalize()}." if found else "")


class NodeBuilder:
    """Makes nodes, during one pass of a search."""

    def __init__(self, tree: Tree, search: Search) -> None:
        self._tree, self._request, self._search = tree, tree.request, search
        self.lines = Lines(search)

    def children(self, node: Node) -> Slices[tuple[Node, ...]]:
        starts, lines = node._starts, []
        if node._chosen is not None:
            lines = yield from self.lines.of_move(starts, node._chosen)
        elif shared(starts.states[0], MOVER) == self._request.seat:
            return (yield from self._choices(node))
        else:
            for state, chance in zip(starts.states, starts.chances, strict=True):
                lines += yield from self.lines.onward(state, chance)
        return (yield from self.outcomes(lines, node._sights))

    def outcomes(self, lines: Iterable[Line], sights: Sights) -> Slices[tuple[Node, ...]]:
        """Make a node for each group of lines that look alike to the advised seat."""
        alike: defaultdict[Acted, list[Line]] = defaultdict(list)
        for line in lines:
            yield from self._search.pace()
            alike[self.lines.seen(line)].append(line)
        nodes = yield from map_in_slices(lambda group: self._outcome(*group, sights), alike.items())
        return tuple(sorted(nodes, key=lambda node: -round(node.chance or 0.0, 12)))

    def _outcome(self, event: Acted, lines: list[Line], sights: Sights) -> Slices[Node]:
        request, chance = self._request, sum(line.chance for line in lines)
        states: defaultdict[State, float] = defaultdict(float)
        for line in lines:
            states[line.after] += line.chance / chance
        starts = Starts(list(states), list(states.values()))
        likeliest, sights = max(lines, key=lambda line: line.chance), copy.deepcopy(sights)
        for step in likeliest.steps:
            sights.watch(step, request.constants)
        maxima = [seat.maximum for seat in request.position.seats]
        position = sights.view(
            likeliest.after,
            request.seat,
            maxima,
            request.rules,
            request.position.load,
            request.scripted,
        )
        value = yield from self._search.value(starts)
        stopped = self.lines.has_stopped(likeliest.after)
        return Node(event.move, event, chance, value, position, stopped, self._tree, starts, sights)

    def _choices(self, parent: Node) -> Slices[tuple[Node, ...]]:
        starts, rules = parent._starts, self._request.constants
        moves = legal_moves(starts.states[0], rules)
        values = yield from self._search.move_values(starts, moves)
        tiers = yield from ranked_tiers(self._search, starts, moves, values)
        return tuple(
            replace(
                parent,
                move=unpack_move(moves[index], starts.states[0]),
                event=None,
                chance=None,
                value=values[index],
                _chosen=moves[index],
            )
            for tier in tiers
            for index in tier
        )

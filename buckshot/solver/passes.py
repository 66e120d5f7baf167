"""The fallback at the node limit: a shallower pass values all the moves again, to equal depth."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from buckshot.common.slices import Slices
from buckshot.knowledge.starts import starts_in_slices
from buckshot.model.limits import NO_NODE_LIMIT
from buckshot.solver.choices import most_starts
from buckshot.solver.search import Depth, OutOfNodes, Search

T = TypeVar("T")


class Pass(NamedTuple, Generic[T]):
    """A finished pass, and whether any of its lines reached the horizon or a reload."""

    result: T
    limit: str | None  # a sentence on the fallback, if this is one
    met_horizon: bool
    met_reload: bool


def deepest_value(search: Search) -> Slices[float]:
    """Compute the value of the search's own position, without ranking its moves."""
    starts = yield from starts_in_slices(search.request, most_starts(search.request, NO_NODE_LIMIT))
    return (yield from deepest_pass(search, lambda: search.position_value(starts))).result


def deepest_pass(search: Search, run: Callable[[], Slices[T]], threads: int = 1) -> Slices[Pass[T]]:
    """Call `run` at full depth within the node limit, or else as deep as half the limit allows."""
    reloads, node_limit = search.request.search_reloads, search.limits.node_limit

    def attempt(depth: Depth, nodes: int) -> Slices[Pass[T] | None]:
        search.begin(depth, nodes)
        try:
            result = yield from run()
        except OutOfNodes:
            return None
        limit = None if depth == Depth(reloads) else search.limit_sentence(depth)
        return Pass(result, limit, search.met_horizon, search.met_reload)

    if threads > 1 and (result := (yield from search.on_two_cores(run))) is not None:
        return Pass(result, None, search.met_horizon, search.met_reload)
    if full := (yield from attempt(Depth(reloads), node_limit)):
        return full
    quickest, *deeper = search.fallback_depths()
    deepest = yield from attempt(quickest, NO_NODE_LIMIT)
    assert deepest is not None
    last_node = search.nodes + node_limit // 2
    for depth in deeper:
        finished = yield from attempt(depth, last_node - search.nodes)
        if finished is None:
            break
        deepest = finished
    return deepest

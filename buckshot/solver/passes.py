"""The fallback at the node limit: a shallower pass values all the moves again, to equal depth."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from buckshot.common.formatting import counted
from buckshot.common.slices import Slices
from buckshot.knowledge.starts import starts_in_slices
from buckshot.model.limits import NO_NODE_LIMIT
from buckshot.model.rules import MAX_RELOADS
from buckshot.solver.kernels.context import NO_ITEM_LIMIT
from buckshot.solver.search import Depth, OutOfNodes, Search

T = TypeVar("T")


class Pass(NamedTuple, Generic[T]):
    """A finished pass, and whether any of its lines reached the horizon or a reload."""

    result: T
    depth: Depth
    met_horizon: bool
    met_reload: bool


def deepest_value(search: Search) -> Slices[float]:
    """Compute the value of the search's own position, without ranking its moves."""
    starts = yield from starts_in_slices(search.request)
    return (yield from deepest_pass(search, lambda: search.value(starts))).result


def deepest_pass(search: Search, run: Callable[[], Slices[T]]) -> Slices[Pass[T]]:
    """Call `run` at full depth within the node limit, or else as deep as half the limit allows."""
    reloads, node_limit = search.request.search_reloads, search.limits.node_limit

    def attempt(depth: Depth, nodes: int) -> Slices[Pass[T] | None]:
        search.begin(depth, nodes)
        try:
            result = yield from run()
        except OutOfNodes:
            return None
        return Pass(result, depth, search.met_horizon, search.met_reload)

    if full := (yield from attempt(Depth(reloads), node_limit)):
        return full
    # This pass has no limit, so that there is always an answer. Without items it is small.
    deepest = yield from attempt(Depth(0, items_a_turn=0), NO_NODE_LIMIT)
    assert deepest is not None
    last_node = search.nodes + node_limit // 2
    deeper = [Depth(0, items) for items in range(1, NO_ITEM_LIMIT)]
    deeper += [Depth(fewer) for fewer in range(min(reloads, MAX_RELOADS + 1))]
    for depth in deeper:
        finished = yield from attempt(depth, last_node - search.nodes)
        if finished is None:
            break
        deepest = finished
    return deepest


def limit_sentence(depth: Depth, node_limit: int) -> str:
    """Tell the user that the limit was reached, and how deep the fallback pass searched."""
    if depth.items_a_turn == NO_ITEM_LIMIT:
        how = f"looking through {counted(depth.reloads, 'reload')}"
    else:
        items = counted(depth.items_a_turn, "item")
        how = f"within this load, with each choosing seat held to {items} a turn after this move"
    return f"The search met its limit of {node_limit:,} states, so every move was valued {how}."

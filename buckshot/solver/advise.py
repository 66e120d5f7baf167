"""`advise`: values a position and ranks its moves."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace

from buckshot.common.formatting import counted
from buckshot.common.jobs.options import JobOptions
from buckshot.common.slices import Slices, map_in_slices
from buckshot.common.usage import recorded
from buckshot.engine.packing import unpack_move
from buckshot.engine.state import MOVER, shared
from buckshot.knowledge.ignored import ignored_notes
from buckshot.knowledge.request import TO_THE_END, Request, make_request
from buckshot.knowledge.starts import Starts, starts_in_slices
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.position import SEATS, Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.solver.advice import Advice, RankedMove
from buckshot.solver.assumptions import brief_assumptions, full_assumptions
from buckshot.solver.choices import choices, most_starts
from buckshot.solver.horizon import Horizon
from buckshot.solver.horizon_store import opponent_for
from buckshot.solver.passes import deepest_pass
from buckshot.solver.ranking import TIE, only_spends
from buckshot.solver.search import Evaluation, Search, run_search
from buckshot.solver.searches import open_search
from buckshot.solver.tie_break import ranked_tiers


@recorded
def advise(
    position: Position | str,
    rules: Rules | None = None,
    *,
    opponent: str | None = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    node_limit: int = ADVICE_LIMITS.node_limit,
    memory: int = ADVICE_LIMITS.memory,
    horizon: Horizon | None = None,
    cancel: threading.Event | None = None,
    threads: int | None = None,
) -> Advice:
    """Value a position for one seat, and rank the moves of the seat whose turn it is.

    Args:
        position: A `Position`, or a line of notation.
        rules: By default the game's Double or Nothing.
        opponent: "dealer" for the game's script, "rivals" for seats that each play for their own
            win, or "minimiser" (also spelled "solver") for seats that minimise the advised seat's
            chance. By default the rules' usual one, if possible.
        seat: Whose chance it is. The answer uses only what this seat has seen.
        reloads: How many reloads to look through, 0 to 6. By default the rules' usual number.
        node_limit: Past this many states, a shallower search values every move instead.
        memory: The most megabytes that the table of searched states may take.
        horizon: Estimates the value of the next reload. By default the one fitted to these rules.
        cancel: Setting it, from any thread, makes the call raise `SearchCancelled`.
        threads: With 1, a long search takes no second core, and its count of states repeats.
    """
    request = make_request(position, rules, opponent_for(horizon, rules, opponent), seat, reloads)
    limits, threads = Limits(node_limit, memory), JobOptions(threads).workers
    return run_search(advise_in_slices(request, limits, horizon, threads=threads), cancel)


def answer(
    request: Request,
    limits: Limits = ADVICE_LIMITS,
    horizon: Horizon | None = None,
    cancel: threading.Event | None = None,
) -> Advice:
    """Return the advice for a request, checking `cancel` between slices."""
    return run_search(advise_in_slices(request, limits, horizon), cancel)


def advise_in_slices(
    request: Request,
    limits: Limits = ADVICE_LIMITS,
    horizon: Horizon | None = None,
    *,
    threads: int = 1,
    on_start: Callable[[Search], None] = lambda search: None,
) -> Slices[Advice]:
    """Compute the advice for a request, yielding between slices. Closing it cancels the search.

    An invalid request raises in the first slice. `on_start` receives the search, whose `nodes`
    show its progress.
    """
    request.validate()
    with open_search(request, limits, horizon) as search:
        on_start(search)
        starts = yield from starts_in_slices(request, most_starts(request, limits.node_limit))
        moves = choices(request, starts)
        deepest = yield from deepest_pass(search, lambda: search.evaluate(starts, moves), threads)
        states = search.nodes
        ranked = yield from _rank(search, starts, moves, deepest.result)

    limits_met = [deepest.limit] if deepest.limit else []
    if starts.calls_ignored:
        calls = counted(starts.calls_ignored, "unheard phone call")
        limits_met.append(f"There were too many cases to average over, so it ignored {calls}.")
    limit = " ".join(limits_met) or None
    rules = request.rules
    loads_have_memory = rules.load_order == "deck" or rules.repeat_from_load is not None
    exact = not (limit or deepest.met_horizon or (deepest.met_reload and loads_have_memory))
    brief = brief_assumptions(request, search.horizon, exact, deepest.met_horizon, limit)
    return Advice(
        position=request.position,
        rules=rules,
        opponent=request.opponent_model,
        seat=request.seat,
        reloads=None if request.search_reloads == TO_THE_END else request.search_reloads,
        value=deepest.result.value,
        mover=SEATS[shared(starts.states[0], MOVER)],
        moves=ranked,
        states=states,
        exact=exact,
        limit=limit,
        assumptions=brief,
        full_assumptions=full_assumptions(request, brief),
        notes=ignored_notes(request),
        chances=deepest.result.chances,
    )


def first_look_request(request: Request) -> Request:
    """Return a request that is quicker to search, for a provisional ranking.

    It leaves out what only other seats have seen past the chamber, which multiplies the states.
    """
    position = request.position
    kept = {0, *(offset for offset, _ in position.seat(request.seat).known)}
    seats = tuple(
        replace(seat, phoned=(), known=tuple(shell for shell in seat.known if shell[0] in kept))
        for seat in position.seats
    )
    return replace(request, position=replace(position, seats=seats))


def _rank(
    search: Search, starts: Starts, moves: list[int], evaluation: Evaluation
) -> Slices[tuple[RankedMove, ...]]:
    scores = evaluation.scores
    tiers = yield from ranked_tiers(search, starts, moves, scores)
    spending = yield from map_in_slices(lambda move: only_spends(search, starts, move), moves)
    top = max(scores, default=0.0)
    return tuple(
        RankedMove(
            move=unpack_move(moves[index], starts.states[0]),
            value=evaluation.move_values[index],
            loss=top - scores[index] if top - scores[index] > TIE else 0.0,
            is_best=place == 0,
            spends_only=spending[index],
        )
        for place, tier in enumerate(tiers)
        for index in tier
    )

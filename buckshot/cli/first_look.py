"""Advice for a terminal: a slow search shows a first look and its progress, on stderr."""

from __future__ import annotations

import contextlib
import sys

from buckshot.common.errors import BuckshotError
from buckshot.common.jobs.options import cores
from buckshot.common.jobs.progress import reporting
from buckshot.common.slices import run_slices
from buckshot.knowledge.request import Request, make_request
from buckshot.model.limits import Limits
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise_in_slices, answer, first_look_request
from buckshot.solver.search import Search

# A search is slow after this many slices, which take some tens of milliseconds each. Time itself
# would also count the compiling of the solver.
_PATIENT_SLICES = 20
_FIRST_LOOK = Limits(node_limit=500_000)
_STEPS = 100


def advise_with_first_look(
    position: Position,
    rules: Rules,
    *,
    seat: Seat,
    opponent: str | None = None,
    reloads: int | None = None,
    threads: int | None = None,
    **limits: int,
) -> Advice:
    """Return what `advise` does for these arguments."""
    request, chosen = make_request(position, rules, opponent, seat, reloads), Limits(**limits)
    # The shallower searches that follow the node limit examine half as many states again.
    states_a_step = 1.5 * chosen.node_limit / _STEPS
    searches: list[Search] = []
    slices = steps = 0
    with reporting("Searching, at the longest", _STEPS) as advance:

        def after_slice() -> None:
            nonlocal slices, steps
            slices += 1
            if slices == _PATIENT_SLICES and chosen.node_limit > _FIRST_LOOK.node_limit:
                _print_first_look(request, Limits(_FIRST_LOOK.node_limit, chosen.memory))
            while slices >= _PATIENT_SLICES and steps < min(
                searches[0].nodes / states_a_step, _STEPS
            ):
                steps += 1
                advance(resumed=False)

        search = advise_in_slices(
            request, chosen, threads=threads or cores(), on_start=searches.append
        )
        return run_slices(search, after_slice)


def _print_first_look(request: Request, limits: Limits) -> None:
    with contextlib.suppress(BuckshotError):  # The full search reports it.
        simpler = first_look_request(request)
        advice = answer(simpler, limits)
        left_out = "" if simpler == request else ", without what other seats have seen"
        lines = [f"A first look{left_out}: {advice.seat} wins about {advice.value:.0%}"]
        lines += [f"  {row.value:.4f}  {row.move}" for row in advice.moves]
        print(*lines, "Searching deeper. Ctrl+C stops.", sep="\n", file=sys.stderr, flush=True)

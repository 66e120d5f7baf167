"""Chooses the search for a request's model of the other seats."""

from __future__ import annotations

from buckshot.knowledge.request import Request
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.opponents import RIVALS
from buckshot.solver.exhaustive import ExhaustiveSearch
from buckshot.solver.horizon import Horizon
from buckshot.solver.rivals.search import RivalsSearch
from buckshot.solver.search import Search


def search_class(opponent: str) -> type[Search]:
    return RivalsSearch if opponent == RIVALS else ExhaustiveSearch


def open_search(
    request: Request, limits: Limits = ADVICE_LIMITS, horizon: Horizon | None = None
) -> Search:
    return search_class(request.opponent_model)(request, limits, horizon)


def is_compiled() -> bool:
    """Return False if `compile_kernels` would have to compile anything."""
    return ExhaustiveSearch.is_compiled() and RivalsSearch.is_compiled()


def compile_kernels() -> None:
    """Compile the kernels or read them from disk, saying so on stderr if it will take a while."""
    ExhaustiveSearch.compile()
    RivalsSearch.compile()

"""Star1: a weighted mean of values in [0, 1], cut short once it must fall outside a window."""

from typing import NamedTuple

from buckshot.engine.jit import helper

# The widest window: no value reaches either end.
NO_FLOOR = -1.0
NO_CEILING = 2.0
UNSETTLED = -2.0

_ROUNDING = 1e-14


class Sum(NamedTuple):
    so_far: float  # the terms added, each times its chance
    remaining: float  # the chance of the terms still to come
    cutoff: float  # the bound that ended the sum early, or UNSETTLED


@helper
def window_for(total: Sum, chance: float, alpha: float, beta: float) -> tuple[float, float]:
    """The window outside which the next term settles the sum, whatever the later ones are."""
    low = (alpha - total.so_far - (total.remaining - chance)) / chance
    high = (beta - total.so_far) / chance
    return max(low, NO_FLOOR), min(high, NO_CEILING)


@helper
def add_term(total: Sum, chance: float, value: float, alpha: float, beta: float) -> Sum:
    low, high = window_for(total, chance, alpha, beta)
    so_far, remaining = total.so_far + chance * value, total.remaining - chance
    # A bound is clamped to its side of the window, or rounding could pass it off as exact.
    if value <= low:
        return Sum(so_far, remaining, min(so_far + remaining, alpha))
    if value >= high:
        return Sum(so_far, remaining, max(so_far, beta))
    return Sum(so_far, remaining, UNSETTLED)


@helper
def result_of(total: Sum) -> float:
    if total.cutoff != UNSETTLED:
        return total.cutoff
    # A sure win has to be exactly 1, so that it ends the search for a better move.
    return 1.0 if total.so_far > 1.0 - _ROUNDING else total.so_far

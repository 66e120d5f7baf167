"""Finds the horizon for a set of rules: the user's own fit, a shipped one, or the nearest."""

from __future__ import annotations

import functools
from pathlib import Path

from buckshot.common.errors import FileFormatError, RulesError
from buckshot.common.storage import data_folder, shipped_folder
from buckshot.knowledge.request import Request
from buckshot.model.opponents import MINIMISER
from buckshot.model.rules import Rules
from buckshot.solver.horizon import CHARGE_SHARE, Horizon


def choose_horizon(request: Request, horizon: Horizon | None = None) -> Horizon:
    """Validate a `horizon` argument. None stands for the default horizon of the request."""
    if horizon is None:
        return horizon_for(request.rules, request.opponent_model, len(request.position.seats))
    if not isinstance(horizon, Horizon):
        raise RulesError(f"a horizon comes from fit() or Horizon.load(), unlike {horizon!r}")
    return horizon


def horizon_for(rules: Rules, opponent: str, seats: int) -> Horizon:
    """Return the horizon that a search uses unless it is given another."""
    if not uses_fit(rules, seats):
        return CHARGE_SHARE
    path = fit_path(rules, opponent, seats)
    try:
        return _load(path, path.stat().st_mtime_ns)
    except OSError:
        return nearest_shipped(rules, opponent, seats)
    except FileFormatError as error:
        raise FileFormatError(f"{error}. Delete that file, or fit it again") from None


def nearest_shipped(rules: Rules, opponent: str, seats: int) -> Horizon:
    """Return the shipped horizon of the closest mode. None ships for more than two seats."""
    if seats > 2:
        return CHARGE_SHARE
    if opponent == MINIMISER:
        mode = "mp" if rules.multiplayer else "don"
    else:
        mode = {"story1": "story2", "mp": "don"}.get(rules.mode, rules.mode)
    return _shipped(f"{mode}-{opponent}.json")


def fit_path(rules: Rules, opponent: str, seats: int) -> Path:
    """Return the file where the user's own fit for these rules is kept."""
    return _fit_path(data_folder(), f"{_fingerprint(rules, seats)}-{opponent}-{seats}.json")


@functools.lru_cache(maxsize=256)
def _fit_path(folder: Path, name: str) -> Path:
    return folder / "horizons" / name


def lacks_fit(rules: Rules, opponent: str, seats: int) -> bool:
    """Whether a search under these rules falls back on a horizon that was not fitted to them."""
    horizon = horizon_for(rules, opponent, seats)
    return uses_fit(rules, seats) and not was_fitted_to(horizon, rules, opponent, seats)


def uses_fit(rules: Rules, seats: int) -> bool:
    """Whether a search under these rules values reloads by a fitted horizon."""
    return rules.horizon == "fitted" and rules.for_seats(seats).deals_items


def was_fitted_to(horizon: Horizon, rules: Rules, opponent: str, seats: int) -> bool:
    return (
        horizon.rules is not None
        and (horizon.opponent, horizon.seats) == (opponent, seats)
        and _fingerprint(horizon.rules, seats) == _fingerprint(rules, seats)
    )


@functools.lru_cache(maxsize=256)
def _fingerprint(rules: Rules, seats: int) -> str:
    # A horizon takes the charges as an input, so one fit serves any starting charges.
    return rules.for_seats(seats).replace(charges=1).fingerprint


@functools.lru_cache(maxsize=32)
def _load(path: Path, _modified: int) -> Horizon:
    return Horizon.load(path)


@functools.cache
def _shipped(name: str) -> Horizon:
    return Horizon.load(shipped_folder() / "horizons" / name)

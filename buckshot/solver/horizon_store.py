"""Finds the horizon for a set of rules: the user's own fit, a shipped one, or the nearest."""

from __future__ import annotations

import functools
from pathlib import Path

from buckshot.common.errors import FileFormatError, RulesError
from buckshot.common.storage import data_folder, shipped_folder
from buckshot.knowledge.request import Request
from buckshot.model.opponents import MINIMISER, OPPONENT_NAMES, RIVALS
from buckshot.model.rules import Rules, read_rules
from buckshot.solver.horizon import CHARGE_SHARE, Horizon


def choose_horizon(request: Request, horizon: Horizon | None = None) -> Horizon:
    """Validate a `horizon` argument. None stands for the default horizon of the request."""
    if horizon is None:
        return horizon_for(request.rules, request.opponent_model, len(request.position.seats))
    if not isinstance(horizon, Horizon):
        raise RulesError(f"a horizon comes from fit() or Horizon.load(), unlike {horizon!r}")
    if (horizon.opponent == RIVALS) != request.has_rivals:
        raise RulesError(
            f"{horizon!r} cannot serve the opponent {OPPONENT_NAMES[request.opponent_model]}: "
            "only rivals use a value network"
        )
    return horizon


def opponent_for(horizon: Horizon | None, rules: Rules | None, opponent: str | None) -> str | None:
    """Return the opponent that was asked for, or else one that can use the given horizon."""
    if opponent is not None or not isinstance(horizon, Horizon):
        return opponent
    if horizon.opponent == RIVALS:
        return RIVALS
    return MINIMISER if read_rules(rules).default_opponent == RIVALS else None


def horizon_for(rules: Rules, opponent: str, seats: int) -> Horizon:
    """Return the horizon that a search uses unless it is given another."""
    if opponent != RIVALS and not uses_fit(rules, opponent, seats):
        return CHARGE_SHARE
    path = fit_path(rules, opponent, seats)
    try:
        return _load(path, path.stat().st_mtime_ns)
    except OSError:
        return nearest_shipped(rules, opponent, seats)
    except FileFormatError as error:
        raise FileFormatError(f"{error}. Delete that file, or fit it again") from None


def nearest_shipped(rules: Rules, opponent: str, seats: int) -> Horizon:
    """Return the shipped horizon of the closest mode. Past two seats, only the rivals have one."""
    if opponent == RIVALS:
        return _shipped("mp-rivals.json")
    if seats > 2:
        return CHARGE_SHARE
    if opponent == MINIMISER:
        mode = "mp" if rules.multiplayer else "don"
    else:
        mode = {"story1": "story2", "mp": "don"}.get(rules.mode, rules.mode)
    return _shipped(f"{mode}-{opponent}.json")


def fit_path(rules: Rules, opponent: str, seats: int) -> Path:
    """Return the file where the user's own fit for these rules is kept."""
    if opponent == RIVALS:
        return _fit_path(data_folder(), f"{_fingerprint(rules, None)}-{opponent}.json")
    return _fit_path(data_folder(), f"{_fingerprint(rules, seats)}-{opponent}-{seats}.json")


@functools.lru_cache(maxsize=256)
def _fit_path(folder: Path, name: str) -> Path:
    return folder / "horizons" / name


def lacks_fit(rules: Rules, opponent: str, seats: int) -> bool:
    """Whether a search under these rules falls back on a horizon that was not fitted to them."""
    horizon = horizon_for(rules, opponent, seats)
    return uses_fit(rules, opponent, seats) and not was_fitted_to(horizon, rules, opponent, seats)


def uses_fit(rules: Rules, opponent: str, seats: int) -> bool:
    """Whether a search under these rules values reloads by a fitted horizon."""
    return (opponent == RIVALS or rules.horizon == "fitted") and rules.for_seats(seats).deals_items


def was_fitted_to(horizon: Horizon, rules: Rules, opponent: str, seats: int) -> bool:
    return (
        horizon.rules is not None
        and horizon.opponent == opponent
        and (horizon.seats == seats or opponent == RIVALS)
        and _fingerprint(horizon.rules, seats) == _fingerprint(rules, seats)
    )


@functools.lru_cache(maxsize=256)
def _fingerprint(rules: Rules, seats: int | None) -> str:
    """Hash the rules at one size of table, or with None at every size."""
    # A horizon takes the charges as an input, so one fit serves any starting charges.
    return (rules.for_seats(seats) if seats else rules).replace(charges=1).fingerprint


@functools.lru_cache(maxsize=32)
def _load(path: Path, _modified: int) -> Horizon:
    return Horizon.load(path)


@functools.cache
def _shipped(name: str) -> Horizon:
    return Horizon.load(shipped_folder() / "horizons" / name)

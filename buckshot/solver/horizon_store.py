"""Finding the horizon for a set of rules: the user's own fit, a shipped one, or the nearest."""

from __future__ import annotations

import functools
from importlib import resources
from pathlib import Path

from buckshot.common.errors import FileFormatError, RulesError
from buckshot.common.storage import data_folder
from buckshot.engine.packing import engine_charges
from buckshot.knowledge.request import Request
from buckshot.model.opponents import MINIMISER
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rules import RULE_FLAGS, Rules
from buckshot.solver.horizon import CHARGE_SHARE, Horizon


def choose_horizon(request: Request, horizon: Horizon | None = None) -> Horizon:
    """Validate a `horizon` argument. None stands for the default horizon of the request."""
    if horizon is None:
        return horizon_for(request.rules, request.opponent_model, len(request.position.seats))
    if not isinstance(horizon, Horizon):
        raise RulesError(f"a horizon comes from fit() or Horizon.load(), unlike {horizon!r}")
    return horizon


def horizon_for(rules: Rules, opponent: str, seats: int) -> Horizon:
    """The horizon that a search uses unless it is given another."""
    if not _wants_fit(rules, seats):
        return CHARGE_SHARE
    path = fit_path(rules, opponent, seats)
    try:
        return _load(path, path.stat().st_mtime_ns)
    except OSError:
        return nearest_shipped(rules, opponent, seats)
    except FileFormatError as error:
        raise FileFormatError(f"{error}. Delete that file, or fit it again") from None


def nearest_shipped(rules: Rules, opponent: str, seats: int) -> Horizon:
    if seats > 2:
        return CHARGE_SHARE
    if opponent == MINIMISER:
        mode = "mp" if rules.multiplayer else "don"
    else:
        mode = {"story1": "story2", "mp": "don"}.get(rules.mode, rules.mode)
    return _shipped(f"{mode}-{opponent}.json")


def fit_path(rules: Rules, opponent: str, seats: int) -> Path:
    """Where a user's fit is kept."""
    return _fit_path(data_folder(), f"{_fingerprint(rules, seats)}-{opponent}-{seats}.json")


@functools.lru_cache(maxsize=256)
def _fit_path(folder: Path, name: str) -> Path:
    return folder / "horizons" / name


def lacks_fit(rules: Rules, opponent: str, seats: int) -> bool:
    """Whether a search under these rules falls back on a horizon that was not fitted to them."""
    horizon = horizon_for(rules, opponent, seats)
    return _wants_fit(rules, seats) and not was_fitted_to(horizon, rules, opponent, seats)


def _wants_fit(rules: Rules, seats: int) -> bool:
    return rules.horizon == "fitted" and rules.for_seats(seats).deals_items


def was_fitted_to(horizon: Horizon, rules: Rules, opponent: str, seats: int) -> bool:
    return (
        horizon.rules is not None
        and (horizon.opponent, horizon.seats) == (opponent, seats)
        and _fingerprint(horizon.rules, seats) == _fingerprint(rules, seats)
    )


def horizon_clause(horizon: Horizon, request: Request) -> str:
    """What values the next reload and, if that is a fallback, how to do better."""
    position, rules, opponent = request.position, request.rules, request.opponent_model
    seats = len(position.seats)
    if horizon.rules is None:
        used = "each seat's share of the charges"
        if not _wants_fit(rules, seats):
            return used
    elif not was_fitted_to(horizon, rules, opponent, seats):
        kind = "changed" if horizon.rules.changes() else "standard"
        used = f"the horizon of {kind} {MODE_NAMES[horizon.rules.mode]}"
    else:
        top = max(seat.maximum for seat in position.seats)
        if engine_charges(top, top, rules) <= horizon.most_charges[0]:
            return "a horizon fitted to these rules"
        command = fit_command(rules.replace(charges=top), opponent, seats)
        return f"a horizon fitted to fewer charges and scaled, so roughly. To fit one: `{command}`"
    return f"{used}, since no fit matches. To fit one: `{fit_command(rules, opponent, seats)}`"


def fit_command(rules: Rules, opponent: str, seats: int) -> str:
    """The command, or for rules that flags cannot give the Python, that fits a horizon."""
    changes = rules.changes()
    if rules.preset != "game" or changes.keys() - {*RULE_FLAGS, "charges"}:
        return f'buckshot.fit(rules, opponent="{opponent}", seats={seats}, quick=True)'
    options = {"mode": rules.mode, "opponent": opponent, "seats": seats}
    options |= {name.replace("_", "-"): rules.written(name) for name in changes}
    return "buckshot fit --quick " + " ".join(f"--{name} {text}" for name, text in options.items())


@functools.lru_cache(maxsize=256)
def _fingerprint(rules: Rules, seats: int) -> str:
    # A horizon is a function of the charges, so where a round starts does not change it.
    return rules.for_seats(seats).replace(charges=1).fingerprint


@functools.lru_cache(maxsize=32)
def _load(path: Path, _modified: int) -> Horizon:
    return Horizon.load(path)


@functools.cache
def _shipped(name: str) -> Horizon:
    with resources.as_file(resources.files("buckshot.data") / "horizons" / name) as path:
        return Horizon.load(path)

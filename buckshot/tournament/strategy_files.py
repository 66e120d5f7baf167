"""Reading strategies from a Python file."""

from __future__ import annotations

import ast
import builtins
import inspect
import random
import sys
import types
from typing import Any

from buckshot.common import storage
from buckshot.tournament.duel import GameState, Move
from buckshot.tournament.strategies import USER_ERRORS, Stratagem, Strategy, StrategyError

_PROVIDED = {"Stratagem": Stratagem, "GameState": GameState, "Move": Move}
# Where a file written for buckshot-roulette-sim may expect to find those names.
_SIMULATOR_MODULES = {"stratagem", "game_state", "gamestate", "game", "move"}


def load_strategies(path: storage.PathLike) -> list[Strategy]:
    """Run a Python file, and return its `Stratagem` classes and its functions of one argument.

    A name that starts with `_`, or a function that the file itself uses, is skipped as a helper.
    """
    source = storage.read_text(path)
    module = types.ModuleType(f"buckshot strategies in {path}")
    names = vars(module)
    names.update(_PROVIDED, random=random, __file__=str(path))
    names["__builtins__"] = vars(builtins) | {"__import__": _import}
    # A dataclass in the file looks for its module in `sys.modules`.
    sys.modules[module.__name__] = module
    try:
        tree = ast.parse(source, str(path))
        exec(compile(tree, str(path), "exec", dont_inherit=True), names)
    except USER_ERRORS as error:
        raise StrategyError(f"cannot run {path}: {type(error).__name__}: {error}") from error
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    found = [
        value
        for name, value in names.items()
        if getattr(value, "__module__", None) == module.__name__
        and not name.startswith("_")
        and (_is_stratagem(value) or (name not in used and _takes_a_state(value)))
    ]
    if not found:
        raise StrategyError(
            f"{path} holds no strategy: define a Stratagem with get_move(self, game_state), "
            "or a function of the game state"
        )
    return list(dict.fromkeys(found))


def _is_stratagem(value: Any) -> bool:
    plays = isinstance(value, type) and hasattr(value, "get_move")
    return plays and not inspect.isabstract(value) and value.__name__ != "Stratagem"


def _takes_a_state(value: Any) -> bool:
    try:
        inspect.signature(value).bind(None)
    except (TypeError, ValueError):
        return False
    return not isinstance(value, type)


def _import(
    name: str, scope: Any = None, local: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    """Import for a strategy file, substituting our classes for the original simulator's modules."""
    stand_in = types.SimpleNamespace(**_PROVIDED)
    if name.removeprefix("src.") in _SIMULATOR_MODULES:
        return stand_in
    try:
        return builtins.__import__(name, scope, local, fromlist, level)
    except ImportError:
        if fromlist and set(fromlist) <= set(_PROVIDED):
            return stand_in
        raise

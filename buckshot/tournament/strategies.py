"""Turning names, functions and classes into the entrants of a tournament."""

from __future__ import annotations

import copy
import enum
import numbers
import reprlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from buckshot.common.errors import BuckshotError
from buckshot.tournament.builtin import HEURISTICS, STRATEGIES
from buckshot.tournament.duel import GameState, Move
from buckshot.tournament.graph import Graph, Policy


class StrategyError(BuckshotError):
    """A strategy is unknown, raised an exception, or returned something that is not a move."""


class Stratagem(ABC):
    """A strategy that may be random or keep state. Each seat of each match gets a new one."""

    @abstractmethod
    def get_move(self, game_state: GameState) -> Move: ...


Strategy = str | Callable[[GameState], float | Move] | type[Stratagem] | Stratagem
Strategies = Strategy | Iterable[Strategy] | Mapping[str, Strategy]

# A strategy that calls `sys.exit()` is reported like any other failure.
USER_ERRORS = (Exception, SystemExit)


@dataclass(frozen=True)
class Entrant:
    """A named strategy. `source` is a function, a `Stratagem` or its class, or None for minimax."""

    name: str
    source: Any

    def policy(self, graph: Graph) -> Policy | None:
        """Return its policy in this duel, or None for a `Stratagem`, which has no fixed one."""
        if self.source is None:
            return graph.minimax
        if hasattr(self.source, "get_move"):
            return None
        if self.source in HEURISTICS.values():
            return np.array([self.source(seen) for seen in graph.game_states], np.float64)
        chances = [self._chance(seen) for seen in graph.game_states]
        for seen, chance in zip(graph.game_states[::-1], chances[::-1], strict=True):
            if self._chance(seen) != chance:
                raise StrategyError(
                    f"strategy {self.name!r} gave two different answers at {seen}: return the "
                    "chance of shooting itself, or write a Stratagem class"
                )
        return np.array(chances)

    def new_player(self) -> Any:
        try:
            return self.source() if isinstance(self.source, type) else copy.deepcopy(self.source)
        except USER_ERRORS as error:
            raise StrategyError(f"strategy {self.name!r} cannot be created: {error!r}") from error

    def shoots_itself(self, player: Any, seen: GameState) -> bool:
        try:
            move = player.get_move(seen)
        except USER_ERRORS as error:
            raise self._raised(error, seen) from error
        # Compare by name, since a strategy file may define its own Move.
        if isinstance(move, enum.Enum) and move._name_ in _SHOOTS_ITSELF:
            return _SHOOTS_ITSELF[move._name_]
        raise self._returned(move, seen, "Move.SHOOT_SELF or Move.SHOOT_OPPO")

    def _chance(self, seen: GameState) -> float:
        try:
            answer = self.source(seen)
        except USER_ERRORS as error:
            raise self._raised(error, seen) from error
        if isinstance(answer, Move):
            return float(answer is Move.SHOOT_SELF)
        if isinstance(answer, numbers.Real | np.bool_) and not answer < 0 and answer <= 1:
            return float(answer)
        raise self._returned(answer, seen, "a chance from 0 to 1")

    def _raised(self, error: BaseException, seen: GameState) -> StrategyError:
        return StrategyError(f"strategy {self.name!r} raised {error!r} at {seen}")

    def _returned(self, answer: object, seen: GameState, expected: str) -> StrategyError:
        return StrategyError(
            f"strategy {self.name!r} returned {reprlib.repr(answer)} at {seen}: expected {expected}"
        )


_SHOOTS_ITSELF = {name: move is Move.SHOOT_SELF for name, move in Move.__members__.items()}


def find_name(wanted: str, names: Iterable[str]) -> str:
    """Return the name that matches `wanted`, ignoring case, hyphens and underscores."""
    known = list(names)
    for normalise in (str, str.lower, lambda name: name.lower().replace("-", "").replace("_", "")):
        for name in known:
            if normalise(name) == normalise(str(wanted).strip()):
                return name
    raise StrategyError(f"no strategy is called {wanted!r}: choose from {', '.join(known)}")


def entrant(strategy: Strategy, name: str | None = None) -> Entrant:
    source: Any = strategy
    if isinstance(strategy, str):
        own_name = find_name(strategy, STRATEGIES)
        source = HEURISTICS.get(own_name)
    elif hasattr(strategy, "get_move") or (callable(strategy) and not isinstance(strategy, type)):
        own_name = getattr(strategy, "__name__", type(strategy).__name__).lower()
    else:
        raise StrategyError(f"a strategy is a name, a function or a Stratagem, not {strategy!r}")
    name = own_name if name is None else name
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise StrategyError(f"a strategy's name must be one line of text, not {name!r}")
    return Entrant(name, source)


def entrants(strategies: Strategies) -> list[Entrant]:
    """Return the strategies as entrants, or raise if there are none or two share a name."""
    if isinstance(strategies, Mapping):
        found = [entrant(strategy, name) for name, strategy in strategies.items()]
    elif isinstance(strategies, Iterable) and not isinstance(strategies, str):
        found = [entrant(strategy) for strategy in strategies]
    else:
        found = [entrant(strategies)]
    if not found:
        raise StrategyError("a tournament needs at least one strategy")
    [(name, count)] = Counter(each.name for each in found).most_common(1)
    if count > 1:
        raise StrategyError(f"two strategies are called {name!r}: rename one, or leave it out")
    return found


def require_policy(one: Entrant, graph: Graph) -> Policy:
    """Return the entrant's policy, or raise if it is a `Stratagem`."""
    policy = one.policy(graph)
    if policy is None:
        raise StrategyError(
            f"strategy {one.name!r} is a Stratagem, which can only be simulated: give it some "
            "trials, or write it as a function for exact results"
        )
    return policy

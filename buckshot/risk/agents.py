"""The agent interface, the built-in agents, and compiled games between the two stock ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.common.settings import named, whole
from buckshot.common.streams import Seed, stream
from buckshot.common.usage import recorded
from buckshot.risk.actions import Action, action_of
from buckshot.risk.game import Game
from buckshot.risk.kernels import play
from buckshot.risk.kernels.layout import NONE
from buckshot.risk.planner.agent import planner
from buckshot.risk.rules import Rules
from buckshot.risk.state import State, random_key

# It is given the mover's view, and returns one of that view's actions.
Agent = Callable[[State, Random], Action]

ACTION_LIMIT = 5000
COMPILED = {"random": play.RANDOM, "attacker": play.ATTACKER}


def random(state: State, rng: Random) -> Action:
    """Any legal action, each as likely as the next."""
    return _choose(play.RANDOM, state, rng)


def attacker(state: State, rng: Random) -> Action:
    """Always the first listed attack, with troops sent towards the enemy. Otherwise random."""
    return _choose(play.ATTACKER, state, rng)


AGENTS: dict[str, Agent] = {"random": random, "attacker": attacker, "planner": planner}


class CompiledGame(NamedTuple):
    """`winner` is None at the action limit, and `actions` is None unless it was asked for."""

    winner: int | None
    action_count: int
    actions: tuple[Action, ...] | None


@recorded
def play_compiled(
    rules: Rules | None,
    names: Sequence[str],
    seed: Seed,
    action_limit: int = ACTION_LIMIT,
    *,
    record: bool = False,
) -> CompiledGame:
    """A whole game between stock agents. `Game(rules, len(names), seed=seed)` replays it."""
    if isinstance(names, str) or not all(name in COMPILED for name in names):
        raise RulesError(f"expected a list of {' and '.join(COMPILED)} seats, not {names!r}")
    limit = named("action_limit", whole(0, 10**6), action_limit)
    game = Game(rules, len(names), seed=seed)
    cells = game.state._cells.copy()
    codes = np.empty(limit if record else 0, np.int64)
    count = play.play_out(
        game.rules._table,
        cells,
        game.rules._new_runs(),
        np.array([COMPILED[name] for name in names], np.int64),
        game._key,
        random_key(stream(game.seed, "risk choices")),
        limit,
        codes,
    )
    actions = tuple(map(action_of, codes[:count].tolist())) if record else None
    return CompiledGame(game.state._with(cells).winner, count, actions)


def _choose(agent: int, state: State, rng: Random) -> Action:
    rules = state.rules
    code = play.choose(rules._table, state._cells, rules._new_runs(), agent, random_key(rng))
    if code == NONE:
        raise IllegalMoveError(f"no action is legal in {state!r}")
    return action_of(int(code))

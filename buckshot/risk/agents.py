"""The agent interface, the built-in agents, and compiled games of `random` and `attacker`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.common.settings import named, whole
from buckshot.common.streams import Seed, stream
from buckshot.common.usage import recorded
from buckshot.risk.actions import Action, decode_action
from buckshot.risk.game import Game
from buckshot.risk.kernels import play
from buckshot.risk.kernels.layout import NONE
from buckshot.risk.planner.agent import planner
from buckshot.risk.rules import Rules
from buckshot.risk.state import State, random_key

# An agent is given the mover's view of the state, and returns a legal action.
Agent = Callable[[State, Random], Action]

ACTION_LIMIT = 5000
COMPILED = {"random": play.RANDOM, "attacker": play.ATTACKER}


def random(state: State, rng: Random) -> Action:
    """Choose uniformly among the legal actions."""
    return _choose(play.RANDOM, state, rng)


def attacker(state: State, rng: Random) -> Action:
    """Make the first legal attack, and send troops towards the enemy. Otherwise play randomly."""
    return _choose(play.ATTACKER, state, rng)


AGENTS: dict[str, Agent] = {"random": random, "attacker": attacker, "planner": planner}


class CompiledGame(NamedTuple):
    """The result of `play_compiled`. `winner` is None if the action limit was reached."""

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
    """Play a whole game between `random` and `attacker` agents in compiled code.

    With `record`, the result has the actions, which `Game(rules, len(names), seed=seed)` replays.
    """
    if isinstance(names, str) or not all(name in COMPILED for name in names):
        raise RulesError(f"expected a list of {' and '.join(COMPILED)} seats, not {names!r}")
    limit = named("action_limit", whole(0, 10**6), action_limit)
    game = Game(rules, len(names), seed=seed)
    array = game.state._array.copy()
    codes = np.empty(limit if record else 0, np.int64)
    count = play.play_out(
        game.rules._array,
        array,
        game.rules._action_buffer(),
        np.array([COMPILED[name] for name in names], np.int64),
        game._key,
        random_key(stream(game.seed, "risk choices")),
        limit,
        codes,
    )
    actions = tuple(map(decode_action, codes[:count].tolist())) if record else None
    return CompiledGame(game.state._with_array(array).winner, count, actions)


def _choose(agent: int, state: State, rng: Random) -> Action:
    rules = state.rules
    code = play.choose(rules._array, state._array, rules._action_buffer(), agent, random_key(rng))
    if code == NONE:
        raise IllegalMoveError(f"no action is legal in {state!r}")
    return decode_action(int(code))

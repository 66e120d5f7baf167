"""Seats a policy at a table, as a player."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from buckshot.common.errors import BuckshotError, IllegalMoveError
from buckshot.engine.deals import draw_weighted
from buckshot.engine.packing import constants_of, pack
from buckshot.envs.actions import ACTIONS, action_of, read_action
from buckshot.envs.observations import Mask, Observation, observe
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules, read_rules

Policy = Callable[[Observation, Mask], Any]
"""A function of (observation, mask) that returns an action, or a probability for each action."""


def as_player(policy: Policy, rules: Rules | None = None) -> PolicyPlayer:
    """Return a player for `batch` or `play_round`, that shows the policy what an env would."""
    if not callable(policy):
        raise BuckshotError(f"a policy is a function of (observation, mask), unlike {policy!r}")
    return PolicyPlayer(policy, read_rules(rules))


@dataclass(frozen=True)
class PolicyPlayer:
    """See `as_player`. Probabilities are drawn from with the seat's own seeded generator."""

    __name__ = "policy"

    policy: Policy
    rules: Rules

    def __call__(self, position: Position, moves: tuple[Move, ...], rng: random.Random) -> Move:
        words = np.array([pack(position, self.rules)], np.int64)
        constants = np.asarray(constants_of(position, self.rules))
        observation, mask = observe(words, int(position.turn), constants)
        seats = len(position.seats)
        by_action = {action_of(move, position.turn, seats): move for move in reversed(moves)}
        chosen = self.policy(observation, mask)
        if np.shape(chosen) == mask.shape:
            weights = [float(chosen[action]) for action in by_action]
            if not (min(weights) >= 0 and sum(weights) > 0):
                raise IllegalMoveError(f"the legal actions have the probabilities {weights}")
            return draw_weighted(list(by_action.values()), weights, rng.random)
        if (action := read_action(chosen)) not in by_action:
            raise IllegalMoveError(f"the mask forbids action {action} ({ACTIONS[action]})")
        return by_action[action]

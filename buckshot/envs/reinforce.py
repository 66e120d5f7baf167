"""A small example of a learner: a linear softmax policy, trained by REINFORCE with a baseline."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckshot.envs.actions import ACTIONS
from buckshot.envs.observations import FEATURES, Mask, Observation
from buckshot.envs.players import Policy

_POLICY_RATE, _VALUE_RATE = 0.02, 0.001


def train_policy(env: Any, rounds: int, *, seed: int = 0) -> Policy:
    """Learn from rounds of a `gym_env`, and return a policy that takes its likeliest action."""
    rng = np.random.default_rng((seed, 1))
    weights, value_weights = np.zeros((len(ACTIONS), len(FEATURES))), np.zeros(len(FEATURES))

    def chances(observation: Observation, mask: Mask) -> NDArray[np.float64]:
        scores = np.where(mask, weights @ _scaled(observation), -np.inf)
        shares = np.exp(scores - scores.max())
        return np.asarray(shares / shares.sum())

    for number in range(rounds):
        observation, info = env.reset(seed=None if number else seed)
        inputs, surprises, is_over, was_stopped = [], [], False, False
        while not (is_over or was_stopped):
            expected = chances(observation, info["action_mask"])
            action = np.searchsorted(expected.cumsum(), rng.random(), side="right")
            inputs.append(_scaled(observation))
            surprises.append((np.arange(len(ACTIONS)) == action) - expected)
            observation, reward, is_over, was_stopped, info = env.step(action)
        seen = np.array(inputs)
        advantages = reward - seen @ value_weights
        value_weights += _VALUE_RATE * advantages @ seen
        weights += _POLICY_RATE * (np.array(surprises).T * advantages) @ seen
    return lambda observation, mask: chances(observation, mask).argmax()


def _scaled(observation: Observation) -> Observation:
    """Shrink the counts, so that they do not drown the features that are 0 or 1."""
    return np.log1p(observation)

"""Environments for reinforcement learning. docs/guide/agents.md shows how to use them."""

from buckshot.envs.actions import ACTIONS
from buckshot.envs.observations import FEATURES
from buckshot.envs.players import as_player
from buckshot.envs.reinforce import train_policy

try:
    from buckshot.envs.aec import aec_env
    from buckshot.envs.gym import gym_env
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'buckshot.envs needs {error.name}. In buckshot\'s folder, run: pip install -e ".[envs]"',
        name=error.name,
    ) from None

__all__ = ["ACTIONS", "FEATURES", "aec_env", "as_player", "gym_env", "train_policy"]

"""The PettingZoo environment, in which an agent plays every seat."""

from __future__ import annotations

from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from buckshot.common import settings
from buckshot.common.errors import IllegalMoveError
from buckshot.envs.actions import ACTIONS
from buckshot.envs.episodes import Episodes
from buckshot.envs.gym import FORFEIT, NO_ROUND, read_render_mode
from buckshot.envs.observations import LARGEST_VALUES
from buckshot.model.position import SEATS
from buckshot.model.rules import Rules, read_rules
from buckshot.play.table import read_seats


def aec_env(
    rules: Rules | None = None, *, seats: int = 2, render_mode: str | None = None
) -> TableEnv:
    """Return an environment whose episodes are rounds between 2 to 4 agents. A win is worth 1."""
    seats = settings.named("seats", read_seats, seats)
    return TableEnv(read_rules(rules), seats, read_render_mode(render_mode))


class TableEnv(AECEnv):  # type: ignore[misc]
    """See `aec_env`. An agent that is out stays listed, with no turns, until the round ends."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "buckshot_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, seats: int, render_mode: str | None) -> None:
        self.rules, self.render_mode = rules, render_mode
        self.possible_agents = list(map(str, SEATS[:seats]))
        self.agents: list[str] = []
        self.action_spaces = {agent: Discrete(len(ACTIONS)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, LARGEST_VALUES), action_mask=Box(0, 1, (len(ACTIONS),), np.int8)
            )
            for agent in self.possible_agents
        }
        self._episodes: Episodes | None = None

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.agents = agents = list(self.possible_agents)
        if self._episodes is None or seed is not None:
            self._episodes = Episodes(self.rules, len(agents), False, np.random.default_rng(seed))
        self._episodes.begin()
        self.rewards, self._cumulative_rewards = (dict.fromkeys(agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self.agent_selection = agents[self._episodes.mover]

    def observe(self, agent: str) -> dict[str, Any]:
        if self._episodes is None:
            raise IllegalMoveError(NO_ROUND)
        observation, mask = self._episodes.observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if not self.agents or (rounds := self._episodes) is None:
            raise IllegalMoveError(NO_ROUND)
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        is_legal = rounds.act(action)
        self.agent_selection = self.possible_agents[rounds.mover]
        if rounds.is_over or not is_legal:
            self.rewards[self.agent_selection] = 1.0 if is_legal else FORFEIT
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif rounds.is_endless:
            self.truncations = dict.fromkeys(self.agents, True)

    def render(self) -> str | None:
        """Return the notation of what the mover sees."""
        rounds = self._episodes
        return str(rounds.view(rounds.mover)) if rounds and self.render_mode else None

    def close(self) -> None:
        self._episodes = None

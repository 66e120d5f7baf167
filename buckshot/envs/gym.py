"""The Gymnasium environment: p1 against the scripted dealer."""

from __future__ import annotations

from typing import Any, ClassVar

import gymnasium
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box, Discrete

from buckshot.common.errors import IllegalMoveError, RulesError
from buckshot.engine.state import PLAYER
from buckshot.envs.actions import ACTIONS
from buckshot.envs.episodes import Episodes
from buckshot.envs.observations import LARGEST_VALUES, Mask, Observation
from buckshot.knowledge.request import choose_opponent
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.rules import Rules, read_rules
from buckshot.model.seats import Seat

FORFEIT = -1.0  # the reward for an action that the mask forbids
NO_ROUND = "no round is in play: call reset()"

_MOST_REDEALS = 1000


def gym_env(rules: Rules | None = None, *, render_mode: str | None = None) -> DealerEnv:
    """Return an environment whose episodes are rounds against the dealer. A win is worth 1."""
    return DealerEnv(read_rules(rules), read_render_mode(render_mode))


def read_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise RulesError(f'render_mode is None or "ansi", not {mode!r}')
    return mode


class DealerEnv(gymnasium.Env[Observation, Any]):
    """See `gym_env`. The legal actions are in `info["action_mask"]`."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # type: ignore[misc]

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        choose_opponent(rules, 2, Seat.P1, SCRIPTED_DEALER)  # Raises if he cannot play.
        self.rules, self.render_mode = rules, render_mode
        self.spec = EnvSpec("Buckshot-v0", "buckshot.envs:gym_env", kwargs={"rules": rules})
        self.observation_space = Box(0, LARGEST_VALUES)
        self.action_space = Discrete(len(ACTIONS))
        self._episodes: Episodes | None = None
        self._has_ended = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if self._episodes is None or self._episodes.rng is not self.np_random:
            self._episodes = Episodes(self.rules, 2, True, self.np_random)
        rounds = self._episodes
        # An episode needs a first action, so a round that ends before p1 moves is dealt again.
        for _ in range(_MOST_REDEALS):
            rounds.begin()
            if not (rounds.is_over or rounds.is_endless):
                self._has_ended = False
                observation, mask = rounds.observe(PLAYER)
                return observation, {"action_mask": mask}
        raise RulesError(f"p1 never gets to move under {self.rules!r}")

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._has_ended or (rounds := self._episodes) is None:
            raise IllegalMoveError(NO_ROUND)
        is_legal = rounds.act(action)
        reward = float(rounds.is_over and rounds.mover == PLAYER) if is_legal else FORFEIT
        is_over = rounds.is_over or not is_legal
        self._has_ended = is_over or rounds.is_endless
        observation, mask = rounds.observe(PLAYER)
        return observation, reward, is_over, rounds.is_endless, {"action_mask": mask}

    def action_masks(self) -> Mask:
        """Return the mask again, under the name that some training libraries look for."""
        if self._episodes is None:
            raise IllegalMoveError(NO_ROUND)
        return self._episodes.observe(PLAYER)[1]

    def render(self) -> Any:
        return str(self._episodes.view(PLAYER)) if self._episodes and self.render_mode else None

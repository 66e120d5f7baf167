"""An agent file, wrapped so that it can be called like any other agent."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from pathlib import Path
from random import Random

from buckshot.common.errors import IllegalMoveError
from buckshot.risk.actions import Action
from buckshot.risk.matches.agent_process import AgentError, AgentProcess, Output
from buckshot.risk.state import State, random_key
from buckshot.risk.toolkit import protocol
from buckshot.risk.toolkit.bridge import Bridge
from buckshot.risk.toolkit.classes import RiskAction

_MIN_LOAD_SECONDS = 10.0


class FileAgent:
    """An agent file, as a callable. After a hang or a fatal crash, its next call restarts it."""

    def __init__(self, path: Path, output: Output | None, seconds: float) -> None:
        self.path = path
        self.seconds_left = seconds
        self._load_seconds = max(seconds, _MIN_LOAD_SECONDS)
        self._output = output
        self._process: AgentProcess | None = None
        self._names: Sequence[str] = ()
        self._bridge: Bridge | None = None
        self._rng: Random | None = None
        self._is_stopped = False

    def start(self, seed: int = 0) -> AgentProcess:
        """Run the file in a new process, with the global generators seeded."""
        self.close()
        self._bridge = self._rng = None
        self._process = process = AgentProcess(self.path, self._output)
        try:
            if self._is_stopped:
                raise AgentError("was stopped")
            process.wait_until_ready()
            process.request([(protocol.LOAD, seed, self._load_seconds)], self._load_seconds)
        except AgentError as error:
            self.close()
            raise AgentError(
                f"{self.path} did not load: it {error.reason}", error.details
            ) from None
        return process

    def ensure_running(self) -> AgentProcess:
        return self._process if self._process and self._process.is_running else self.start()

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.close()

    def stop(self) -> None:
        """Close for good. A call that is waiting for the agent on another thread then fails."""
        self._is_stopped = True
        self.close()

    def new_game(self, names: Sequence[str] = ()) -> None:
        """Start a new game between players with these names."""
        self._names, self._bridge = names, None

    def __call__(self, state: State, rng: Random) -> Action:
        """Return the agent's action. A new `rng` object reseeds its `random` and numpy."""
        process = self.ensure_running()
        messages: list[protocol.Message] = []
        if rng is not self._rng:
            self._rng = rng
            messages.append((protocol.SEED, random_key(rng)))
        if self._bridge is None or (messages and not self._is_same_game(self._bridge, state)):
            names = self._names or [f"Player {seat + 1}" for seat in range(state.players)]
            self._bridge = Bridge(state.rules, state.cards, names)
            messages.append((protocol.BOARD, pickle.dumps((state, tuple(names)))))
        messages.append((protocol.ACT, state._array.tobytes(), self.seconds_left))
        chosen = RiskAction(*process.request(messages, self.seconds_left)[1:])
        try:
            return self._bridge.engine_action(chosen)
        except IllegalMoveError as error:
            raise AgentError(f"played the illegal {chosen!r:.300}: {error}") from None

    @staticmethod
    def _is_same_game(bridge: Bridge, state: State) -> bool:
        known = (bridge.rules, bridge.cards, len(bridge.board.players))
        return known == (state.rules, state.cards, state.players)

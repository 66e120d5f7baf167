"""Seating an agent, whether it is a built-in name, a function or a file for the toolkit."""

from __future__ import annotations

import contextlib
import os
import pickle
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path
from random import Random

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, IllegalMoveError
from buckshot.risk.actions import Action
from buckshot.risk.agent_process import AgentError, AgentProcess, Output
from buckshot.risk.agents import AGENTS, Agent
from buckshot.risk.state import State, random_key
from buckshot.risk.toolkit import wire
from buckshot.risk.toolkit.bridge import Bridge, pack
from buckshot.risk.toolkit.classes import RiskAction
from buckshot.risk.toolkit.source import compile_agent

AgentSource = str | os.PathLike[str] | Agent

CLOCK_SECONDS = 600.0
STARTERS = ("random_ai.py", "attacker_ai.py", "greedy_ai.py")

_LEAST_LOAD_SECONDS = 10.0


class FileAgent:
    """An agent file, as a callable. After a hang or a fatal crash, its next call restarts it."""

    def __init__(self, path: Path, output: Output | None, seconds: float) -> None:
        self.path = path
        self.seconds_left = seconds
        self._load_seconds = max(seconds, _LEAST_LOAD_SECONDS)
        self._output = output
        self._process: AgentProcess | None = None
        self._names: Sequence[str] = ()
        self._bridge: Bridge | None = None
        self._rng: Random | None = None

    def start(self, seed: int = 0) -> AgentProcess:
        """Run the file in a new process, with the global generators seeded."""
        self.close()
        self._bridge = self._rng = None
        self._process = AgentProcess(self.path, self._output)
        try:
            self._process.ask([(wire.LOAD, seed, self._load_seconds)], self._load_seconds)
        except AgentError as error:
            self.close()
            raise AgentError(
                f"{self.path} did not load: it {error.reason}", error.details
            ) from None
        return self._process

    def revive(self) -> AgentProcess:
        return self._process if self._process and self._process.is_running else self.start()

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._process = None

    def new_game(self, names: Sequence[str] = ()) -> None:
        """The next state is of another game, between these seats."""
        self._names, self._bridge = names, None

    def __call__(self, state: State, rng: Random) -> Action:
        """A generator that it has not met before seeds the agent's `random` and numpy."""
        process = self.revive()
        messages: list[wire.Message] = []
        if rng is not self._rng:
            self._rng = rng
            messages.append((wire.SEED, random_key(rng)))
        if self._bridge is None or (messages and not self._is_same_game(self._bridge, state)):
            names = self._names or [f"Player {seat + 1}" for seat in range(state.players)]
            self._bridge = Bridge(state.rules, state.cards, names)
            messages.append((wire.BOARD, pickle.dumps((state, tuple(names)))))
        messages.append((wire.ACT, pack(state), self.seconds_left))
        chosen = RiskAction(*process.ask(messages, self.seconds_left)[1:])
        try:
            return self._bridge.engine_action(chosen)
        except IllegalMoveError as error:
            raise AgentError(f"played the illegal {chosen!r:.300}: {error}") from None

    @staticmethod
    def _is_same_game(bridge: Bridge, state: State) -> bool:
        known = (bridge.rules, bridge.cards, len(bridge.board.players))
        return known == (state.rules, state.cards, state.players)


def resolve(agent: AgentSource) -> str | Path | Agent:
    """A built-in's name, a callable, or the full path of a file that compiles."""
    if callable(agent) or (isinstance(agent, str) and agent in AGENTS):
        return agent
    if not isinstance(agent, str | os.PathLike) or not os.path.lexists(agent):
        raise BuckshotError(
            f"{agent!r:.300} is not an agent: expected a file, or one of {', '.join(AGENTS)}"
        )
    compile_agent(Path(agent))
    return Path(agent).absolute()


@contextlib.contextmanager
def running_agent(
    agent: AgentSource,
    *,
    names: Sequence[str] = (),
    output: Output | None = None,
    seconds: float = CLOCK_SECONDS,
) -> Iterator[Agent]:
    """Gives `agent` as a callable `(view, rng) -> Action`, and ends its process afterwards.

    The options are for a file: the players' `names` as it sees them, a function for what it
    prints, and the `seconds` that one action may take. Its failures raise `AgentError`.
    Give it a new `rng` for each game.
    """
    found = resolve(agent)
    if not isinstance(found, Path):
        yield AGENTS[found] if isinstance(found, str) else found
        return
    with contextlib.closing(FileAgent(found, output, seconds)) as running:
        running.start()
        running.new_game(names)
        yield running


def copy_starters(folder: storage.PathLike = ".") -> list[Path]:
    """Copy the starter agents, and return the new files. A file that is there is left alone."""
    shipped = resources.files("buckshot.risk.toolkit.starters")
    missing = [Path(folder, name) for name in STARTERS if not os.path.lexists(Path(folder, name))]
    for path in missing:
        storage.write_bytes(path, (shipped / path.name).read_bytes())
    return missing

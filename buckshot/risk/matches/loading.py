"""Loading an agent from a built-in name, a function or a file written for the toolkit."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from buckshot.common.errors import BuckshotError
from buckshot.risk.agents import AGENTS, Agent
from buckshot.risk.matches.agent_process import Output
from buckshot.risk.matches.file_agent import FileAgent
from buckshot.risk.toolkit.source import compile_agent

AgentSource = str | os.PathLike[str] | Agent

CLOCK_SECONDS = 600.0


def resolve(agent: AgentSource) -> str | Path | Agent:
    """Validate an agent, and return its built-in name, its callable or its file's full path."""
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
    """Yield `agent` as a callable `(view, rng) -> Action`, and end its process afterwards.

    The options apply to an agent file: the players' `names`, an `output` callback for what it
    prints, and the `seconds` allowed per action. It raises `AgentError` if it fails. Pass a new
    `rng` for each game.
    """
    found = resolve(agent)
    if not isinstance(found, Path):
        yield AGENTS[found] if isinstance(found, str) else found
        return
    with contextlib.closing(FileAgent(found, output, seconds)) as running:
        running.start()
        running.new_game(names)
        yield running

"""Playing a match's games, each of which follows from the match's seed and its own index."""

from __future__ import annotations

import bdb
import contextlib
import itertools
import re
import time
import traceback
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from buckshot.common.errors import IllegalMoveError
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.streams import Seed, stream
from buckshot.risk.actions import Action
from buckshot.risk.agent_process import OUT_OF_TIME, AgentError
from buckshot.risk.agents import AGENTS, COMPILED, Agent, play_compiled
from buckshot.risk.game import Game
from buckshot.risk.logs import Log, write_log
from buckshot.risk.matches.agents import FileAgent
from buckshot.risk.matches.results import Forfeit, MatchGame
from buckshot.risk.rules import Rules
from buckshot.risk.state import random_key

_NAME_BYTES_IN_FILE = 24


@dataclass(frozen=True)
class Plan:
    """A match's checked settings. With `only`, no other game is shown, logged or counted."""

    agents: Mapping[str, str | Path | Agent]
    rules: Rules
    seed: Seed
    clock: float
    action_limit: int
    logs: Path | None
    verbose: bool
    only: int | None
    call: str

    @property
    def is_compiled(self) -> bool:
        return all(isinstance(each, str) and each in COMPILED for each in self.agents.values())

    def seating(self, index: int) -> tuple[str, ...]:
        """Seats are shuffled for each cycle, and rotated within it."""
        cycle, shift = divmod(index, len(self.agents))
        rng = stream(self.seed, f"risk seats {cycle}")
        order = sorted(self.agents, key=lambda _: rng.random())
        return (*order[shift:], *order[:shift])

    def counts(self, index: int) -> bool:
        return self.only in (None, index)


def play_sitting(plan: Plan, indices: range) -> list[MatchGame]:
    return list(games_of(plan, indices))


def games_of(plan: Plan, indices: range) -> Generator[MatchGame, None, None]:
    """Play these games in order, with one process for each agent file throughout."""
    with contextlib.ExitStack() as processes:
        sitting = _Sitting(plan, indices.start, processes)
        for index in indices:
            stop_if_cancelled()
            yield sitting.play(index)


class _Sitting:
    def __init__(self, plan: Plan, first: int, processes: contextlib.ExitStack) -> None:
        self._plan = plan
        self._is_shown = plan.verbose and plan.counts(first)
        self._agents: dict[str, Agent] = {}
        for name, agent in plan.agents.items():
            if isinstance(agent, Path):
                self._agents[name] = self._started(name, agent, first, processes)
            else:
                self._agents[name] = AGENTS[agent] if isinstance(agent, str) else agent

    def play(self, index: int) -> MatchGame:
        plan, names = self._plan, self._plan.seating(index)
        seed = random_key(stream(plan.seed, f"risk game {index}"))
        self._is_shown = plan.verbose and plan.counts(index)
        logs = plan.logs if plan.counts(index) else None
        recorded: Sequence[Action] | None = None
        if plan.is_compiled:
            stock = [str(plan.agents[name]) for name in names]
            is_wanted = self._is_shown or logs is not None
            quick = play_compiled(plan.rules, stock, seed, plan.action_limit, record=is_wanted)
            if not is_wanted:
                return MatchGame(index, seed, names, quick.winner, quick.action_count)
            recorded = quick.actions
        game, forfeit = Game(plan.rules, len(names), seed=seed), None
        self._show(f"Game {index}: {', '.join(names)}\n")
        try:
            self._play_out(game, names, recorded)
        except AgentError as error:
            replay = f"{plan.call.removesuffix(')')}, game={index})"
            forfeit = Forfeit(index, names, error.reason, error.details, game.state, replay)
            self._show(f"{forfeit.name} forfeits: {error.reason}\n")
        path = None
        if logs is not None:
            path = _log_path(logs, names, index)
            write_log(path, Log.of(game, names, forfeited=forfeit is not None))
        return MatchGame(index, seed, names, game.state.winner, len(game.history), forfeit, path)

    def _started(self, name: str, path: Path, first: int, processes: contextlib.ExitStack) -> Agent:
        agent = FileAgent(path, self._show if self._plan.verbose else None, self._plan.clock)
        processes.callback(agent.close)
        place = list(self._plan.agents).index(name)
        try:
            agent.start(random_key(stream(self._plan.seed, f"risk load {first} {place}")))
        except AgentError:
            # A file that never loads is refused. Later on, finished games must not be lost:
            # it gets another try at its first action, and forfeits if that fails.
            if first == 0:
                raise
        return agent

    def _play_out(self, game: Game, names: Sequence[str], record: Sequence[Action] | None) -> None:
        agents = [self._agents[name] for name in names]
        rngs = [stream(game.seed, f"risk seat {seat}") for seat in range(len(names))]
        # A built-in's first call may compile, which must not decide a seeded game.
        is_timed = [not isinstance(self._plan.agents[name], str) for name in names]
        left = [self._plan.clock] * len(names)
        for agent in agents:
            if isinstance(agent, FileAgent):
                agent.new_game(names)
        for number in range(self._plan.action_limit):
            if game.is_over:
                return
            stop_if_cancelled()
            seat = game.state.mover
            agent, view = agents[seat], game.state.view(seat)
            if isinstance(agent, FileAgent):
                agent.revive()
                agent.seconds_left = left[seat]
            started = time.perf_counter()
            try:
                action = agent(view, rngs[seat]) if record is None else record[number]
            except (Exception, SystemExit) as error:
                # Quitting a debugger quits the match. A file reports its own faults.
                if isinstance(error, bdb.BdbQuit) or isinstance(agent, FileAgent):
                    raise
                raise _crash(error) from None
            left[seat] -= time.perf_counter() - started
            if left[seat] < 0 and is_timed[seat]:
                raise AgentError(OUT_OF_TIME)
            try:
                game.play(action)
            except IllegalMoveError as error:
                raise AgentError(f"played illegally: {error}") from None
            if self._is_shown:
                self._show(f"{number + 1:5} {names[seat]}: {action.describe(game.rules.map)}\n")

    def _show(self, text: str) -> None:
        if self._is_shown:
            print(text, end="", flush=True)


def _crash(error: BaseException) -> AgentError:
    below_the_match = error.__traceback__ and error.__traceback__.tb_next
    lines = traceback.format_exception(type(error), error, below_the_match)
    return AgentError(f"raised {type(error).__name__}", "".join(lines))


def _log_path(folder: Path, names: Sequence[str], index: int) -> Path:
    """The toolkit's file name, with nothing that a path or a shell would read as its own."""
    safe = (re.sub(r"[^\w-]", "-", name).encode()[:_NAME_BYTES_IN_FILE] for name in names)
    players = "_".join(name.decode(errors="ignore") for name in safe)
    stem = f"RISKGAME_{players}_{index}_{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}{f'-{n}' if n else ''}.log" for n in itertools.count())
    return next(path for path in paths if not path.exists())

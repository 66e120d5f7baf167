"""Playing the games of a match. Each is determined by the match's seed and its own index."""

from __future__ import annotations

import bdb
import contextlib
import itertools
import re
import time
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from buckshot.common import storage
from buckshot.common.errors import IllegalMoveError
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.jobs.progress import Advance
from buckshot.common.streams import Seed, stream
from buckshot.risk.actions import Action
from buckshot.risk.agents import AGENTS, COMPILED, Agent, play_compiled
from buckshot.risk.game import Game
from buckshot.risk.logs import Log, write_log
from buckshot.risk.matches.agent_process import OUT_OF_TIME, AgentError
from buckshot.risk.matches.file_agent import FileAgent
from buckshot.risk.matches.results import Forfeit, MatchGame
from buckshot.risk.rules import Rules
from buckshot.risk.state import random_key

_NAME_BYTES_IN_FILE = 24


@dataclass(frozen=True)
class MatchSettings:
    """A match's validated settings. If `only` is set, no other game is shown, logged or scored."""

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
        """Return a game's players in seat order, shuffled per cycle and rotated within it."""
        cycle, shift = divmod(index, len(self.agents))
        rng = stream(self.seed, f"risk seats {cycle}")
        order = sorted(self.agents, key=lambda _: rng.random())
        return (*order[shift:], *order[:shift])

    def includes(self, index: int) -> bool:
        return self.only in (None, index)


def play_games(
    settings: MatchSettings, indices: range, advance: Advance | None = None
) -> list[MatchGame]:
    """Play these games in order, with one process for each agent file throughout."""
    games = []
    with contextlib.ExitStack() as processes:
        runner = _GameRunner(settings, indices.start, processes)
        for index in indices:
            stop_if_cancelled()
            games.append(runner.play(index))
            if advance:
                advance(resumed=False)
    return games


class _GameRunner:
    def __init__(
        self, settings: MatchSettings, first: int, processes: contextlib.ExitStack
    ) -> None:
        self._settings, self._processes = settings, processes
        self._is_shown = settings.verbose and settings.includes(first)
        self._agents: dict[str, Agent] = {}
        for name, agent in settings.agents.items():
            if isinstance(agent, Path):
                self._agents[name] = self._start_file_agent(name, agent, first)
            else:
                self._agents[name] = AGENTS[agent] if isinstance(agent, str) else agent

    def play(self, index: int) -> MatchGame:
        settings, names = self._settings, self._settings.seating(index)
        seed = random_key(stream(settings.seed, f"risk game {index}"))
        self._is_shown = settings.verbose and settings.includes(index)
        logs = settings.logs if settings.includes(index) else None
        recorded: Sequence[Action] | None = None
        if settings.is_compiled:
            built_ins = [str(settings.agents[name]) for name in names]
            needs_actions = self._is_shown or logs is not None
            compiled = play_compiled(
                settings.rules, built_ins, seed, settings.action_limit, record=needs_actions
            )
            if not needs_actions:
                return MatchGame(index, seed, names, compiled.winner, compiled.action_count)
            recorded = compiled.actions
        game, forfeit = Game(settings.rules, len(names), seed=seed), None
        self._show(f"Game {index}: {', '.join(names)}\n")
        try:
            self._play_out(game, names, recorded)
        except AgentError as error:
            replay = f"{settings.call.removesuffix(')')}, game={index})"
            forfeit = Forfeit(index, names, error.reason, error.details, game.state, replay)
            self._show(f"{forfeit.name} forfeits: {error.reason}\n")
        path = None
        if logs is not None:
            path = _log_path(logs, names, index)
            log = Log.of(game, names, forfeited=forfeit is not None)
            try:
                storage.save_or_rescue(path, lambda to: write_log(to, log))
            except storage.SavedElsewhereError as error:
                path = error.path
        return MatchGame(index, seed, names, game.state.winner, len(game.history), forfeit, path)

    def _start_file_agent(self, name: str, path: Path, first: int) -> FileAgent:
        settings = self._settings
        agent = FileAgent(path, self._show if settings.verbose else None, settings.clock)
        self._processes.callback(agent.close)
        position = list(settings.agents).index(name)
        try:
            agent.start(random_key(stream(settings.seed, f"risk load {first} {position}")))
        except AgentError:
            # Only the first chunk raises, since later that would lose the finished games. There
            # the file is loaded again at its first action, and forfeits if that fails.
            if first == 0:
                raise
        return agent

    def _play_out(self, game: Game, names: Sequence[str], record: Sequence[Action] | None) -> None:
        agents = [self._agents[name] for name in names]
        rngs = [stream(game.seed, f"risk seat {seat}") for seat in range(len(names))]
        # Built-in agents are not timed, since their first call may compile.
        is_timed = [not isinstance(self._settings.agents[name], str) for name in names]
        left = [self._settings.clock] * len(names)
        for agent in agents:
            if isinstance(agent, FileAgent):
                agent.new_game(names)
        for number in range(self._settings.action_limit):
            if game.is_over:
                return
            stop_if_cancelled()
            seat = game.state.mover
            agent, view = agents[seat], game.state.view(seat)
            if isinstance(agent, FileAgent):
                agent.ensure_running()
                agent.seconds_left = left[seat]
            started = time.perf_counter()
            try:
                action = agent(view, rngs[seat]) if record is None else record[number]
            except (Exception, SystemExit) as error:
                # Quitting a debugger quits the match. A FileAgent raises AgentError itself.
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
    agent_frames = error.__traceback__ and error.__traceback__.tb_next
    lines = traceback.format_exception(type(error), error, agent_frames)
    return AgentError(f"raised {type(error).__name__}", "".join(lines))


def _log_path(folder: Path, names: Sequence[str], index: int) -> Path:
    """Return an unused path in the toolkit's naming scheme, with no special characters."""
    safe = (re.sub(r"[^\w-]", "-", name).encode()[:_NAME_BYTES_IN_FILE] for name in names)
    players = "_".join(name.decode(errors="ignore") for name in safe)
    stem = f"RISKGAME_{players}_{index}_{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}{f'-{n}' if n else ''}.log" for n in itertools.count())
    return next(path for path in paths if not path.exists())

"""Matches between agents, with every agent in every seat."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from buckshot.common.errors import BuckshotError, RulesError
from buckshot.common.jobs.chunks import run_chunks, spans
from buckshot.common.jobs.options import JobOptions, Resume
from buckshot.common.jobs.progress import Progress, reporting
from buckshot.common.settings import named, optional, whole
from buckshot.common.storage import PathLike, check_output_folder
from buckshot.common.streams import Seed, read_seed
from buckshot.common.usage import recorded
from buckshot.risk.agents import ACTION_LIMIT
from buckshot.risk.game import Game
from buckshot.risk.kernels.layout import MAX_SEATS
from buckshot.risk.matches.games import MatchSettings, play_games
from buckshot.risk.matches.loading import CLOCK_SECONDS, AgentSource, resolve
from buckshot.risk.matches.results import Match, MatchGame
from buckshot.risk.rules import Rules

SITTING_CYCLES = 25

_read_cycles = whole(1, 10**6)
_COMPILED_CYCLES = 50
_MAX_CLOCK = 10**9


@recorded
def match(
    agents: Mapping[str, AgentSource] | Sequence[AgentSource],
    *,
    cycles: int = 5,
    rules: Rules | None = None,
    seed: Seed = 0,
    executor: Executor | None = None,
    threads: int | None = None,
    clock: float = CLOCK_SECONDS,
    action_limit: int = ACTION_LIMIT,
    sitting: int = SITTING_CYCLES,
    logs: PathLike | None = None,
    verbose: bool = False,
    game: int | None = None,
    progress: Progress = "RISK",
    resume: Resume = False,
) -> Match:
    """Play `cycles` cycles, in each of which every agent takes every seat once.

    Args:
        agents: 2 to 8 built-in names, agent files or functions; as a dict, by player name.
            Files are trusted code: each has its own process, but no sandbox.
        executor, threads: Where games run. With neither, functions run in the calling thread,
            where breakpoints work. Results depend on the seed, and on neither of these.
        clock: The seconds that each player may use in one game.
        sitting: The number of cycles for which an agent file keeps its process, and so its globals.
        logs: A folder in which to write each game's log.
        verbose: Print each action, and what agent files print, playing one game at a time.
        game: Report this game alone. The games before it in its sitting are played silently.
        resume: A name under which to keep finished games, and reuse those of an interrupted match.
    """
    entrants = _by_name(agents)
    players = len(entrants)
    cycles, sitting = named("cycles", _read_cycles, cycles), named("sitting", _read_cycles, sitting)
    job = JobOptions(threads, executor, progress, resume)
    options = {
        "seed": (read_seed(seed), None),
        "cycles": (cycles, None),
        "clock": (named("clock", read_clock, clock), CLOCK_SECONDS),
        "action_limit": (named("action_limit", whole(1, 10**6), action_limit), ACTION_LIMIT),
        "sitting": (sitting, SITTING_CYCLES),
    }
    changed = [f"{name}={value}" for name, (value, default) in options.items() if value != default]
    settings = MatchSettings(
        agents={name: resolve(agent) for name, agent in entrants.items()},
        rules=Game(rules, players, seed=0).rules,
        seed=read_seed(seed),
        clock=float(clock),
        action_limit=int(action_limit),
        only=named("game", optional(whole(0, cycles * players - 1)), game),
        logs=None if logs is None else _make_folder(logs),
        verbose=verbose,
        call=_call_source(entrants, rules, changed),
    )
    has_files = any(isinstance(agent, Path) for agent in settings.agents.values())
    size = players * (sitting if has_files else _COMPILED_CYCLES if settings.is_compiled else 1)
    chunks = spans(cycles * players, size)
    if settings.only is not None:
        chunks = [range(chunks[settings.only // size].start, settings.only + 1)]
    has_functions = any(map(callable, settings.agents.values()))
    in_this_thread = executor is None and (len(chunks) == 1 or (has_functions and not threads))
    if job.resume and not verbose:
        job = dataclasses.replace(job, threads=1) if in_this_thread else job
        stored = run_chunks(functools.partial(_play_as_json, settings), chunks, job)
        parts = [list(map(_from_json, part)) for part in stored]
    elif verbose or in_this_thread:
        with reporting(None if verbose else progress, sum(map(len, chunks))) as advance:
            parts = [play_games(settings, chunk, advance) for chunk in chunks]
    else:
        parts = list(run_chunks(functools.partial(play_games, settings), chunks, job))
    counted = tuple(each for part in parts for each in part if settings.includes(each.number))
    return Match(tuple(entrants), counted, settings.rules, settings.seed)


def _play_as_json(settings: MatchSettings, numbers: range) -> list[dict[str, Any]]:
    """Play games for a checkpoint. A forfeit is not JSON, so its chunk is played again."""
    games = play_games(settings, numbers)
    return [game._asdict() | {"log": game.log and str(game.log)} for game in games]


def _from_json(game: dict[str, Any]) -> MatchGame:
    log = game["log"] and Path(game["log"])
    return MatchGame(**game)._replace(seats=tuple(game["seats"]), log=log)


def read_clock(value: str | float) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if 0 < float(value) <= _MAX_CLOCK:
            return float(value)
    raise RulesError(f"expected seconds, above 0 and up to {_MAX_CLOCK:,}, not {value!r}")


def _by_name(agents: Mapping[str, AgentSource] | Sequence[AgentSource]) -> dict[str, AgentSource]:
    if isinstance(agents, str) or not isinstance(agents, Mapping | Sequence):
        raise BuckshotError(f"expected a list of agents, or a dict by name, not {agents!r:.80}")
    if not 2 <= len(agents) <= MAX_SEATS:
        raise BuckshotError(f"a match needs 2 to {MAX_SEATS} agents, not {len(agents)}")
    if isinstance(agents, Mapping):
        for name in agents:
            if not isinstance(name, str) or not name.strip():
                raise BuckshotError(f"a player's name must be non-empty text, not {name!r:.80}")
        return dict(agents)
    entrants: dict[str, AgentSource] = {}
    for agent in agents:
        base = Path(agent).stem if isinstance(agent, str | os.PathLike) else _label(agent)
        names = (base if count == 1 else f"{base} {count}" for count in itertools.count(1))
        entrants[next(name for name in names if name not in entrants)] = agent
    return entrants


def _label(agent: AgentSource) -> str:
    if isinstance(agent, str | os.PathLike):
        return repr(os.fspath(agent))
    return getattr(agent, "__name__", type(agent).__name__)


def _call_source(
    entrants: Mapping[str, AgentSource], rules: Rules | None, options: list[str]
) -> str:
    """Return the Python call that repeats the match, for a forfeit's message."""
    field = ", ".join(f"{name!r}: {_label(agent)}" for name, agent in entrants.items())
    if rules not in (None, Rules.toolkit()):
        given = "Rules.board_game()" if rules == Rules.board_game() else "rules"
        options = [*options, f"rules={given}"]
    return f"match({{{field}}}, {', '.join(options)})"


def _make_folder(folder: PathLike) -> Path:
    check_output_folder(folder)
    Path(folder).mkdir(parents=True, exist_ok=True)
    return Path(folder).absolute()

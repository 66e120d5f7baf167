"""Running tournaments, and the exact analyses that need no simulation."""

from __future__ import annotations

import hashlib
import itertools
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import TYPE_CHECKING, NamedTuple

from buckshot.common import settings
from buckshot.common.jobs.chunks import run_chunks, spans
from buckshot.common.jobs.options import JobOptions, Resume
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.tournament.builtin import STRATEGIES
from buckshot.tournament.cells import Cell, read_trials
from buckshot.tournament.duel import EXPERIMENTS, Duel, Duels, read_duel, read_duels
from buckshot.tournament.graph import graph_of
from buckshot.tournament.matches import Side, play_in_python, read_seed
from buckshot.tournament.results import Tournament
from buckshot.tournament.strategies import Strategies, entrants, require_policy

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

_COMPILED_CHUNK = 1_000_000
_PYTHON_CHUNK = 10_000


class _Pairing(NamedTuple):
    duel: Duel
    first: Side
    second: Side

    @property
    def is_tabulated(self) -> bool:
        return self.first.policy is not None and self.second.policy is not None

    @property
    def key(self) -> tuple[int, int, int, str, str]:
        duel = self.duel
        return duel.live, duel.blank, duel.health, self.first.entrant.name, self.second.entrant.name


@recorded
def run(
    strategies: Strategies = STRATEGIES,
    duels: Duels = EXPERIMENTS,
    *,
    trials: int = 100_000,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: Progress = "Playing",
    resume: Resume = False,
) -> Tournament:
    """Play every strategy against every one, itself included, in both seat orders.

    Args:
        strategies: Built-in names, functions and `Stratagem` classes. A dict also names them.
        trials: Matches for each ordered pairing. With 0 the results are only exact.
        seed: A cell's count depends on this, its duel and its two strategies, and nothing else.
        resume: A name under which to keep finished chunks, and reuse those of an interrupted call.
    """
    trials = settings.named("trials", read_trials, trials)
    seed = settings.named("seed", read_seed, seed)
    job = JobOptions(threads, executor, progress, resume)
    field = entrants(strategies)
    pairings: list[_Pairing] = []
    exact: list[float | None] = []
    for duel in read_duels(duels):
        graph = graph_of(duel)
        sides = [
            Side(one, one.policy(graph) if trials else require_policy(one, graph)) for one in field
        ]
        for first, second in itertools.product(sides, repeat=2):
            pairings.append(pairing := _Pairing(duel, first, second))
            known = pairing.is_tabulated
            exact.append(graph.first_wins(first.policy, second.policy) if known else None)
    # Pairings played in Python go first, so that a broken Stratagem fails at once.
    chunks = [
        (pairing, span, seed)
        for pairing in sorted(pairings, key=lambda pairing: pairing.is_tabulated)
        for span in spans(trials, _COMPILED_CHUNK if pairing.is_tabulated else _PYTHON_CHUNK)
    ]
    wins: Counter[object] = Counter()
    for count, (pairing, _, _) in zip(run_chunks(_play, chunks, job), chunks, strict=True):
        wins[pairing.key] += count
    cells = (
        Cell(*pairing.key, trials, wins[pairing.key], value)
        for pairing, value in zip(pairings, exact, strict=True)
    )
    return Tournament(tuple(cells), seed)


@recorded
def sweep(
    strategies: Strategies = "optimal",
    *,
    live: int | Iterable[int] = range(1, 5),
    blank: int | Iterable[int] = range(1, 5),
    health: int | Iterable[int] = range(1, 7),
) -> Tournament:
    """Return exact results for every combination of these loads and healths."""
    axes = [each if isinstance(each, Iterable) else [each] for each in (live, blank, health)]
    duels = (Duel(live=a, blank=b, health=c) for a, b, c in itertools.product(*axes))
    return run(strategies, duels, trials=0)


def exploitability(strategies: Strategies = STRATEGIES, duels: Duels = EXPERIMENTS) -> DataFrame:
    """Return each strategy's exact win probability against its best response, in each seat.

    `exploitability` is how far the mean of `as_first` and `as_second` is below minimax's 0.5.
    """
    from pandas import DataFrame

    field, rows = entrants(strategies), []
    for duel in read_duels(duels):
        graph = graph_of(duel)
        for one in field:
            policy = require_policy(one, graph)
            first, second = graph.first_wins(policy, None), 1 - graph.first_wins(None, policy)
            loss = max(round((1 - first - second) / 2, 12), 0.0) + 0.0
            rows.append((duel.live, duel.blank, duel.health, one.name, first, second, loss))
    columns = ["live", "blank", "health", "strategy", "as_first", "as_second", "exploitability"]
    return DataFrame(rows, columns=columns)


def plot_policies(
    strategies: Strategies = STRATEGIES,
    duel: Duel = EXPERIMENTS[0],
    *,
    health: int | None = None,
    opponent_health: int | None = None,
) -> Figure:
    """Plot whom each strategy shoots, by the shells left, at these healths (by default, full)."""
    from buckshot.tournament.figures import policies_figure

    graph = graph_of(read_duel(duel))
    read = settings.optional(settings.whole(1, duel.health))
    own = settings.named("health", read, health) or duel.health
    other = settings.named("opponent_health", read, opponent_health) or duel.health
    policies = {
        one.name: {
            (seen.live_shells, seen.blank_shells): float(chance)
            for seen, chance in zip(graph.game_states, require_policy(one, graph), strict=True)
            if (seen.health, seen.opponent_health) == (own, other)
        }
        for one in entrants(strategies)
    }
    return policies_figure(policies, duel, f"Whom to shoot at health {own} against {other}")


def _play(chunk: tuple[_Pairing, range, int]) -> int:
    pairing, span, seed = chunk
    digest = hashlib.sha256(ascii((seed, pairing.key, span.start)).encode("ascii")).digest()
    stream = int.from_bytes(digest[:8], "little")
    duel, first, second = pairing
    if first.policy is None or second.policy is None:
        return play_in_python(graph_of(duel), (first, second), len(span), stream)
    return graph_of(duel).simulate(first.policy, second.policy, len(span), stream)

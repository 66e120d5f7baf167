"""Matches played in Python: those with a `Stratagem`, and single ones recorded shot by shot."""

from __future__ import annotations

import contextlib
import random
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from buckshot.common import settings
from buckshot.common.jobs.chunks import stop_if_cancelled
from buckshot.common.reports import TextReport
from buckshot.common.usage import recorded
from buckshot.tournament.duel import EXPERIMENTS, Duel, GameState, Move, read_duel
from buckshot.tournament.graph import Graph, Policy, graph_of
from buckshot.tournament.kernels import AT_SELF, FINISHED, FIRST_WON, LIVE
from buckshot.tournament.strategies import Entrant, Strategy, entrant

read_seed = settings.whole(0, 10**18 - 1)

_global_generators = threading.RLock()


class Side(NamedTuple):
    entrant: Entrant
    policy: Policy | None


class Shot(NamedTuple):
    """One shot. `seat` is 0 for the first mover, and `state` is what it saw before firing."""

    seat: int
    state: GameState
    move: Move
    live: bool


@dataclass(frozen=True, repr=False)
class Match(TextReport):
    """One match, shot by shot. `winner` is 0 for the first mover."""

    duel: Duel
    names: tuple[str, str]
    seed: int
    shots: tuple[Shot, ...]
    winner: int

    def report(self) -> str:
        seats = [f"p{seat + 1} {name}" for seat, name in enumerate(self.names)]
        width = max(map(len, seats))
        lines = [f"{seats[0]} against {seats[1]}: {self.duel}, seed {self.seed}"]
        for number, (seat, state, move, live) in enumerate(self.shots):
            if number and state[:2] == (self.duel.live, self.duel.blank):
                lines.append("The gun is reloaded.")
            shell = "live" if live else "blank"
            lines.append(f"{seats[seat]:{width}}  {state}: shoots {move.value}, {shell}")
        return "\n".join([*lines, f"{seats[self.winner]} wins."])


@recorded
def play_match(
    first: Strategy, second: Strategy, duel: Duel = EXPERIMENTS[0], *, seed: int = 0
) -> Match:
    """Play one seeded match, and keep every shot."""
    graph, seed = graph_of(read_duel(duel)), settings.named("seed", read_seed, seed)
    one, other = entrant(first), entrant(second)
    shots: list[Shot] = []
    sides = [Side(each, each.policy(graph)) for each in (one, other)]
    wins = play_in_python(graph, sides, 1, seed, shots)
    return Match(duel, (one.name, other.name), seed, tuple(shots), 1 - wins)


def play_in_python(
    graph: Graph, sides: Sequence[Side], matches: int, seed: int, log: list[Shot] | None = None
) -> int:
    """Play matches, and return how many the first mover wins. Shots are appended to `log`."""
    draw = random.Random(f"table {seed}").random
    self_chances = graph.by_state(
        *(0.0 if policy is None else policy for _, policy in sides)
    ).tolist()
    successors, live_chances = graph.successors.tolist(), graph.live_chances.tolist()
    wins = 0
    with _seeded_globals(seed):
        for _ in range(matches):
            stop_if_cancelled()
            players = [one.new_player() if policy is None else None for one, policy in sides]
            state = graph.start
            while state >= FINISHED:
                seen, seat = graph.turn(state)
                if players[seat] is None:
                    at_self = draw() < self_chances[state]
                else:
                    at_self = sides[seat].entrant.shoots_itself(players[seat], seen)
                live = draw() < live_chances[state]
                if log is not None:
                    move = Move.SHOOT_SELF if at_self else Move.SHOOT_OPPO
                    log.append(Shot(seat, seen, move, live))
                state = successors[state][AT_SELF * at_self + LIVE * live]
            wins += state == FIRST_WON
    return wins


@contextlib.contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """Seed `random` and `numpy.random`, which a `Stratagem` may use, and restore them after."""
    with _global_generators:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        random.seed(f"players {seed}")
        np.random.seed(random.getrandbits(32))
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)

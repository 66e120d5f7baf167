"""The fitted and the classic model at the same real rounds: do their quotes come true?

The results are ordinary batch files in `data/batches/`, checked for staleness as a study is.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pandas import DataFrame

from buckshot.analysis.batches.calibration import Tenth
from buckshot.analysis.batches.lineups import Lineup, line_up
from buckshot.analysis.batches.results import Batch, Comparison
from buckshot.analysis.batches.running import play_batch
from buckshot.common.estimates import CONFIDENCE, z_score
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rules import Rules
from buckshot.play.players import SolverPlayer
from buckshot.studies.published import percent, points
from buckshot.studies.stored import differences, places, stale

MODELS = ("fitted", "classic")


@dataclass(frozen=True)
class StoredBatch:
    """One player's rounds under the game's rules, against the mode's usual opponent."""

    mode: str
    player: str
    rounds: int
    node_limit: int = PLAYER_LIMITS.node_limit
    seed: int = 1

    @property
    def name(self) -> str:
        return self.mode if self.player == "solver" else f"{self.mode}-{self.player}"

    @recorded
    def load(self, *, recompute: bool = False) -> Batch:
        """The user's own copy if it is current, or else the shipped one."""
        own, shipped = places("batches", self.name)
        command = (
            f"buckshot batch --mode {self.mode} --player {self.player} --reloads 0 "
            f"--rounds {self.rounds} --seed {self.seed} --node-limit {self.node_limit}"
        )
        if recompute:
            played = self.play(self.rounds, progress=self.name, resume=True)
            dataclasses.replace(played, command=command).save(own)
        faults = ["not stored"]
        for path in filter(Path.exists, (own, shipped)):
            stored = Batch.load(path)
            if not (faults := differences(_conditions_of(stored), self._conditions())):
                return stored
        raise stale(self.name, faults, f'{command} --out "{own}"')

    def play(self, rounds: int, progress: Progress = None, **job: Any) -> Batch:
        """The first `rounds` of it, afresh."""
        return play_batch(self._lineup(), rounds, self.seed, JobOptions(progress=progress, **job))

    def _lineup(self) -> Lineup:
        rules = Rules.game(self.mode)
        return line_up(rules, player=self.player, reloads=0, node_limit=self.node_limit)

    def _conditions(self) -> dict[str, Any]:
        lineup = self._lineup()
        solver = lineup.players[lineup.seat]
        assert isinstance(solver, SolverPlayer) and solver.horizon is not None
        return {
            "rules": lineup.rules.to_dict(),
            "fingerprint": lineup.rules.fingerprint,
            "horizon": solver.horizon.identity,
            "parameters": _parameters(self.rounds, self.node_limit, lineup.names),
            "seed": self.seed,
        }


def _conditions_of(stored: Batch) -> dict[str, Any]:
    return {
        "rules": stored.rules.to_dict(),
        "fingerprint": stored.rules.fingerprint,
        "horizon": stored.horizon,
        "parameters": _parameters(stored.rounds, stored.node_limit, stored.players),
        "seed": stored.seed,
    }


def _parameters(rounds: int, node_limit: int, players: tuple[str, ...]) -> dict[str, Any]:
    return {"rounds": rounds, "node_limit": node_limit, "players": players}


def _both(
    mode: str, rounds: int, node_limit: int = PLAYER_LIMITS.node_limit
) -> tuple[StoredBatch, StoredBatch]:
    fitted = StoredBatch(mode, "solver", rounds, node_limit)
    return fitted, dataclasses.replace(fitted, player="classic")


BATCHES = {
    "don": _both("don", 20_000),
    "story1": _both("story1", 10_000),
    "story2": _both("story2", 10_000),
    "story3": _both("story3", 10_000),
    "mp": _both("mp", 1_000, node_limit=200_000),
}


@recorded
def load(*, recompute: bool = False) -> dict[str, Comparison]:
    """By the mode's name: the fitted model's batch as `first`, and the classic's as `second`."""
    return {
        MODE_NAMES[mode]: Comparison(*(each.load(recompute=recompute) for each in pair))
        for mode, pair in BATCHES.items()
    }


def models(pair: Comparison) -> dict[str, Batch]:
    return dict(zip(MODELS, (pair.first, pair.second), strict=True))


def diagrams(pairs: Mapping[str, Comparison]) -> dict[str, dict[str, list[Tenth]]]:
    """Each model's tenths in each mode, for drawing."""
    return {
        mode: {model: tenths(played) for model, played in models(pair).items()}
        for mode, pair in pairs.items()
    }


def tenths(played: Batch) -> list[Tenth]:
    """With errors no smaller than a true quote would have over that many rounds.

    The bootstrap alone sees almost no error in a tenth whose few rounds all ended alike.
    """
    return [
        tenth._replace(error=max(tenth.error or 0, _binomial_error(tenth.quoted, tenth.rounds)))
        for tenth in played.calibration
    ]


def _binomial_error(chance: float, rounds: int) -> float:
    return math.sqrt(max(chance * (1 - chance), 0) / rounds)


def tenths_off(played: Batch) -> list[Tenth]:
    """Those further from their quote than luck explains, by Bonferroni's rule over the tenths."""
    judged = tenths(played)
    reach = z_score(1 - (1 - CONFIDENCE) / len(judged))
    return [tenth for tenth in judged if abs(tenth.gap) > reach * (tenth.error or 0) + 1e-9]


def mean_gap(played: Batch) -> float:
    """The expected calibration error: each tenth's distance from its quote, by its decisions."""
    return sum(abs(tenth.gap) * tenth.decisions for tenth in played.calibration) / played.searches


def opening_gap(played: Batch) -> float:
    """The share won, less the mean chance quoted at the first move."""
    assert played.mean_quoted is not None
    return played.win_rate - played.mean_quoted


def opening_holds(played: Batch) -> bool:
    return played.mean_quoted is not None and played.interval.covers(played.mean_quoted)


def openings(pairs: Mapping[str, Comparison]) -> DataFrame:
    """What each model quoted at its first move, and what it then won."""
    rows = {
        (mode, model): {
            "rounds": played.rounds,
            "quoted": f"{played.mean_quoted:.1%}",
            "won": percent(played.estimate),
            "consistent": opening_holds(played),
        }
        for mode, pair in pairs.items()
        for model, played in models(pair).items()
    }
    return DataFrame.from_dict(rows, orient="index")


def reliability(pairs: Mapping[str, Comparison]) -> DataFrame:
    """How far each model's quotes were from coming true, over all its decisions."""
    rows = {
        (mode, model): {
            "decisions": played.searches,
            "mean gap, points": round(100 * mean_gap(played), 1),
            "tenths": len(played.calibration),
            "tenths off": len(tenths_off(played)),
        }
        for mode, pair in pairs.items()
        for model, played in models(pair).items()
    }
    return DataFrame.from_dict(rows, orient="index")


def leads(pairs: Mapping[str, Comparison]) -> DataFrame:
    """What the fitted model wins beyond the classic one, on the same rounds."""
    rows = {
        mode: {
            "only fitted won": pair.only_first,
            "only classic won": pair.only_second,
            "lead": points(pair.difference),
            "clear": not pair.difference.interval.covers(0),
        }
        for mode, pair in pairs.items()
    }
    return DataFrame.from_dict(rows, orient="index")

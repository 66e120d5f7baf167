"""Notebook 6: the calibration of the fitted and the classic model, on the same rounds.

The results are batch files in `data/batches/`. They go stale in the same cases as a study does.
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
from buckshot.analysis.batches.lineups import line_up
from buckshot.analysis.batches.results import Batch, Comparison
from buckshot.analysis.batches.running import batch
from buckshot.common.estimates import CONFIDENCE, z_score
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.presets import MODE_NAMES
from buckshot.model.rules import Rules
from buckshot.play.players import SolverPlayer
from buckshot.studies.stored import differences, result_paths, stale_error
from buckshot.studies.wording import short_percent, unsigned_points


@dataclass(frozen=True)
class StoredBatch:
    """One player's rounds under the game's rules, against the dealer or the minimiser."""

    mode: str
    player: str
    rounds: int
    node_limit: int = PLAYER_LIMITS.node_limit
    seed: int = 1
    opponent: str = "dealer"

    @property
    def name(self) -> str:
        return f"{self.mode}-classic" if self.player == "classic" else self.mode

    @recorded
    def load(self, *, recompute: bool = False) -> Batch:
        """Return the user's copy if it is current, or else the shipped one."""
        own, shipped = result_paths("batches", self.name)
        command = (
            f"buckshot batch --mode {self.mode} --player {self.player} --opponent {self.opponent} "
            f"--reloads 0 --rounds {self.rounds} --seed {self.seed} --node-limit {self.node_limit}"
        )
        if recompute:
            played = self.play(self.rounds, progress=self.name, resume=True)
            dataclasses.replace(played, command=command).save(own)
        faults = ["not stored"]
        for path in filter(Path.exists, (own, shipped)):
            stored = Batch.load(path)
            if not (faults := self._differences(stored)):
                return stored
        raise stale_error(self.name, faults, f'{command} --out "{own}"')

    def play(self, rounds: int, progress: Progress = None, resume: bool = False) -> Batch:
        """Play the first `rounds` rounds, without storing them."""
        job: dict[str, Any] = {"seed": self.seed, "progress": progress, "resume": resume}
        return batch(rounds, **self._lineup_options(), **job)

    def _lineup_options(self) -> dict[str, Any]:
        players = {"player": self.player, "opponent": self.opponent}
        search = {"reloads": 0, "node_limit": self.node_limit}
        return {"rules": Rules.game(self.mode), **players, **search}

    def _differences(self, stored: Batch) -> list[str]:
        lineup = line_up(**self._lineup_options())
        solver = lineup.players[lineup.seat]
        assert isinstance(solver, SolverPlayer) and solver.horizon is not None
        return differences(
            _conditions(stored, stored.rules, stored.horizon, stored.players),
            _conditions(self, lineup.rules, solver.horizon.identity, lineup.names),
        )


def _conditions(
    job: Batch | StoredBatch, rules: Rules, horizon: str | None, players: tuple[str, ...]
) -> dict[str, Any]:
    return {
        "rules": rules.to_dict(),
        "fingerprint": rules.fingerprint,
        "horizon": horizon,
        "parameters": {"rounds": job.rounds, "node_limit": job.node_limit, "players": players},
        "seed": job.seed,
    }


# The fitted model's batch and the classic model's, for each mode.
BATCHES = {
    fitted.mode: (fitted, dataclasses.replace(fitted, player="classic"))
    for fitted in (
        StoredBatch("don", "solver", 20_000),
        StoredBatch("story1", "solver", 10_000),
        StoredBatch("story2", "solver", 10_000),
        StoredBatch("story3", "solver", 10_000),
        StoredBatch("mp", "minimiser", 1_000, node_limit=200_000, opponent="minimiser"),
    )
}


@recorded
def load(*, recompute: bool = False) -> dict[str, Comparison]:
    """Load each mode's batches. `first` is the fitted model's, and `second` the classic's."""
    return {
        MODE_NAMES[mode]: Comparison(*(each.load(recompute=recompute) for each in pair))
        for mode, pair in BATCHES.items()
    }


def models(pair: Comparison) -> dict[str, Batch]:
    return {"fitted": pair.first, "classic": pair.second}


def diagrams(pairs: Mapping[str, Comparison]) -> dict[str, dict[str, list[Tenth]]]:
    """Return each model's calibration in each mode, for `reliability_figure`."""
    return {
        mode: {model: tenths(played) for model, played in models(pair).items()}
        for mode, pair in pairs.items()
    }


def tenths(played: Batch) -> list[Tenth]:
    """Return the calibration, with each standard error raised to at least the binomial one.

    The bootstrap underestimates the error of a tenth whose few rounds all had the same result.
    """
    return [
        tenth._replace(error=max(tenth.error or 0, _binomial_error(tenth.quoted, tenth.rounds)))
        for tenth in played.calibration
    ]


def _binomial_error(chance: float, rounds: int) -> float:
    return math.sqrt(max(chance * (1 - chance), 0) / rounds)


def tenths_off(played: Batch) -> list[Tenth]:
    """Return the tenths that differ significantly from their quote, with Bonferroni correction."""
    judged = tenths(played)
    threshold = z_score(1 - (1 - CONFIDENCE) / len(judged))
    return [tenth for tenth in judged if abs(tenth.gap) > threshold * (tenth.error or 0) + 1e-9]


def opening_gap(played: Batch) -> float:
    """Return the win rate minus the mean chance quoted at the first move."""
    assert played.mean_quoted is not None
    return played.win_rate - played.mean_quoted


def opening_holds(played: Batch) -> bool:
    return played.mean_quoted is not None and played.interval.covers(played.mean_quoted)


def openings(pairs: Mapping[str, Comparison]) -> DataFrame:
    """Tabulate each model's mean quote at its first move, and its win rate."""
    rows = {
        (mode, model): {
            "rounds": played.rounds,
            "quoted": f"{played.mean_quoted:.1%}",
            "won": short_percent(played.estimate),
            "consistent": opening_holds(played),
        }
        for mode, pair in pairs.items()
        for model, played in models(pair).items()
    }
    return DataFrame.from_dict(rows, orient="index")


def reliability(pairs: Mapping[str, Comparison]) -> DataFrame:
    """Tabulate each model's calibration error over all its decisions."""
    rows = {
        (mode, model): {
            "decisions": played.searches,
            "mean gap, points": round(100 * (played.mean_gap or 0), 1),
            "tenths": len(played.calibration),
            "tenths off": len(tenths_off(played)),
        }
        for mode, pair in pairs.items()
        for model, played in models(pair).items()
    }
    return DataFrame.from_dict(rows, orient="index")


def leads(pairs: Mapping[str, Comparison]) -> DataFrame:
    """Tabulate the fitted model's lead over the classic one, on the same rounds."""
    rows = {
        mode: {
            "only fitted won": pair.only_first,
            "only classic won": pair.only_second,
            "lead": unsigned_points(pair.difference),
            "clear": not pair.difference.interval.covers(0),
        }
        for mode, pair in pairs.items()
    }
    return DataFrame.from_dict(rows, orient="index")

"""A tournament's result, with its tables and figures."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from buckshot.common import storage
from buckshot.common.errors import RulesError
from buckshot.common.estimates import Estimate, z_score
from buckshot.common.formatting import format_estimate
from buckshot.common.reports import TextReport
from buckshot.common.usage import recorded
from buckshot.tournament.cells import Cell
from buckshot.tournament.duel import Duel, read_duel
from buckshot.tournament.result_files import load_cells, save_cells
from buckshot.tournament.strategies import find_name

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Tournament(TextReport):
    """The results of every ordered pairing in every duel.

    Summaries use a cell's exact value where it has one, so only a `Stratagem` widens an interval.
    Where `duel` is optional, the default is the mean over all duels.
    """

    cells: tuple[Cell, ...]
    seed: int

    @functools.cached_property
    def strategies(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cell.first for cell in self.cells))

    @functools.cached_property
    def duels(self) -> tuple[Duel, ...]:
        return tuple(dict.fromkeys(duel for duel, _, _ in self._cells))

    def cell(self, first: str, second: str, duel: Duel | None = None) -> Cell:
        """Return one pairing's result. `duel` may be left out if only one was played."""
        duels = self._chosen(duel)
        if len(duels) > 1:
            raise RulesError(f"{len(duels)} duels were played: say which one")
        return self._cells[duels[0], self._name(first), self._name(second)]

    def score(self, name: str, against: str | None = None, duel: Duel | None = None) -> Estimate:
        """Return the win probability over both seats, against one rival or a random other one."""
        name = self._name(name)
        others = [other for other in self.strategies if other != name] or [name]
        rivals = others if against is None else [self._name(against)]
        if rivals == [name]:
            return Estimate(0.5, 0.5, 0.5)
        meetings = [(each, rival) for each in self._chosen(duel) for rival in rivals]
        leading = [self._cells[each, name, rival] for each, rival in meetings]
        following = [self._cells[each, rival, name] for each, rival in meetings]
        value = fmean([cell.chance for cell in leading] + [1 - cell.chance for cell in following])
        error = math.sqrt(sum(map(_variance, leading + following))) / (2 * len(meetings))
        return Estimate(value, value - z_score() * error, value + z_score() * error).as_chance()

    def to_frame(self) -> DataFrame:
        """Return a row per cell. `low` and `high` are Wilson's 95% interval for `win_rate`."""
        from pandas import DataFrame

        frame = DataFrame([cell.to_dict() for cell in self.cells])
        return frame.astype({"exact": float, "win_rate": float})

    def ranking(self, duel: Duel | None = None) -> DataFrame:
        from pandas import DataFrame

        rows = [(name, *score) for name, score in self._ranked(duel)]
        return DataFrame(rows, columns=["strategy", "score", "low", "high"])

    def first_mover_edge(self) -> DataFrame:
        """Return the first mover's win probability minus 0.5, for each strategy against itself."""
        from pandas import DataFrame

        mirrors = (cell for cell in self.cells if cell.first == cell.second)
        rows = [(c.live, c.blank, c.health, c.first, c.chance - 0.5) for c in mirrors]
        return DataFrame(rows, columns=["live", "blank", "health", "strategy", "edge"])

    def plot(self, duel: Duel | None = None) -> Figure:
        """Plot the heatmap of pairings, best strategy first."""
        from buckshot.tournament.figures import pairings_figure

        names, duels = [name for name, _ in self._ranked(duel)], self._chosen(duel)
        chances = [
            [fmean(self._cells[each, first, second].chance for each in duels) for second in names]
            for first in names
        ]
        return pairings_figure(names, chances, f"First mover's win chance: {self._scope(duel)}")

    def plot_ranking(self, duel: Duel | None = None) -> Figure:
        from buckshot.draw.figures import estimates_figure

        title = f"Ranking: {self._scope(duel)}"
        return estimates_figure(
            self._ranked(duel), title, "Win chance against the rest, both seats"
        )

    def plot_strategy(self, name: str, duel: Duel | None = None) -> Figure:
        """Plot one strategy against each opponent, moving first and moving second."""
        from buckshot.tournament.figures import bars_figure

        name, duels = self._name(name), self._chosen(duel)
        rivals = [rival for rival, _ in self._ranked(duel)]
        first = [fmean(self._cells[d, name, rival].chance for d in duels) for rival in rivals]
        second = [1 - fmean(self._cells[d, rival, name].chance for d in duels) for rival in rivals]
        series = {"moving first": first, "moving second": second}
        return bars_figure(rivals, series, f"{name} against the field: {self._scope(duel)}")

    def plot_comparison(self, one: str, other: str) -> Figure:
        """Plot two strategies' scores against all the others, in each duel."""
        from buckshot.tournament.figures import bars_figure

        one, other = self._name(one), self._name(other)
        series = {n: [self.score(n, duel=d).value for d in self.duels] for n in (one, other)}
        labels = [f"{duel.live}L{duel.blank}B, health {duel.health}" for duel in self.duels]
        return bars_figure(labels, series, f"{one} and {other} against the rest, both seats")

    def plot_sweep(self, first: str | None = None, second: str | None = None) -> Figure:
        """Plot one pairing by load and health: by default, the first strategy against itself."""
        from buckshot.tournament.figures import sweep_figure

        first = self._name(first or self.strategies[0])
        second = self._name(second or first)
        chances = {duel: self._cells[duel, first, second].chance for duel in self.duels}
        return sweep_figure(chances, f"First mover's win chance: {first} against {second}")

    def save(self, path: storage.PathLike) -> None:
        """Write CSV if the name ends in `.csv`, and otherwise JSON."""
        save_cells(path, self.cells, self.seed)

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> Tournament:
        return cls(*load_cells(path))

    def report(self) -> str:
        width = max(map(len, [*self.strategies, "health"]))

        def line(label: str, entries: Sequence[str]) -> str:
            # With one duel, the overall column would only repeat it.
            shown = entries if len(self.duels) > 1 else entries[:1]
            return f"{label:{width}}" + "".join(f"{entry:>8}" for entry in shown)

        lines = [
            "Win chance against the rest of the field, over both seats",
            "",
            line("load", [*(f"{duel.live}L{duel.blank}B" for duel in self.duels), "all"]),
            line("health", [str(duel.health) for duel in self.duels]),
        ]
        for name, overall in self._ranked(None):
            scores = [*(self.score(name, duel=duel) for duel in self.duels), overall]
            margin = format_estimate(overall, " +/- {margin}%", 2) * (overall.low < overall.high)
            lines.append(line(name, [f"{score.value:.2%}" for score in scores]) + margin)
        return "\n".join([*lines, "", *self._method()])

    def _method(self) -> list[str]:
        matches = sum(cell.trials for cell in self.cells)
        if not matches:
            return ["Every figure is exact, and nothing was simulated."]
        lines = [f"{matches:,} matches in {len(self.cells):,} pairings, seed {self.seed}."]
        covered = [c.interval.covers(c.exact) for c in self.cells if c.exact is not None]
        if covered:
            lines.append(
                f"The table uses the exact values of {len(covered):,} pairings; "
                f"{fmean(covered):.1%} of their simulated 95% intervals hold that value."
            )
        if len(covered) < len(self.cells):
            lines.append("A Stratagem is only simulated, and +/- is the 95% margin that it adds.")
        return lines

    @functools.cached_property
    def _cells(self) -> dict[tuple[Duel, str, str], Cell]:
        return {(cell.duel, cell.first, cell.second): cell for cell in self.cells}

    def _name(self, name: str) -> str:
        return find_name(name, self.strategies)

    def _chosen(self, duel: Duel | None) -> tuple[Duel, ...]:
        if duel is not None and read_duel(duel) not in self.duels:
            raise RulesError(f"this tournament did not play {duel}")
        return self.duels if duel is None else (duel,)

    def _scope(self, duel: Duel | None) -> str:
        duels = self._chosen(duel)
        return str(duels[0]) if len(duels) == 1 else f"mean of {len(duels)} experiments"

    def _ranked(self, duel: Duel | None) -> list[tuple[str, Estimate]]:
        scores = [(name, self.score(name, duel=duel)) for name in self.strategies]
        # Rounded, so that strategies that play alike keep their order on every machine.
        return sorted(scores, key=lambda row: -round(row[1].value, 12))


def _variance(cell: Cell) -> float:
    if cell.exact is not None:
        return 0.0
    # Add two wins and two losses (Agresti and Coull), so that winning every match has variance.
    share = (cell.first_wins + 2) / (cell.trials + 4)
    return share * (1 - share) / (cell.trials + 4)

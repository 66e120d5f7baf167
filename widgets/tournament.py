"""The strategy tournament, played again whenever a slider moves."""

from __future__ import annotations

import functools
from html import escape
from typing import TYPE_CHECKING, Any

import ipywidgets

from buckshot import BuckshotError
from buckshot.common.usage import recorded
from buckshot.draw.markup import div, tag
from buckshot.draw.theme import standalone
from buckshot.widgets.chart import Chart
from buckshot.widgets.forms import fault_list
from buckshot.widgets.surface import Surface

if TYPE_CHECKING:
    from buckshot import tournament
    from buckshot.tournament.strategies import Strategies


class Tournament(ipywidgets.VBox):  # type: ignore[misc]
    """Sliders for `live`, `blank` and `health`, above the pairings and the ranking.

    `result` is the tournament on show. `strategies` is as for `tournament.run`.
    """

    @recorded
    def __init__(
        self,
        strategies: Strategies | None = None,
        duel: tournament.Duel | None = None,
        *,
        trials: int = 10_000,
        seed: int = 0,
    ) -> None:
        # Imported here, so that the other widgets do not wait for it.
        from buckshot.tournament import STRATEGIES, Duel, run
        from buckshot.tournament.duel import LIMITS
        from buckshot.tournament.strategies import entrants

        chosen = entrants(STRATEGIES if strategies is None else strategies)
        field = {one.name: "optimal" if one.source is None else one.source for one in chosen}
        self._play = functools.partial(run, field, trials=trials, seed=seed, progress=None)
        self.result: tournament.Tournament = self._play(duel or Duel())
        self.live, self.blank, self.health = sliders = [
            ipywidgets.IntSlider(
                getattr(self.result.duels[0], name),
                *limits,
                description=name.capitalize(),
                continuous_update=False,
            )
            for name, limits in LIMITS.items()
        ]
        self._chart = Chart("bs-tournament-chart")
        self._summary = Surface(lambda *_: None, "bs-tournament-summary")
        row = ipywidgets.HBox(sliders, layout={"flex_flow": "row wrap"})
        super().__init__([row, self._chart, self._summary])
        self.add_class("bs-widget")
        for slider in sliders:
            slider.observe(self._replay, "value")
        self._show()

    def _replay(self, _change: object) -> None:
        from buckshot.tournament import Duel

        duel = Duel(live=self.live.value, blank=self.blank.value, health=self.health.value)
        self._summary.markup = div("bs-note", f"Playing {duel}\N{HORIZONTAL ELLIPSIS}")
        try:
            self.result = self._play(duel)
        except BuckshotError as error:
            self._chart.figure, self._summary.markup = None, fault_list(error.faults)
        else:
            self._show()

    def _show(self) -> None:
        self._chart.figure = self.result.plot().to_plotly_json()
        self._summary.markup = self._report()

    def _report(self) -> str:
        return tag("pre", "", escape(self.result.report()), style="white-space: pre-wrap")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        note = div("bs-note", "Run this notebook to get sliders for the load and the health.")
        static = {
            "text/plain": self.result.report(),
            "text/html": standalone(note + self._report()),
        }
        return {**super()._repr_mimebundle_(**options), **static}

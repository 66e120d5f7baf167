"""The strategy tournament, played again whenever a slider moves."""

from __future__ import annotations

import functools
from html import escape
from typing import Any

import ipywidgets

from buckshot import BuckshotError, tournament
from buckshot.common.usage import recorded
from buckshot.draw.forms import error_list
from buckshot.draw.markup import div, tag
from buckshot.draw.theme import standalone
from buckshot.tournament import STRATEGIES, Duel
from buckshot.tournament.duel import LIMITS
from buckshot.tournament.strategies import Strategies, entrants
from buckshot.views.base.view import View, chart, region
from buckshot.widgets.host import ViewWidget


class _Results(View):
    """The chart and the text below the sliders."""

    figure: dict[str, Any] | None = None
    summary = ""

    def show(self, figure: dict[str, Any] | None, summary: str) -> None:
        with self.runner.updating():
            self.figure, self.summary = figure, summary

    def markup(self) -> str:
        summary = region("bs-tournament-summary", self.summary)
        return chart("bs-tournament-chart", self.figure) + summary


class Tournament(ipywidgets.VBox):  # type: ignore[misc]
    """Sliders for `live`, `blank` and `health`, above the pairings and the ranking.

    `result` is the tournament that is shown. `strategies` is as for `tournament.run`.
    """

    @recorded
    def __init__(
        self,
        strategies: Strategies | None = None,
        duel: Duel | None = None,
        *,
        trials: int = 10_000,
        seed: int = 0,
    ) -> None:
        chosen = entrants(STRATEGIES if strategies is None else strategies)
        by_name = {one.name: "optimal" if one.source is None else one.source for one in chosen}
        self._play = functools.partial(tournament.run, by_name, trials=trials, seed=seed)
        self.result = self._play(duel or Duel(), progress=None)
        self.live, self.blank, self.health = sliders = [
            ipywidgets.IntSlider(
                getattr(self.result.duels[0], name),
                *limits,
                description=name.capitalize(),
                continuous_update=False,
            )
            for name, limits in LIMITS.items()
        ]
        results = ViewWidget(_Results)
        self._view = results.view
        super().__init__([ipywidgets.HBox(sliders, layout={"flex_flow": "row wrap"}), results])
        self.add_class("bs-widget")
        for slider in sliders:
            slider.observe(self._play_again, "value")
        self._view.show(self.result.plot().to_plotly_json(), self._report())

    def _play_again(self, _change: object) -> None:
        duel = Duel(live=self.live.value, blank=self.blank.value, health=self.health.value)
        self._view.show(self._view.figure, div("bs-note", f"Playing {duel}…"))
        try:
            self.result = self._play(duel, progress=None)
        except BuckshotError as error:
            self._view.show(None, error_list(error.faults))
        else:
            self._view.show(self.result.plot().to_plotly_json(), self._report())

    def _report(self) -> str:
        return tag("pre", "", escape(self.result.report()), style="white-space: pre-wrap")

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        note = div("bs-note", "Run this notebook to get sliders for the load and the health.")
        static = {
            "text/plain": self.result.report(),
            "text/html": standalone(note + self._report()),
        }
        return {**super()._repr_mimebundle_(**options), **static}

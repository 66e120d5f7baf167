"""The button that fits a horizon when none matches the rules, and its progress."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from buckshot.analysis.fitting.running import fit_in_slices, plan_for
from buckshot.common.errors import BuckshotError
from buckshot.common.jobs.options import JobOptions
from buckshot.draw import forms
from buckshot.draw.forms import Action
from buckshot.draw.markup import div, text
from buckshot.knowledge.request import Request
from buckshot.model.limits import IN_BROWSER
from buckshot.solver.horizon_store import lacks_fit
from buckshot.views.base.tasks import Runner, compute_with_progress
from buckshot.views.base.view import View, region

_OFFER = "No horizon is fitted to these rules. A refit takes a minute or a few."


class RefitView(View):
    """Runs a quick fit in the background, and calls `on_fitted` once searches can use it.

    Its buttons send `("refit", ...)`, and the enclosing view passes the rest to `handle`.
    """

    def __init__(self, runner: Runner, on_fitted: Callable[[], None]) -> None:
        super().__init__(runner)
        self._on_fitted = on_fitted
        self._unfitted: Request | None = None
        self._fitting = self.task_slot()

    def offer(self, request: Request) -> None:
        """Show the button if this request would fall back on another horizon."""
        try:
            needed = lacks_fit(request.rules, request.opponent_model, len(request.position.seats))
            # The web page has neither the kernel nor the fast numpy that a network learns with.
            needed = needed and not (IN_BROWSER and request.has_rivals)
        except BuckshotError:
            needed = False
        self._unfitted, self.errors = request if needed else None, ()

    def handle(self, name: str, *values: Any) -> None:
        if name == "stop":
            self._fitting.cancel()
        elif self._unfitted and not self._fitting.busy:
            self.errors = ()
            self._fitting.start(self._fit(self._unfitted))

    def show_error(self, error: Exception) -> None:
        self.errors = (f"The refit failed: {error}",)

    def markup(self) -> str:
        row = ""
        if self._fitting.busy:
            stop = Action("Stop the refit", ("refit", "stop"))
            row = forms.progress_row("Refitting", *self._fitting.progress, stop)
        elif self._unfitted:
            start = Action("Refit the horizon", ("refit", "start"))
            button = forms.push_button(start, "Refit", enabled=True)
            row = div("bs-row", button, text("bs-note", _OFFER))
        return region("bs-editor-refit", row, forms.error_list(self.errors))

    async def _fit(self, request: Request) -> None:
        rules, opponent, seats = request.rules, request.opponent_model, len(request.position.seats)
        plan = plan_for(opponent, quick=True)
        await compute_with_progress(
            lambda report: fit_in_slices(rules, opponent, seats, plan, JobOptions(progress=report))
        )
        self._on_fitted()

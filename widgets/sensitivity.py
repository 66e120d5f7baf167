"""The sensitivity panel as a widget that follows an editor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import buckshot as bs
from buckshot.analysis.batches.lineups import read_job
from buckshot.common.usage import recorded
from buckshot.views.sensitivity import SensitivityView
from buckshot.widgets.editor import Editor
from buckshot.widgets.host import ViewWidget


class Sensitivity(ViewWidget[SensitivityView]):
    """Shows how rules change the win chance of what `editor` shows. Any edit clears the result.

    Args:
        changes: What to try, as for `sensitivity`. By default the eight settings and the assumed
            rules.
        rounds: For each variant, where the position has to be played out.
    """

    @recorded
    def __init__(
        self,
        editor: Editor,
        changes: Mapping[str, Any] | None = None,
        *,
        rounds: int = 400,
        seed: int = 0,
    ) -> None:
        if not isinstance(editor, Editor):
            raise bs.BuckshotError(f"editor: expected an Editor, not {editor!r}")
        if changes is not None and not (isinstance(changes, Mapping) and changes):
            raise bs.RulesError(f"changes are settings with values to try, not {changes!r}")
        rounds, seed = read_job(rounds, seed)
        request, self._editor = editor.view.request, editor
        super().__init__(SensitivityView, request, changes, rounds=rounds, seed=seed)
        editor.on_change(self._follow)

    @property
    @recorded
    def result(self) -> bs.Sensitivity | None:
        """The answer, or None if none was asked for. It waits, and raises what the call would."""
        return self.view.wait()

    def start(self) -> None:
        """Start the work, as the button does."""
        self.view.receive("start")

    def stop(self) -> None:
        """Cancel any work, and clear the result."""
        self.view.receive("stop")

    def close(self) -> None:
        # ipywidgets also closes a widget whose arguments were refused, which has no editor.
        if editor := getattr(self, "_editor", None):
            editor.on_change(self._follow, remove=True)
        super().close()

    def __repr__(self) -> str:
        return f"Sensitivity({self._editor!r})"

    def _follow(self, editor: Editor) -> None:
        with self.view.runner.updating():
            self.view.set_request(editor.view.request)

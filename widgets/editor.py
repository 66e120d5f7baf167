"""The position editor as a widget, whose position and rules are traits."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

import buckshot as bs
from buckshot.common.settings import named
from buckshot.common.usage import record, recorded
from buckshot.draw.advice import advice_html
from buckshot.draw.forms import error_list
from buckshot.draw.markup import div
from buckshot.knowledge.request import Request
from buckshot.model.opponents import read_opponent
from buckshot.model.rules import read_reloads, read_rules
from buckshot.publish.kernel import PUBLISHING
from buckshot.views.editor.view import OPENING, EditorView
from buckshot.widgets.clicks import SavedEdits
from buckshot.widgets.host import ViewWidget


class _Parsed(traitlets.TraitType[Any, Any]):
    """A trait that stores what `parse` returns for a value, and lets its errors through."""

    def __init__(self, parse: Callable[[Any], Any], about: str) -> None:
        super().__init__(help=about)
        self._parse = parse

    def validate(self, _owner: object, value: Any) -> Any:
        return self._parse(value)


def _given_rules(rules: object) -> bs.Rules:
    if rules is None:
        raise bs.RulesError("rules come from Rules.game() or Rules.classic(), not None")
    return read_rules(rules)


class Editor(ViewWidget[EditorView]):
    """Click or type a position, and see its moves ranked. The arguments are `advise`'s.

    `position` and `rules` are traits: they can be set, observed and linked. `advice` is the answer
    for what is shown, and `on_change` also reports changes to the other settings.
    """

    host_scripts = (*ViewWidget.host_scripts, "clicks.js")

    position = _Parsed(bs.Position.parse, "The last valid position. Notation is parsed.")
    rules = _Parsed(_given_rules, "The rules in force.")
    _cell_edits = traitlets.Dict().tag(sync=True)

    @recorded
    def __init__(
        self,
        position: bs.Position | str = OPENING,
        rules: bs.Rules | None = None,
        *,
        opponent: str | None = None,
        seat: bs.Seat | str = "p1",
        reloads: int | None = None,
    ) -> None:
        request = Request(
            bs.Position.parse(position),
            read_rules(rules),
            None if opponent is None else named("opponent", read_opponent, opponent),
            bs.Seat.parse(seat),
            None if reloads is None else named("reloads", read_reloads, reloads),
        )
        self._saved = SavedEdits(request)
        self._callbacks = ipywidgets.CallbackDispatcher()
        self._notified = self._saved.restored or request
        super().__init__(EditorView, self._notified)
        self._cell_edits = self._saved.cell_edits(request)
        self._update_traits()

    @property
    @recorded
    def advice(self) -> bs.Advice:
        """The answer for what is shown. It waits for the search, and raises what `advise` would."""
        return self.view.ranking.wait()

    @property
    def code(self) -> str:
        """Python that gives the same advice without the editor."""
        return self.view.code

    @property
    def explanation(self) -> bs.Explanation | None:
        """The explanation that is open, if one is. It waits for the search."""
        return self.view.explanation.wait()

    def on_change(self, callback: Callable[[Editor], object], *, remove: bool = False) -> None:
        """Call `callback(editor)` whenever the position or a setting changes, or stop doing so."""
        if not callable(callback):
            raise bs.BuckshotError(f"on_change takes a function of the editor, not {callback!r}")
        self._callbacks.register_callback(callback, remove=remove)

    def __repr__(self) -> str:
        return f'Editor("{self.position}", {self.rules!r})'

    def _still(self) -> str:
        if restored := self._saved.restored:
            # The clicks came after anything that the code set before it showed the editor.
            self._saved.restored = None
            with self.view.runner.updating():
                self.view.show(restored)
            self._update_traits()
        table = super()._still()
        if not os.environ.get(PUBLISHING):
            # The ranking may not be ready, and showing an editor must not wait for it.
            return table
        try:
            return div("editor", table, advice_html(self.advice))
        except bs.BuckshotError as error:
            return div("editor", table, error_list(error.faults))

    def _handle(self, aimed_at: int, message: list[Any]) -> None:
        before = self.view.request
        super()._handle(aimed_at, message)
        if self.view.request != before:
            try:
                self._update_traits()
            finally:
                self._cell_edits = self._saved.cell_edits(self.view.request)

    # Observers and callbacks may wait for a search. So the methods below are called outside the
    # runner's lock, by the thread that made the change and never by a task.

    def _update_traits(self) -> None:
        request = self.view.request
        with self.hold_trait_notifications():
            self.position, self.rules = request.position, request.rules
        self._run_callbacks()

    @traitlets.observe("position", "rules")
    def _update_view(self, _change: object) -> None:
        """Pass the traits on to the view. It runs before any observer that a user adds."""
        record(rules=self.rules)
        with self.view.runner.updating():
            if self.rules != self.view.request.rules:
                self.view.set_rules(self.rules)
            self.view.edit(position=self.position)
        self._run_callbacks()

    def _run_callbacks(self) -> None:
        if self.view.request != self._notified:
            self._notified = self.view.request
            self._callbacks(self)

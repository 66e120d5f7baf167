"""The position editor as a widget, whose position and rules are traits."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar

import ipywidgets
import traitlets

import buckshot as bs
from buckshot.common.usage import record, recorded
from buckshot.draw.advice import advice_html
from buckshot.draw.forms import error_list
from buckshot.draw.markup import div
from buckshot.knowledge.links import write_link
from buckshot.knowledge.request import parse_request
from buckshot.model.rules import read_rules
from buckshot.publish.kernel import PUBLISHING
from buckshot.publish.live import live_editor
from buckshot.views.editor.view import OPENING, EditorView
from buckshot.widgets.clicks import SavedEdits
from buckshot.widgets.host import ViewWidget

T = TypeVar("T")

# What the public functions call the position that they start from.
_POSITION_PARAMETERS = ("position", "positions", "start")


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
    for what is shown, `ask` puts it to any other function, and `on_change` also reports changes to
    the other settings. In JupyterLab, the cell keeps what was clicked until Reset is pressed.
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
        request = parse_request(position, rules, opponent, seat, reloads)
        self._saved = SavedEdits(request)
        self._callbacks = ipywidgets.CallbackDispatcher()
        self._notified = self._saved.restored or request
        super().__init__(EditorView, request)
        with self.view.runner.updating():
            self.view.set_request(self._notified)
            if self._saved.error:
                self.view.show_error(self._saved.error)
        if not self._saved.error:  # Clicks that cannot be read stay until there are new ones.
            self._cell_edits = self._saved.cell_edits(self._notified)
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
    def link(self) -> str:
        """A link to what is shown, as `buckshot.link` writes it."""
        return write_link(self.view.request)

    @property
    def explanation(self) -> bs.Explanation | None:
        """The explanation that is open, if one is. It waits for the search."""
        return self.view.explanation.wait()

    def ask(self, function: Callable[..., T], /, *args: Any, **options: Any) -> T:
        """Call `function` with the position, rules, opponent, seat and reloads that are shown.

        For example, `editor.ask(bs.explain, "shoot p2")` or `editor.ask(bs.rollout, rounds=200)`.
        `args` fill the function's other parameters, and `options` may also override what is shown.
        """
        request = self.view.request
        parameters = inspect.signature(function).parameters if callable(function) else ()
        position = next((name for name in _POSITION_PARAMETERS if name in parameters), "position")
        shown = {
            position: request.position,
            "rules": request.rules,
            "opponent": request.opponent,
            "seat": request.seat,
            "reloads": request.reloads,
        }
        if missing := [name for name in shown if name not in parameters]:
            raise bs.BuckshotError(
                "ask needs a function such as advise, explain, rollout, sensitivity or batch. "
                f"{getattr(function, '__name__', repr(function))} takes no {', '.join(missing)}"
            )
        others = [name for name in parameters if name not in shown]
        return function(**dict(zip(others[: len(args)], args, strict=True)), **shown | options)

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
                self.view.set_request(restored)
            self._update_traits()
        table = super()._still()
        if not (publishing := os.environ.get(PUBLISHING)):
            # The ranking may not be ready, and showing an editor must not wait for it.
            return table
        try:
            still = div("editor", table, advice_html(self.advice))
        except bs.BuckshotError as error:
            still = div("editor", table, error_list(error.faults))
        return live_editor(still, self.view.request) if publishing == "live" else still

    def _handle(self, aimed_at: int, message: list[Any]) -> None:
        before, self._saved.restored = self.view.request, None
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

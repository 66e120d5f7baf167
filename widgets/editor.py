"""The position editor: a drawn table, its line of notation, and the ranked moves."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import ipywidgets

import buckshot as bs
from buckshot.common.settings import named
from buckshot.common.usage import recorded
from buckshot.draw.advice import advice_html
from buckshot.draw.controls import Action
from buckshot.draw.markup import div, tag
from buckshot.draw.table import table_html, table_markup
from buckshot.knowledge.request import Request
from buckshot.model import edits
from buckshot.model.opponents import read_opponent
from buckshot.model.rules import read_reloads
from buckshot.publish.kernel import PUBLISHING
from buckshot.widgets import forms
from buckshot.widgets.clicks import Keeper
from buckshot.widgets.explain import ExplainPanel
from buckshot.widgets.query import code_of, roles_of
from buckshot.widgets.ranking import Ranking
from buckshot.widgets.refit import Refit
from buckshot.widgets.settings import settings_markup
from buckshot.widgets.surface import Surface
from buckshot.widgets.table_controls import TableControls

OPENING = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
UNDO_STEPS = 200


class _Refusal(NamedTuple):
    """The last message from the browser, if it was refused, and why."""

    message: tuple[Any, ...] = ()
    faults: tuple[str, ...] = ()


class Editor(ipywidgets.Box):  # type: ignore[misc]
    """Click or type a position, and see its moves ranked. The arguments are `advise`'s.

    `position` and `rules` can be read and set. `advice` is the answer for what is shown, and
    `on_change` lets other code follow the edits.
    """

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
        self._query = Request(
            bs.Position.parse(position),
            bs.Rules.game() if rules is None else _checked(rules),
            None if opponent is None else named("opponent", read_opponent, opponent),
            bs.Seat.parse(seat),
            None if reloads is None else named("reloads", read_reloads, reloads),
        )
        self._followers = ipywidgets.CallbackDispatcher()
        self._keeper = Keeper(self._query)
        self._query = self._keeper.restored or self._query
        # Kept apart from the rules, since a change can coincide with one preset and not the next.
        self._rule_changes = self.rules.changes()
        self._history: deque[tuple[Request, dict[str, Any]]] = deque(maxlen=UNDO_STEPS)
        self._line = self._surface(self._on_line, "bs-editor-line")
        self._table = self._surface(self._on_table, "bs-editor-table")
        self._settings = self._surface(self._on_setting, "bs-editor-settings")
        self._ranking = Ranking(lambda move: self._explained.show(self._query, move))
        self._explained = ExplainPanel(self._load)
        self._refit = Refit(lambda: self._show(self._query))
        parts = [self._line, self._table, self._ranking, self._explained, self._settings]
        super().__init__([*parts, self._refit.surface, self._keeper])
        self.add_class("bs-editor")
        self._show(self._query)

    @property
    def position(self) -> bs.Position:
        """The last good position."""
        return self._query.position

    @position.setter
    def position(self, position: bs.Position | str) -> None:
        self._change(position=bs.Position.parse(position))

    @property
    def rules(self) -> bs.Rules:
        return self._query.rules

    @rules.setter
    @recorded
    def rules(self, rules: bs.Rules) -> None:
        self._change(rules=_checked(rules))
        self._rule_changes = rules.changes()

    @property
    def query(self) -> Request:
        """All that is asked of the solver, for widgets that follow this one."""
        return self._query

    @property
    @recorded
    def advice(self) -> bs.Advice:
        """The answer for what is shown. It waits for the search, and raises what `advise` would."""
        return self._ranking.wait()

    @property
    def code(self) -> str:
        """Python that gives the same advice without the editor."""
        return code_of(self._query)

    @property
    def explanation(self) -> bs.Explanation | None:
        """The explanation that is open, if one is. It waits for the search."""
        return self._explained.wait()

    def on_change(self, callback: Callable[[Editor], object], *, remove: bool = False) -> None:
        """Call `callback(editor)` whenever the position or a setting changes, or stop doing so."""
        if not callable(callback):
            raise bs.BuckshotError(f"on_change takes a function of the editor, not {callback!r}")
        self._followers.register_callback(callback, remove=remove)

    def close(self) -> None:
        # An editor whose arguments were refused is closed too, and has no parts.
        if self.children:
            self._refit.stop()
        for child in self.children:
            child.close()
        super().close()

    def __repr__(self) -> str:
        return f'Editor("{self.position}", {self.rules!r})'

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if self._keeper.restored:
            # The clicks came after anything that the code set before it showed the editor.
            if self._query != self._keeper.restored:
                self._show(self._keeper.restored)
            self._keeper.restored = None
        live = super()._repr_mimebundle_(**options)
        return {**live, "text/plain": repr(self), "text/html": self._still()}

    def _still(self) -> str:
        table = table_html(self.position, self.rules, roles=roles_of(self._query))
        if not os.environ.get(PUBLISHING):
            # The ranking may not be ready, and showing an editor must not wait for it.
            return table
        try:
            ranking = advice_html(self.advice)
        except bs.BuckshotError as error:
            ranking = forms.fault_list(error.faults)
        return div("editor", table, ranking)

    def _surface(self, handler: Callable[..., None], css_class: str) -> Surface:
        def on_message(*message: Any) -> None:
            try:
                handler(*message)
                self._keeper.keep(self._query)
            except bs.BuckshotError as error:
                self._draw(surface, _Refusal(message, error.faults))

        surface = Surface(on_message, css_class)
        return surface

    def _on_line(self, name: str, line: str = "") -> None:
        if name == "line":
            self.position = line
        elif self._history:
            query, self._rule_changes = self._history.pop()
            self._show(query)

    def _on_table(self, *message: Any) -> None:
        self.position = TableControls(self._query).edited(*message)

    def _on_setting(self, name: str, *values: Any) -> None:
        value = values[-1]
        match name:
            case "preset" | "mode":
                start = {"preset": self.rules.preset, "mode": self.rules.mode, name: value}
                self._change(rules=bs.Rules.from_dict(start | self._rule_changes))
            case "rule":
                self._set_rule(values[0], value.strip() if isinstance(value, str) else value)
            case "seats":
                seat = self._query.seat if self._query.seat < int(value) else bs.Seat.P1
                self._change(position=edits.set_seat_count(self.position, int(value)), seat=seat)
            case "seat":
                self._change(seat=bs.Seat.parse(value))
            case "opponent":
                self._change(opponent=value or None)
            case "reloads":
                self._change(reloads=int(value) if value else None)

    def _set_rule(self, name: str, value: Any) -> None:
        self._change(rules=self.rules.replace(**{name: value}))
        others = {rule: kept for rule, kept in self._rule_changes.items() if rule != name}
        self._rule_changes = others | self.rules.changes()

    def _change(self, **changes: Any) -> None:
        query = replace(self._query, **changes)
        if query == self._query:
            self._draw()
        else:
            self._history.append((self._query, self._rule_changes))
            self._show(query)

    def _load(self, position: bs.Position) -> None:
        """Show a node of the explanation, which stays open."""
        if position != self.position:
            self._history.append((self._query, self._rule_changes))
            self._ask(replace(self._query, position=position))
            self._keeper.keep(self._query)

    def _show(self, query: Request) -> None:
        self._explained.clear()
        self._ask(query)

    def _ask(self, query: Request) -> None:
        has_changed, self._query = query != self._query, query
        # The ranking goes first, so that the old answer is never seen beside the new table.
        self._ranking.ask(query)
        self._refit.show(query)
        self._draw()
        if has_changed:
            self._followers(self)

    def _draw(self, refuser: Surface | None = None, refusal: _Refusal | None = None) -> None:
        """Redraw everything, with a refusal's faults under the controls that it came from."""
        drawers = (
            (self._line, self._line_markup),
            (self._table, self._table_markup),
            (self._settings, self._settings_markup),
        )
        for surface, drawer in drawers:
            message, faults = refusal if refusal and surface is refuser else _Refusal()
            surface.markup = drawer(message) + forms.fault_list(faults)

    def _line_markup(self, refused: tuple[Any, ...]) -> str:
        line = refused[-1] if refused else str(self.position)
        return div(
            "bs-row bs-line",
            forms.text_box(("line",), line, "Position notation", invalid=bool(refused)),
            forms.push_button(Action("Undo", ("undo",)), "Undo", enabled=bool(self._history)),
            tag("button", "bs-button", "Copy as code", type="button", data_copy=self.code),
        )

    def _table_markup(self, _refused: tuple[Any, ...]) -> str:
        controls = TableControls(self._query)
        return table_markup(
            self.position, self.rules, roles=roles_of(self._query), controls=controls
        )

    def _settings_markup(self, refused: tuple[Any, ...]) -> str:
        typed = {refused[1]: refused[2]} if refused[:1] == ("rule",) else {}
        return settings_markup(self._query, typed)


def _checked(rules: object) -> bs.Rules:
    if not isinstance(rules, bs.Rules):
        raise bs.RulesError(f"rules come from Rules.game() or Rules.classic(), not {rules!r}")
    return rules

"""The editor's state and undo history, and the layout of its parts."""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import Any

from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.markup import div, tag
from buckshot.knowledge.request import Request
from buckshot.model import edits
from buckshot.model.opponents import OPPONENT_NAMES
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import View, region, screen
from buckshot.views.editor.refit import RefitView
from buckshot.views.editor.settings import settings_markup
from buckshot.views.editor.table_controls import TableControls
from buckshot.views.explanation import ExplanationView
from buckshot.views.ranking import RankingView
from buckshot.views.roles import request_html, request_markup

OPENING = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
UNDO_STEPS = 200


class EditorView(View):
    """Edits a request by clicks or by typing, and ranks its moves.

    A refused edit changes nothing. Its errors and its text stay on screen until the next edit.
    """

    def __init__(self, runner: Runner, request: Request) -> None:
        super().__init__(runner)
        self.ranking = RankingView(runner, explains=True)
        self.explanation = ExplanationView(runner, on_load=self._load_node)
        self.refit = RefitView(runner, on_fitted=lambda: self.show(self.request))
        # Stored separately, since `rules.changes()` omits a value that equals the current preset's.
        self._rule_changes = request.rules.changes()
        self._history: deque[tuple[Request, dict[str, Any]]] = deque(maxlen=UNDO_STEPS)
        # The last edit's message if it was refused, and the errors that it raised.
        self._refused: tuple[Any, ...] = ()
        self._refusal: tuple[str, ...] = ()
        self.request = request
        self._ask(request)

    def show(self, request: Request) -> None:
        """Show a request and close the explanation, without adding to the undo history."""
        self.explanation.clear()
        self._ask(request)

    def edit(self, **changes: Any) -> None:
        """Replace some fields of the request, as one step that can be undone."""
        request = replace(self.request, **changes)
        self._refused = ()
        if request != self.request:
            self._history.append((self.request, self._rule_changes))
            self.show(request)

    def set_rules(self, rules: Rules) -> None:
        """Replace the rules, and forget earlier changes to single rules."""
        self.edit(rules=rules)
        self._rule_changes = rules.changes()

    @property
    def code(self) -> str:
        """Python that makes the same request."""
        request = self.request
        seat = None if request.seat is Seat.P1 else str(request.seat)
        opponent = OPPONENT_NAMES.get(request.opponent or "")
        keywords = {"opponent": opponent, "seat": seat, "reloads": request.reloads}
        given = [f"{name}={value!r}" for name, value in keywords.items() if value is not None]
        arguments = ", ".join(["position", "rules", *given]).replace("'", '"')
        return (
            "import buckshot as bs\n\n"
            f"position = bs.{request.position!r}\n"
            f"rules = bs.{request.rules!r}\n"
            f"bs.advise({arguments})"
        )

    def handle(self, name: str, *values: Any) -> None:
        if name == "explain":
            self.explanation.show(self.request, *values)
        elif name == "explanation":
            self.explanation.handle(*values)
        elif name == "refit":
            self.refit.handle(*values)
        else:
            try:
                self._handle_edit(name, *values)
            except BuckshotError as error:
                self._refused, self._refusal = (name, *values), error.faults

    def markup(self) -> str:
        request = self.request
        typed = {self._refused[2]: self._refused[3]} if self._was_refused("setting", "rule") else {}
        return screen(
            "bs-editor",
            self._controls_region("line", self._line_markup()),
            self._controls_region("table", request_markup(request, TableControls(request))),
            self.ranking.markup(),
            self.explanation.markup(),
            self._controls_region("setting", settings_markup(request, typed)),
            self.refit.markup(),
        )

    def still(self) -> str:
        return request_html(self.request)

    def _handle_edit(self, name: str, *values: Any) -> None:
        if name == "line":
            self.edit(position=Position.parse(values[0]))
        elif name == "table":
            self.edit(position=TableControls(self.request).edited(*values))
        elif name == "setting":
            self._handle_setting(*values)
        elif name == "undo" and self._history:
            request, self._rule_changes = self._history.pop()
            self.show(request)

    def _handle_setting(self, name: str, *values: Any) -> None:
        request, value = self.request, values[-1]
        match name:
            case "preset" | "mode":
                base = {"preset": request.rules.preset, "mode": request.rules.mode, name: value}
                self.edit(rules=Rules.from_dict(base | self._rule_changes))
            case "rule":
                self._set_rule(values[0], value.strip() if isinstance(value, str) else value)
            case "seats":
                seat = request.seat if request.seat < int(value) else Seat.P1
                self.edit(position=edits.set_seat_count(request.position, int(value)), seat=seat)
            case "seat":
                self.edit(seat=Seat.parse(value))
            case "opponent":
                self.edit(opponent=value or None)
            case "reloads":
                self.edit(reloads=int(value) if value else None)

    def _set_rule(self, name: str, value: Any) -> None:
        self.edit(rules=self.request.rules.replace(**{name: value}))
        others = {rule: kept for rule, kept in self._rule_changes.items() if rule != name}
        self._rule_changes = others | self.request.rules.changes()

    def _load_node(self, position: Position) -> None:
        """Show the position of a node of the explanation, which stays open."""
        if position != self.request.position:
            self._history.append((self.request, self._rule_changes))
            self._ask(replace(self.request, position=position))

    def _ask(self, request: Request) -> None:
        self.request, self._refused = request, ()
        self.ranking.ask(request)
        self.refit.offer(request)

    def _was_refused(self, *start: str) -> bool:
        return self._refused[: len(start)] == start

    def _controls_region(self, message: str, controls: str) -> str:
        """Return the region of the controls that send `message`, with any errors under them."""
        errors = self._refusal if self._was_refused(message) else ()
        return region(f"bs-editor-{message}", controls, forms.error_list(errors))

    def _line_markup(self) -> str:
        is_refused = self._was_refused("line")
        line = self._refused[1] if is_refused else str(self.request.position)
        return div(
            "bs-row bs-line",
            forms.text_box(("line",), line, "Position notation", invalid=is_refused),
            forms.text_button("Undo", "undo", enabled=bool(self._history)),
            tag("button", "bs-button", "Copy as code", type="button", data_copy=self.code),
        )

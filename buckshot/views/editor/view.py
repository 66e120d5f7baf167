"""The editor's state and undo history, and the layout of its parts."""

from __future__ import annotations

import functools
from collections import deque
from dataclasses import replace
from typing import Any, NamedTuple

from buckshot.common import shapes
from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.markup import div, tag, text
from buckshot.knowledge.links import parse_link, write_fragment, write_link
from buckshot.knowledge.request import Request
from buckshot.model import edits
from buckshot.model.notation import is_link
from buckshot.model.opponents import OPPONENT_NAMES
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import State, View, region, screen
from buckshot.views.editor.refit import RefitView
from buckshot.views.editor.settings import settings_markup, with_workable_settings
from buckshot.views.editor.stored import request_from_dict, request_to_dict
from buckshot.views.editor.table_controls import TableControls
from buckshot.views.explanation import ExplanationView
from buckshot.views.ranking import RankingView
from buckshot.views.roles import request_html, request_markup

OPENING = "p1=2/4[saw,mg] p2=4/4[beer,cuff] tube=2L3B turn=p1"
UNDO_STEPS = 200


class _Refusal(NamedTuple):
    typed: str
    errors: tuple[str, ...]


class EditorView(View):
    """Edits a request by clicks or by typing, and ranks its moves. Reset returns to `request`.

    A refused edit changes nothing. A box keeps its refused text, with the errors under it, until
    the position or the rule that it stands for is set again.

    `("link", fragment)` opens a link. The first one, if nothing has been edited yet, takes the
    place of `request`: that is how a report starts its editors.
    """

    def __init__(self, runner: Runner, request: Request) -> None:
        super().__init__(runner)
        self.ranking = RankingView(runner, explains=True)
        self.explanation = ExplanationView(runner, on_load=self._load_node)
        self.refit = RefitView(runner, on_fitted=lambda: self.show(self.request))
        # Stored separately, since `rules.changes()` omits a value that equals the current preset's.
        self._rule_changes = request.rules.changes()
        self._history: deque[tuple[Request, dict[str, Any]]] = deque(maxlen=UNDO_STEPS)
        self._refused_line: _Refusal | None = None
        self._refused_link: _Refusal | None = None
        self._refused_rules: dict[str, _Refusal] = {}
        # The settings that the last edit put back to their defaults.
        self._notes: list[str] = []
        self.request = self._start = request
        self._has_had_link = False
        self._ask(request)

    def show(self, request: Request) -> None:
        """Show a request and close the explanation, without adding to the undo history."""
        self.explanation.clear()
        self._ask(request)

    def edit(self, **changes: Any) -> None:
        """Replace some fields of the request, as one step that can be undone."""
        if (request := replace(self.request, **changes)) != self.request:
            request, notes = with_workable_settings(request)
            self._step_to(request)
            self._notes = notes

    def set_request(self, request: Request) -> None:
        """Replace the whole request and any refused text, as one step that can be undone."""
        self._step_to(request)
        self._rule_changes = request.rules.changes()
        self._refused_line, self._refused_link, self._refused_rules = None, None, {}

    def open_link(self, link: str) -> None:
        """Show a link's request, as one step that can be undone, or else why the link is bad."""
        self.errors = ()
        try:
            self.set_request(parse_link(link))
        except BuckshotError as error:
            self._refused_link = _Refusal(link, ("This link was not opened.", *error.faults))

    @property
    def fragment(self) -> str:
        """What a page's address should end with. A bad link stays there until the next edit."""
        return self._refused_link.typed if self._refused_link else write_fragment(self.request)

    def set_rules(self, rules: Rules) -> None:
        """Replace the rules, and forget earlier changes to single rules."""
        self.edit(rules=rules)
        self._rule_changes, self._refused_rules = rules.changes(), {}

    def saved_state(self) -> State:
        return {
            "request": request_to_dict(self.request),
            "explained": self.explanation.move_in(self.request),
        }

    def restore(self, state: State) -> None:
        state = shapes.parse(state, {"request": request_from_dict, "explained": (None, str)})
        self.set_request(state["request"])
        self._history.clear()
        if state["explained"]:
            self.explanation.show(self.request, state["explained"])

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

    def receive(self, name: str, *values: Any) -> bool:
        with self.runner.updating():
            if super().receive(name, *values):
                return True
            # A box's errors move under it, where they outlast the next message.
            match (name, *values):
                case ("line", typed):
                    self._refused_line, self.errors = _Refusal(typed, self.errors), ()
                case ("setting", "rule", rule, typed):
                    self._refused_rules[rule], self.errors = _Refusal(typed, self.errors), ()
            return False

    def handle(self, name: str, *values: Any) -> None:
        match name:
            case "explain":
                self.explanation.show(self.request, *values)
            case "explanation":
                self.explanation.handle(*values)
            case "refit":
                self.refit.handle(*values)
            case "link":
                self._handle_link(*values)
            case "line" if is_link(values[0]):
                self.set_request(parse_link(values[0]))
            case "line":
                self.edit(position=Position.parse(values[0]))
                self._refused_line = None
            case "table":
                self.edit(position=TableControls(self.request).edited(*values))
            case "setting":
                self._handle_setting(*values)
            case "reset":
                self.set_request(self._start)
            case "reset_rules":
                rules = self.request.rules
                self.set_rules(Rules.from_dict({"preset": rules.preset, "mode": rules.mode}))
            case "undo" if self._history:
                request, self._rule_changes = self._history.pop()
                self.show(request)

    def markup(self) -> str:
        return screen(
            "bs-editor",
            self._line_region(),
            _table_region(self.request),
            self.ranking.markup(),
            self.explanation.markup(),
            self._settings_region(),
            self.refit.markup(),
        )

    def still(self) -> str:
        return request_html(self.request)

    def _handle_link(self, link: str) -> None:
        is_start = not (self._has_had_link or self._history)
        self.open_link(link)
        self._has_had_link = True
        if is_start:
            self._start = self.request
            self._history.clear()

    def _handle_setting(self, name: str, *values: Any) -> None:
        request, value = self.request, values[-1]
        match name:
            case "preset" | "mode":
                base = {"preset": request.rules.preset, "mode": request.rules.mode, name: value}
                self.edit(rules=Rules.from_dict(base | self._rule_changes))
            case "rule":
                self._set_rule(values[0], value.strip() if isinstance(value, str) else value)
            case "seats":
                self.edit(position=edits.set_seat_count(request.position, int(value)))
            case "seat":
                self.edit(seat=Seat.parse(value))
            case "opponent":
                self.edit(opponent=value or None)
            case "reloads":
                self.edit(reloads=int(value) if value else None)

    def _set_rule(self, name: str, value: Any) -> None:
        self.edit(rules=self.request.rules.replace(**{name: value}))
        self._refused_rules.pop(name, None)
        others = {rule: kept for rule, kept in self._rule_changes.items() if rule != name}
        self._rule_changes = others | self.request.rules.changes()

    def _load_node(self, position: Position) -> None:
        """Show the position of a node of the explanation, which stays open."""
        if position != self.request.position:
            self._history.append((self.request, self._rule_changes))
            self._ask(replace(self.request, position=position))

    def _step_to(self, request: Request) -> None:
        if request != self.request:
            self._history.append((self.request, self._rule_changes))
            self.show(request)

    def _ask(self, request: Request) -> None:
        if request.position != self.request.position:
            self._refused_line = None
        if request != self.request:
            self._refused_link = None
        self.request, self._notes = request, []
        self.ranking.ask(request)
        self.refit.offer(request)

    def _line_region(self) -> str:
        refused = self._refused_line
        line, errors = refused or (str(self.request.position), ())
        link_errors = self._refused_link.errors if self._refused_link else ()
        can_reset = bool(self.request != self._start or refused or self._refused_rules)
        row = div(
            "bs-row bs-line",
            forms.text_box(("line",), line, "Position notation", invalid=bool(refused)),
            forms.text_button("Undo", "undo", enabled=bool(self._history), repeats=True),
            forms.text_button("Reset", "reset", enabled=can_reset),
            tag("button", "bs-button", "Copy as code", type="button", data_copy=self.code),
            tag(
                "button",
                "bs-button",
                "Copy link",
                type="button",
                data_copy=write_link(self.request),
                data_fragment=write_fragment(self.request),
            ),
        )
        all_errors = [*link_errors, *errors, *self.errors]
        return region("bs-editor-line", row, forms.error_list(all_errors))

    def _settings_region(self) -> str:
        request, refused = self.request, self._refused_rules
        errors = [
            f"{error}. The ranking still uses {request.rules.written(rule)}."
            for rule, refusal in refused.items()
            for error in refusal.errors
        ]
        return region(
            "bs-editor-setting",
            settings_markup(request, {rule: refusal.typed for rule, refusal in refused.items()}),
            forms.error_list(errors),
            div("bs-row", *(text("bs-note", note) for note in self._notes), role="alert"),
        )


@functools.lru_cache(maxsize=16)  # It is drawn again with each ranking.
def _table_region(request: Request) -> str:
    return region("bs-editor-table", request_markup(request, TableControls(request)))

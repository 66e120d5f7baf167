"""The form that starts a game of RISK, or resumes one."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from buckshot.common import settings, shapes
from buckshot.common.autosave import Saved
from buckshot.common.formatting import counted
from buckshot.common.streams import Seed
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.risk import saves
from buckshot.risk.draw.board import TOKENS, token_markup
from buckshot.risk.maps import Map
from buckshot.risk.rules import Rules
from buckshot.risk.session import PlayedBy, Session
from buckshot.risk.views.saving import UNFINISHED
from buckshot.risk.views.seats import Seats
from buckshot.views.base import deleting
from buckshot.views.base.view import State

_MIN_PLAYERS = 2
_read_seed = settings.whole(0, 10**18 - 1)


class SetupForm:
    """Holds the fields as they were typed. `session` validates them."""

    def __init__(self, players: Mapping[str, PlayedBy], rules: Rules, seed: Seed | None) -> None:
        self._seats = Seats(players)
        self._rule_sets = {"toolkit": Rules.toolkit(), "board game": Rules.board_game()}
        if rules not in self._rule_sets.values():
            self._rule_sets["as given"] = rules
        chosen = next(name for name, each in self._rule_sets.items() if each == rules)
        typed_seed = "" if seed is None else str(seed)
        self.fields = {"rules": chosen, "map": "", "seed": typed_seed, "saved": ""}
        self._deleter = deleting.Deleter("game", self._files)
        self.refresh()

    def refresh(self) -> None:
        self._deleter.reset()
        self._list_saves()

    def handle(self, name: str, *values: Any) -> None:
        match name:
            case "set":
                self.fields[values[0]] = values[1].strip()
            case "seat":
                self._seats.edit(*values)
            case "add" if len(self._seats.rows) < len(TOKENS):
                self._seats.add()
            case "remove":
                del self._seats.rows[values[0]]
            case deleting.MESSAGE:
                self._deleter.handle(*values)
                self._list_saves()

    def session(self) -> Session:
        rules, seed = self._rule_sets[self.fields["rules"]], self.fields["seed"]
        if self.fields["map"]:
            rules = rules.replace(map=Map.load(self.fields["map"]))
        players = self._seats.players()
        return Session(players, rules, settings.named("seed", _read_seed, seed) if seed else None)

    def saved_state(self) -> State:
        return {**self.fields, "seats": [dict(row) for row in self._seats.rows]}

    def restore(self, state: State) -> None:
        texts = dict.fromkeys(self.fields, str) | {"rules": settings.choice(*self._rule_sets)}
        fields = shapes.parse(state, shapes.Object({**texts, "seats": [self._seats.shape]}), "form")
        seats = fields.pop("seats")
        settings.named("form.seats", settings.whole(_MIN_PLAYERS, len(TOKENS)), len(seats))
        self.fields, self._seats.rows = fields, list(seats)

    def markup(self, errors: str) -> str:
        rule_sets = {name: name for name in self._rule_sets}
        fields = div(
            "bs-fields",
            forms.field(
                "Rules", forms.select(("set", "rules"), rule_sets, self.fields["rules"], "Rules")
            ),
            forms.field("Map file (empty: the rules' map)", self._box("map", "Map file")),
            forms.field("Seed (empty: random)", self._box("seed", "Seed")),
        )
        count = len(self._seats.rows)
        add = text_button("Add a player", "add", enabled=count < len(TOKENS), repeats=True)
        return div(
            "bs-card bs-risk-form",
            text("bs-risk-title", "A new game of RISK"),
            div("bs-risk-seats", *map(self._seat_markup, range(count))),
            fields,
            div("bs-row", text_button("Start", "start", classes="bs-primary"), add),
            errors,
            text("bs-risk-title", "Resume a game"),
            self._saved_markup(),
        )

    def _box(self, name: str, label: str) -> str:
        return forms.text_box(("set", name), self.fields[name], label)

    def _seat_markup(self, index: int) -> str:
        name, can_remove = self._seats.rows[index]["name"], len(self._seats.rows) > _MIN_PLAYERS
        return div(
            "bs-row bs-risk-seat",
            token_markup(index),
            forms.text_box(("seat", index, "name"), name, f"Name of player {index + 1}"),
            self._seats.player_fields(index),
            text_button("Remove", "remove", index, name) if can_remove else "",
        )

    def _list_saves(self) -> None:
        self._unfinished, self._notes = saves.FOLDER.list_saves(UNFINISHED, limit=None)

    def _files(self, name: str) -> list[Path]:
        return [each.path for each in self._unfinished if each.name == name]

    def _saved_line(self, saved: Saved[saves.SavedGame]) -> str:
        players = " v ".join(saved.record.players)
        length = counted(len(saved.record.actions), "action")
        return tag(
            "li",
            "",
            text_button("Resume", "resume", str(saved.path)),
            text("", players),
            text("bs-note", f"{saved.saved_at:%d %b %H:%M} · {length}"),
            self._deleter.control(saved.name, "Delete", f"Delete {players}"),
        )

    def _saved_markup(self) -> str:
        lines = map(self._saved_line, self._unfinished)
        notes = (div("bs-note bs-warning", escape(note)) for note in self._notes)
        box = self._box("saved", "Path of a saved game")
        typed = div(
            "bs-row bs-risk-path bs-risk-submit",
            text("bs-note", "From a file"),
            box,
            text_button("Open", "open"),
        )
        return div("bs-saved", tag("ul", "", *lines), *notes, self._deleter.outcome()) + typed

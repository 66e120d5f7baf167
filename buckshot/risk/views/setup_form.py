"""The form that starts a game of RISK, or resumes one."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from buckshot.common import settings
from buckshot.common.autosave import Saved
from buckshot.common.errors import RulesError
from buckshot.common.streams import Seed
from buckshot.draw import forms
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, tag, text
from buckshot.risk import saves
from buckshot.risk.agents import AGENTS
from buckshot.risk.draw.board import TOKENS, token_markup
from buckshot.risk.maps import Map
from buckshot.risk.rules import Rules
from buckshot.risk.session import PlayedBy, Session
from buckshot.views.base import deleting

_FILE = "agent file"
_MIN_PLAYERS = 2
_read_seed = settings.whole(0, 10**18 - 1)


class SetupForm:
    """Holds the fields as they were typed. `session` validates them."""

    def __init__(self, players: Mapping[str, PlayedBy], rules: Rules, seed: Seed | None) -> None:
        self._seats = [_seat(name, played_by) for name, played_by in players.items()]
        self._functions = {f"{name}'s function": by for name, by in players.items() if callable(by)}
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
        self._unfinished, self._notes = saves.FOLDER.list_saves()

    def handle(self, name: str, *values: Any) -> None:
        match name:
            case "set":
                self.fields[values[0]] = values[1].strip()
            case "seat" if values[0] < len(self._seats):
                self._seats[values[0]][values[1]] = values[2].strip()
            case "add" if len(self._seats) < len(TOKENS):
                taken = {seat["name"] for seat in self._seats}
                names = (f"Player {n}" for n in range(len(taken) + 1, 2 * len(TOKENS) + 1))
                self._seats.append(_seat(next(n for n in names if n not in taken), "planner"))
            case "remove" if len(self._seats) > max(values[0], _MIN_PLAYERS):
                del self._seats[values[0]]
            case deleting.MESSAGE:
                self._deleter.handle(*values)
                self._unfinished, self._notes = saves.FOLDER.list_saves()

    def session(self) -> Session:
        players: dict[str, PlayedBy] = {}
        for seat in self._seats:
            if seat["name"] in players:
                raise RulesError(f"two players are called {seat['name']!r}")
            kind = seat["kind"]
            players[seat["name"]] = self._functions.get(
                kind, seat["file"] if kind == _FILE else kind
            )
        rules, seed = self._rule_sets[self.fields["rules"]], self.fields["seed"]
        if self.fields["map"]:
            rules = rules.replace(map=Map.load(self.fields["map"]))
        return Session(players, rules, settings.named("seed", _read_seed, seed) if seed else None)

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
        add = text_button("Add a player", "add") if len(self._seats) < len(TOKENS) else ""
        return div(
            "bs-card bs-risk-form",
            text("bs-risk-title", "A new game of RISK"),
            div("bs-risk-seats", *map(self._seat_markup, range(len(self._seats)))),
            fields,
            div("bs-row", text_button("Start", "start", classes="bs-primary"), add),
            errors,
            text("bs-risk-title", "Resume a game"),
            self._saved_markup(),
        )

    def _box(self, name: str, label: str) -> str:
        return forms.text_box(("set", name), self.fields[name], label)

    def _seat_markup(self, index: int) -> str:
        seat, who = self._seats[index], f"player {index + 1}"
        kinds = {kind: kind for kind in (saves.PERSON, *AGENTS, *self._functions, _FILE)}
        file = forms.text_box(("seat", index, "file"), seat["file"], f"Agent file of {who}")
        return div(
            "bs-row bs-risk-seat",
            token_markup(index),
            forms.text_box(("seat", index, "name"), seat["name"], f"Name of {who}"),
            forms.select(("seat", index, "kind"), kinds, seat["kind"], f"Who plays {who}"),
            file if seat["kind"] == _FILE else "",
            text_button("Remove", "remove", index) if len(self._seats) > _MIN_PLAYERS else "",
        )

    def _files(self, name: str) -> list[Path]:
        return [each.path for each in self._unfinished if each.name == name]

    def _saved_line(self, saved: Saved[saves.SavedGame]) -> str:
        players = " v ".join(saved.record.players)
        return tag(
            "li",
            "",
            text_button("Resume", "resume", str(saved.path)),
            text("", players),
            text("bs-note", f"{saved.saved_at:%d %b %H:%M} · {len(saved.record.actions)} actions"),
            self._deleter.control(saved.name, "Delete", f"Delete {players}"),
        )

    def _saved_markup(self) -> str:
        lines = map(self._saved_line, self._unfinished)
        notes = (div("bs-note bs-warning", escape(note)) for note in self._notes)
        box = self._box("saved", "Path of a saved game")
        typed = div(
            "bs-row bs-risk-path",
            text("bs-note", "From a file"),
            box,
            text_button("Open", "resume"),
        )
        return div("bs-saved", tag("ul", "", *lines), *notes, self._deleter.outcome()) + typed


def _seat(name: str, played_by: PlayedBy) -> dict[str, str]:
    if callable(played_by):
        return {"name": name, "kind": f"{name}'s function", "file": ""}
    if played_by in (saves.PERSON, *AGENTS):
        return {"name": name, "kind": str(played_by), "file": ""}
    return {"name": name, "kind": _FILE, "file": str(played_by)}

"""The fields that say who plays each seat, for a new game or for one in progress."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

from buckshot.common import shapes
from buckshot.common.errors import RulesError
from buckshot.draw import forms
from buckshot.draw.markup import div, text
from buckshot.risk import saves
from buckshot.risk.agents import AGENTS
from buckshot.risk.draw.board import token_markup
from buckshot.risk.session import PlayedBy

_FILE = "agent file"


class Seats:
    """Holds each seat's `name`, `kind` and `file` as typed. Fields send `("seat", index, key)`.

    Attributes:
        shape: Validates one of the `rows` after it has been stored.
    """

    def __init__(self, players: Mapping[str, PlayedBy]) -> None:
        self.rows = [_row(name, played_by) for name, played_by in players.items()]
        self._functions = {_function_kind(name): by for name, by in players.items() if callable(by)}
        self._kinds = (saves.PERSON, *AGENTS, *self._functions, _FILE)
        self.shape = shapes.Object({"name": str, "kind": self._read_kind, "file": str})

    def edit(self, index: int, key: str, value: str) -> None:
        self.rows[index][key] = value.strip()

    def add(self) -> None:
        taken = {row["name"] for row in self.rows}
        names = (f"Player {number}" for number in itertools.count(len(self.rows) + 1))
        self.rows.append(_row(next(name for name in names if name not in taken), "planner"))

    def players(self) -> dict[str, PlayedBy]:
        players: dict[str, PlayedBy] = {}
        for row in self.rows:
            if row["name"] in players:
                raise RulesError(f"two players are called {row['name']!r}")
            kind = row["kind"]
            players[row["name"]] = row["file"] if kind == _FILE else self._functions.get(kind, kind)
        return players

    def player_fields(self, index: int) -> str:
        row, who = self.rows[index], f"player {index + 1}"
        kinds = {kind: kind for kind in self._kinds}
        menu = forms.select(("seat", index, "kind"), kinds, row["kind"], f"Who plays {who}")
        file = forms.text_box(("seat", index, "file"), row["file"], f"Agent file of {who}")
        return menu + (file if row["kind"] == _FILE else "")

    def paused_markup(self, errors: str) -> str:
        """Render the seats of a paused game, whose names are fixed, and a button to continue."""
        rows = (
            div(
                "bs-row bs-risk-seat",
                token_markup(index),
                text("bs-risk-name", row["name"]),
                self.player_fields(index),
            )
            for index, row in enumerate(self.rows)
        )
        last_row = div(
            "bs-row",
            forms.text_button("Continue", "continue", classes="bs-primary"),
            text("bs-note", "The game is paused. Continue reads each agent file again."),
        )
        return errors + div("bs-risk-seats bs-risk-submit", *rows, last_row)

    def _read_kind(self, kind: object) -> object:
        if kind not in self._kinds:
            raise RulesError(f"expected one of {', '.join(self._kinds)}")
        return kind


def _function_kind(name: str) -> str:
    return f"{name}'s function"


def _row(name: str, played_by: PlayedBy) -> dict[str, str]:
    if callable(played_by):
        return {"name": name, "kind": _function_kind(name), "file": ""}
    if played_by in (saves.PERSON, *AGENTS):
        return {"name": name, "kind": str(played_by), "file": ""}
    return {
        "name": name,
        "kind": _FILE,
        "file": "" if played_by == saves.FUNCTION else str(played_by),
    }

"""Saved games of RISK: the rules, the players, the seed and the actions, which replay the rest."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.common.streams import Seed, read_seed
from buckshot.common.usage import recorded
from buckshot.risk.actions import Action, Phase
from buckshot.risk.logs import Log, write_log
from buckshot.risk.rules import Rules

PERSON = "person"
# Stands for an agent that was a Python function, which no file can hold.
FUNCTION = "function"

_KIND, _VERSION = "risk-game", 1
_LISTED = 8


@dataclass(frozen=True)
class SavedGame:
    """`players` maps each name, in seat order, to `PERSON`, `FUNCTION`, an agent or its file."""

    rules: Rules
    players: Mapping[str, str]
    seed: Seed
    actions: tuple[Action, ...]

    def save(self, path: storage.PathLike) -> None:
        body = {
            "players": [{"name": name, "played_by": by} for name, by in self.players.items()],
            "seed": self.seed,
            "actions": list(map(_written, self.actions)),
            "rules": self.rules.to_dict(),
        }
        storage.write_document(path, _KIND, _VERSION, body)

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> SavedGame:
        body = storage.read_document(path, _KIND, _VERSION).body
        try:
            for key, kind in (("players", list), ("actions", list), ("rules", dict)):
                if not isinstance(body.get(key), kind):
                    raise BuckshotError(f'"{key}" is missing or damaged')
            return cls(
                Rules.from_dict(body["rules"]),
                _read_players(body["players"]),
                read_seed(body.get("seed")),
                tuple(_read_action(line, at) for at, line in enumerate(body["actions"], 1)),
            )
        except BuckshotError as error:
            raise FileFormatError(f"{path}: {error}") from None

    def continues(self, earlier: SavedGame) -> bool:
        same_game = (self.rules, self.seed) == (earlier.rules, earlier.seed)
        return same_game and self.actions[: len(earlier.actions)] == earlier.actions


class Unfinished(NamedTuple):
    path: Path
    saved_at: datetime
    game: SavedGame


class Autosave:
    """Keeps one window's unfinished game in `folder()`, in a file that no other window writes."""

    def __init__(self, resumed: Path | None = None) -> None:
        self.path = folder() / f"{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(4).hex()}.json"
        is_ours = resumed is not None and resumed.resolve().parent == folder().resolve()
        self._original = resumed if is_ours else None

    @property
    def log_path(self) -> Path:
        return self.path.with_suffix(".log")

    def save(self, game: SavedGame, finished: Log | None = None) -> str:
        """A failure is returned in words, never raised. A `finished` game's log replaces it."""
        try:
            if finished:
                write_log(self.log_path, finished)
            else:
                game.save(self.path)
        except BuckshotError as error:
            return f"This game is not being saved: {error}"
        original, self._original = self._original, None
        with contextlib.suppress(OSError, BuckshotError):
            if finished:
                self.path.unlink(missing_ok=True)
            if original and game.continues(SavedGame.load(original)):
                original.unlink()
        return ""


def folder() -> Path:
    return storage.data_folder() / "risk"


def list_unfinished() -> tuple[list[Unfinished], list[str]]:
    """The newest games in `folder()`, and a note for each damaged file that was passed over."""
    dated = []
    for path in folder().glob("*.json"):
        with contextlib.suppress(OSError):
            dated.append((datetime.fromtimestamp(path.stat().st_mtime), path))
    games: list[Unfinished] = []
    notes = []
    for saved_at, path in sorted(dated, reverse=True):
        try:
            if len(games) < _LISTED:
                games.append(Unfinished(path, saved_at, SavedGame.load(path)))
        except BuckshotError as error:
            notes.append(f"Skipped: {str(error).replace(str(path), path.name)}")
    return games, notes


def save_without_loss(game: SavedGame, path: storage.PathLike) -> None:
    """Save to a name that a person typed, unless that would lose what the file holds."""
    try:
        is_safe = not os.path.lexists(path) or game.continues(SavedGame.load(path))
    except FileFormatError:
        is_safe = False
    if not is_safe:
        raise FileFormatError(f"{path} exists, and is not an earlier save of this game")
    game.save(path)


def _written(action: Action) -> str:
    parts = action.cards or (action.source, action.target, action.troops)
    return " ".join([action.phase.name.lower(), *(str(n) for n in parts if n is not None)])


def _read_action(line: Any, number: int) -> Action:
    with contextlib.suppress(AttributeError, KeyError, ValueError):
        name, *parts = line.split()
        phase, numbers = Phase[name.upper()], tuple(map(int, parts))
        match numbers:
            case ():
                return Action(phase)
            case _ if phase is Phase.TRADE:
                return Action(phase, cards=numbers)
            case (target,):
                return Action(phase, target=target)
            case (source, target):
                return Action(phase, source, target)
            case (source, target, troops):
                return Action(phase, source, target, troops)
    raise BuckshotError(f"action {number} cannot be read: {line!r:.80}")


def _read_players(rows: list[Any]) -> dict[str, str]:
    players = {}
    for row in rows:
        match row:
            case {"name": str(name), "played_by": str(played_by)} if name not in players:
                players[name] = played_by
            case _:
                raise BuckshotError(f'a player needs its own "name" and a "played_by": {row!r:.80}')
    return players

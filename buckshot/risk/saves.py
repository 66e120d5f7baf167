"""Saved games of RISK. The rules, players, seed and actions are enough to replay a game."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from buckshot.common import shapes, storage
from buckshot.common.autosave import SaveFolder
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.common.streams import Seed, read_seed
from buckshot.common.usage import recorded
from buckshot.risk.actions import Action, Phase
from buckshot.risk.rules import Rules

PERSON = "person"
# Saved in place of an agent that is a Python function, since that cannot be serialised.
FUNCTION = "function"

_KIND, _VERSION = "risk-game", 2


@dataclass(frozen=True)
class SavedGame:
    """A saved game. `players` maps each name to `PERSON`, `FUNCTION`, an agent's name or a file."""

    rules: Rules
    players: Mapping[str, str]
    seed: Seed
    actions: tuple[Action, ...]

    def save(self, path: storage.PathLike) -> None:
        body = {
            "players": [{"name": name, "played_by": by} for name, by in self.players.items()],
            "seed": self.seed,
            "actions": list(map(_serialise_action, self.actions)),
            "rules": self.rules.to_dict(),
        }
        storage.write_document(path, _KIND, _VERSION, body)

    @classmethod
    @recorded
    def load(cls, path: storage.PathLike) -> SavedGame:
        shape = {
            "rules": Rules.from_dict,
            "players": [{"name": str, "played_by": str}],
            "seed": object,
            "actions": list,
        }
        document = storage.read_document(path, _KIND, _VERSION)
        with storage.prefixed_errors(str(path)):
            body = shapes.parse(document.body, shape)
            players = {row["name"]: row["played_by"] for row in body["players"]}
            if len(players) < len(body["players"]):
                raise BuckshotError('a player needs its own "name"')
            actions = (_parse_action(line, n) for n, line in enumerate(body["actions"], 1))
            rules = body["rules"]
            # Version 1 always allowed the extra trade, which cannot arise between two players.
            if document.version == 1 and len(players) > 2:
                rules = rules.replace(extra_trade=True)
            return cls(rules, players, read_seed(body["seed"]), tuple(actions))

    def continues(self, earlier: SavedGame) -> bool:
        same_game = (self.rules, self.seed) == (earlier.rules, earlier.seed)
        return same_game and self.actions[: len(earlier.actions)] == earlier.actions


FOLDER = SaveFolder("risk", "game", SavedGame.load)


def save_without_loss(game: SavedGame, path: storage.PathLike) -> None:
    """Save the game, or raise if the file exists and is not an earlier save of the same game."""
    try:
        is_safe = not os.path.lexists(path) or game.continues(SavedGame.load(path))
    except FileFormatError:
        is_safe = False
    if not is_safe:
        raise FileFormatError(f"{path} exists, and is not an earlier save of this game")
    game.save(path)


def _serialise_action(action: Action) -> str:
    parts = action.cards or (action.source, action.target, action.troops)
    return " ".join([action.phase.name.lower(), *(str(n) for n in parts if n is not None)])


def _parse_action(line: Any, number: int) -> Action:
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

"""The rules that can vary, and their two presets."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from buckshot.common.errors import RulesError
from buckshot.common.settings import named, optional, switch, whole
from buckshot.risk.kernels import layout as at
from buckshot.risk.maps import Map

_READERS: dict[str, Callable[[Any], Any]] = {
    "real_deck": switch,
    "hidden_hands": switch,
    "territory_bonus_cap": optional(whole(0, 1000)),
    "starting_troops": optional(whole(1, 1000)),
    "extra_trade": switch,
}


@dataclass(frozen=True)
class Rules:
    """The settings of a game, which default to the toolkit's. See docs/reference/risk.md."""

    map: Map = dataclasses.field(default_factory=Map.world)
    real_deck: bool = False
    hidden_hands: bool = False
    territory_bonus_cap: int | None = None
    starting_troops: int | None = None
    extra_trade: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.map, Map):
            raise RulesError(f"map: expected a Map, such as Map.load(file), not {self.map!r}")
        for name, read in _READERS.items():
            object.__setattr__(self, name, named(name, read, getattr(self, name)))

    @staticmethod
    def toolkit(**changes: Any) -> Rules:
        """Return the rules of Christopher Archibald's teaching toolkit."""
        return _toolkit().replace(**changes)

    @staticmethod
    def board_game(**changes: Any) -> Rules:
        """Return the board game's rules: 83 borders, a real deck, hidden hands, a capped bonus."""
        return _board_game().replace(**changes)

    def replace(self, /, **changes: Any) -> Rules:
        known = ("map", *_READERS)
        if unknown := [name for name in changes if name not in known]:
            raise RulesError(f"unknown rule {unknown[0]!r}: the rules are {', '.join(known)}")
        return dataclasses.replace(self, **changes) if changes else self

    def to_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _READERS}
        # Written only when set, so that other rules keep their stored form and fingerprint.
        if not self.extra_trade:
            del fields["extra_trade"]
        return {**fields, "map": self.map.to_dict()}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Rules:
        """Parse the output of `to_dict`. A missing field gets the toolkit's value."""
        if not isinstance(fields, Mapping):
            raise RulesError(f"expected an object of rules, not {fields!r:.80}")
        changes = {str(name): value for name, value in fields.items()}
        if "map" in changes:
            changes["map"] = Map.from_dict(changes["map"])
        return _toolkit().replace(**changes)

    def troops_each(self, players: int) -> int:
        """Return the number of troops that each player starts with."""
        enough_to_claim = math.ceil(len(self.map.territories) / players)
        return self.starting_troops or max(50 - 5 * players, enough_to_claim)

    @functools.cached_property
    def _array(self) -> at.RulesArray:
        """The rules in the layout that the kernels read."""
        game_map, size = self.map, len(self.map.territories)
        settings = {
            at.TERRITORIES: size,
            at.CONTINENTS: len(game_map.continents),
            at.LISTED_SETS: len(game_map.set_values),
            at.SET_INCREMENT: game_map.set_increment,
            at.REAL_DECK: self.real_deck,
            at.BONUS_CAP: at.NONE if self.territory_bonus_cap is None else self.territory_bonus_cap,
            at.EXTRA_TRADE: self.extra_trade,
        }
        width = max(size, len(game_map.set_values), len(settings))
        array = np.zeros((at.NEIGHBOURS + size, width), np.int32)
        array[at.SETTINGS, list(settings)] = list(settings.values())
        array[at.SET_VALUES, : len(game_map.set_values)] = game_map.set_values
        for number, continent in enumerate(game_map.continents):
            array[at.CONTINENT_OF, list(continent.territories)] = number
            array[at.CONTINENT_BONUSES, number] = continent.bonus
        for land, others in enumerate(game_map.neighbours):
            array[at.DEGREES, land] = len(others)
            array[at.NEIGHBOURS + land, : len(others)] = others
        return array

    @functools.cached_property
    def _max_runs(self) -> int:
        return max(2 * self.map.borders, math.comb(at.HAND_SLOTS, 3)) + 1

    def _action_buffer(self) -> at.Runs:
        """Return a new buffer for a kernel to list actions in, so that threads share none."""
        return np.empty((self._max_runs, 2), np.int64)


_toolkit = functools.cache(Rules)


@functools.cache
def _board_game() -> Rules:
    game_map = Map.world().with_border("Western Africa", "Southern Europe")
    return Rules(game_map, real_deck=True, hidden_hands=True, territory_bonus_cap=2)

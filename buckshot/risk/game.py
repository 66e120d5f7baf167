"""A seeded game. The seed is kept here and not in `State`, so agents cannot predict the dice."""

from __future__ import annotations

import math
import random

from buckshot.common.errors import RulesError
from buckshot.common.settings import named, whole
from buckshot.common.streams import Seed, read_seed, stream
from buckshot.common.usage import recorded
from buckshot.risk.actions import Action, Card, Phase, decode_action, encode_action
from buckshot.risk.kernels.layout import MAX_SEATS, WILD_CARDS
from buckshot.risk.kernels.rules import ROLL
from buckshot.risk.maps import WILD_PICTURE
from buckshot.risk.rules import Rules
from buckshot.risk.state import State, random_key


class Game:
    """A game in progress. The seed and the actions determine every roll and card."""

    @recorded
    def __init__(self, rules: Rules | None = None, players: int = 2, *, seed: Seed) -> None:
        if rules is not None and not isinstance(rules, Rules):
            raise RulesError(f"expected buckshot.risk.Rules, not {rules!r:.80}")
        self.rules = rules or Rules.toolkit()
        self.players = named("players", whole(2, MAX_SEATS), players)
        self.seed = read_seed(seed)
        self._state = _opening(self.rules, self.players, stream(self.seed, "risk cards"))
        self._key = random_key(stream(self.seed, "risk dice"))
        self._history: list[Action] = []

    @property
    def state(self) -> State:
        return self._state

    @property
    def history(self) -> tuple[Action, ...]:
        return tuple(self._history)

    @property
    def is_over(self) -> bool:
        return self._state.phase is Phase.OVER

    def play(self, action: Action) -> State:
        """Play one action and return the new state. An illegal one changes nothing."""
        self._state = self._state._after(action, ROLL, self._key, len(self._history))
        # Normalise to plain integers, since the caller may have used numpy's.
        self._history.append(decode_action(encode_action(action)))
        return self._state

    def __repr__(self) -> str:
        return f"<Game: seed {self.seed}, {len(self._history)} actions, {self._state!r}>"


def _opening(rules: Rules, players: int, rng: random.Random) -> State:
    size, troops = len(rules.map.territories), rules.troops_each(players)
    if players > size:
        raise RulesError(f"a map of {size} territories is too small for {players} players")
    if players * troops < size:
        raise RulesError(
            f"{players} players with {troops} starting troops each cannot claim {size} "
            f"territories: each needs at least {math.ceil(size / players)}"
        )
    return State(
        rules,
        owners=[None] * size,
        troops=[0] * size,
        mover=0,
        phase=Phase.CLAIM,
        reserves=[troops] * players,
        cards=_cards(rules, rng),
    )


def _cards(rules: Rules, rng: random.Random) -> list[Card]:
    lands, pictures = range(len(rules.map.territories)), rules.map.pictures
    if rules.real_deck:
        wild = [Card(None, WILD_PICTURE)] * WILD_CARDS
        return [Card(land, pictures[land % len(pictures)]) for land in lands] + wild
    cards = [Card(land, WILD_PICTURE) for land in lands[:WILD_CARDS]]
    cards += [
        Card(land, pictures[int(rng.random() * len(pictures))]) for land in lands[WILD_CARDS:]
    ]
    return sorted(cards, key=lambda _: rng.random())

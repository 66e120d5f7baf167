"""Exact odds of a roll, a battle and a chain of battles.

`attackers` never includes the troop that has to stay behind.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from buckshot.common.settings import named, whole
from buckshot.risk.kernels import odds
from buckshot.risk.kernels.dice import ATTACK_DICE, DEFENCE_DICE, THROWS, WAYS

if TYPE_CHECKING:
    import pandas as pd

MAX_ARMY = 5000
_SMALL_ARMY = 128
_read_army = whole(0, MAX_ARMY)
_read_defenders = whole(1, MAX_ARMY)


@dataclass(frozen=True)
class Battle:
    """The outcomes of a battle. `attackers_left[n]` is the probability that n attackers survive."""

    attackers_left: tuple[float, ...]
    defenders_left: tuple[float, ...]

    @property
    def conquest_chance(self) -> float:
        return self.defenders_left[0]

    @property
    def expected_attackers(self) -> float:
        return _mean(self.attackers_left)

    @property
    def expected_defenders(self) -> float:
        return _mean(self.defenders_left)

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each outcome, from the attacker's best to the worst."""
        import pandas as pd

        wins = [(left, 0, chance) for left, chance in enumerate(self.attackers_left) if left]
        losses = [(0, left, chance) for left, chance in enumerate(self.defenders_left) if left]
        return pd.DataFrame(wins[::-1] + losses, columns=["attackers", "defenders", "chance"])


@dataclass(frozen=True)
class Chain:
    """The outcomes of a series of attacks. `chances[i]` is the probability of taking territory i.

    `attackers_left[n]` is the probability that n troops move into the last territory, where n is 0
    if the chain fails.
    """

    chances: tuple[float, ...]
    attackers_left: tuple[float, ...]

    @property
    def conquest_chance(self) -> float:
        return self.chances[-1]

    @property
    def expected_attackers(self) -> float:
        return _mean(self.attackers_left)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({"conquests": range(1, len(self.chances) + 1), "chance": self.chances})


def roll_chances(attack_dice: int, defence_dice: int) -> dict[tuple[int, int], Fraction]:
    """Return the probability of each (attacker's losses, defender's losses) in one roll."""
    attack = named("attack_dice", whole(1, ATTACK_DICE), attack_dice)
    defence = named("defence_dice", whole(1, DEFENCE_DICE), defence_dice)
    pairs = min(attack, defence)
    return {
        (lost, pairs - lost): Fraction(int(WAYS[attack, defence, lost]), THROWS)
        for lost in range(pairs + 1)
    }


def conquest_table(size: int) -> NDArray[np.float64]:
    """Return `conquest_chance` as a read-only array, indexed by armies of up to `size`."""
    return _conquest_table(named("size", _read_army, size))


def conquest_chance(attackers: int, defenders: int) -> float:
    """Return the probability of taking a territory by fighting to the end."""
    attackers = named("attackers", _read_army, attackers)
    defenders = named("defenders", _read_army, defenders)
    if max(attackers, defenders) <= _SMALL_ARMY:
        return float(_conquest_table(_SMALL_ARMY)[attackers, defenders])
    return float(_conquests(attackers, defenders)[attackers, defenders])


def battle(attackers: int, defenders: int) -> Battle:
    """Return the distribution of survivors when a battle is fought to the end."""
    won, lost = _fight(_fixed_army(attackers), named("defenders", _read_defenders, defenders))
    won[0], lost[0] = lost.sum(), won.sum()
    return Battle(tuple(won.tolist()), tuple(lost.tolist()))


def chain(attackers: int, defenders: Iterable[int]) -> Chain:
    """Return the odds of taking territories in turn, leaving one troop behind in each."""
    army = _fixed_army(attackers)
    chances: list[float] = []
    for garrison in named("defenders", _read_defender_list, defenders):
        if chances:
            army = np.append(army[1:], 0.0)
        army, _ = _fight(army, garrison)
        chances.append(float(army.sum()))
    army[0] = max(0.0, 1 - chances[-1])
    return Chain(tuple(chances), tuple(army.tolist()))


def _read_defender_list(value: Iterable[int]) -> list[int]:
    listed = isinstance(value, Iterable) and not isinstance(value, str)
    if listed and (garrisons := list(map(_read_defenders, value))):
        return garrisons
    raise ValueError(f"expected a list of one or more garrisons, not {value!r}")


def _fixed_army(attackers: int) -> NDArray[np.float64]:
    army = np.zeros(named("attackers", _read_army, attackers) + 1)
    army[-1] = 1.0
    return army


def _fight(
    army: NDArray[np.float64], defenders: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the probabilities that n attackers are left to win, and that n defenders are."""
    chances = np.zeros((len(army), defenders + 1))
    chances[:, defenders] = army
    odds.fight(chances)
    return chances[:, 0].copy(), chances[0].copy()


def _conquests(attackers: int, defenders: int) -> NDArray[np.float64]:
    chances = np.zeros((attackers + 1, defenders + 1))
    odds.fill_conquests(chances)
    return chances


@functools.lru_cache(maxsize=4)
def _conquest_table(size: int) -> NDArray[np.float64]:
    chances = _conquests(size, size)
    chances.flags.writeable = False
    return chances


def _mean(chances: tuple[float, ...]) -> float:
    return sum(count * chance for count, chance in enumerate(chances))

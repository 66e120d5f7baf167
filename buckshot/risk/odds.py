"""Exact odds of a roll, a battle and a chain of battles.

Everywhere, `attackers` leaves out the troop that has to stay behind.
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
_army = whole(0, MAX_ARMY)
_garrison = whole(1, MAX_ARMY)


@dataclass(frozen=True)
class Battle:
    """How a battle ends. `attackers_left[n]` is the chance that n attackers survive it."""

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
        """One row for each ending, the attacker's best first."""
        import pandas as pd

        wins = [(left, 0, chance) for left, chance in enumerate(self.attackers_left) if left]
        losses = [(0, left, chance) for left, chance in enumerate(self.defenders_left) if left]
        return pd.DataFrame(wins[::-1] + losses, columns=["attackers", "defenders", "chance"])


@dataclass(frozen=True)
class Chain:
    """Attacks in a row. `chances[i]` is that of taking territory i, and so all before it.

    `attackers_left[n]` is the chance that n troops move into the last one: 0 if the chain fails.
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
    """The chance of each (attacker's losses, defender's losses), the attacker's best first."""
    attack = named("attack_dice", whole(1, ATTACK_DICE), attack_dice)
    defence = named("defence_dice", whole(1, DEFENCE_DICE), defence_dice)
    pairs = min(attack, defence)
    return {
        (lost, pairs - lost): Fraction(int(WAYS[attack, defence, lost]), THROWS)
        for lost in range(pairs + 1)
    }


def conquest_table(size: int) -> NDArray[np.float64]:
    """A read-only array of `conquest_chance`, indexed by attackers and defenders up to `size`."""
    return _conquest_table(named("size", _army, size))


def conquest_chance(attackers: int, defenders: int) -> float:
    """The chance of taking a territory by fighting to the end."""
    attackers = named("attackers", _army, attackers)
    defenders = named("defenders", _army, defenders)
    if max(attackers, defenders) <= _SMALL_ARMY:
        return float(_conquest_table(_SMALL_ARMY)[attackers, defenders])
    return float(_conquests(attackers, defenders)[attackers, defenders])


def battle(attackers: int, defenders: int) -> Battle:
    """The survivors of a fight to the end."""
    won, lost = _fight(_certain(attackers), named("defenders", _garrison, defenders))
    won[0], lost[0] = lost.sum(), won.sum()
    return Battle(tuple(won.tolist()), tuple(lost.tolist()))


def chain(attackers: int, defenders: Iterable[int]) -> Chain:
    """Attack each garrison in turn, moving in with every survivor and leaving one in each."""
    army = _certain(attackers)
    chances: list[float] = []
    for garrison in named("defenders", _garrisons, defenders):
        if chances:
            army = np.append(army[1:], 0.0)
        army, _ = _fight(army, garrison)
        chances.append(float(army.sum()))
    army[0] = max(0.0, 1 - chances[-1])
    return Chain(tuple(chances), tuple(army.tolist()))


def _garrisons(value: Iterable[int]) -> list[int]:
    listed = isinstance(value, Iterable) and not isinstance(value, str)
    if listed and (garrisons := list(map(_garrison, value))):
        return garrisons
    raise ValueError(f"expected a list of one or more garrisons, not {value!r}")


def _certain(attackers: int) -> NDArray[np.float64]:
    army = np.zeros(named("attackers", _army, attackers) + 1)
    army[-1] = 1.0
    return army


def _fight(
    army: NDArray[np.float64], defenders: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The chances that each number of attackers wins, and that each number of defenders does."""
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

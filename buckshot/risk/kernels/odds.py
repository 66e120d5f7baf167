"""Battle odds as a Markov chain, in which both sides always roll as many dice as they can."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import kernel
from buckshot.risk.kernels.dice import THROWS, WAYS, dice


@kernel
def fill_conquests(chances: NDArray[np.float64]) -> None:
    """Fill an array of zeros with the probability of conquest, by attackers and defenders."""
    for attackers in range(1, chances.shape[0]):
        chances[attackers, 0] = 1.0
        for defenders in range(1, chances.shape[1]):
            attack, defence = dice(attackers, defenders)
            pairs = min(attack, defence)
            total = 0.0
            for lost in range(pairs + 1):
                after = chances[attackers - lost, defenders - (pairs - lost)]
                total += WAYS[attack, defence, lost] * after
            chances[attackers, defenders] = total / THROWS


@kernel
def fight(chances: NDArray[np.float64]) -> None:
    """Propagate a distribution over (attackers, defenders) to its ends, in row and column 0."""
    for attackers in range(chances.shape[0] - 1, 0, -1):
        for defenders in range(chances.shape[1] - 1, 0, -1):
            attack, defence = dice(attackers, defenders)
            pairs = min(attack, defence)
            share = chances[attackers, defenders] / THROWS
            for lost in range(pairs + 1):
                ways = WAYS[attack, defence, lost]
                chances[attackers - lost, defenders - (pairs - lost)] += share * ways

"""Exact counts of dice outcomes, and the random number generator of the kernels."""

from __future__ import annotations

import itertools

import numpy as np
from numpy.typing import NDArray

from buckshot.compiling.jit import helper

ATTACK_DICE, DEFENCE_DICE = 3, 2
# Outcomes are always counted over all five dice, so that they share one denominator.
THROWS = 6 ** (ATTACK_DICE + DEFENCE_DICE)
DRAW_BITS = 53

_STRIDE = np.uint64(0x9E3779B97F4A7C15)


def _count_throws() -> NDArray[np.int64]:
    throws = np.array(list(itertools.product(range(6), repeat=ATTACK_DICE + DEFENCE_DICE)))
    ways = np.zeros((ATTACK_DICE + 1, DEFENCE_DICE + 1, DEFENCE_DICE + 1), np.int64)
    for attack, defence in itertools.product(range(1, 4), range(1, 3)):
        pairs = min(attack, defence)
        attacking = np.sort(throws[:, :attack])[:, -pairs:]
        defending = np.sort(throws[:, -defence:])[:, -pairs:]
        ways[attack, defence] = np.bincount((attacking <= defending).sum(axis=1), minlength=3)
    return ways


# WAYS[attacker's dice, defender's dice, attacker's losses] counts the throws with that result.
WAYS = _count_throws()


@helper
def dice(attackers: int, defenders: int) -> tuple[int, int]:
    """Return how many dice each side rolls. `attackers` excludes the troop that stays behind."""
    return min(ATTACK_DICE, attackers), min(DEFENCE_DICE, defenders)


@helper
def loss_chance(source_troops: int, target_troops: int, losses: int) -> float:
    """Return the chance that one roll from a territory costs the attacker this many troops."""
    if target_troops == 0 or losses > DEFENCE_DICE:
        return 1.0 if losses == 0 else 0.0
    attack, defence = dice(source_troops - 1, target_troops)
    return float(WAYS[attack, defence, losses] / THROWS)


@helper
def rolled_losses(attack: int, defence: int, draw: int) -> int:
    """Return the attacker's losses in the throw that the random number `draw` selects."""
    throw = draw % THROWS
    losses = 0
    while throw >= WAYS[attack, defence, losses]:
        throw -= WAYS[attack, defence, losses]
        losses += 1
    return losses


@helper
def nth_draw(key: int, index: int) -> int:
    """Return DRAW_BITS random bits, from SplitMix64 (Steele, Lea and Flood, 2014)."""
    # Unlike the operators, these functions wrap around without a warning in plain Python.
    word = np.add(np.uint64(key), np.multiply(np.uint64(index + 1), _STRIDE))
    word = np.multiply(word ^ (word >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    word = np.multiply(word ^ (word >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    word ^= word >> np.uint64(31)
    return int(np.int64(word >> np.uint64(64 - DRAW_BITS)))

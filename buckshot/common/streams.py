"""Independent random streams, derived from one seed."""

from __future__ import annotations

import numbers
import random
from typing import Any

from buckshot.common.errors import RulesError

Seed = int | tuple[int, ...]


def read_seed(seed: Any) -> Seed:
    """Validate a seed: a whole number from 0, or a tuple of them. Return Python integers."""
    several = isinstance(seed, tuple | list)
    parts = tuple(seed) if several else (seed,)
    if not parts or not all(map(_is_count, parts)):
        raise RulesError(
            f"seed: expected a whole number from 0, or a tuple of them, not {seed!r:.80}"
        )
    return tuple(map(int, parts)) if several else int(seed)


def _is_count(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool) and int(value) >= 0


def stream(seed: Seed, purpose: str, *keys: int) -> random.Random:
    """Return the generator for this seed, purpose and keys.

    Use only its `random()`: Python keeps that sequence the same in every version, unlike `choice`.
    """
    parts = seed if isinstance(seed, tuple) else (seed,)
    name = "%x/" * len(parts) + "%s" + "/%d" * len(keys)
    return random.Random(name % (*parts, purpose, *keys))

"""The back end that runs kernels as plain Python. `jit` describes each function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def _unchanged(function: Callable[..., Any]) -> Any:
    return function


helper = inlined = routine = intrinsic = _unchanged


def kernel(function: Callable[..., Any], releases_lock: bool = True) -> Any:
    # Compiled code overflows and divides by zero without a warning.
    return np.errstate(all="ignore")(function)


def is_ready(entry: Any) -> bool:
    return True


def load(entry: Any, *arguments: Any) -> None:
    """Do nothing: there is no code to compile."""

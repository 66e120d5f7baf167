"""The dealer's coins, and the habits that set his two scripts apart."""

from collections.abc import Callable
from typing import Any

# Each coin gives the chance that he attacks, from the live and blank shells that are left.
COINS: dict[str, Callable[[int, int], float]] = {
    "fair": lambda live, blank: 0.5,
    "majority": lambda live, blank: 0.5 if live == blank else float(live > blank),
    "bold": lambda live, blank: float(live >= blank),
    "odds": lambda live, blank: live / (live + blank),
    "attack": lambda live, blank: float(live > 0),
}

BEER_MEMORIES = ("nothing", "aim", "belief")

# What these settings of `Rules` come to while they are None, for each `dealer_brain`.
SCRIPTS: dict[str, dict[str, Any]] = {
    "endless": {"dealer_counts": True, "dealer_coin": "majority", "dealer_beer_memory": "aim"},
    "story": {"dealer_counts": False, "dealer_coin": "fair", "dealer_beer_memory": "belief"},
}

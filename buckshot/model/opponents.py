"""The models of how the other seats play."""

from typing import Final

from buckshot.common import settings

SCRIPTED_DEALER: Final = "dealer"
# Help and messages call this model "minimiser", but results, files and fingerprints store "solver".
# The player of that name, in `play.players`, is a different thing.
MINIMISER: Final = "solver"
RIVALS: Final = "rivals"
OPPONENT_NAMES = {SCRIPTED_DEALER: "dealer", RIVALS: "rivals", MINIMISER: "minimiser"}

_read_name = settings.choice(*OPPONENT_NAMES.values(), solver="minimiser")


def read_opponent(value: object) -> str:
    """Parse a model's name, in either spelling, and return the stored one."""
    name: str = _read_name(value)
    return MINIMISER if name == "minimiser" else name

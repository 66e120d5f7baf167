"""The models of how the other seats play."""

from typing import Final

from buckshot.common import settings

SCRIPTED_DEALER: Final = "dealer"
# Users may type "minimiser", but results, files and fingerprints spell this model "solver".
# That is also the name of a player, which is another thing: see `play.players`.
MINIMISER: Final = "solver"
OPPONENTS = (SCRIPTED_DEALER, MINIMISER)

read_opponent = settings.choice(*OPPONENTS, minimiser=MINIMISER)

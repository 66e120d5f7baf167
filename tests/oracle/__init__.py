"""A second solver, for checking the first.

It is plain Python in exact fractions, prunes nothing, and was written from the rules alone. It
must never import `buckshot` or borrow its code: a mistake made in both would go unseen.
"""

from .root import Answer, solve
from .search import TooManyStates

__all__ = ["Answer", "TooManyStates", "solve"]

"""The errors raised for bad input. All are subclasses of `ValueError`."""

_MOST_QUOTED = 80
_LONGEST_MESSAGE = 10_000


def quoted(value: object) -> str:
    """Return a value's `repr` for a message, truncated if it is long."""
    try:
        return shortened(repr(value))
    except (ValueError, RecursionError):  # A huge integer, or very deep nesting.
        return f"an enormous {type(value).__name__}"


def shortened(text: str, most: int = _MOST_QUOTED) -> str:
    """Truncate text to `most` characters and an ellipsis."""
    return text if len(text) <= most else f"{text[:most]}..."


class BuckshotError(ValueError):
    """Invalid input. `faults` holds a message for each problem found."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return shortened("; ".join(self.faults), _LONGEST_MESSAGE)


class PositionError(BuckshotError):
    """A position is impossible, or unsuitable for the request."""


class NotationError(PositionError):
    """A line of notation cannot be parsed."""


class RulesError(BuckshotError):
    """A rule or a search setting is unknown or out of range."""


class DealNotEnumerableError(RulesError):
    """A search was asked to look through a reload whose deal is random."""


class IllegalMoveError(BuckshotError):
    """A move or an event is not possible in this position."""


class FileFormatError(BuckshotError):
    """A stored file is missing, damaged, of another kind or from a newer version."""

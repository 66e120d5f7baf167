"""Every refusal of bad input, all catchable as `ValueError`."""

_MOST_QUOTED = 80
_LONGEST_MESSAGE = 10_000


def quoted(value: object) -> str:
    """A value's `repr` for a message, cut short if it is long."""
    try:
        return shortened(repr(value))
    except (ValueError, RecursionError):  # Thousands of digits, or of levels.
        return f"an enormous {type(value).__name__}"


def shortened(text: str, most: int = _MOST_QUOTED) -> str:
    return text if len(text) <= most else f"{text[:most]}..."


class BuckshotError(ValueError):
    """Input was refused. `faults` holds one sentence for each thing wrong with it."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return shortened("; ".join(self.faults), _LONGEST_MESSAGE)


class PositionError(BuckshotError):
    """A position cannot arise, or does not fit the question asked of it."""


class NotationError(PositionError):
    """A line of notation cannot be read."""


class RulesError(BuckshotError):
    """A rule or a search setting is unknown or out of range."""


class IllegalMoveError(BuckshotError):
    """A move or an event is not possible in this position."""


class FileFormatError(BuckshotError):
    """A stored file is missing, damaged, of another kind or from a newer version."""

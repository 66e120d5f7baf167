"""Every refusal of bad input, all catchable as `ValueError`."""


class BuckshotError(ValueError):
    """Input was refused. `faults` holds one sentence for each thing wrong with it."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "; ".join(self.faults)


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

"""The answer to a position: its value, and every move ranked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.model.text import board_text
from buckshot.solver.ranking import TIE

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


@dataclass(frozen=True)
class RankedMove:
    """A legal move and its value.

    Attributes:
        value: The advised seat's chance of being the last alive after this move.
        loss: How much worse it is for the mover than the first move listed.
        is_best: It is the first move listed, or level with it even after the tie-break.
        spends_only: Its only effect is to use up an item.
    """

    move: Move
    value: float
    loss: float
    is_best: bool
    spends_only: bool


@dataclass(frozen=True, repr=False)
class Advice:
    """What `advise` returns. It prints as a report, and draws itself in a notebook.

    Attributes:
        reloads: How many reloads the search was to look through; None for all of them.
        value: The advised seat's chance of being the last alive.
        mover: Who acts first, which is not `position.turn` if that seat is cuffed.
        moves: The mover's choices, best first. Empty when no seat has a choice to make.
        states: How many states the search examined. On two cores it varies a little.
        exact: No limit was met, and no line was valued by the horizon.
        limit: A sentence on the limit that was reached and the fallback used, or None.
        assumptions: The assumptions behind the values, in two or three lines.
        full_assumptions: The same, in full.
        notes: A sentence on each thing in the position that these rules ignore or never use.
        chances: Against "rivals", every seat's chance as the advised seat sees the table, in seat
            order. None against the dealer or the minimiser.
    """

    position: Position
    rules: Rules
    opponent: str
    seat: Seat
    reloads: int | None
    value: float
    mover: Seat
    moves: tuple[RankedMove, ...]
    states: int = field(compare=False)
    exact: bool
    limit: str | None
    assumptions: str
    full_assumptions: str
    notes: tuple[str, ...] = ()
    chances: tuple[float, ...] | None = None

    @property
    def best(self) -> Move | None:
        return self.moves[0].move if self.moves else None

    @property
    def complete(self) -> bool:
        """Whether the search finished within its limits."""
        return self.limit is None

    def difference(self, row: RankedMove) -> float:
        """Return the advised seat's chance after a move, less its chance after the first listed.

        It is 0 for a tie. A rival's worse move usually makes it positive.
        """
        difference = row.value - self.moves[0].value
        return difference if abs(difference) > TIE else 0.0

    def to_dict(self) -> dict[str, Any]:
        """Return the advice as plain JSON values."""
        return {
            "position": str(self.position),
            "value": self.value,
            "chances": self.chances and list(self.chances),
            "moves": [{**vars(row), "move": str(row.move)} for row in self.moves],
            "states": self.states,
            "assumptions": self.assumptions,
            "notes": list(self.notes),
            "exact": self.exact,
            "complete": self.complete,
            "seat": str(self.seat),
            "opponent": self.opponent,
            "reloads": self.reloads,
            "rules": self.rules.to_dict(),
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a data frame with one row for each move, best first."""
        import pandas as pd

        return pd.DataFrame(self.to_dict()["moves"], columns=list(RankedMove.__annotations__))

    def plot(self) -> go.Figure:
        """Return the ranked moves as a plotly bar chart."""
        from buckshot.draw.advice import advice_figure

        return advice_figure(self)

    def report(self, *, full: bool = False, board: bool = True) -> str:
        """Return the advice as plain text. `full` prints all the assumptions."""
        lines = [board_text(self.position, self.seat, self.rules), ""] if board else []
        lines += [self._headline(), *self._rows(), ""]
        if self.chances:
            each = (f"{Seat(seat)} {chance:.4f}" for seat, chance in enumerate(self.chances))
            lines += [f"Every seat's chance: {', '.join(each)}"]
        lines += [f"Note: {note}" for note in self.notes]
        lines += [self.full_assumptions if full else self.assumptions]
        return "\n".join([*lines, f"{self.states:,} states examined."])

    def _headline(self) -> str:
        chance = f"{self.seat}'s chance of winning: {self.value:.4f}"
        chance += " (exact)" if self.exact else " (estimated)"
        if self.position.is_over:
            return f"The round is over. {chance}"
        if not len(self.position.tube):
            return f"The tube is empty, and a reload comes next. {chance}"
        if not self.moves:
            return f"The dealer is to move, by his script. {chance}"
        aim = "for itself" if self.chances else f"against {self.seat}"
        rival = "" if self.mover is self.seat else f", playing {aim}"
        return f"{self.mover} is to move{rival}. {chance}"

    def _rows(self) -> list[str]:
        width = max((len(str(row.move)) for row in self.moves), default=0)
        tied = sum(row.is_best for row in self.moves) > 1
        lines = []
        for row in self.moves:
            line = f"  {'*' if row.is_best else ' '} {row.move!s:{width}}  {row.value:.4f}"
            if row.is_best:
                line += "  (tied for best)" if tied else ""
            elif not (row.loss or row.spends_only):
                line += "  (loses only the tie-break)"
            elif self.mover is self.seat:
                line += f"  (loses {row.loss:.4f})"
            else:
                line += f"  ({self.difference(row):+.4f} for {self.seat})"
            lines.append(line + ("  only spends the item" if row.spends_only else ""))
        return lines

    def __str__(self) -> str:
        return self.report()

    def __repr__(self) -> str:
        best = "" if self.best is None else f", best is {self.best}"
        return f"<Advice for {self.seat}: {self.value:.4f}{best}>"

    def _repr_html_(self) -> str:
        from buckshot.draw.advice import advice_html

        return advice_html(self)

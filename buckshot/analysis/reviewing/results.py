"""The result of `review`."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from buckshot.analysis.explaining.tree import event_label
from buckshot.common.formatting import counted
from buckshot.model.events import Acted, Loaded
from buckshot.model.moves import Move
from buckshot.model.opponents import RIVALS, SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.playing import BLUNDER
from buckshot.play.record import Record
from buckshot.solver.advice import Advice, RankedMove
from buckshot.solver.ranking import TIE

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

GRADES = {"best": 0.0, "good": TIE, "doubtful": 0.01, "mistake": 0.03, "blunder": BLUNDER}
"""The smallest loss that earns each grade."""


@dataclass(frozen=True)
class GradedMove:
    """A move that the reviewed seat made, and the `advice` for what it saw at the time."""

    advice: Advice
    played: RankedMove

    @classmethod
    def of(cls, move: Move, advice: Advice) -> GradedMove:
        return cls(advice, next(row for row in advice.moves if row.move == move))

    @property
    def best(self) -> Move:
        return self.advice.moves[0].move

    @property
    def loss(self) -> float:
        """The chance of winning that it gave up against the best move."""
        return self.played.loss

    @property
    def grade(self) -> str:
        return [grade for grade, least in GRADES.items() if self.loss >= least][-1]


@dataclass(frozen=True)
class Moment:
    """A load, one move of the reviewed seat's, another seat's items and shot, or a correction.

    Attributes:
        events: What the reviewed seat saw happen.
        position: What it saw afterwards.
        value: Its chance of winning from there.
        luck: The change in that chance that was not due to the seat's decision.
        complete: The search for `value` met no limit.
        rules, opponent: Those in force, which a tracked round can change.
        correction: For a correction of a tracked table, the change in the chance. It is no luck.
    """

    events: tuple[Acted | Loaded, ...]
    position: Position
    value: float
    luck: float
    decision: GradedMove | None
    complete: bool
    rules: Rules
    opponent: str
    correction: float | None = None

    @property
    def label(self) -> str:
        if self.correction is not None:
            return "The table is corrected."
        lines = (event_label(e) if isinstance(e, Acted) else str(e) for e in self.events)
        return " ".join(lines) or "Play begins."


@dataclass(frozen=True, repr=False)
class Review:
    """One seat's round. `start + luck + skill + corrections` is `result`.

    It prints as a report, and draws itself in a notebook.

    Attributes:
        unrecorded: How many parts of a corrected round were left out, for lack of the seat's view.
    """

    record: Record
    seat: Seat
    moments: tuple[Moment, ...]
    unrecorded: int = 0

    @property
    def decisions(self) -> tuple[GradedMove, ...]:
        return tuple(moment.decision for moment in self.moments if moment.decision)

    @property
    def start(self) -> float:
        """The chance of winning once the first load was dealt."""
        return self.moments[0].value

    @property
    def result(self) -> float:
        """1 for a win and 0 for a loss. In an unfinished round, the chance where it stops."""
        return self.moments[-1].value

    @property
    def luck(self) -> float:
        """What shells, deals and the other seats' play added to the chance."""
        return sum(moment.luck for moment in self.moments)

    @property
    def skill(self) -> float:
        """Minus the sum of the decisions' losses, so perfect play scores 0."""
        return 0.0 - sum(decision.loss for decision in self.decisions)

    @property
    def corrections(self) -> float:
        """What corrections of a tracked table added to the chance."""
        return sum((moment.correction or 0.0 for moment in self.moments), 0.0)

    @property
    def outcome(self) -> str:
        """`won`, `lost` or `unfinished`."""
        last = self.moments[-1].position
        if not last.seat(self.seat).alive:
            return "lost"
        return "won" if last.is_over else "unfinished"

    @property
    def tally(self) -> str:
        """How many decisions earned each grade, in words."""
        grades = Counter(decision.grade for decision in self.decisions)
        counts = ", ".join(f"{grade} {grades[grade]}" for grade in GRADES if grades[grade])
        return counted(len(self.decisions), "decision") + (f": {counts}" if counts else "")

    @property
    def caveats(self) -> tuple[str, ...]:
        notes = []
        if self.record.opponent == RIVALS:
            notes.append("Values are chances among good players, and others' errors count as luck.")
        elif self.record.opponent != SCRIPTED_DEALER:
            notes.append("Values are the minimiser model's, and others' errors count as luck.")
        if limited := sum(not moment.complete for moment in self.moments):
            notes.append(f"The search met a limit in {counted(limited, 'position')}.")
        if corrected := sum(moment.correction is not None for moment in self.moments):
            notes.append(
                f"{counted(corrected, 'correction')} of the table moved the chance by "
                f"{_points(self.corrections)} points, which is neither luck nor skill."
            )
        if self.unrecorded:
            notes.append("Part of the round is left out: the record lacks what this seat saw then.")
        return tuple(notes)

    def to_dict(self) -> dict[str, Any]:
        """Return the review as plain JSON values."""
        totals = ("outcome", "start", "luck", "skill", "corrections", "result")
        return {
            "seat": str(self.seat),
            **{name: getattr(self, name) for name in totals},
            "moments": list(map(_row, self.moments)),
            "opponent": self.record.opponent,
            "rules": self.record.rules.to_dict(),
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each moment."""
        import pandas as pd

        return pd.DataFrame(map(_row, self.moments))

    def plot(self) -> go.Figure:
        """Plot the chance of winning over the round, with the costly decisions marked."""
        from buckshot.draw.review import review_figure

        return review_figure(self)

    def report(self) -> str:
        """Return the review as plain text. Luck and losses are in percentage points."""
        lines = [f"{'chance':>8} {'luck':>7} {'loss':>6}  {'grade':8}  event"]
        for moment in self.moments:
            decision = moment.decision
            loss = f"{100 * decision.loss:.2f}" if decision and decision.loss else ""
            lines.append(
                f"{moment.value:8.2%} {_points(moment.luck):>7} {loss:>6}  "
                f"{decision.grade if decision else '':8}  {moment.label}"
                + (f" Best: {decision.best}." if decision and loss else "")
            )
        account = (
            f"Start {self.start:.2%}, luck {_points(self.luck)}, skill {_points(self.skill)}, "
            f"result {self.result:.2%}."
        )
        summary = f"{self.seat}: {self.outcome}; {self.tally}."
        return "\n".join([*lines, "", summary, account, *self.caveats])

    def __str__(self) -> str:
        return self.report()

    def __repr__(self) -> str:
        return f"<Review of {self.seat}: {self.outcome}; {self.tally}>"

    def _repr_html_(self) -> str:
        from buckshot.draw.review import review_html

        return review_html(self)


def _points(change: float) -> str:
    return f"{100 * change:+z.2f}"


def _row(moment: Moment) -> dict[str, Any]:
    decision = moment.decision
    return {
        "event": moment.label,
        "value": moment.value,
        "luck": moment.luck,
        "move": decision and str(decision.played.move),
        "best": decision and str(decision.best),
        "loss": decision and decision.loss,
        "grade": decision and decision.grade,
        "position": str(moment.position),
        "complete": moment.complete,
        "correction": moment.correction,
    }

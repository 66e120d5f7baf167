"""The review of a round as a widget."""

from __future__ import annotations

import buckshot as bs
from buckshot.analysis.reviewing.grading import Reviewable
from buckshot.common.usage import recorded
from buckshot.views.review import ReviewView
from buckshot.widgets.host import ViewWidget


class Review(ViewWidget[ReviewView]):
    """Reviews a round. The arguments are `review`'s; with none, it lists the saved rounds.

    `show` opens another round, and `review` is the result for the one that is open.
    """

    @recorded
    def __init__(
        self, played: Reviewable | None = None, *, seat: bs.Seat | str | None = None
    ) -> None:
        result = None if played is None else bs.review(played, seat=seat)
        super().__init__(ReviewView, result)

    @property
    @recorded
    def review(self) -> bs.Review | None:
        """The review that is shown, once its searches have finished. None if no round is open."""
        return self.view.wait()

    def show(self, played: Reviewable, *, seat: bs.Seat | str | None = None) -> None:
        """Review a round in the background, and show it in place of the present one."""
        with self.view.runner.updating():
            self.view.show(played, seat)

    def refresh(self) -> None:
        """List the saved rounds again."""
        with self.view.runner.updating():
            self.view.refresh()

    def __repr__(self) -> str:
        return f"Review({self.view.result.record!r})" if self.view.result else "Review()"

    def _still(self) -> str:
        _ = self.review  # Wait for it, and record its rules.
        return super()._still()

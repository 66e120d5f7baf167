"""A batch's costliest mistakes, each of which opens in an editor."""

from __future__ import annotations

import ipywidgets

import buckshot as bs
from buckshot.widgets.editor import Editor


class Habits(ipywidgets.VBox):  # type: ignore[misc]
    """Lists the examples of each habit in a batch's review. Picking one shows it in `editor`."""

    def __init__(self, review: bs.BatchReview) -> None:
        if not isinstance(review, bs.BatchReview):
            raise bs.BuckshotError(f"Habits takes the result of review(batch), unlike {review!r}")
        choices = [
            (f"{rank}. {habit.name}: round {each.round}, loses {100 * each.loss:.1f} points", each)
            for rank, habit in enumerate(review.habits, 1)
            for each in habit.examples
        ]
        if not choices:
            super().__init__([ipywidgets.Label("The review found no mistakes.")])
            return
        self.editor = Editor(**bs.read_link(choices[0][1].link))
        menu = ipywidgets.Select(options=choices, rows=6, layout={"width": "auto"})
        menu.observe(lambda change: self._show(change.new.position), "value")
        super().__init__([menu, self.editor])

    def _show(self, position: bs.Position) -> None:
        self.editor.position = position

"""The widget that follows a real game."""

from __future__ import annotations

from collections.abc import Callable

import buckshot as bs
from buckshot.common.usage import recorded
from buckshot.views.track.view import TrackView
from buckshot.widgets.host import ViewWidget


class Track(ViewWidget[TrackView]):
    """Narrate a real run by clicks or keys. Each round saves itself.

    Args:
        tracker: A run to continue, or the rules for a new one.
        on_review: Adds a Review button, which calls this with the round's record.
    """

    @recorded
    def __init__(
        self,
        tracker: bs.Tracker | bs.Rules | None = None,
        *,
        on_review: Callable[[bs.Record], None] | None = None,
    ) -> None:
        run = tracker if isinstance(tracker, bs.Tracker) else bs.Tracker(tracker, autosave=True)
        super().__init__(TrackView, run, on_review)

    @property
    def tracker(self) -> bs.Tracker:
        """The run that is shown. After changing it in Python, call `refresh`."""
        return self.view.tracker

    @property
    @recorded
    def advice(self) -> bs.Advice:
        """The advice for the position that is shown. It waits for the search."""
        return self.view.ranking.wait()

    def refresh(self) -> None:
        """Show the tracker's present state."""
        with self.view.runner.updating():
            self.view.refresh()

    def __repr__(self) -> str:
        return f"<Track: {self.tracker.position}>"

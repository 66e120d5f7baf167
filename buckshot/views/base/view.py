"""The base class of every screen, and the markup that lays one out."""

from __future__ import annotations

import json
from collections.abc import Mapping
from importlib import resources
from typing import Any, ClassVar

from buckshot.common.errors import BuckshotError
from buckshot.draw.markup import Attribute, div
from buckshot.draw.theme import stylesheet
from buckshot.views.base.tasks import Runner, TaskSlot

State = dict[str, Any]


class View:
    """A screen, or a part of one: it holds state, handles messages and renders markup.

    A control sends the message in its `data-message` attribute (see `draw.forms`), and a field adds
    its value as the last part. Inside an element with `data-keys`, a letter, a digit or Escape that
    is pressed outside a field sends `("key", key)`. A view that contains another shares its runner,
    passes on its messages and includes its markup.

    Attributes:
        errors: Why the last message was refused or a task failed, for the markup to show.
    """

    # The sheets that `theme.stylesheet` adds for the drawings on this game's screens.
    drawing_sheets: ClassVar[tuple[str, ...]] = ("table", "advice", "analysis")
    # The package whose `static` folder has this game's own styles and scripts.
    static_package: ClassVar[str] = "buckshot.views"

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.errors: tuple[str, ...] = ()

    def handle(self, name: str, *values: Any) -> None:
        """Act on a message. Raise `BuckshotError` to refuse it."""
        raise NotImplementedError

    def markup(self) -> str:
        """Render the present state as HTML, without changing it."""
        raise NotImplementedError

    def still(self) -> str:
        """Render HTML with its own styles and no controls, for a reader who has no kernel."""
        raise NotImplementedError

    def saved_state(self) -> State:
        """Return JSON values from which `restore` brings this screen back in another process.

        It is called at every redraw. A game is named by its own saved file, and not copied here.
        """
        return {}

    def restore(self, state: State) -> None:
        """Bring back a `saved_state` in a new view. Raise `BuckshotError` if that is impossible."""

    def skip(self, name: str, *values: Any) -> None:
        """Take note of a message that is ignored because it followed a refusal unseen."""

    def receive(self, name: str, *values: Any) -> bool:
        """Handle a message as one update. Return False if it is refused: `errors` says why."""
        with self.runner.updating():
            self.errors = ()
            try:
                self.handle(name, *values)
            except BuckshotError as error:
                self.show_error(error)
                return False
            return True

    def try_restore(self, state: State) -> None:
        try:
            self.restore(state)
        except BuckshotError as error:
            self.show_error(BuckshotError(f"The last screen was not restored: {error}"))

    def show_error(self, error: Exception) -> None:
        if isinstance(error, BuckshotError):
            self.errors = error.faults
        else:
            self.errors = (f"Something failed: {error!r}",)

    def task_slot(self) -> TaskSlot:
        """Make a place for one background task at a time. Its exceptions go to `show_error`."""
        return self.runner.new_slot(self.show_error)

    def close(self) -> None:
        """Cancel every task of the screen."""
        self.runner.cancel_all()

    @classmethod
    def styles(cls) -> str:
        return stylesheet(*cls.drawing_sheets) + cls._static_text(".css")

    @classmethod
    def script(cls) -> str:
        """Return the JavaScript that defines `mountView`, which a host's own script calls."""
        return cls._static_text(".js")

    @classmethod
    def _static_text(cls, suffix: str) -> str:
        folders = (resources.files(name) / "static" for name in (__package__, cls.static_package))
        files = (file for folder in folders for file in sorted(folder.iterdir(), key=str))
        return "\n".join(file.read_text("utf-8") for file in files if file.name.endswith(suffix))


def screen(classes: str, *regions: str, **attributes: Attribute) -> str:
    """Return a screen's outermost element, which lays its regions out."""
    return div(f"bs-view {classes}", *regions, **attributes)


def region(name: str, *children: str, **attributes: Attribute) -> str:
    """Return one part of a screen, with the class `name`.

    The browser matches regions by name when it redraws, so one may come or go without disturbing
    the others. The focus and the arrow keys stay within a region.
    """
    return div(f"bs bs-widget {name}", *children, data_region=name, **attributes)


def chart(name: str, figure: Mapping[str, Any] | None) -> str:
    """Return a region that shows a plotly figure: plain `data`, and a `layout` with a `height`.

    Screen readers skip it, so give the same numbers in text nearby.
    """
    drawn = div("", aria_hidden="true", data_figure=json.dumps(figure)) if figure else ""
    return region(name, drawn)

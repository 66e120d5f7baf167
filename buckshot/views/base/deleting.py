"""Buttons that delete saved files, after asking for confirmation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

from buckshot.draw import forms
from buckshot.draw.forms import Action
from buckshot.draw.markup import div, tag, text

MESSAGE = "delete saved"


class Deleter:
    """Buttons that send `(MESSAGE, step, key)`, and the view passes the last two to `handle`.

    Args:
        noun: What one file holds, such as "round".
        find: The files that a key stands for. The browser never names a path.
    """

    def __init__(self, noun: str, find: Callable[[str], Sequence[Path]]) -> None:
        self._noun, self._find = noun, find
        self._asked: dict[str, Sequence[Path]] = {}
        self._notice = ""
        self._errors: list[str] = []

    def handle(self, step: str, key: str) -> None:
        asked = self._asked.get(key)
        self.reset()
        if step == "ask" and (paths := self._find(key)):
            self._asked = {key: paths}
        elif step == "ask":
            self._notice = f"There is no such {self._noun} to delete."
        elif step == "agree" and asked:
            self._delete(asked)

    def reset(self) -> None:
        """Cancel any pending confirmation, and clear the last deletion's messages."""
        self._asked, self._notice, self._errors = {}, "", []

    def control(self, key: str, words: str, label: str, kind: str = "") -> str:
        """Return the button or, once pressed, its confirmation. `kind` describes the files."""
        if key not in self._asked:
            return _button(words, Action(label, (MESSAGE, "ask", key)), "bs-far bs-quiet")
        count = len(self._asked[key])
        what = self._counted(count, kind) if kind else f"this {self._noun}"
        # Keep takes the focus, so pressing Enter twice deletes nothing.
        keep = Action(f"Keep {what}", (MESSAGE, "keep", key))
        return tag(
            "span",
            "bs-row bs-question",
            text("bs-warning", f"Delete {what} for good?"),
            forms.button("bs-button", keep, "Keep", data_autofocus=True),
            _button("Delete", Action(f"Delete {what} for good", (MESSAGE, "agree", key))),
            role="alert",
        )

    def outcome(self) -> str:
        """Return markup that says how the last deletion went."""
        return div("bs-note", escape(self._notice), role="status") + forms.error_list(self._errors)

    def _delete(self, paths: Sequence[Path]) -> None:
        for path in paths:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                self._errors.append(f"cannot delete {path.name}: {error.strerror}")
        self._notice = f"Deleted {self._counted(len(paths) - len(self._errors))}."

    def _counted(self, count: int, kind: str = "") -> str:
        return " ".join(filter(None, [f"{count:,}", kind, self._noun + "s" * (count != 1)]))


def _button(words: str, action: Action, classes: str = "") -> str:
    return forms.push_button(action, escape(words), f"bs-button {classes}", enabled=True)

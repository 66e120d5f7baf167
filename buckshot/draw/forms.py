"""Buttons and fields that send a message to their view."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape

from buckshot.draw.markup import Attribute, div, tag, text

Message = tuple[str | int, ...]


@dataclass(frozen=True)
class Action:
    """What a click does: a label for people, and the message that the view gets back.

    A double click counts once, unless the action `repeats`, as a step up or down does.
    """

    label: str
    message: Message
    repeats: bool = False


def button(classes: str, action: Action, /, *children: str, **attributes: Attribute) -> str:
    """Return a bare button that sends its action's message."""
    return tag(
        "button",
        classes,
        *children,
        type="button",
        title=action.label,
        aria_label=action.label,
        data_message=json.dumps(action.message),
        data_repeats=action.repeats,
        **attributes,
    )


def field(label: str, control: str, *, about: str | None = None, changed: bool = False) -> str:
    classes = f"bs-field {'bs-changed' if changed else ''}"
    return tag("label", classes, text("bs-note", label), control, title=about)


def select(message: Message, choices: Mapping[str, str], chosen: str, label: str) -> str:
    """Return a menu of `choices`, which map each value to the words shown for it."""
    options = (
        tag("option", "", escape(words), value=value, selected=value == chosen)
        for value, words in choices.items()
    )
    return tag("select", "", *options, aria_label=label, data_message=json.dumps(message))


def menu(label: str, message: Message, choices: Mapping[str, str], chosen: str) -> str:
    """Return a `select` under its label."""
    return field(label, select(message, choices, chosen, label))


def text_box(
    message: Message, value: str, label: str, *, invalid: bool = False, submits: bool = False
) -> str:
    """Return a box that sends its text when it is left, or on Enter.

    One that `submits` takes commands: only Enter sends it, which empties it for the next.
    """
    return _input(
        message,
        data_submits=submits,
        type="text",
        value=value,
        aria_label=label,
        aria_invalid=str(invalid).lower(),
        spellcheck="false",
        autocomplete="off",
        autocapitalize="off",
        autocorrect="off",
    )


def checkbox(message: Message, checked: bool) -> str:
    return _input(message, type="checkbox", checked=checked)


def file_button(label: str, message: Message, accept: str, max_bytes: int) -> str:
    """Return a button that picks a file, and sends its `name` and its first bytes, in `base64`."""
    picker = _input(message, type="file", accept=accept, aria_label=label, data_max_bytes=max_bytes)
    return tag("label", "bs-button bs-upload", escape(label), picker)


def push_button(action: Action, inner: str, classes: str = "bs-button", *, enabled: bool) -> str:
    # `disabled` would make a button lose the keyboard focus when it reaches its limit.
    return button(classes, action, inner, aria_disabled=None if enabled else "true")


def text_button(
    label: str, *message: str | int, classes: str = "", enabled: bool = True, repeats: bool = False
) -> str:
    """Return a button that shows its own label, and sends `message`."""
    action = Action(label, message, repeats)
    return push_button(action, escape(label), f"bs-button {classes}", enabled=enabled)


def stepper(less: Action, more: Action, *, can_less: bool, can_more: bool) -> str:
    return tag(
        "span",
        "bs-stepper",
        push_button(replace(less, repeats=True), "\N{MINUS SIGN}", "", enabled=can_less),
        push_button(replace(more, repeats=True), "+", "", enabled=can_more),
    )


def details(summary: str, *children: str) -> str:
    return tag("details", "", tag("summary", "", escape(summary)), *children)


def error_list(errors: Sequence[str]) -> str:
    """Render one error a line. The element stays when empty, so its siblings do not move."""
    lines = (div("", escape(error)) for error in errors)
    return div("bs-faults" if errors else "", *lines, role="alert")


def progress_row(label: str, done: int, total: int, stop: Action) -> str:
    """Return a Stop button and a progress bar for a long task."""
    percent = 100 * done // total
    return div(
        "bs-row",
        push_button(stop, "Stop", enabled=True),
        tag("progress", "", value=percent, max=100, aria_label=label),
        text("bs-note", f"{label}: {percent}%"),
    )


def _input(message: Message, **attributes: Attribute) -> str:
    return tag("input", "", **attributes, data_message=json.dumps(message))

import re

import pytest

from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.markup import div, text
from buckshot.views.base.display import Display
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.base.view import View

FORGED = '<button data-message="[&quot;forged&quot;]">'


class Counter(View):
    def __init__(self):
        super().__init__(SerialRunner())
        self.handled, self.skipped, self.clock = [], [], 0

    def handle(self, name, *values):
        if values == ("bad",):
            raise BuckshotError("refused")
        self.handled.append(name)

    def skip(self, name, *values):
        self.skipped.append(name)

    def markup(self):
        return div(
            "",
            text("", f"{self.clock} {FORGED}"),
            forms.text_button("Fire", "fire"),
            forms.text_button("Add data-repeats", "add"),
            forms.text_button("More", "more", repeats=True),
            forms.text_button("Off", "off", enabled=False),
            "" if "fire" in self.handled else forms.text_button("Aim", "aim"),
            forms.text_box(("number",), "", "Number"),
            forms.text_box(("line",), "", "Line", submits=True),
            data_keys="fire" not in self.handled,
        )


@pytest.fixture
def display():
    return Display(Counter(), lambda _drawing: None)


def number(display):
    return int(re.search(r'data-drawing="(\d+)"', display.drawing)[1])


def send_unseen(display, *messages):
    """Send messages before the browser has drawn the result of any."""
    aimed_at = number(display)
    for message in messages:
        display.receive(aimed_at, message.split())
    return display.view.handled


@pytest.mark.parametrize(
    ("messages", "handled"),
    [
        (["fire", "fire"], ["fire"]),
        (["add", "add"], ["add"]),
        (["more", "more"], ["more", "more"]),
        (["aim", "fire"], ["aim", "fire"]),
        (["fire", "aim"], ["fire"]),
        (["off", "forged", "fire now", "number"], []),
        (["number 2", "fire"], ["number", "fire"]),
        (["line a", "line a"], ["line", "line"]),
        (["key a", "key a", "fire", "key a"], ["key", "key", "fire"]),
    ],
)
def test_only_what_was_meant_for_the_screen_is_handled(display, messages, handled):
    assert send_unseen(display, *messages) == handled


def test_a_button_counts_again_once_its_result_is_drawn(display):
    send_unseen(display, "fire")
    assert send_unseen(display, "fire") == ["fire", "fire"]


def test_a_redraw_by_a_task_neither_spoils_a_click_nor_excuses_its_double(display):
    first = number(display)
    with display.view.runner.updating():
        display.view.clock += 1
    second = number(display)
    display.receive(first, ["fire"])
    display.receive(second, ["fire"])
    assert second > first and display.view.handled == ["fire"]


def test_what_follows_an_unseen_refusal_is_skipped_and_the_refusal_stays(display):
    assert send_unseen(display, "number bad", "fire", "line a") == []
    assert (display.view.skipped, display.view.errors) == (["fire", "line"], ("refused",))
    assert send_unseen(display, "fire") == ["fire"]

"""Links in the editor and the workbench."""

import html
import re

import pytest

import buckshot as bs
from buckshot.views.base.display import Display
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.workbench import WorkbenchView
from tests.views.page import Page, click

LINE = "p1=2/4[saw] p2=2/4 tube=1L2B turn=p1"
LINK = bs.link(LINE, bs.Rules.game("mp"), seat="p2", site="")
BAD = '#position=p1=2 p2=2 <b>"x'


@pytest.fixture
def workbench():
    return WorkbenchView(SerialRunner())


def address(view):
    return html.unescape(re.search(r'data-address="(.*?)"', view.markup())[1])


def test_a_link_opens_in_advise_as_one_step_that_can_be_undone(workbench):
    opening = address(workbench)
    click(workbench, "Review")
    display = Display(workbench, lambda _drawing: None)
    display.receive(0, ["link", LINK, "first"])
    assert address(workbench) == LINK
    assert 'data-ticket="first"' in display.drawing
    click(workbench, "Undo")
    assert address(workbench) == opening


def test_each_other_tab_has_an_address_that_opens_it(workbench):
    workbench.receive("link", LINK)
    workbench.receive("link", "#tab=Review")
    assert address(workbench) == "#tab=review"
    assert workbench.saved_state()["tab"] == "Review"
    click(workbench, "Advise")
    assert address(workbench) == LINK


def test_a_bad_link_is_shown_as_text_and_keeps_its_address_until_an_edit(workbench):
    workbench.receive("link", LINK)
    workbench.receive("link", BAD)
    assert '<b>"x' in Page(workbench).text
    assert (str(workbench["Advise"].request.position), address(workbench)) == (LINE, BAD)
    click(workbench, "Add a live shell")
    assert "not opened" not in Page(workbench).text
    assert address(workbench) == LINK.replace("1L2B", "2L2B")


def test_a_bare_editor_starts_from_its_first_link(workbench):
    editor = workbench["Advise"]
    editor.receive("link", LINK)
    assert Page(editor).controls["Undo"]["aria-disabled"] == "true"
    editor.receive("link", LINK.replace("1L2B", "2L2B"))
    click(editor, "Reset")
    assert editor.fragment == LINK


def test_a_link_can_be_pasted_as_the_notation(workbench):
    click(workbench, "Position notation", f"https://example.org/{LINK}")
    assert address(workbench) == LINK

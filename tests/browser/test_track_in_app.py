"""Track in `buckshot app`, used in a hurry."""

import pytest
from playwright.sync_api import expect

from tests.browser.serving import served


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with served(tmp_path_factory.mktemp("track"), "app") as server:
        yield server.address


@pytest.fixture
def last(page, address):
    """The last event's words, in a new run whose screen has the keys."""
    page.set_viewport_size({"width": 700, "height": 768})
    page.goto(address)
    page.get_by_label("Track", exact=True).click()
    page.get_by_label("New run").click()
    expect(page.locator(".bs-last")).to_contain_text("A round begins")
    return page.locator(".bs-last")


def press(page, sequence):
    for key in sequence:
        page.keyboard.press(f"Shift+{key}" if key.isupper() else key)


def test_the_keys_after_a_refused_one_record_nothing(page, last):
    press(page, "asPG6" + "p2l")
    refusal = page.locator(".bs-track .bs-faults")
    expect(refusal).to_contain_text("Not recorded: P 2 L")
    expect(refusal).to_be_in_viewport()
    expect(last).to_contain_text("Load 1")
    press(page, "aP2L")
    expect(last).to_contain_text("Shell 2 is live")
    expect(refusal).to_have_count(0)


def test_a_double_click_is_one_shot_and_its_fix_comes_into_view(page, last):
    press(page, "gbsphGBSPH8")
    page.get_by_label("Shot yourself: blank").dblclick(delay=80)
    press(page, "s")
    expect(last).to_contain_text("Hand Saw")
    expect(page.locator(".bs-odds-cell")).to_have_count(7)
    page.locator(".bs-fix").last.click()
    expect(page.locator(".bs-fixing")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Shot yourself: live")).to_be_in_viewport()


def test_keys_work_on_a_cyrillic_layout(page, last):
    for letter, code in [("\u044b", "KeyS"), ("5", "Digit5"), ("2", "Digit2"), ("\u0434", "KeyL")]:
        page.locator(":focus").dispatch_event("keydown", {"key": letter, "code": code})
    expect(last).to_contain_text("You shoot the dealer: live")


def test_quick_lines_stay_apart_and_wait_behind_a_refused_one(page, last):
    box = page.get_by_label("A line of narration")
    box.press_sequentially("load 4L4B\nshot self blank\nshot self blank\n")
    expect(page.locator(".bs-odds-cell")).to_have_count(6)
    box.press_sequentially("shot slef blank\nshot self blank\nshot p2 live\n")
    expect(box).to_have_value("shot slef blank; shot self blank; shot p2 live; ")
    expect(page.locator(".bs-odds-cell")).to_have_count(6)
    page.get_by_label("Discard").click()
    expect(box).to_have_value("")


def test_enter_after_resume_does_not_cash_out(page, last):
    box = page.get_by_label("A line of narration")
    box.press_sequentially("round 3; hp p2 1; load 1L1B; shot p2 live\n")
    expect(page.get_by_text("Cash out", exact=True)).to_be_visible()
    page.get_by_text("Saved rounds").click()
    page.get_by_text("Resume", exact=True).first.press("Enter")
    press(page, ["Enter", "2"])
    expect(page.locator(".bs-title")).to_have_text("Set 2, round 1")

import pytest
from playwright.sync_api import expect

import buckshot as bs
from buckshot.common.formatting import percent

CELL = "from buckshot.widgets import Track\nTrack()"
DEALT = "p1=2/2[mg,saw,phone] p2=2/2[beer,cuff,adr] tube=2L3B turn=p1"


@pytest.fixture
def track(page, run_cells):
    run_cells(CELL)
    page.evaluate("jupyterapp.shell.collapseLeft()")
    return page.locator(".bs-track")


def test_a_round_tracked_with_an_undo_and_resumed(page, track, run_cells):
    last, value = track.locator(".bs-last"), track.locator(".bs-value")
    track.get_by_label("Charges: 2").click()
    page.keyboard.type("gsp")
    for key in "BHA":
        page.keyboard.press(f"Shift+{key}")
    expect(last).to_have_text("The dealer gets Adrenaline.")
    track.get_by_label("Load 2 live, 3 blank").click()
    expect(value).to_have_text(percent(bs.advise(DEALT).value))
    expect(track.locator(".bs-move-track").first).to_be_visible()

    track.get_by_label("Magnifying Glass: blank").click()
    expect(track.get_by_label("Shell 1: 0% live")).to_be_visible()
    expect(track.get_by_label("Shot the dealer: live")).to_have_count(0)
    track.get_by_label("Undo").click()
    expect(value).to_have_text(percent(bs.advise(DEALT).value))
    page.keyboard.type("gl")
    expect(track.get_by_label("Shell 1: 100% live")).to_be_visible()

    page.set_viewport_size({"width": 700, "height": 900})
    page.wait_for_function(
        """() => {
            const track = document.querySelector(".bs-track");
            const top = (name) => track.querySelector(name).getBoundingClientRect().top;
            return top(".bs-ranking") === top(".bs-track-events")
                && track.scrollWidth <= track.clientWidth;
        }"""
    )

    line = track.get_by_label("A line of narration")
    line.fill("shot p2 <b>blank")
    line.press("Enter")
    expect(track.locator(".bs-faults")).to_contain_text("<b>blank")
    line.fill("use saw")
    line.press("Enter")
    expect(last).to_have_text("You use Hand Saw.")
    expect(line).to_have_value("")

    run_cells(CELL)
    track.locator(".bs-track-events").get_by_text("Resume").click()
    track.get_by_label("Shot the dealer: live").click()
    expect(track.locator(".bs-heading")).to_have_text("You won.")
    page.keyboard.press("3")
    expect(track.locator(".bs-title")).to_have_text("Set 1, round 2")

"""`buckshot app`, started as a user starts it."""

import re

import pytest
from playwright.sync_api import expect

import buckshot as bs
from buckshot.common.formatting import percent
from tests.browser.serving import served


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="module")
def address(folder):
    with served(folder, "app") as server:
        yield server.address


def test_a_move_is_explained_every_tab_opens_and_a_round_is_reviewed(page, address, folder):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    editor, tabs = page.locator(".bs-editor"), page.locator(".bs-tabs")
    expect(editor.locator(".bs-bars")).to_contain_text("use Magnifying Glass")

    editor.get_by_label("Explain use Magnifying Glass").press("Enter")
    editor.get_by_label("After p1: use Magnifying Glass. The chamber is live.").click()
    expect(editor.get_by_label("After use Hand Saw")).to_be_visible()
    editor.get_by_label(re.compile("Load .*known=p1:0L")).first.click()
    expect(editor.get_by_label("Position notation")).to_have_value(re.compile("known=p1:0L"))

    for name in ("Track", "Play", "Watch", "Review"):
        tabs.get_by_label(name).press("Enter")
        expect(page.locator(f".bs-{name.lower()} button:visible").first).to_be_visible()
    expect(editor).to_be_hidden()

    record = bs.play_round(["random", "dealer"], bs.Rules.game("story1"), seed=1).record()
    record.save(folder / "round.json")
    expected, review = bs.review(record), page.locator(".bs-review")
    path = review.get_by_label("Path of a round's file")
    path.fill("<b>missing.json")
    path.press("Enter")
    expect(review.locator(".bs-faults")).to_contain_text("<b>missing.json")
    path.fill("round.json")
    path.press("Enter")
    expect(review.locator(".bs-number").first).to_have_text(percent(expected.start))
    expect(review.locator(".bs-review-chart")).to_contain_text("load 1")
    review.locator("button.bs-node").last.press("Enter")
    expect(review.locator(".bs-caption")).to_have_text(str(expected.decisions[-1].advice.position))
    review.locator("button.bs-node").first.click()
    expect(review.locator(".bs-caption")).to_have_text(str(expected.moments[0].position))

    page.set_viewport_size({"width": 700, "height": 900})
    page.wait_for_function(
        """() => { const all = document.querySelector(".bs-workbench");
                   return all.scrollWidth <= all.clientWidth; }"""
    )
    origin = address.partition("?")[0]
    assert [url for url in requests if not url.removeprefix("blob:").startswith(origin)] == []
    assert not any("plotly" in url for url in requests)

"""The workbench, under the site's welcome, on a phone."""

from playwright.sync_api import expect

import buckshot as bs
from buckshot.web.welcome import welcome_html
from tests.browser.serving import served

# Rows of eight buttons cannot be 44 pixels wide.
FAULTS = """() => {
  const controls = document.querySelectorAll("button, input, select, summary");
  const faults = [...controls].filter((control) => {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    const zooms = control.matches("[type=text], select")
      && parseFloat(getComputedStyle(control).fontSize) < 16;
    return control.checkVisibility() && (width < 34 || height < 44 || zooms);
  }).map((control) => control.outerHTML);
  return document.documentElement.scrollWidth > 390 ? ["scrolls sideways", ...faults] : faults;
}"""


def test_every_tab_suits_a_finger_and_a_round_goes_up_and_comes_down(browser, tmp_path):
    file = tmp_path / "mine.json"
    bs.play_round(["random", "dealer"], bs.Rules.game("story1"), seed=1).record().save(file)
    hands = " ".join(f"p{n}=6/6[saw,mg,beer,cig,phone,inv,adr,jam]" for n in range(1, 5))
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    with served(tmp_path, "app") as server, browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(server.address + bs.link(f"{hands} tube=4L4B", bs.Rules.game("mp"), site=""))
        page.evaluate(
            "html => document.body.insertAdjacentHTML('afterbegin', html)", welcome_html()
        )
        expect(page.locator(".bs-seat")).to_have_count(4)
        assert page.evaluate(FAULTS) == []

        page.get_by_role("link", name="Steal his saw").tap()
        expect(page.locator(".bs-verdict")).to_contain_text("steal Hand Saw")
        for part in (".bs-welcome", ".bs-seat", ".bs-verdict"):
            expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)

        for name in ("Track", "Play", "Watch", "Review"):
            page.locator(".bs-tabs").get_by_label(name).tap()
            expect(page.locator(f".bs-{name.lower()}")).to_be_visible()
            assert page.evaluate(FAULTS) == []
        expect(page.locator(".bs-welcome")).to_be_hidden()

        page.get_by_label("Upload a round").set_input_files(file)
        expect(page.locator(".bs-chances")).to_be_visible()
        assert page.evaluate(FAULTS) == []
        with page.expect_download() as download:
            page.get_by_label("Download this round").tap()
        assert download.value.path().read_bytes() == file.read_bytes()
        expect(page.locator("[data-file]")).to_have_count(0)

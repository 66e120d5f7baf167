"""Time an edit in JupyterLab, from the click to the frame that shows its first ranking.

python -m benchmarks.editor
"""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import buckshot as bs
from benchmarks.lab import running_lab
from benchmarks.openings import OPENINGS
from buckshot.notebooks.refresh import find_browser

EDITS = 40
TIME_THE_NEXT_CLICK = """() => {
    window.milliseconds = new Promise((resolve) => addEventListener("click", (click) => {
        const ranking = () => document.querySelector(".bs-ranking").textContent;
        const check = () => ranking().includes("use Hand Saw")
            ? setTimeout(() => resolve(performance.now() - click.timeStamp)) // after this frame
            : requestAnimationFrame(check);
        requestAnimationFrame(check);
    }, { capture: true, once: true }));
}"""


def milliseconds_to_add_a_saw(page: Page, position: bs.Position) -> float:
    line = page.get_by_label("Position notation")
    line.fill(str(position))
    line.press("Enter")
    page.locator(".bs-ranking[data-state=done]", has_not_text="use Hand Saw").wait_for()
    page.wait_for_timeout(300)
    page.evaluate(TIME_THE_NEXT_CLICK)
    page.get_by_label("Give p1 Hand Saw").click()
    return float(page.evaluate("window.milliseconds"))


def main() -> None:
    openings = map(bs.Position.parse, OPENINGS.read_text(encoding="utf-8").splitlines())
    positions = [
        each
        for each in openings
        if len(each.seats[0].hand) < 8 and bs.Item.SAW not in each.seats[0].hand and not each.sawed
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        running_lab(Path(folder), Path(folder)) as lab,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        lab.run_cells(page, "from buckshot.widgets import Editor\nEditor()")
        page.wait_for_selector(".bs-ranking[data-state=done]", timeout=300_000)
        times = [milliseconds_to_add_a_saw(page, position) for position in positions[: EDITS + 1]]
    print(f"median {np.median(times[1:]):.0f} ms, worst {max(times[1:]):.0f} ms")


if __name__ == "__main__":
    main()

"""The static site in Chromium, beside numba and a bare Pyodide: `python -m benchmarks.site`."""

import gzip
import statistics
import tarfile
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Playwright, sync_playwright

from benchmarks.openings import OPENINGS
from benchmarks.static_host import static_host
from buckshot import cli
from buckshot.notebooks.refresh import find_browser
from buckshot.web.site import downloads

STARTS = 5
SEARCHES = 300

ANSWER = ".bs-ranking[data-state=done]"
BARE_PAGE = """<script>
new Worker("bare.js", { type: "module" }).onmessage = () => (document.body.className = "ready");
</script><body>Pyodide</body>"""
BARE_WORKER = """import { loadPyodide } from "./package/pyodide.mjs";
loadPyodide().then((pyodide) => postMessage(pyodide.runPython("1")));"""
TIMED_SEARCH = """
import time
import buckshot as bs

def seconds_for(line):
    started = time.perf_counter()
    bs.advise(line, memory=128)
    return time.perf_counter() - started
"""


def new_browser(playwright: Playwright, folder: str) -> BrowserContext:
    profile = tempfile.mkdtemp(dir=folder)
    return playwright.chromium.launch_persistent_context(profile, executable_path=find_browser())


def seconds_until(browser: BrowserContext, address: str, selector: str) -> float:
    for page in browser.pages[1:]:
        page.close()
    page = browser.new_page()
    page.goto(address, wait_until="commit")
    ready = f"document.querySelector('{selector}') && performance.now()"
    return (
        float(page.wait_for_function(f"() => {ready}", polling=20, timeout=0).json_value()) / 1000
    )


def measure_starts(playwright: Playwright, host: str, folder: str) -> None:
    times: dict[str, list[float]] = {"bare Pyodide": [], "first visit": [], "second visit": []}
    for _ in range(STARTS):
        with new_browser(playwright, folder) as browser:
            times["bare Pyodide"].append(seconds_until(browser, f"{host}/bare.html", ".ready"))
        with new_browser(playwright, folder) as browser:
            times["first visit"].append(seconds_until(browser, f"{host}/site/", ANSWER))
            browser.pages[-1].evaluate("navigator.serviceWorker.ready.then(() => true)")
            time.sleep(2)
            times["second visit"].append(seconds_until(browser, f"{host}/site/", ANSWER))
    bare = statistics.median(times["bare Pyodide"])
    for name, seconds in times.items():
        median = statistics.median(seconds)
        spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
        print(f"{name:13} {median:5.1f} s ({spread}), {median / bare:.2f} times a bare Pyodide")


def measure_searches(playwright: Playwright, host: str, folder: str) -> None:
    """Search each opening here and then in the browser, so that both meet the same noise."""
    here: dict[str, Any] = {}
    exec(TIMED_SEARCH, here)
    lines = OPENINGS.read_text(encoding="utf-8").splitlines()[:SEARCHES]
    with new_browser(playwright, folder) as browser:
        seconds_until(browser, f"{host}/site/", ANSWER)
        [worker] = browser.pages[-1].workers
        worker.evaluate("code => pyodide.runPython(code)", TIMED_SEARCH)
        in_browser = "line => pyodide.globals.get('seconds_for')(line)"
        pairs = [
            (here["seconds_for"](x), worker.evaluate(in_browser, x)) for x in [lines[0], *lines]
        ]
    numba, wasm = zip(*pairs[1:], strict=True)
    for name, summary in (("in all", sum), ("median", statistics.median), ("worst", max)):
        ours, theirs = 1000 * summary(wasm), 1000 * summary(numba)
        print(f"{name:7} {ours:8.1f} ms, {ours / theirs:.2f} times numba's {theirs:.1f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        root = Path(folder, "www")
        assert cli.main(["site", "--out", str(root / "site")]) == 0
        files = (path for path in root.rglob("*") if path.is_file())
        print(f"{sum(len(gzip.compress(f.read_bytes())) for f in files) / 1e6:.2f} MB gzipped")
        with tarfile.open(downloads.fetch(downloads.PYODIDE, print)) as archive:
            archive.extractall(root, filter="data")
        (root / "bare.html").write_text(BARE_PAGE, encoding="utf-8")
        (root / "bare.js").write_text(BARE_WORKER, encoding="utf-8")
        with static_host(root) as host:
            measure_starts(playwright, host, folder)
            measure_searches(playwright, host, folder)


if __name__ == "__main__":
    main()

"""The static site, used as a visitor would, from a sub-path of a plain host."""

import gzip
import re
import shutil

import pytest
from playwright.sync_api import expect

import buckshot as bs
from benchmarks.static_host import QuietHandler, static_host
from buckshot.common.formatting import percent
from tests.browser.test_rounds_in_app import start

LINE = "p1=1/3[jam,inv] p2=2/3[saw] p3=3/3 tube=2L1B turn=p2"
LINK = "#position=p1%3D1%2F3%5Bjam%2Cinv%5D+p2%3D2%2F3%5Bsaw%5D+p3%3D3%2F3+tube%3D2L1B+turn%3Dp2"
SLOW = " ".join(f"p{n}=4/4[mg,beer,saw,phone,adr,inv,med,cig]" for n in range(1, 5)) + " tube=4L4B"


class UnhelpfulHandler(QuietHandler):
    def guess_type(self, path):
        is_known = path.endswith((".html", ".js", ".css"))
        return super().guess_type(path) if is_known else "application/octet-stream"


@pytest.fixture
def deployed(site_folder, tmp_path):
    return shutil.copytree(site_folder, tmp_path / "www" / "some" / "path")


@pytest.fixture
def address(deployed, page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    with static_host(deployed.parents[1], UnhelpfulHandler) as host:
        yield f"{host}/some/path/"
    inside = (f"{host}/some/path/", "data:", "blob:")
    assert requests and [url for url in requests if not url.startswith(inside)] == []


def expect_answer(page, advice):
    expect(page.locator(".bs-ranking")).to_have_attribute("data-state", "done")
    expect(page.locator(".bs-ranking .bs-above")).to_contain_text(percent(advice.value))


def test_it_is_a_download_of_under_ten_megabytes(site_folder):
    files = (path for path in site_folder.rglob("*") if path.is_file())
    assert sum(len(gzip.compress(path.read_bytes())) for path in files) < 10**7


def test_a_link_opens_its_position_and_an_edit_cancels_a_slow_search(page, address):
    page.goto(f"{address}{LINK}&mode=mp&seat=p2&opponent=minimiser")
    expect(page.get_by_label("Loading the engine")).to_be_visible()
    expect(page.locator(".bs-table")).to_be_visible()
    expect(page.get_by_label("Position notation")).to_have_value(LINE)
    linked = bs.advise(LINE, bs.Rules.game("mp"), seat="p2", opponent="minimiser")
    expect_answer(page, linked)

    line = page.get_by_label("Position notation")
    line.fill(SLOW)
    line.press("Enter")
    expect(page.locator(".bs-ranking")).to_have_attribute("data-state", "provisional")
    expect(page).to_have_url(re.compile("p4"))
    page.go_back()
    expect_answer(page, linked)

    page.goto(f"{address}#position=<img src=x>")
    expect(page.locator(".bs-editor")).to_contain_text("<img")


def test_rounds_are_played_tracked_reloaded_reviewed_and_downloaded(page, address, tmp_path):
    page.goto(address)
    expect(page.locator(".bs-ranking")).to_have_attribute("data-state", "done")
    tabs, log = page.locator(".bs-tabs"), page.get_by_role("log")
    tabs.get_by_label("Track").click()
    expect(page.locator(".bs-track")).to_be_visible()
    page.keyboard.type("s5" + "2l")
    expect(log).to_contain_text("You shoot the dealer: live")

    start(page, "Play", "Start", "11")
    page.get_by_label("Shoot the dealer").click()
    expect(log).to_contain_text("You shoot the dealer")
    expect(page.get_by_text("Your move")).to_be_visible()
    events = log.text_content()
    page.reload()
    expect(log).to_have_text(events)

    tabs.get_by_label("Track").click()
    expect(page.locator(".bs-track-log")).to_contain_text("You shoot the dealer: live")
    page.locator(".bs-track").get_by_label("Review", exact=True).click()
    expect(page.locator(".bs-review-chart")).to_contain_text("load 1")

    table = bs.Table(seed=11)
    table.play("shoot p2")
    while table.dealer_to_move:
        table.play_dealer()
    page.get_by_text("Open another round").click()
    with page.expect_download() as download:
        page.locator(".bs-saved li", has_text="played").get_by_label("Download").click()
    download.value.save_as(tmp_path / "round.json")
    assert bs.Record.load(tmp_path / "round.json").events == table.record().events

    finished = bs.play_round(["random", "dealer"], bs.Rules.game("story1"), seed=1).record()
    finished.save(tmp_path / "finished.json")
    page.locator("input[type=file]").set_input_files(tmp_path / "finished.json")
    expect(page.locator(".bs-number").first).to_have_text(percent(bs.review(finished).start))


def test_it_works_offline_and_a_new_deployment_replaces_it(page, deployed):
    done, cached = page.locator(".bs-ranking[data-state=done]"), "caches.keys()"
    with static_host(deployed) as host:
        page.goto(host)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        [old_cache] = page.evaluate(cached)

        [old_runtime] = deployed.glob("runtime-*")
        old_runtime.rename(deployed / "runtime-next")
        for file in (deployed / "index.html", deployed / "service-worker.js"):
            text = file.read_text(encoding="utf-8").replace(old_runtime.name, "runtime-next")
            file.write_text(text.replace(old_cache.split()[-1], "next"), encoding="utf-8")
        page.reload()
        expect(done).to_be_visible()
        assert "runtime-next" in page.workers[-1].url
        page.evaluate(
            f"""async old => {{
                while ((await {cached}).includes(old)) await new Promise(go => setTimeout(go, 100));
            }}""",
            old_cache,
        )
    page.reload()  # The host has gone.
    expect(done).to_be_visible()


def test_a_browser_that_refuses_storage_is_told_and_still_plays(page, deployed):
    [worker] = deployed.glob("runtime-*/worker.js")
    refusal = "indexedDB.open = () => { throw new DOMException('denied', 'SecurityError'); };\n"
    worker.write_text(refusal + worker.read_text(encoding="utf-8"), encoding="utf-8")
    with static_host(deployed) as host:
        page.goto(host)
        expect(page.get_by_text("refusing to store your rounds")).to_be_visible()
        expect(page.locator(".bs-ranking")).to_have_attribute("data-state", "done")
        start(page, "Play", "Start", "11")
        expect(page.get_by_text("Your move")).to_be_visible()


def test_from_disk_it_says_why_it_cannot_run(page, site_folder):
    page.goto((site_folder / "index.html").as_uri())
    expect(page.get_by_text("cannot run from a file on disk")).to_be_visible()

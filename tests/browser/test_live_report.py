import dataclasses
import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

import buckshot as bs
from benchmarks.static_host import static_host
from buckshot.cli import main
from buckshot.common.formatting import percent
from buckshot.solver.horizon_store import fit_path, horizon_for

CODED = "p1=4/4 p2=4/4 tube=1L1B turn=p1"
CLICKED = "p1=3/4[saw] p2=4/4 tube=1L2B turn=p1"
EDITED = "p1=3/4[mg] p2=4/4[beer] tube=2L1B turn=p1"
HOUSE = bs.Rules.game(saw_damage=3)
OTHER = {"rules": bs.Rules.classic(), "opponent": "minimiser", "seat": "p2"}


def value(line, **options):
    return percent(bs.advise(line, **options).value)


def test_a_live_report_is_edited(page, site_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    unfitted, shipped = value(EDITED, rules=HOUSE), horizon_for(HOUSE, "dealer", 2)
    own_fit = dataclasses.replace(shipped, rules=HOUSE, weights=shipped.weights / 2)
    own_fit.save(fit_path(HOUSE, "dealer", 2))
    assert value(EDITED, rules=HOUSE) != unfitted

    changes = {"position": {"code": CODED, "clicked": CLICKED}}
    clicks = {"buckshot": {"version": 1, "editors": {"0": changes}}}
    cells = [
        new_code_cell("import ipywidgets, buckshot as bs\nfrom buckshot.widgets import *"),
        new_code_cell(f"Editor('{CODED}', bs.{HOUSE!r})", metadata=clicks),
        new_code_cell(
            f"other = Editor('{CLICKED}', bs.Rules.classic(), opponent='minimiser', seat='p2')\n"
            "ipywidgets.VBox([other, Workbench()])"
        ),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "saws.ipynb")
    reports = shutil.copytree(site_folder, tmp_path / "www/buckshot") / "reports"
    assert main(["publish", str(tmp_path / "saws.ipynb"), "--live", "--out", str(reports)]) == 0
    assert not list(reports.glob("runtime-*"))

    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    editors = page.locator(".live-editor")
    first, second = editors.nth(0), editors.nth(1)

    def check(editor, expected):
        ranking = editor.locator(".bs-ranking[data-state=done] .bs-value")
        expect(ranking).to_have_text(expected, timeout=120_000)

    with static_host(tmp_path / "www") as host:
        page.goto(f"{host}/buckshot/reports/saws.html")
        expect(editors).to_have_count(3)
        assert requests == [page.url]
        first.locator(".bs-value").dblclick()
        expect(first.locator("progress.bs-loading")).to_have_count(1)
        check(first, value(CLICKED, rules=HOUSE))
        first.get_by_label("Position notation").fill(EDITED)
        page.keyboard.press("Enter")
        check(first, value(EDITED, rules=HOUSE))
        second.get_by_role("button", name="Click to edit").press("Enter")
        check(second, value(CLICKED, **OTHER))
        assert len(page.workers) == 1 and page.url.endswith("saws.html")
        assert all(url.startswith(f"{host}/buckshot/") for url in requests)

    page.goto((reports / "saws.html").as_uri())
    first.click()
    expect(first).to_contain_text("cannot run the editor from a file on disk")
    expect(first.locator(".bs-value")).to_have_text(value(CLICKED, rules=HOUSE))
    assert requests[-1] == page.url

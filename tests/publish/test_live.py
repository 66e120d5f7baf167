"""Where `publish --live` puts its runtime. tests/browser runs a live report."""

import re
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_output

from buckshot.cli import main
from buckshot.knowledge.request import parse_request
from buckshot.publish import site as publishing
from buckshot.publish.live import live_editor
from buckshot.publish.report import Report
from buckshot.web.site import build
from buckshot.web.site.runtime import Runtime

LINE = "p1=2/4 p2=2/4 tube=1L1B"


@pytest.fixture
def run(tmp_path, monkeypatch, write_notebook):
    """Run `site`, or `publish --live` on a notebook of one editor, with a fake runtime."""

    def run_report(notebook, path, *_, **__):
        still = new_output("display_data", {"text/html": live_editor("", parse_request(LINE))})
        cells = [new_code_cell("editor", outputs=[still]) for _ in notebook.cells]
        return Report(path, cells, {}, [], [], [])

    def run(command, out, runtime="runtime-a", cells=("editor",)):
        for module in (publishing, build):
            fake = Runtime(runtime, {"screens.js": b"", "NOTICE.txt": b""})
            monkeypatch.setattr(module, "build_runtime", lambda _, fake=fake: fake)
        notebook = write_notebook(tmp_path / "study.ipynb", *cells)
        arguments = [str(notebook), "--live"] if command == "publish" else []
        return main([command, *arguments, "--out", str(out)])

    monkeypatch.setattr(publishing, "run_report", run_report)
    return run


def text(path):
    return path.read_text(encoding="utf-8")


def runtime_of(reports):
    [address] = re.findall(r'data-runtime="(.*?)"', text(reports / "study.html"))
    assert (reports / address / "screens.js").is_file()
    return address


def test_reports_share_the_runtime_of_their_site_and_each_links_to_the_other(run, tmp_path):
    site, reports = tmp_path / "site", tmp_path / "site/my reports/2"
    assert run("site", site) == 0
    assert "bs bs-reports" not in text(site / "index.html")
    assert run("publish", reports) == 0
    assert runtime_of(reports) == "../../runtime-a" and not list(reports.glob("runtime-*"))
    assert 'href="../../index.html"' in text(reports / "index.html")

    assert run("site", site, "runtime-b") == 0
    assert runtime_of(reports) == "../../runtime-a"
    assert 'href="my%20reports/2/index.html"' in text(site / "index.html")


def test_other_reports_get_a_runtime_of_their_own(run, tmp_path):
    assert run("site", tmp_path / "site", "runtime-old") == 0
    for reports in (tmp_path / "alone", tmp_path / "site/reports"):
        assert run("publish", reports) == 0
        assert runtime_of(reports) == "runtime-a"


def test_reports_with_no_editor_get_no_runtime(run, tmp_path, capsys):
    assert run("publish", tmp_path / "out") == run("publish", tmp_path / "out", cells=()) == 0
    assert "no notebook shows an editor" in capsys.readouterr().err
    assert not list((tmp_path / "out").glob("runtime-*"))


def test_reports_do_not_replace_a_site(run, tmp_path, capsys):
    assert (run("site", tmp_path / "site"), run("publish", tmp_path / "site")) == (0, 2)
    assert f"such as {tmp_path / 'site/reports'}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"), [([], "needs wasm-ld"), (["--single-file"], "cannot go with")]
)
def test_what_cannot_be_live_is_refused_before_any_notebook_runs(
    tmp_path, write_notebook, monkeypatch, capsys, options, cause
):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    notebook = write_notebook(tmp_path / "study.ipynb", "1")
    assert main(["publish", str(notebook), "--live", *options, "--out", str(tmp_path / "out")]) == 2
    message = capsys.readouterr().err
    assert cause in message and "running" not in message

"""What becomes of a report's links. No kernel runs here."""

import base64
import re
from html import unescape
from urllib.parse import unquote

import pytest
from IPython.display import FileLink
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from buckshot.common.sites import read_record, write_folder
from buckshot.publish.article import render_article
from buckshot.publish.links import Links
from buckshot.publish.report import Report


def render(folder, markdown="", html="", embed=False):
    shown = new_output("display_data", {"text/html": html})
    cells = [new_markdown_cell(markdown), new_code_cell("shown", outputs=[shown])]
    links = Links(folder, {folder.resolve() / "next.ipynb": "next.html"}, embed=embed)
    return render_article(Report(folder / "study.ipynb", cells, {}, [], [], []), links)


def downloads(article):
    found = re.findall(r'href="([^"]*)" download="([^"]*)"', article.body)
    return [(unquote(address), unescape(name)) for address, name in found]


def test_every_kind_of_link_downloads_its_file_under_its_own_name(tmp_path, monkeypatch):
    names = ["my wins.csv", "弾 & é.csv", "a/x.csv", "b/x.csv", "<u>?.csv", "nul.csv", "it's.csv"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    markdown = (
        "[1](my%20wins.csv) [2](<弾 & é.csv>) <A class=x HREF=a/x.csv>3</A> [4](./b/x.csv?raw#top) "
        "[5](%3Cu%3E%3F.csv) [6](nul.csv)"
    )
    article = render(tmp_path, markdown, FileLink(names[-1])._repr_html_())
    write_folder(tmp_path / "site", "publish", article.files)
    assert [
        ((tmp_path / "site" / address).read_text(encoding="utf-8"), own_name)
        for address, own_name in downloads(article)
    ] == [(name, name.rpartition("/")[2]) for name in names]
    stored = {name.rpartition("/")[2] for name in read_record(tmp_path / "site").files}
    assert stored == {*names[:2], "x.csv", "_u__.csv", "_nul.csv", "it's.csv"}
    assert not article.notes and "<u>" not in article.body


def test_a_single_file_holds_what_it_links_to(tmp_path):
    (tmp_path / "wins.csv").write_bytes(b"\xff1,2")
    article = render(tmp_path, "[wins](wins.csv)", embed=True)
    [(address, name)] = downloads(article)
    assert (base64.b64decode(address.partition(",")[2]), name) == (b"\xff1,2", "wins.csv")
    assert not article.files


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("gone.csv", "there is no such file"),
        ("data", "it is a folder"),
        (".env", "it is hidden"),
        (".git/config", "it is hidden"),
        ("../private.csv", "it is outside the notebook's folder"),
        ("shortcut.csv", "it is outside the notebook's folder"),
    ],
)
def test_what_was_not_meant_for_readers_stays_behind(tmp_path, name, reason):
    folder = tmp_path / "study"
    for file in ("data/a.csv", ".env", ".git/config", "../private.csv"):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).touch()
    (folder / "shortcut.csv").symlink_to(tmp_path / "private.csv")
    article = render(folder, f"see [this]({name}) and [this]({name})")
    assert "<p>see this and this</p>" in article.body and not article.files
    assert article.notes == [f"the link to {name} is not published: {reason}"]


def test_a_file_link_to_nothing_is_a_warning(tmp_path):
    [note] = render(tmp_path, html=FileLink(tmp_path / "gone.csv")._repr_html_()).notes
    assert note.endswith("gone.csv is not published: there is no such file")


def test_other_links_need_no_file_and_no_warning(tmp_path):
    markdown = "[on](next.ipynb) [rules](../docs/reference/rules.md#items) `<a href=x>y</a>`"
    html = '<a href="#top">a</a><a href="mailto:a">b</a><script>"<a href=x>y</a>"</script>'
    article = render(tmp_path, markdown, html)
    assert '<a href="next.html">on</a> rules <code>' in article.body and html in article.body
    assert not article.notes and not article.files

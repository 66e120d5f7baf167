"""From an executed notebook to HTML. No kernel runs here."""

from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from buckshot.publish import pages
from buckshot.publish.article import render_article
from buckshot.publish.links import Links
from buckshot.publish.prose import Prose
from buckshot.publish.report import Report
from buckshot.publish.running import PLOTLY


def article(*cells, name="study.ipynb"):
    return render_article(Report(Path(name), list(cells), {}, [], [], []), Links(Path(), {}))


def test_titles_file_names_code_and_prints_stay_text():
    printed = new_output("stream", name="stdout", text="<u>print</u>")
    cells = new_markdown_cell("# *Saws* <u>& co</u>"), new_code_cell("'<u>'", outputs=[printed])
    articles = {"one": article(*cells), "two": article(name="<u>file.ipynb")}
    files = pages.site_files("<u>site", articles)
    assert "<h1>Saws &lt;u&gt;&amp; co&lt;/u&gt;</h1>" in files["one.html"]
    assert "<h1>&lt;u&gt;file</h1>" in files["two.html"]
    assert not any("<u>" in text for text in files.values())
    assert "plotly.min.js" not in files


def test_a_label_cannot_end_its_chart():
    figure = {"data": [], "layout": {"title": {"text": "</script>"}}}
    cell = new_code_cell("chart", outputs=[new_output("display_data", {PLOTLY: figure})])
    assert article(cell).body.count("</script>") == 1


def test_page_names_never_collide():
    stems = ["a/Study", "b/study", "study-2", "index", "NUL", "Łoś #1?", "弾", "砲"]
    assert pages.page_names([Path(f"{stem}.ipynb") for stem in stems]) == [
        *("study", "study-2", "study-2-2", "index-2", "nul-2", "os-1", "report", "report-2")
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"so $\frac{a_1}{b_1}$.", "<mfrac>"),
        ("so $$x^2$$ holds", 'display="block"'),
        ("$$\nx\n- y\n$$", 'display="block"'),
        ("\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}", "<mtable"),
        ("win $70,000 or $140,000", "win $70,000 or $140,000"),
        (r"\$x\$ and `$y$`", "$x$ and <code>$y$</code>"),
        ("$x^$", "<code>x^</code>"),
        ("| a |\n|---|\n| 1 |", '<div class="wide"><table>'),
    ],
)
def test_maths_and_money(source, expected):
    assert expected in Prose(Path()).html(source)


def test_pictures_go_inside(tmp_path):
    (tmp_path / "my plot.png").write_bytes(b"abc")
    prose = Prose(tmp_path)
    markup = prose.html(
        "![](my%20plot.png) ![](attachment:a.png) ![](gone.png)",
        {"a.png": {"image/png": "ZGVm"}},
    )
    assert "data:image/png;base64,YWJj" in markup and "data:image/png;base64,ZGVm" in markup
    assert prose.notes == ["there is no picture gone.png"]

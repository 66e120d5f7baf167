import base64
import sys

import nbformat

from buckshot.notebooks.refresh import PLOTLY, main


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)


def test_a_chart_gains_a_picture_and_a_widget_leaves_no_state(tmp_path):
    path = tmp_path / "report.ipynb"
    write_notebook(
        path,
        "import plotly.graph_objects as go\ngo.Figure(go.Bar(y=[1, 2]))",
        "import ipywidgets\nipywidgets.IntSlider()",
    )
    assert main([str(path)]) == 0
    notebook = nbformat.read(path, as_version=4)
    chart, widget = (cell.outputs[-1].data for cell in notebook.cells)
    assert chart[PLOTLY]["data"][0]["y"] == [1, 2]
    assert base64.b64decode(chart["image/png"]).startswith(b"\x89PNG")
    assert list(widget) == ["text/plain"]
    assert "widgets" not in notebook.metadata


def test_a_failing_notebook_is_left_as_it_was(tmp_path, capsys):
    path = tmp_path / "report.ipynb"
    write_notebook(path, "1 / 0")
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert path.read_bytes() == before
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_without_playwright_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    def draw_a_chart(notebook, *args, **keywords):
        notebook.cells[0].outputs = [nbformat.v4.new_output("display_data", {PLOTLY: {}})]

    monkeypatch.setattr("buckshot.notebooks.refresh.execute", draw_a_chart)
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    write_notebook(tmp_path / "report.ipynb", "chart")
    assert main([str(tmp_path / "report.ipynb")]) == 1
    assert "pip install playwright" in capsys.readouterr().err

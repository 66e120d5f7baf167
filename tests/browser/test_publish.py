import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import buckshot as bs
from buckshot.cli import main
from buckshot.common.formatting import percent

LINE = "p1=2/4[mg] p2=2/4[beer] tube=2L3B turn=p1"


def publish(*arguments):
    assert main(["publish", *map(str, arguments)]) == 0


def test_a_site_works_from_disk_and_asks_no_host_for_anything(page, tmp_path):
    chart = "import plotly.graph_objects as go\ngo.Figure(go.Bar(x=['saw'], y=[0.8258])).show()"
    cells = [new_markdown_cell("# Saws\nHalf is $\\frac{1}{2}$."), new_code_cell(chart)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "saws.ipynb")
    publish(tmp_path / "saws.ipynb", "--out", tmp_path / "site")
    publish(tmp_path / "saws.ipynb", "--out", tmp_path / "mail.html", "--single-file")
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def check_report():
        page.locator(".chart .nsewdrag").hover()
        expect(page.locator(".hovertext")).to_contain_text("0.8258")
        expect(page.locator("math mfrac")).to_be_visible()
        expect(page.locator(".code pre")).to_be_hidden()
        page.get_by_text("Code", exact=True).click()
        expect(page.locator(".code pre")).to_be_visible()

    page.goto((tmp_path / "site/index.html").as_uri())
    page.get_by_role("link", name="Saws").click()
    check_report()
    assert requests and all(url.startswith("file:") for url in requests)

    requests.clear()
    page.set_viewport_size({"width": 700, "height": 900})
    page.goto((tmp_path / "mail.html").as_uri())
    check_report()
    assert requests == [page.url]
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_the_position_clicked_together_is_published(page, lab, run_cells, lab_command, tmp_path):
    run_cells(
        f'from buckshot.widgets import Editor\neditor = Editor("{LINE}")\neditor',
        'print("later:", editor.position)',
    )
    page.get_by_label("Give p1 Hand Saw").click()
    expect(page.locator(".bs-kept")).to_contain_text("Save the notebook to publish this")
    lab_command("docmanager:save")

    page.reload()
    page.get_by_label("Give p2 Handcuffs").click()
    clicked = LINE.replace("[mg]", "[mg,saw]").replace("[beer]", "[beer,cuff]")
    page.wait_for_function(
        "line => jupyterapp.shell.currentWidget.model.toString().includes(line)", arg=clicked
    )
    path = page.evaluate(
        """async () => {
            const { context } = jupyterapp.shell.currentWidget;
            await context.save();
            return context.path;
        }"""
    )

    publish(lab.folder / path, "--single-file", "--out", tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator(".editor .bs-caption")).to_have_text(clicked)
    expect(page.locator(".editor .bs-value")).to_have_text(percent(bs.advise(clicked).value))
    expect(page.locator(".output pre")).to_have_text(f"later: {clicked}")

import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

import buckshot as bs
from buckshot.cli import main
from buckshot.common.formatting import percent
from buckshot.draw.theme import stylesheet

LINE = "p1=2/4[mg] p2=2/4[beer] tube=2L3B turn=p1"
CLEAR = "rgba(0, 0, 0, 0)"


def publish(*arguments):
    assert main(["publish", *map(str, arguments)]) == 0


def chart_contrast(page, backdrop):
    """Return the WCAG contrast of a chart's title with its paper, or else with `backdrop`."""

    def style(selector, name):
        return page.locator(selector).first.evaluate(f"each => getComputedStyle(each).{name}")

    def luminance(colour):
        levels = [int(level) / 255 for level in re.findall(r"\d+", colour)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    ink, paper = style(".gtitle", "fill"), style(".main-svg", "backgroundColor")
    behind = style(backdrop, "backgroundColor") if paper == CLEAR else paper
    darker, lighter = sorted(map(luminance, (ink, behind)))
    return (lighter + 0.05) / (darker + 0.05)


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


WIDE_CELLS = [
    "import pandas as pd\nfrom buckshot import risk\nfrom buckshot.widgets import Editor",
    "table = pd.DataFrame({f'column {n}': ['a few words'] for n in range(12)})\ntable",
    "print(table.to_string())",
    "print('A long sentence. ' * 20)",
    "risk.match(['attacker', 'random'], cycles=1).plot()",
    f"Editor('{LINE}')",
]
WIDE_PROSE = (
    f"# {'Title' * 20}\n{'word' * 40} `{'code' * 40}`\n\n"
    f"{'| heading ' * 12}|\n{'|---' * 12}|\n\n"
    f"$${'x + ' * 40}x$$\n\nInline ${'x + ' * 40}x$.\n\n```\n{'code ' * 40}\n```"
)


def test_no_page_scrolls_sideways_at_400_pixels(page, tmp_path):
    cells = [new_markdown_cell(WIDE_PROSE), *map(new_code_cell, WIDE_CELLS)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "wide.ipynb")
    publish(tmp_path / "wide.ipynb", "--out", tmp_path / "site")
    page.set_viewport_size({"width": 400, "height": 800})
    page.emulate_media(color_scheme="dark")
    for name in ("index", "wide"):
        page.goto((tmp_path / f"site/{name}.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") == 400

    chart = page.locator(".output:has(.gtitle)")
    printed_table, sentence = page.locator(".output > pre").all()
    overflows = "element => element.scrollWidth > element.clientWidth"
    assert chart.evaluate(overflows) and printed_table.evaluate(overflows)
    assert not sentence.evaluate(overflows)
    assert chart_contrast(page, "body") >= 4.5
    page.emulate_media(color_scheme="light")
    expect(page.locator("html")).not_to_have_class("theme-dark")
    assert chart_contrast(page, "body") >= 4.5


def test_chart_text_is_legible_in_a_dark_notebook(page, run_cells, lab_command):
    run_cells("from buckshot import risk\nrisk.match(['attacker', 'random'], cycles=1).plot()")
    lab_command("apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        assert chart_contrast(page, ".jp-Notebook") >= 4.5
        # As when any of our drawings or widgets is in the notebook.
        page.add_style_tag(content=stylesheet())
        expect(page.locator(".main-svg").first).to_have_css("background-color", CLEAR)
        assert chart_contrast(page, ".jp-Notebook") >= 4.5
    finally:
        lab_command("apputils:change-theme", theme="JupyterLab Light")


def test_the_position_clicked_together_is_published(page, lab, run_cells, lab_command, tmp_path):
    run_cells(
        f'from buckshot.widgets import Editor\neditor = Editor("{LINE}")\neditor',
        'print("later:", editor.position)',
    )
    page.get_by_label("Give p1 Hand Saw").click()
    expect(page.locator(".bs-kept")).to_contain_text("The cell keeps this")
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

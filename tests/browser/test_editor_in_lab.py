import re

import pytest
from playwright.sync_api import expect

import buckshot as bs
from buckshot.common.formatting import percent

LINE = "p1=2/4[mg] p2=2/4[beer] tube=2L3B turn=p1 load=2"


@pytest.fixture
def editor(page, run_cells):
    run_cells(f'from buckshot.widgets import Editor\nEditor("{LINE}")')
    editor = page.locator(".bs-editor")
    expect(editor.locator(".bs-ranking")).to_have_attribute("data-state", "done")
    return editor


def test_clicking_an_item_onto_the_table_changes_the_ranking(page, editor, lab_command):
    chart, line = editor.locator(".bs-bars"), editor.get_by_label("Position notation")
    expect(chart).to_contain_text("use Magnifying Glass")
    expect(chart).not_to_contain_text("use Hand Saw")

    editor.get_by_label("Give p1 Hand Saw").click()

    with_saw = LINE.replace("[mg]", "[mg,saw]")
    expect(line).to_have_value(with_saw)
    expect(chart).to_contain_text("use Hand Saw")
    expect(editor.locator(".bs-value")).to_have_text(percent(bs.advise(with_saw).value))

    editor.get_by_text("Copy as code").click()
    assert with_saw in page.evaluate("navigator.clipboard.readText()")

    seat = editor.locator(".bs-seat").first
    light = seat.evaluate("seat => getComputedStyle(seat).backgroundColor")
    lab_command("apputils:change-theme", theme="JupyterLab Dark")
    expect(seat).not_to_have_css("background-color", light)
    lab_command("apputils:change-theme", theme="JupyterLab Light")
    expect(seat).to_have_css("background-color", light)

    for width, beside in ((1280, True), (700, False)):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function(
            """beside => {
                const editor = document.querySelector(".bs-editor");
                const top = (name) => editor.querySelector(name).getBoundingClientRect().top;
                return (top(".bs-ranking") === top(".bs-table")) === beside
                    && editor.scrollWidth <= editor.clientWidth;
            }""",
            arg=beside,
        )


def test_the_keyboard_alone_edits_and_faults_stay_in_place(page, editor):
    line = editor.get_by_label("Position notation")
    line.fill("p1=2/4[<b>] p2=2/4 tube=1L1Bxyz")
    line.press("Enter")
    expect(editor.locator(".bs-faults")).to_contain_text(re.compile("<b>.*tube=1L1Bxyz"))
    expect(line).to_have_value("p1=2/4[<b>] p2=2/4 tube=1L1Bxyz")
    expect(editor.get_by_label("Remove p2's Beer")).to_be_visible()

    line.fill("P1=2/4[ hand saw ] p2=2/4 tube=1L1B")
    line.press("Enter")
    expect(line).to_have_value("p1=2/4[saw] p2=2/4 tube=1L1B turn=p1")
    expect(line).to_be_focused()
    expect(editor.locator(".bs-faults")).to_have_count(0)

    editor.get_by_label("Give p1 Magnifying Glass").focus()
    for key in ("ArrowRight", "Enter", "Space"):
        page.keyboard.press(key)
    expect(line).to_have_value(re.compile(r"p1=2/4\[saw,beer,beer\]"))
    expect(editor.get_by_label("Give p1 Beer")).to_be_focused()

    editor.get_by_label("Remove p1's Hand Saw").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(line).to_have_value(re.compile(r"p1=2/4\[beer,beer\]"))

    editor.get_by_text("Rules", exact=True).press("Enter")
    editor.get_by_label("saw_survives").press("Space")
    expect(editor.get_by_text("saw_survives=False")).to_be_visible()
    editor.get_by_label("med_success").fill("2")
    page.keyboard.press("Enter")
    expect(editor.locator(".bs-faults")).to_contain_text("med_success: expected a chance")
    editor.get_by_label("Seats", exact=True).select_option("3")
    expect(line).to_have_value(re.compile("p3=4/4"))
    expect(editor.get_by_label("Seats", exact=True)).to_have_value("3")


def test_a_double_click_removes_one_item_and_adds_two(page, editor):
    line = editor.get_by_label("Position notation")
    editor.get_by_label("Give p1 Beer").dblclick(delay=60)
    expect(line).to_have_value(LINE.replace("[mg]", "[mg,beer,beer]"))
    editor.get_by_label("Remove p1's Magnifying Glass").dblclick(delay=100)
    editor.get_by_label("Give p1 Hand Saw").click()
    expect(line).to_have_value(LINE.replace("[mg]", "[beer,beer,saw]"))


def test_clicks_outlive_the_kernel_until_they_are_reset(page, lab, run_cells, lab_command):
    def wait_for(condition):
        page.wait_for_function(
            f"() => {{ const panel = window.jupyterapp?.shell.currentWidget; return {condition}; }}"
        )

    def run_all(printed):
        wait_for('panel?.sessionContext?.session?.kernel?.status === "idle"')
        lab_command("notebook:run-all-cells")
        expect(page.locator(".jp-OutputArea-output pre")).to_have_text(printed)
        expect(banners).to_have_text(["", ""])

    run_cells(
        "from ipywidgets import VBox\nfrom buckshot.widgets import Editor\n"
        f'first, second = Editor("{LINE}"), Editor("{LINE}")\ndisplay(VBox([first]), second)',
        "print(first.position, second.position)",
    )
    first, second = (page.locator(".bs-editor").nth(number) for number in (0, 1))
    lines, banners = page.get_by_label("Position notation"), page.locator(".bs-offline")
    clicked = LINE.replace("[mg]", "[mg,saw]")
    second.get_by_label("Give p1 Hand Saw").click()
    expect(page.locator(".bs-kept").last).to_contain_text("Changed by clicks: position.")
    run_all(f"{LINE} {clicked}")  # The clicks have not been saved.

    first.get_by_label("Remove p2's Beer").click()
    emptied = LINE.replace("[beer]", "")
    expect(lines.first).to_have_value(emptied)
    [session] = lab.request("api/sessions")
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(banners).to_contain_text(["Disconnected"] * 2)
    for _ in range(2):  # The second save is of screens that never had a kernel.
        lab_command("docmanager:save")
        page.goto(f"{lab.url}/lab/tree/{session['path']}")
        expect(banners).to_contain_text(["Disconnected: the kernel"] * 2)
        expect(lines.first).to_have_value(emptied)
        expect(lines.last).to_have_value(clicked)
    run_all(f"{emptied} {clicked}")

    second.get_by_label("Reset", exact=True).click()
    expect(page.locator(".bs-kept").last).to_be_hidden()
    run_all(f"{emptied} {LINE}")

    page.evaluate(
        """() => { jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({code: "import os; os._exit(1)"}).done.catch(() => {}); }"""
    )
    expect(banners).to_contain_text(["Disconnected: the kernel"] * 2)

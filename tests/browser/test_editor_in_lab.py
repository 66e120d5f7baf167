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
    expect(editor.get_by_label("Remove p1's Beer").first).to_be_focused()

    editor.get_by_text("Rules", exact=True).press("Enter")
    editor.get_by_label("saw_survives").press("Space")
    expect(editor.get_by_text("saw_survives=False")).to_be_visible()
    editor.get_by_label("med_success").fill("2")
    page.keyboard.press("Enter")
    expect(editor.locator(".bs-faults")).to_contain_text("med_success: expected a chance")
    editor.get_by_label("Seats", exact=True).select_option("3")
    expect(line).to_have_value(re.compile("p3=4/4"))
    expect(editor.get_by_label("Seats", exact=True)).to_have_value("3")

import pytest

import buckshot as bs
from buckshot.widgets import Editor, Sensitivity

OPENING = "p1=2/2 p2=2/2 tube=1L2B"


def send(panel, *message):
    panel._controls._handle_custom_msg(list(message), [])


def test_the_button_prices_the_editors_position_and_an_edit_clears_it():
    editor = Editor(OPENING, bs.Rules.game("story1"), opponent="solver")
    panel = Sensitivity(editor)
    assert panel.result is None and "Not priced" in panel._repr_mimebundle_()["text/html"]

    send(panel, "start")
    effect = panel.result["reload_turn=dealer"]
    varied = editor.rules.replace(reload_turn="dealer")
    assert effect.value == bs.advise(OPENING, varied, opponent="solver").value
    assert panel._chart.figure["data"][0]["type"] == "bar"
    assert effect.change_text[0] in panel._repr_mimebundle_()["text/html"]

    editor.rules = varied
    assert panel.result is None and panel._chart.figure is None


def test_two_rules_make_a_heatmap():
    panel = Sensitivity(Editor(OPENING, bs.Rules.game("story1")))
    send(panel, "across", "reload_turn")
    send(panel, "down", "heal_floor")
    send(panel, "start")
    assert len(panel.result.effects) == 6
    assert panel._chart.figure["data"][0]["type"] == "heatmap"


def test_stop_ends_a_long_job():
    panel = Sensitivity(Editor(OPENING, bs.Rules.game("story2")), {"item_limit": 1}, rounds=10**6)
    send(panel, "start")
    worker = panel._worker
    assert "Stop" in panel._controls.markup
    send(panel, "stop")
    worker.join(60)
    assert not worker.is_alive() and panel.result is None
    assert "Price the rules" in panel._controls.markup


def test_a_refusal_is_shown_as_text_and_raised():
    panel = Sensitivity(Editor(OPENING), {"<b>": 1})
    panel.start()
    with pytest.raises(bs.RulesError, match="unknown rule"):
        _ = panel.result
    assert "&lt;b&gt;" in panel._numbers.markup and "<b>" not in panel._controls.markup
    with pytest.raises(bs.BuckshotError, match="Editor"):
        Sensitivity(OPENING)

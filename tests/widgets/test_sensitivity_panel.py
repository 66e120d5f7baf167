import threading

import pytest

import buckshot as bs
from buckshot.widgets import Editor, Sensitivity
from tests.widgets.front_end import click

OPENING = "p1=2/2 p2=2/2 tube=1L2B"


def test_the_panel_follows_its_editor():
    editor = Editor(OPENING, bs.Rules.game("story1"))
    panel = Sensitivity(editor, {"saw_damage": 3})
    panel.start()
    assert panel.result.rules == editor.rules
    assert "saw_damage=3" in panel._repr_mimebundle_()["text/html"]

    editor.rules = editor.rules.replace(reload_turn="dealer")
    assert panel.result is None
    panel.start()
    assert panel.result.rules == editor.rules
    with pytest.raises(bs.BuckshotError, match="Editor"):
        Sensitivity(OPENING)


def test_stop_ends_a_long_job():
    editor = Editor(OPENING, bs.Rules.game("story2"))
    panel = Sensitivity(editor, {"item_limit": 1}, rounds=10**6)
    editor.view.runner.wait()
    others = set(threading.enumerate())
    click(panel, "Price the rules")
    panel.view.runner.wait_until(lambda: panel.view._job.progress != (0, 1))
    workers = set(threading.enumerate()) - others
    assert workers
    click(panel, "Stop pricing")
    for worker in workers:
        worker.join(60)
    assert not any(worker.is_alive() for worker in workers) and panel.result is None
    assert "Price the rules" in panel.markup


def test_switching_from_classic_reloads_to_the_games_rules_still_prices():
    editor = Editor(OPENING, bs.Rules.classic("story2"), opponent="dealer", reloads=1)
    panel = Sensitivity(editor, {"med_heal": 1}, rounds=4)
    click(editor, "Rule set", "game")
    click(panel, "Price the rules")
    assert panel.result.rules == bs.Rules.game("story2")

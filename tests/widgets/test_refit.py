import functools

import buckshot as bs
from buckshot.widgets import Editor


def test_a_changed_rule_offers_a_refit_whose_horizon_is_then_used(monkeypatch, tmp_path):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(bs, "fit", functools.partial(bs.fit, samples=100))
    editor = Editor("p1=2/4 p2=4/4 tube=1L1B", bs.Rules.game("story2"))
    refit = editor._refit
    assert "Refit" not in refit.surface.markup

    editor.rules = editor.rules.replace(items_per_load=1)
    assert "no fit matches" in editor.advice.assumptions
    assert "Refit the horizon" in refit.surface.markup

    refit.surface._handle_custom_msg(["fit"], [])
    refit.worker.join()
    assert "a horizon fitted to these rules" in editor.advice.assumptions
    assert "Refit" not in refit.surface.markup

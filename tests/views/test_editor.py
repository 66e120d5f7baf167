import json
import re

import pytest

import buckshot as bs
from buckshot.analysis.fitting import iteration
from buckshot.knowledge.request import Request
from buckshot.model.limits import Limits
from buckshot.model.rules import RULE_FLAGS
from buckshot.views import ranking
from buckshot.views.base.display import Display
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.editor import refit
from buckshot.views.editor.view import EditorView
from buckshot.views.rule_names import RULE_NAMES, rule_label
from tests.views.page import Page, click
from tests.views.random_input import use_at_random

LINE = "p1=2/4[saw] p2=2/4 tube=1L2B turn=p1"
EXPLAINED = "p1=2/2[mg] p2=2/2[saw] tube=1L3B turn=p1"
EVERY_TOKEN = (
    "p1=2/4[saw] p2=3/4[mg] tube=2L3B turn=p2 cuffed=p1 restraintused sawed inverted "
    "known=p1:1B known=p2:0L,2? dir=ccw listcigs phoned=p2@7 dealer=seen,med load=3"
)


def editor_of(line, rules=None, **options):
    request = Request(bs.Position.parse(line), rules or bs.Rules.game(), **options)
    return EditorView(SerialRunner(), request)


def labels(editor, start):
    return [label for label in Page(editor).controls if label.startswith(start)]


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [
        ("Give p1 Beer", "[saw]", "[saw,beer]"),
        ("Remove p2's Magnifying Glass", "[mg]", ""),
        ("Set p1's charges to 4", "p1=2", "p1=4"),
        ("Set p2's charges to 2", "p2=3", "p2=2"),
        ("Raise p2's maximum", "3/4", "3/5"),
        ("Add a live shell", "2L3B", "3L3B"),
        ("Remove a blank shell", "2L3B", "2L2B"),
        ("What p1 saw of shell 4: not seen", "p1:1B", "p1:1B,3L"),
        ("Show the chamber to p1", "p1:1B", "p1:0L,1B"),
        ("Make it a later load of the round", "load=3", "load=4"),
        ("Make it an earlier load of the round", "load=3", "load=2"),
        ("The barrel is sawed", " sawed", ""),
        ("The chamber is inverted", " inverted", ""),
        ("Reverse the direction of play", " dir=ccw", ""),
        ("p1 was skipped, and has not had a turn since", "cuffed", "skipped"),
    ],
)
def test_a_click_changes_its_own_token_and_no_other(label, old, new):
    editor = editor_of(EVERY_TOKEN)
    click(editor, label)
    assert str(editor.request.position) == EVERY_TOKEN.replace(old, new)
    assert Page(editor).controls["Position notation"]["value"] == str(editor.request.position)
    click(editor, "Undo")
    assert str(editor.request.position) == EVERY_TOKEN


def test_bad_notation_is_shown_as_text_and_the_position_is_kept():
    editor, bad = editor_of(LINE), "p1=2[<img>] p2=2 sawed=no"
    click(editor, "Position notation", bad)
    assert str(editor.request.position) == LINE
    assert "sawed takes no value" in Page(editor).text
    assert "<img" not in editor.markup()

    editor.ranking.wait()
    click(editor, "Explain shoot self")
    assert Page(editor).controls["Position notation"]["value"] == bad
    click(editor, "Position notation", LINE)
    assert "bs-faults" not in editor.markup()


def test_a_bad_rule_is_shown_and_the_rules_are_kept():
    editor = editor_of(LINE)
    click(editor, rule_label("med_success"), "2")
    assert editor.request.rules == bs.Rules.game()
    assert Page(editor).text.count("expected a chance from 0 to 1") == 1
    box = Page(editor).controls[rule_label("med_success")]
    assert (box["value"], box["aria-invalid"]) == ("2", "true")


def test_changed_rules_survive_other_settings():
    editor = editor_of(LINE, bs.Rules.game(saw_damage=3, charges=4))
    click(editor, "Rule set", "classic")
    click(editor, rule_label("items_per_load"), " 1-3")
    click(editor, "Mode", "story2")
    click(editor, "Rule set", "game")
    click(editor, "Mode", "don")
    assert editor.request.rules == bs.Rules.game(saw_damage=3, charges=4, items_per_load=(1, 3))


def test_the_copied_code_gives_the_editors_advice():
    editor = editor_of(LINE, bs.Rules.classic(reload_turn="keep", item_pool="mg, saw"))
    click(editor, "Reloads searched", "0")
    click(editor, "Opponent", "solver")
    click(editor, "Advised seat", "p2")
    *setup, call = editor.code.splitlines()
    names, advice = {}, editor.ranking.wait()
    exec("\n".join(setup), names)
    assert eval(call, names) == advice
    assert 'opponent="minimiser"' in call and ">minimiser</option>" in editor.markup()
    assert (advice.seat, advice.reloads) == (bs.Seat.P2, 0)


def test_settings_that_do_not_fit_are_explained_in_the_ranking():
    editor = editor_of("p1=2/4 p2=2/4 p3=2/4 tube=1L1B", opponent="dealer")
    with pytest.raises(bs.RulesError, match="table of two"):
        editor.ranking.wait()
    assert "table of two" in Page(editor.ranking).text
    click(editor, "Opponent", "")
    assert editor.ranking.wait().position == editor.request.position


@pytest.fixture
def explained():
    editor = editor_of(EXPLAINED)
    moves = editor.ranking.wait().moves
    assert labels(editor, "Explain") == [f"Explain {ranked.move}" for ranked in moves] != []
    click(editor, "Explain use Magnifying Glass")
    assert "Looking into use Magnifying Glass" in Page(editor).text
    assert editor.explanation.wait().move == bs.Move(bs.Item.GLASS)
    return editor


def test_the_explanations_tree_opens_folds_and_closes(explained):
    folded, outcome = explained.markup(), labels(explained, "After")[0]
    click(explained, outcome)
    assert explained.explanation.wait() is not None
    assert labels(explained, "After shoot self")
    click(explained, outcome)
    assert explained.markup() == folded
    click(explained, "Close the explanation")
    assert explained.explanation.wait() is None


def test_loading_a_node_keeps_the_explanation_and_any_other_edit_closes_it(explained):
    click(explained, labels(explained, "Load")[1])
    assert explained.request.position == explained.explanation.wait().outcomes[1].position
    assert "known=p1:0L" in str(explained.request.position)
    click(explained, "Undo")
    assert (explained.explanation.wait(), Page(explained.explanation).text) == (None, "")
    assert str(explained.request.position) == EXPLAINED
    explained.receive("explanation", "load", "use Magnifying Glass", 1)
    assert str(explained.request.position) == EXPLAINED


def test_a_move_that_cannot_be_explained_says_why(explained):
    explained.receive("explain", "use Beer")
    assert explained.explanation.wait() is None
    assert "bs-faults" in explained.explanation.markup()


@pytest.fixture
def unfitted(monkeypatch, tmp_path):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    editor = editor_of("p1=2/4 p2=4/4 tube=1L1B", bs.Rules.game("story2"))
    assert "Refit" not in editor.markup()
    click(editor, rule_label("items_per_load"), "1")
    assert "no fit matches" in editor.ranking.wait().assumptions
    return editor


def test_a_changed_rule_offers_a_refit_whose_horizon_is_then_used(unfitted, monkeypatch):
    monkeypatch.setattr(iteration, "QUICK", iteration.QUICK._replace(samples=100))
    click(unfitted, "Refit the horizon")
    unfitted.runner.wait()
    assert "a horizon fitted to these rules" in unfitted.ranking.wait().assumptions
    assert "Refit" not in unfitted.markup()


def test_the_rules_panel_changes_the_dealer():
    editor = editor_of("p1=2/2 p2=2/2[beer,mg] tube=2L2B turn=p2")
    usual = editor.ranking.wait().value
    assert not editor.receive("setting", "rule", "dealer_priority", "glas")
    assert "glas" in Page(editor).text and editor.request.rules == bs.Rules.game()
    editor.receive("setting", "rule", "dealer_priority", "mg")
    click(editor, "Unsure, the dealer aims by (dealer_coin)", "attack")
    assert editor.request.rules == bs.Rules.game(dealer_priority="mg", dealer_coin="attack")
    assert editor.ranking.wait().value != usual
    click(editor, "Unsure, the dealer aims by (dealer_coin)", "")
    editor.receive("setting", "rule", "dealer_priority", " ")
    assert editor.request.rules == bs.Rules.game()


def test_a_refit_that_is_stopped_or_fails_is_offered_again(unfitted, monkeypatch):
    def fails(*_, **__):
        yield
        raise OSError("the disk is full")

    monkeypatch.setattr(refit, "fit_in_slices", fails)
    click(unfitted, "Refit the horizon")
    click(unfitted, "Stop the refit")
    unfitted.runner.wait()
    assert "failed" not in Page(unfitted).text
    click(unfitted, "Refit the horizon")
    unfitted.runner.wait()
    assert "The refit failed: the disk is full" in Page(unfitted).text
    assert labels(unfitted, "Refit the horizon")


def options(editor, menu):
    element = re.search(rf'<select aria-label="{menu}".*?</select>', editor.markup())[0]
    return re.findall(r'<option value="([^"]*)"', element)


def test_a_click_on_an_old_screen_removes_the_item_that_it_was_aimed_at():
    editor = editor_of("p1=2/4[saw,mg,beer,beer] p2=2/4 tube=1L1B")
    display, controls = Display(editor, lambda _drawing: None), Page(editor).controls
    for item in ("Hand Saw", "Hand Saw", "Beer", "Beer"):
        display.receive(1, json.loads(controls[f"Remove p1's {item}"]["data-message"]))
    assert str(editor.request.position).startswith("p1=2/4[mg,beer] ")


def test_palettes_steppers_sights_and_undo_repeat_and_the_tray_does_not():
    controls = Page(editor_of(LINE)).controls
    for label in ("Give p1 Beer", "Add a live shell", "Show the chamber to p1", "Undo"):
        assert "data-repeats" in controls[label]
    assert "data-repeats" not in controls["Remove p1's Hand Saw"]


def test_a_refused_number_stays_marked_until_it_is_mended_or_reset():
    editor, heal, chance = editor_of(LINE), rule_label("med_heal"), rule_label("med_success")
    assert not editor.receive("setting", "rule", "med_heal", "99")
    click(editor, chance, "2")
    click(editor, "Give p1 Beer")
    click(editor, chance, "0.25")
    page = Page(editor)
    assert (page.controls[heal]["value"], page.controls[heal]["aria-invalid"]) == ("99", "true")
    assert page.text.count("The ranking still uses") == 1 and "still uses 2." in page.text
    click(editor, "Reset the rules")
    assert editor.request.rules == bs.Rules.game() and "bs-faults" not in editor.markup()


def test_each_rule_shows_a_plain_name_and_its_own():
    text = Page(editor_of(LINE)).text
    assert all(RULE_NAMES[name] in text and name in text for name in RULE_FLAGS)


def test_menus_offer_only_what_can_work_and_a_dropped_setting_is_announced():
    editor = editor_of(LINE, bs.Rules.classic("story2"), opponent="dealer", reloads=1)
    assert "2" in options(editor, "Reloads searched") and "dealer" in options(editor, "Opponent")
    click(editor, "Rule set", "game")
    assert options(editor, "Reloads searched") == ["", "0"]
    assert "now stops at the next reload" in Page(editor).text
    click(editor, "Seats", "3")
    assert options(editor, "Opponent") == ["", "rivals", "solver"]
    assert "now the minimiser" in Page(editor).text
    assert editor.ranking.wait().position == editor.request.position


def test_reset_returns_to_the_opening_request_and_can_be_undone():
    editor = editor_of(LINE, opponent="solver")
    opening = editor.request
    click(editor, "Seats", "3")
    click(editor, "Mode", "mp")
    clicked = editor.request
    click(editor, "Reset")
    assert editor.request == opening
    click(editor, "Undo")
    assert editor.request == clicked


def test_a_restored_editor_reopens_its_explanation(explained):
    restored = editor_of(LINE)
    restored.restore(explained.saved_state())
    assert restored.explanation.wait().move == bs.Move(bs.Item.GLASS)


def test_a_damaged_state_is_reported_and_changes_nothing():
    editor = editor_of(LINE)
    state = editor.saved_state()
    editor.try_restore(state | {"request": state["request"] | {"seat": "p9"}})
    assert "was not restored: request: seat" in Page(editor).text
    assert editor.saved_state() == state


@pytest.mark.parametrize("seed", range(2))
def test_random_input_leaves_the_saved_request_equal_to_the_shown_one(seed, monkeypatch):
    monkeypatch.setattr(ranking, "ADVICE_LIMITS", Limits(2_000))
    editor, restored = editor_of(EXPLAINED), editor_of(LINE)

    def check():
        restored.restore(json.loads(json.dumps(editor.saved_state())))
        request = restored.request
        assert request == editor.request
        assert request.seat < len(request.position.seats)
        assert request.opponent_model and request.search_reloads >= 0  # Neither is refused.

    def is_slow(message):
        return message[0] in ("refit", "explain")

    use_at_random(editor, seed, 60, check, [EVERY_TOKEN, LINE, "1-3"], avoid=is_slow)
    assert editor.request != editor_of(EXPLAINED).request

import html
import json
import re

import pytest

import buckshot as bs
from buckshot.widgets import Editor

LINE = "p1=2/4[saw] p2=2/4 tube=1L2B turn=p1"
EVERY_TOKEN = (
    "p1=2/4[saw] p2=3/4[mg] tube=2L3B turn=p2 cuffed=p1 restraintused sawed inverted "
    "known=p1:1B known=p2:0L,2? dir=ccw listcigs phoned=p2@7 dealer=seen,med load=3"
)


def markup(editor):
    return "".join(getattr(child, "markup", "") for child in editor.children)


def use(editor, label, *value):
    """Send what the browser sends when the control with this label is used."""
    pattern = f'aria-label="{re.escape(html.escape(label))}"[^>]*data-message="([^"]*)"'
    for child in editor.children:
        if found := re.search(pattern, getattr(child, "markup", "")):
            message = [*json.loads(html.unescape(found[1])), *value]
            return child._handle_custom_msg(message, [])
    raise AssertionError(f"no control is labelled {label!r}")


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
    editor = Editor(EVERY_TOKEN)
    use(editor, label)
    assert str(editor.position) == EVERY_TOKEN.replace(old, new)
    assert f'value="{editor.position}"' in markup(editor)
    use(editor, "Undo")
    assert str(editor.position) == EVERY_TOKEN


def test_a_follower_hears_of_each_change_until_it_is_removed():
    editor, heard = Editor(LINE), []

    def follow(changed):
        heard.append((changed.position.sawed, changed.rules.mode))

    editor.on_change(follow)
    use(editor, "The barrel is sawed")
    use(editor, "Position notation", "nonsense")
    editor.position = editor.position
    editor.rules = bs.Rules.game("story1")
    use(editor, "Undo")
    editor.on_change(follow, remove=True)
    use(editor, "Undo")
    assert heard == [(True, "don"), (True, "story1"), (True, "don")]


def test_bad_notation_is_shown_as_text_and_the_position_is_kept():
    editor = Editor(LINE)
    use(editor, "Position notation", "p1=2[<img>] p2=2 sawed=no")
    assert str(editor.position) == LINE
    assert "sawed takes no value" in markup(editor)
    assert "<img" not in markup(editor)
    use(editor, "Position notation", LINE)
    assert "bs-faults" not in markup(editor)


def test_a_bad_rule_is_shown_and_the_rules_are_kept():
    editor = Editor(LINE)
    use(editor, "med_success", "2")
    assert editor.rules == bs.Rules.game()
    assert "expected a chance from 0 to 1" in markup(editor)


def test_changed_rules_survive_other_settings():
    editor = Editor(LINE, bs.Rules.game(saw_damage=3, charges=4))
    use(editor, "Rule set", "classic")
    use(editor, "items_per_load", " 1-3")
    use(editor, "Mode", "story2")
    use(editor, "Rule set", "game")
    use(editor, "Mode", "don")
    assert editor.rules == bs.Rules.game(saw_damage=3, charges=4, items_per_load=(1, 3))


def test_the_copied_code_gives_the_editors_advice():
    editor = Editor(LINE, bs.Rules.classic(reload_turn="keep", item_pool="mg, saw"))
    use(editor, "Reloads searched", "0")
    use(editor, "Opponent", "solver")
    use(editor, "Advised seat", "p2")
    *setup, call = editor.code.splitlines()
    names = {}
    exec("\n".join(setup), names)
    assert eval(call, names) == editor.advice
    assert (editor.advice.seat, editor.advice.reloads) == (bs.Seat.P2, 0)


def test_settings_that_do_not_fit_are_explained_in_the_ranking():
    editor = Editor(LINE, opponent="dealer")
    use(editor, "Seats", "3")
    with pytest.raises(bs.RulesError, match="table of two"):
        _ = editor.advice
    assert "table of two" in editor.children[2].view["above"]
    use(editor, "Opponent", "")
    assert editor.advice.position == editor.position


@pytest.mark.parametrize(
    "bad", [{"position": "p1=2"}, {"rules": "classic"}, {"opponent": "me"}, {"reloads": -1}]
)
def test_bad_arguments_are_refused_at_once(bad):
    with pytest.raises(bs.BuckshotError):
        Editor(**bad)


def test_the_static_rendering_shows_the_position_however_far_the_search_is():
    editor = Editor()
    editor.position = LINE
    bundle = editor._repr_mimebundle_()
    assert LINE in bundle["text/plain"]
    assert "Hand Saw" in bundle["text/html"]
    assert str(editor.advice.position) == LINE
    assert editor._repr_mimebundle_() == bundle

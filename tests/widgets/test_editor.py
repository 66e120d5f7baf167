import pytest
from ipywidgets import Text, dlink, link

import buckshot as bs
from buckshot.widgets import Editor
from tests.widgets.front_end import click

LINE = "p1=2/4[saw] p2=2/4 tube=1L2B turn=p1"
SAWED = f"{LINE} sawed"
STORY = bs.Rules.game("story1")


def test_a_callback_hears_of_each_change_until_it_is_removed():
    editor, heard = Editor(LINE), []

    def follow(changed):
        heard.append((changed.position.sawed, changed.rules.mode, str(changed.advice.seat)))

    editor.on_change(follow)
    click(editor, "The barrel is sawed")
    click(editor, "Position notation", "nonsense")
    editor.position = editor.position
    editor.rules = STORY
    click(editor, "Undo")
    click(editor, "Advised seat", "p2")
    editor.on_change(follow, remove=True)
    click(editor, "Undo")
    assert heard == [
        (True, "don", "p1"),
        (True, "story1", "p1"),
        (True, "don", "p1"),
        (True, "don", "p2"),
    ]


def test_an_observer_hears_of_each_change_once_and_may_read_the_advice():
    editor, heard = Editor(LINE), []

    def observe(change):
        heard.append((change.name, change.old, change.new))
        assert getattr(editor.advice, change.name) == change.new

    editor.observe(observe, ["position", "rules"])
    click(editor, "The barrel is sawed")
    editor.position = SAWED
    editor.position = LINE
    click(editor, "Mode", "story1")
    plain, sawed = bs.Position.parse(LINE), bs.Position.parse(SAWED)
    assert heard == [
        ("position", plain, sawed),
        ("position", sawed, plain),
        ("rules", bs.Rules.game(), STORY),
    ]


def test_an_observer_may_change_the_editor():
    editor = Editor(LINE)
    editor.observe(lambda _: setattr(editor, "rules", STORY), "position")
    click(editor, "The barrel is sawed")
    assert (str(editor.advice.position), editor.advice.rules) == (SAWED, STORY)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [("position", "p1=2", bs.PositionError), ("rules", None, bs.RulesError)],
)
def test_a_bad_value_is_refused_and_changes_nothing(name, value, error):
    editor, heard = Editor(LINE), []
    editor.observe(heard.append, name)
    with pytest.raises(error):
        setattr(editor, name, value)
    assert (str(editor.position), editor.rules, heard) == (LINE, bs.Rules.game(), [])


def test_linked_editors_follow_each_other():
    left, right = Editor(LINE), Editor(rules=STORY)
    link((left, "position"), (right, "position"))
    left.on_change(lambda _: right.advice)
    right.on_change(lambda _: left.advice)
    click(left, "The barrel is sawed")
    assert str(right.advice.position) == SAWED and SAWED in right.markup
    click(right, "The barrel is sawed")
    assert str(left.advice.position) == LINE
    assert (left.rules, right.rules) == (bs.Rules.game(), STORY)


def test_a_text_box_drives_an_editor_and_another_follows_it():
    editor, source, target = Editor(), Text(LINE), Text()
    dlink((source, "value"), (editor, "position"))
    dlink((editor, "position"), (target, "value"), str)
    source.value = SAWED.upper()
    assert (editor.position, target.value) == (bs.Position.parse(SAWED), SAWED)


def test_changed_rules_survive_a_preset_that_they_coincide_with():
    editor = Editor(LINE, bs.Rules.game(saw_damage=3))
    editor.rules = rules = bs.Rules.game(counter_drift=bs.Rules.classic().counter_drift)
    click(editor, "Rule set", "classic")
    click(editor, "Rule set", "game")
    assert editor.rules == rules != bs.Rules.game()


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


def test_ask_passes_everything_that_is_shown():
    line, story = "p1=1/2 p2=2/2 p3=1/2 tube=1L2B turn=p2", bs.Rules.classic("story1")
    editor = Editor(line, story, opponent="minimiser", seat="p2", reloads=1)
    advice, quickly = editor.advice, {"rounds": 4, "progress": None}
    assert editor.ask(bs.advise) == advice
    assert editor.ask(bs.explain, advice.best).value == pytest.approx(advice.value)
    assert editor.ask(bs.sensitivity, {"med_heal": 1}, **quickly).base == advice.value
    assert editor.ask(bs.rollout, **quickly).seat is bs.Seat.P2
    assert editor.ask(bs.batch, 4, progress=None).seat is bs.Seat.P2
    assert editor.ask(bs.advise, seat="p3").seat is bs.Seat.P3
    with pytest.raises(bs.BuckshotError, match="fit takes no position, seat, reloads"):
        editor.ask(bs.fit)

import buckshot as bs
from buckshot.widgets import Editor

LINE = "p1=2/2[mg] p2=2/2[saw] tube=1L3B turn=p1"


def click(widget, *message):
    widget._receive(widget, list(message), [])


def explained_editor():
    editor = Editor(LINE)
    assert editor.advice.moves
    assert editor._ranking.view["picks"].count("<button") == len(editor.advice.moves)
    click(editor._ranking, "explain", "use Magnifying Glass")
    assert editor.explanation.move == bs.Move(bs.Item.GLASS)
    return editor, editor._explained


def test_the_tree_opens_and_folds():
    editor, panel = explained_editor()
    folded = panel.markup
    click(panel, "toggle", 0)
    assert editor.explanation is not None
    assert "After shoot self" in panel.markup
    click(panel, "toggle", 0)
    assert panel.markup == folded


def test_loading_a_node_keeps_the_explanation_and_any_other_edit_closes_it():
    editor, panel = explained_editor()
    click(panel, "load", 1)
    assert editor.position == editor.explanation.outcomes[1].position
    assert "known=p1:0L" in str(editor.position)
    click(editor._line, "undo")
    assert (str(editor.position), editor.explanation, panel.markup) == (LINE, None, "")
    click(panel, "load", 1)
    assert str(editor.position) == LINE

import pytest

import buckshot as bs
from buckshot.play.saves import Autosave
from buckshot.widgets import Review, Workbench
from buckshot.widgets.app import TABS


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    table = bs.Table(start="p1=2/2[saw] p2=2/2 tube=1L0B", opponent="solver")
    table.play("use Hand Saw")
    table.play("shoot self")
    return table.record(["<b>me</b>", "you"])


def click(widget, *message):
    widget._receive(widget, list(message), [])


def test_a_saved_round_opens_at_its_worst_decision(record):
    save = Autosave("played")
    save.save(record)
    widget = Review()
    assert widget.review is None
    assert "&lt;b&gt;me" in widget._opener.markup

    click(widget._opener, "open saved", save.path.name)
    assert widget.review.record == record
    assert "chose: shoot self" in widget._board.markup
    assert "blunder" in widget._repr_mimebundle_()["text/html"]
    click(widget._board, "step", -1)
    assert "chose: use Hand Saw" in widget._board.markup
    click(widget._totals, "seat", "p2")
    assert widget.review.outcome == "won"


def test_a_bad_file_is_refused_and_the_open_review_stays(record, tmp_path):
    (tmp_path / "cut.json").write_text("{", encoding="utf-8")
    widget = Review(record)
    click(widget._opener, "file", f'"{tmp_path / "cut.json"}"')
    assert "bs-faults" in widget._opener.markup
    assert widget.review.record == record


def test_tabs_are_made_when_opened_and_each_has_a_still(record):
    workbench = Workbench()
    for made, tab in enumerate(TABS, start=1):
        click(workbench._bar, "tab", tab)
        pages = workbench.children[1:]
        assert len(pages) == made
        assert [page for page in pages if page.layout.display != "none"] == [workbench[tab]]
        assert 'class="bs"' in workbench._repr_mimebundle_()["text/html"]
    with pytest.raises(bs.BuckshotError, match="no tab 'Risk'"):
        workbench.tab = "Risk"
    workbench.close()


def test_a_round_is_handed_to_the_review_tab(record):
    workbench = Workbench("Play")
    workbench["Play"].view.on_review(record)
    assert workbench.tab == "Review"
    assert workbench["Review"].review.record == record
    workbench.close()

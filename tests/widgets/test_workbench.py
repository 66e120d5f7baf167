import pytest

import buckshot as bs
from buckshot.play.saves import autosave
from buckshot.views.tabs import TABS
from buckshot.widgets import Review, Workbench
from tests.widgets.front_end import click


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    table = bs.Table(start="p1=2/2[saw] p2=2/2 tube=1L0B", opponent="solver")
    table.play("use Hand Saw")
    table.play("shoot self")
    return table.record(["you", "<b>me</b>"])


def test_a_review_opens_another_round_and_its_still_waits_for_it(record):
    widget = Review(record)
    assert widget.review.outcome == "lost"
    widget.show(record, seat="p2")
    assert "p2 won" in widget._repr_mimebundle_()["text/html"]
    assert "p2 won" in widget.markup


def test_tabs_are_made_when_opened_and_each_has_a_still(record):
    workbench = Workbench()
    for made, tab in enumerate(TABS, start=1):
        click(workbench.children[0], tab)
        pages = workbench.children[1:]
        assert (len(pages), workbench.tab) == (made, tab)
        assert [page for page in pages if page.layout.display != "none"] == [workbench[tab]]
        assert 'class="bs"' in workbench._repr_mimebundle_()["text/html"]
    with pytest.raises(bs.BuckshotError, match="no tab 'Risk'"):
        workbench.tab = "Risk"
    workbench.close()


def test_the_review_tab_lists_the_saved_rounds_again_when_it_is_clicked(record):
    workbench = Workbench("Review")
    autosave("played").save(record)
    assert "&lt;b&gt;me" not in workbench["Review"].markup
    click(workbench.children[0], "Review")
    assert "&lt;b&gt;me" in workbench["Review"].markup


def test_a_round_is_handed_to_the_review_tab(record):
    workbench = Workbench("Play")
    workbench["Play"].view.options.on_review(record)
    assert workbench.tab == "Review"
    assert workbench["Review"].review.record == record
    workbench.close()

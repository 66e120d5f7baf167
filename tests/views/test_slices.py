"""With one thread, every long job runs in short steps, and stops between two of them."""

import threading

import pytest

import buckshot as bs
from buckshot.analysis.fitting import iteration
from buckshot.common import storage
from buckshot.knowledge.request import make_request
from buckshot.model.limits import SMALL_TABLE_MEGABYTES
from buckshot.solver import compile_kernels, exhaustive, search, tie_break
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.editor.view import EditorView
from buckshot.views.ranking import RankingView
from buckshot.views.review import ReviewView
from buckshot.views.track.view import TrackView
from tests.views.page import Page, click

HAND = "mg,beer,saw,phone,adr,inv,cig"
FULL_HANDS = make_request(
    " ".join([*(f"p{n}=5[{HAND},jam]" for n in range(1, 5)), "tube=4L4B"]),
    bs.Rules.game("mp", default_opponent="minimiser"),
)
UNHEARD_CALLS = make_request(f"p1=4[{HAND}] p2=4[{HAND}] tube=4L4B phoned=p2@8,8,8,8")
SLICE = 2000


class CountingRunner(SerialRunner):
    """Counts the states searched in each step, and notes the megabytes of each slice's table."""

    def __init__(self, monkeypatch):
        super().__init__()
        self.states, self.tables = [], []
        kernel = exhaustive.enter_search

        def counted(*arguments):
            *_, work, words = arguments
            before = int(work["nodes"])
            kernel(*arguments)
            self.states[-1] += int(work["nodes"]) - before
            self.tables.append(words.nbytes // 2**20)

        monkeypatch.setattr(exhaustive, "enter_search", counted)

    def step(self):
        self.states.append(0)
        super().step()

    def search_a_while(self):
        """Run for some slices, and check that none was long."""
        self.states.clear()
        self.wait_until(lambda: sum(self.states) > 10 * SLICE)
        # A step may finish one small search and go on to a slice of the next.
        assert max(self.states) < 2.1 * SLICE

    def assert_stopped(self):
        self.states.clear()
        self.wait_until(lambda: not self.has_work)
        assert self.states and not any(self.states)


@pytest.fixture
def runner(monkeypatch, tmp_path):
    def refuse(_thread):
        raise RuntimeError("can't start new thread")

    compile_kernels()
    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("BUCKSHOT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(exhaustive.ExhaustiveSearch, "is_compiled", lambda: True)
    return CountingRunner(monkeypatch)


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr(search, "SHORT_SLICE_NODES", SLICE)
    monkeypatch.setattr(exhaustive, "SHORT_SLICE_NODES", SLICE)
    monkeypatch.setattr(exhaustive, "_SLICE_NODES", SLICE)
    monkeypatch.setattr(RankingView, "ask", lambda *_, **__: None)


@pytest.mark.parametrize("asked", [FULL_HANDS, UNHEARD_CALLS], ids=["full hands", "calls"])
def test_a_first_look_waits_for_few_slices_of_the_full_search(runner, asked):
    ranking = RankingView(runner)
    tables_by_state = {}
    runner.redraw = lambda: tables_by_state.setdefault(ranking.state, list(runner.tables))
    ranking.ask(asked)
    runner.wait_until(lambda: ranking.state != "searching")
    tables = tables_by_state["provisional"]
    assert tables[-1] <= SMALL_TABLE_MEGABYTES
    assert sum(size > SMALL_TABLE_MEGABYTES for size in tables) <= 1
    ranking.cancel()
    runner.assert_stopped()


@pytest.mark.parametrize("label", ["Close the explanation", "Give p1 Handcuffs"])
def test_closing_or_editing_stops_an_explanation(runner, small_slices, label):
    editor = EditorView(runner, make_request(f"p1=4[{HAND}] p2=4[{HAND}] tube=4L4B"))
    editor.receive("explain", "shoot p2")
    runner.search_a_while()
    click(editor, label)
    runner.assert_stopped()


def test_closing_stops_the_search_for_a_nodes_children(runner, small_slices):
    editor = EditorView(runner, make_request(f"p1=4[{HAND}] p2=4[beer,inv,mg] tube=4L4B"))
    editor.receive("explain", "use Beer")
    runner.wait()
    editor.receive("explanation", "toggle", "use Beer", 0)
    runner.search_a_while()
    click(editor, "Close the explanation")
    runner.assert_stopped()


def test_a_review_shows_its_progress_and_stops(runner, small_slices):
    review = ReviewView(runner)
    review.show(bs.play_round(["random", "dealer"], seed=3))
    runner.search_a_while()
    runner.wait_until(lambda: "Reviewing: 0%" not in Page(review).text)
    assert "Reviewing: " in Page(review).text
    click(review, "Stop")
    runner.assert_stopped()
    assert review.result is None


def test_doubling_stops_the_search_for_its_odds(runner, small_slices):
    track = TrackView(runner, bs.Tracker())
    click(track, "A line of narration", "round 3; give p1 saw; hp p2 1; load 1L1B; shot p2 live")
    runner.search_a_while()
    click(track, "A line of narration", "double 2")
    runner.assert_stopped()


def test_a_stopped_refit_resumes_and_gives_the_blocking_fit(runner, small_slices, monkeypatch):
    rules = bs.Rules.game("story2", items_per_load=1)
    monkeypatch.setattr(iteration, "QUICK", iteration.QUICK._replace(samples=100, node_limit=3000))
    editor = EditorView(runner, make_request("p1=2/4 p2=4/4 tube=1L1B", rules))
    click(editor, "Refit the horizon")
    runner.search_a_while()
    runner.wait_until(lambda: "Refitting: 0%" not in editor.markup())
    click(editor, "Stop the refit")
    runner.assert_stopped()
    assert list(storage.cache_folder().rglob("*.json"))
    assert not list(storage.data_folder().rglob("*.json"))

    click(editor, "Refit the horizon")
    runner.wait()
    assert not list(storage.cache_folder().rglob("*.json"))
    (path,) = storage.data_folder().rglob("*.json")
    blocking = bs.fit(rules, quick=True, samples=100, node_limit=3000, keep=False, progress=None)
    assert (bs.Horizon.load(path).weights == blocking.weights).all()


def test_a_tie_among_the_many_views_of_another_seat_is_broken_in_steps(runner, monkeypatch):
    listed, effect = [], tie_break.move_effect
    monkeypatch.setattr(
        tie_break, "move_effect", lambda *step: listed.append(len(runner.states)) or effect(*step)
    )
    line = "p1=1/2 p2=4/4[saw,cuff] tube=4L4B turn=p2 known=p2:0L phoned=p2@8,8,8"
    ranking = RankingView(runner)
    ranking.ask(make_request(line, opponent="minimiser"))
    ranking.wait()
    assert len(listed) > 600
    assert max(map(listed.count, set(listed))) <= 200

"""The wrappers of Play, Watch and Track. tests/views has their behaviour."""

import threading

import pytest

import buckshot as bs
from buckshot.play import saves, session
from buckshot.widgets import Play, Track, Watch
from tests.widgets.front_end import click

QUICK = {"pace": 0, "node_limit": 20_000}


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


@pytest.mark.parametrize("kind", [Play, Watch])
@pytest.mark.parametrize(
    "bad", [{"seats": 5}, {"seed": -1}, {"pace": "x"}, {"on_review": 3}, {"node_limit": 0}]
)
def test_bad_arguments_are_named(kind, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        kind(**bad)


@pytest.mark.parametrize("kind", [Play, Watch])
@pytest.mark.parametrize("seed", [None, 3])
def test_the_static_rendering_is_a_table(kind, seed):
    widget = kind(seed=seed, **QUICK)
    bundle = widget._repr_mimebundle_()
    assert 'class="bs-table"' in bundle["text/html"] and "<button" not in bundle["text/html"]
    assert seed is None or str(bs.Table(seed=seed).view("p1")) in bundle["text/html"]
    assert bundle["text/plain"] == f"{kind.__name__}({bs.Rules.game()!r})"
    widget.close()


def test_wait_returns_once_the_watched_round_is_over():
    watch = Watch(bs.Rules.game(charges=2), seed=6, **QUICK)
    watch.wait()
    assert watch.record.winner is not None and watch.position == watch.view.position


def test_the_page_answers_while_the_solver_thinks(monkeypatch):
    thinking, release, threads = threading.Event(), threading.Event(), []
    search = session.advise_in_slices

    def slow_search(*arguments):
        threads.append(threading.current_thread())
        thinking.set()
        release.wait(60)
        return search(*arguments)

    monkeypatch.setattr(session, "advise_in_slices", slow_search)
    play = Play(bs.Rules.game("story1"), opponent="solver", seat="p2", seed=1, **QUICK)
    assert thinking.wait(60)
    click(play, "New round")
    play.wait()
    assert "Start" in play.markup and threads[0].is_alive()
    release.set()
    threads[0].join(60)
    assert play.position is None


def test_track_saves_itself_and_shows_what_python_tells_its_tracker():
    track = Track(bs.Rules.game("story1"))
    track.tracker.tell("load 1L2B")
    track.refresh()
    assert "What did you do?" in track.markup
    assert track.advice.value == track.tracker.advise().value
    assert str(track.tracker.position) in track._repr_mimebundle_()["text/html"]
    assert saves.list_saved("tracked").saves[0].record == track.tracker.record()
    track.close()

import html
import json
import re
import threading
from collections import defaultdict

import ipywidgets
import pytest

import buckshot as bs
from buckshot.play import playing, saves, setup
from buckshot.solver.search import Search
from buckshot.widgets import Play, Watch
from buckshot.widgets.replay import Replay

QUICK = {"pace": 0, "node_limit": 20_000}


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def markup(widget):
    return "".join(getattr(child, "markup", "") for child in widget.children)


def press(surfaces, label, *value):
    """Send what the browser sends when the first control whose label starts so is used."""
    pattern = f'aria-label="{re.escape(html.escape(label))}[^>]*data-message="([^"]*)"'
    for surface in surfaces:
        if found := re.search(pattern, getattr(surface, "markup", "")):
            message = [*json.loads(html.unescape(found[1])), *value]
            return surface._handle_custom_msg(message, [])
    raise AssertionError(f"no control is labelled {label!r}")


def use(widget, label, *value):
    press(widget.children, label, *value)
    widget.wait()


def resumed_at(line, seed=0, opponent="dealer", **options):
    table = bs.Table(start=line, seed=seed, opponent=opponent)
    saves.Autosave("played").save(table.record())
    play = Play(**QUICK, **options)
    play.wait()
    use(play, "Resume")
    return play


@pytest.fixture
def sent(monkeypatch):
    """Every state and message that any widget sends to the browser, without the widgets' ids."""
    messages = []

    def keep(message):
        messages.append(re.sub(r"[0-9a-f]{32}", "ID", json.dumps(message, default=str)))

    def send_state(widget, key=None):
        keep({name: value for name, value in widget.get_state(key).items() if name[0] != "_"})

    monkeypatch.setattr(ipywidgets.Widget, "send_state", send_state)
    monkeypatch.setattr(ipywidgets.Widget, "_should_send_property", lambda *_: True)
    monkeypatch.setattr(ipywidgets.Widget, "send", lambda _, content, buffers=None: keep(content))
    return messages


@pytest.mark.parametrize("opponent", ["dealer", "solver"])
def test_rounds_that_differ_only_in_what_is_hidden_send_the_same(opponent, sent, monkeypatch):
    line = "p1=2/2[beer] p2=1/2[mg,phone] tube=3L3B turn=p2"
    pages, secrets = defaultdict(set), defaultdict(set)
    for seed in range(30):
        table = bs.Table(start=line, seed=seed, opponent=opponent)
        monkeypatch.setattr(setup.Setup, "table", lambda _, table=table: table)
        play = Play(**QUICK)
        play.wait()
        sent.clear()
        use(play, "Start")
        if play.record is not None:
            continue
        use(play, "Hint")
        play._ranking.wait()
        seen = table.events("p1")
        states = [child.get_state() for child in play.children]
        shown = [state.get("markup") or state["view"] for state in states]
        still = play._repr_mimebundle_()
        assert any("p2: use " in message for message in sent)
        pages[seen].add(json.dumps([sorted(sent), shown, still["text/html"], still["text/plain"]]))
        secrets[seen].add(table.events())
        play.close()
        for file in saves.folder().iterdir():
            file.unlink()
    assert sum(len(hidden) > 1 for hidden in secrets.values()) >= 2
    assert {len(versions) for versions in pages.values()} == {1}


def test_the_form_lays_the_table_and_a_drawn_seed_shows_only_at_the_end(monkeypatch):
    monkeypatch.setattr(setup.secrets, "randbelow", lambda _: 987654321)
    reviewed = []
    play = Play(**QUICK, on_review=reviewed.append)
    for label, value in {"Mode": "story1", "Seats": "3", "Charges": "1"}.items():
        use(play, label, value)
    use(play, "Start")
    assert [seat.maximum for seat in play.position.seats] == [1, 1, 1]
    while play.record is None:
        assert "987654321" not in markup(play) and "Review" not in markup(play)
        use(play, "shoot self")
    assert "seed 987654321" in markup(play)
    use(play, "Review")
    assert reviewed == [bs.Record.load(saves.list_saved().rounds[0].path)]


@pytest.mark.parametrize("kind", [Play, Watch])
def test_a_bad_setting_is_refused_as_text_and_stays_in_its_box(kind):
    widget = kind()
    use(widget, "Seed", "<b>7")
    use(widget, "Start" if kind is Play else "Watch")
    assert widget.position is None
    assert "seed: expected a whole number" in markup(widget)
    assert 'value="&lt;b&gt;7"' in markup(widget) and "<b>" not in markup(widget)


@pytest.mark.parametrize("kind", [Play, Watch])
@pytest.mark.parametrize("bad", [{"seats": 5}, {"seed": -1}, {"pace": "x"}, {"on_review": 3}])
def test_bad_arguments_are_named(kind, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        kind(**bad)


@pytest.mark.parametrize("kind", [Play, Watch])
@pytest.mark.parametrize("seed", [None, 3])
def test_the_static_rendering_is_a_table(kind, seed):
    widget = kind(seed=seed, **QUICK)
    still = widget._repr_mimebundle_()["text/html"]
    assert 'class="bs-table"' in still and "<button" not in still
    assert seed is None or str(bs.Table(seed=seed).view("p1")) in still
    widget.close()


def test_the_tutor_holds_a_blunder_back_until_it_is_insisted_on():
    play = resumed_at("p1=1/2 p2=1/2 tube=2L0B turn=p1", tutor=True)
    use(play, "shoot self")
    assert "from 100.0% to 0.0%" in markup(play) and play.record is None
    use(play, "Think again")
    assert "Careful" not in markup(play)
    use(play, "shoot self")
    use(play, "Play it anyway")
    assert play.record.winner is bs.Seat.P2


def test_a_second_click_on_a_board_that_has_moved_on_is_dropped():
    play = resumed_at("p1=2/2 p2=2/2 tube=0L3B turn=p1")
    for _ in range(2):
        play._panel._handle_custom_msg(["move", 1, "shoot self"], [])
        play.wait()
    assert play.position.tube.blank == 2


def test_items_on_the_table_are_used_and_stolen_by_a_click():
    play = resumed_at("p1=2/2[beer,adr,beer] p2=2/2[saw] tube=0L4B turn=p1")
    for label in ("use Beer #2", "steal Hand Saw"):
        press([play._table], label)
        play.wait()
    assert play.position.sawed and play.position.seats[0].hand == (bs.Item.BEER,)


def test_the_page_answers_while_the_solver_thinks(monkeypatch):
    thinking, release, advance = threading.Event(), threading.Event(), playing.PlaySession.advance

    def slow_advance(session, cancel):
        thinking.set()
        release.wait(60)
        advance(session, cancel)

    monkeypatch.setattr(playing.PlaySession, "advance", slow_advance)
    play = Play(bs.Rules.game("story1"), opponent="solver", seat="p2", seed=1, **QUICK)
    assert thinking.wait(60)
    abandoned = play._idle
    use(play, "New round")
    release.set()
    assert abandoned.wait(60) and play.position is None


def test_a_new_round_stops_the_opponents_search(monkeypatch):
    searching, ended, in_slices = threading.Event(), threading.Event(), Search.move_values_in_slices

    def watched(search, *arguments):
        searching.set()
        try:
            return (yield from in_slices(search, *arguments))
        except GeneratorExit:
            ended.set()
            raise

    monkeypatch.setattr(Search, "move_values_in_slices", watched)
    endless = {"reloads": 6, "node_limit": 10**12}
    play = Play(bs.Rules.classic(charges=8), seat="p2", seed=1, pace=0, **endless)
    assert searching.wait(60)
    use(play, "New round")
    assert ended.wait(60)
    [left] = saves.list_saved().rounds
    assert not any(hasattr(event, "move") for event in left.record.events)
    assert "bs-faults" not in markup(play)


def test_a_failed_save_is_shown_and_play_goes_on(data_folder):
    data_folder.write_text("in the way", encoding="utf-8")
    play = Play(bs.Rules.game("story1"), seed=1, **QUICK)
    use(play, "shoot p2")
    assert "not being saved" in markup(play) and "p1: shoot p2" in markup(play)


def test_watch_steps_both_ways_and_ends_with_a_review():
    reviewed = []
    watch = Watch(bs.Rules.game(charges=2), seed=6, **QUICK, on_review=reviewed.append)
    watch.wait()
    opening = markup(watch)
    assert opening.count('class="bs-bar"') == 3 and "Review" not in opening
    use(watch, "Step")
    assert "The dealer will use Burner Phone" in markup(watch) and "Why: " in markup(watch)
    use(watch, "Back")
    assert markup(watch) == opening
    use(watch, "Last")
    assert "private to p2" in markup(watch) and "seed 6" in markup(watch)
    use(watch, "Review")
    assert reviewed == [watch.record] and watch.record.winner is not None


def test_auto_play_waits_for_late_frames_and_stops_at_the_end():
    shown, arrived = [], threading.Semaphore(0)
    replay = Replay(lambda index: (shown.append(index), arrived.release()), pace=0)
    replay.reset(2, complete=False)
    press([replay.surface], "Auto-play")
    assert all(arrived.acquire(timeout=60) for _ in range(2)) and replay.playing
    replay.grow(4, complete=True)
    assert all(arrived.acquire(timeout=60) for _ in range(2))
    with replay._lock:
        assert shown == [0, 1, 2, 3] and not replay.playing
    press([replay.surface], "Frame", "1")
    assert replay.index == 1

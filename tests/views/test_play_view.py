import itertools
from collections import defaultdict

import pytest

import buckshot as bs
from buckshot.model.limits import Limits
from buckshot.play import saves, session, setup
from buckshot.play.setup import Setup
from buckshot.views.base.replay import ReplayControls
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.rounds.base import RoundOptions
from buckshot.views.rounds.play import PlayView
from buckshot.views.rounds.watch import WatchView
from tests.views.page import Page, click

QUICK = Limits(node_limit=20_000)
GAME = Setup(bs.Rules.game())


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch, compiled_kernels):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def opened(kind, setup=GAME, **options):
    view = kind(SerialRunner(), setup, RoundOptions(QUICK, **options))
    view.runner.wait()
    return view


def use(view, label, *value):
    click(view, label, *value)
    view.runner.wait()


def resumed_at(line, opponent="dealer", **options):
    saves.autosave("played").save(bs.Table(start=line, opponent=opponent).record())
    play = opened(PlayView, **options)
    use(play, next(label for label in Page(play).controls if label.startswith("Resume")))
    return play


def record_drawings(view):
    drawings = []
    view.runner.redraw = lambda: drawings.append(view.markup())
    return drawings


@pytest.mark.parametrize("opponent", ["dealer", "solver"])
def test_rounds_that_differ_only_in_what_is_hidden_are_drawn_alike(opponent, monkeypatch):
    line = "p1=2/2[beer] p2=1/2[mg,phone] tube=3L3B turn=p2"
    pages, secrets = defaultdict(set), defaultdict(set)
    for seed in range(30):
        table = bs.Table(start=line, seed=seed, opponent=opponent)
        monkeypatch.setattr(Setup, "table", lambda _, table=table: table)
        play = opened(PlayView)
        drawings = record_drawings(play)
        use(play, "Start")
        if play.record is None:
            use(play, "Hint")
            assert "p2: use " in drawings[-1] and "Ranked moves" in drawings[-1]
            changes = [drawing for drawing, _ in itertools.groupby(drawings)]
            pages[table.events("p1")].add((*changes, play.still()))
            secrets[table.events("p1")].add(table.events())
        for file in saves.FOLDER.path.iterdir():
            file.unlink()
    assert sum(len(hidden) > 1 for hidden in secrets.values()) >= 2
    assert {len(versions) for versions in pages.values()} == {1}


def test_the_form_sets_up_the_round_and_a_drawn_seed_shows_only_at_the_end(monkeypatch):
    monkeypatch.setattr(setup.secrets, "randbelow", lambda _: 987654321)
    reviewed = []
    play = opened(PlayView, on_review=reviewed.append)
    for label, value in {"Mode": "story1", "Seats": "3", "Charges": "1"}.items():
        use(play, label, value)
    use(play, "Start")
    assert [seat.maximum for seat in play.position.seats] == [1, 1, 1]
    while play.record is None:
        assert "987654321" not in play.markup() and "Review" not in play.markup()
        use(play, "shoot self")
    assert "seed 987654321" in play.markup()
    use(play, "Review")
    assert reviewed == [bs.Record.load(saves.list_saved().saves[0].path)]


@pytest.mark.parametrize(("kind", "start"), [(PlayView, "Start"), (WatchView, "Watch")])
def test_a_bad_setting_is_refused_as_text_and_stays_in_its_box(kind, start):
    view = opened(kind)
    use(view, "Seed", "<b>7")
    use(view, start)
    assert view.position is None
    assert "seed: expected a whole number" in view.markup()
    assert 'value="&lt;b&gt;7"' in view.markup() and "<b>" not in view.markup()


@pytest.mark.parametrize(("kind", "start"), [(PlayView, "Start"), (WatchView, "Watch")])
def test_settings_that_the_search_refuses_leave_the_form_open(kind, start):
    view = opened(kind, reloads=2)
    use(view, start)
    assert view.position is None and "reloads=2 needs a deal" in Page(view).text
    use(view, "Rule set", "classic")
    click(view, start)
    view.runner.wait_until(lambda: view.position is not None)
    assert "bs-faults" not in view.markup()


def test_the_tutor_holds_a_blunder_back_until_it_is_insisted_on():
    play = resumed_at("p1=1/2 p2=1/2 tube=2L0B turn=p1")
    play.receive("tutor", True)
    use(play, "shoot self")
    assert "from 100.0% to 0.0%" in play.markup() and play.record is None
    use(play, "Think again")
    assert "Careful" not in play.markup()
    use(play, "shoot self")
    use(play, "Play it anyway")
    assert play.record.winner is bs.Seat.P2


@pytest.mark.parametrize("waits", [False, True])
def test_a_second_click_on_the_same_drawing_is_ignored(waits):
    play = resumed_at("p1=2/2 p2=2/2 tube=0L3B turn=p1")
    for _ in range(2):
        play.receive("move", 1, "shoot self")
        if waits:
            play.runner.wait()
    play.runner.wait()
    assert play.position.tube.blank == 2


def test_items_on_the_table_are_used_and_stolen_by_a_click():
    play = resumed_at("p1=2/2[beer,adr,beer] p2=2/2[saw] tube=0L4B turn=p1")
    for start in ("use Beer #2", "steal Hand Saw"):
        label = next(label for label in Page(play).controls if label.startswith(start))
        assert "bs-slot" in Page(play).controls[label]["class"]
        use(play, label)
    assert play.position.sawed and play.position.seats[0].hand == (bs.Item.BEER,)


def test_a_hint_is_shown_until_the_next_move():
    play = resumed_at("p1=2/2 p2=2/2 tube=0L3B turn=p1")
    use(play, "Hint")
    assert "Ranked moves" in play.markup()
    use(play, "shoot self")
    assert "bs-ranking" not in play.markup()


def test_a_new_round_stops_the_opponents_search(monkeypatch):
    stages, search = [], session.advise_in_slices

    def watched(*arguments):
        stages.append("started")
        try:
            return (yield from search(*arguments))
        except GeneratorExit:
            stages.append("cancelled")
            raise

    monkeypatch.setattr(session, "advise_in_slices", watched)
    endless = Setup(bs.Rules.classic(charges=8), seat=bs.Seat.P2, seed=1)
    play = PlayView(SerialRunner(), endless, RoundOptions(Limits(node_limit=10**12), reloads=6))
    play.runner.wait_until(lambda: stages)
    assert "p1 (solver) is moving" in play.markup()
    use(play, "New round")
    assert stages == ["started", "cancelled"] and play.position is None
    [left] = saves.list_saved().saves
    assert not any(hasattr(event, "move") for event in left.record.events)
    assert "bs-faults" not in play.markup()


def test_a_failed_save_is_shown_and_play_goes_on(data_folder):
    data_folder.write_text("in the way", encoding="utf-8")
    play = opened(PlayView, Setup(bs.Rules.game("story1"), seed=1))
    use(play, "shoot p2")
    assert "not being saved" in play.markup() and "p1: shoot p2" in play.markup()


def test_watch_steps_both_ways_and_ends_with_a_review():
    reviewed = []
    watch = opened(WatchView, Setup(bs.Rules.game(charges=2), seed=6), on_review=reviewed.append)
    opening = watch.markup()
    assert opening.count('class="bs-bar"') == 3 and "Review" not in opening
    use(watch, "Step")
    assert "The dealer will use Burner Phone" in watch.markup() and "Why: " in watch.markup()
    use(watch, "Back")
    assert watch.markup() == opening
    use(watch, "Last")
    assert "private to p2" in watch.markup() and "seed 6" in watch.markup()
    use(watch, "Review")
    assert reviewed == [watch.record] and watch.record.winner is not None


def test_no_frame_of_an_abandoned_round_reaches_the_next():
    setup = Setup(bs.Rules.game(charges=2), seed=6)
    watch = WatchView(SerialRunner(), setup, RoundOptions(QUICK))
    watch.runner.wait_until(lambda: "bs-moves" in watch.markup())
    assert watch.record is None
    click(watch, "New round")
    assert watch.position is None
    use(watch, "Watch")
    assert watch.markup() == opened(WatchView, setup).markup()


def test_auto_play_waits_for_late_frames_and_stops_at_the_end():
    replay, shown = ReplayControls(SerialRunner(), length=2), []
    replay.runner.redraw = lambda: shown.append(replay.index)
    replay.complete = False
    replay.receive("toggle")
    for _ in range(20):
        replay.runner.step()
    assert replay.index == 1 and "Pause" in Page(replay).controls
    replay.length, replay.complete = 4, True
    replay.runner.wait()
    assert list(dict.fromkeys(shown)) == [0, 1, 2, 3] and "Auto-play" in Page(replay).controls
    replay.receive("go", "1")
    assert replay.index == 1

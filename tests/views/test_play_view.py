import itertools
import json
import re
from collections import defaultdict

import pytest

import buckshot as bs
from buckshot.draw import icons
from buckshot.model.limits import Limits
from buckshot.model.position import Shell
from buckshot.play import saves, session, setup
from buckshot.play.setup import Setup
from buckshot.views.base.display import Display
from buckshot.views.base.replay import ReplayControls
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.rounds.base import RoundOptions
from buckshot.views.rounds.play import PlayView
from buckshot.views.rounds.watch import WatchView
from tests.views.page import Page, click
from tests.views.random_input import use_at_random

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


def stage(markup):
    return re.search(r'<div class="bs-stage.*?(?=<div class="bs bs-widget)', markup)[0]


def caption(view):
    return re.sub("<[^>]*>", "", stage(view.markup()).partition('caption">')[2]).strip()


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
            assert " uses " in drawings[-1] and "Ranked moves" in drawings[-1]
            assert any("bs-crosshair" in drawing for drawing in drawings)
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
        use(play, "Shoot yourself")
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
    use(play, "Shoot yourself")
    assert "from 100.0% to 0.0%" in play.markup() and play.record is None
    use(play, "Think again")
    assert "Careful" not in play.markup()
    use(play, "Shoot yourself")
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
    for start in ("Use Beer #2", "Steal Hand Saw"):
        label = next(label for label in Page(play).controls if label.startswith(start))
        assert "bs-slot" in Page(play).controls[label]["class"]
        use(play, label)
    assert play.position.sawed and play.position.seats[0].hand == (bs.Item.BEER,)


@pytest.mark.parametrize(
    ("line", "label", "words"),
    [
        ("p2=2/2 tube=2L0B", "Shoot the dealer", "You shoot the dealer. Live! The dealer loses 1."),
        ("p2=2/2 tube=0L2B", "Shoot yourself", "You shoot yourself. Blank."),
        ("p2=2/2 tube=0L1B", "Shoot yourself", r"You shoot yourself. Blank. Load 2: \d live.*"),
        ("p2=1/2 tube=2L0B", "Shoot the dealer", "You shoot the dealer. Live! .* You win."),
        ("p2=2/2 tube=0L2B", "Use Magnifying Glass", "You use .* Glass. The chamber is blank."),
        ("p2=2/2 p3=9/9 p4=1/2 tube=2L0B", "Shoot p4", "You shoot p4. Live! p4 loses 1."),
    ],
)
def test_the_stage_says_what_just_happened(line, label, words):
    play = resumed_at(f"p1=2/2[mg] {line}", "solver" if "p3" in line else "dealer")
    click(play, label)
    play.runner.wait_until(lambda: caption(play))
    assert re.fullmatch(words, caption(play))


def test_the_dealer_waits_for_the_shot_and_its_result_to_be_seen():
    play = resumed_at("p1=2/2 p2=2/2 tube=3L0B", pace=0.5)
    start = play.runner._now
    use(play, "Shoot the dealer")
    assert caption(play).startswith("The dealer shoots")
    assert 1 <= play.runner._now - start < 1.3


def test_watch_plays_by_itself_and_its_stage_keeps_the_dealers_secrets():
    assert opened(WatchView, Setup(bs.Rules.game(charges=2), seed=6))._replay.index == 0
    watch = started(WatchView, 6, Charges="2")
    assert watch.position.is_over
    use(watch, "Frame", "2")
    assert "private to the dealer shell" in Page(watch).text
    assert caption(watch) == "The dealer uses Burner Phone."
    assert icons.shell_icon(Shell.UNTOLD) in stage(watch.markup())
    use(watch, "Pace", "0.25")
    assert "bs-animated" not in watch.markup()


def test_a_hint_is_shown_until_the_next_move():
    play = resumed_at("p1=2/2 p2=2/2 tube=0L3B turn=p1")
    use(play, "Hint")
    assert "Ranked moves" in play.markup()
    use(play, "Shoot yourself")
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
    assert "p1 is moving" in play.markup()
    abandoned = play._session
    use(play, "New round")
    play.runner.wait_until(lambda: not play.runner.has_work)
    assert stages == ["started", "cancelled"] and play.position is None
    assert not any(hasattr(event, "move") for event in abandoned.record().events)
    assert "bs-faults" not in play.markup()


def test_a_failed_save_is_shown_and_play_goes_on(data_folder):
    data_folder.write_text("in the way", encoding="utf-8")
    play = opened(PlayView, Setup(bs.Rules.game("story1"), seed=1))
    use(play, "Shoot the dealer")
    assert "not being saved" in play.markup() and "You shoot the dealer" in play.markup()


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
    assert "private to the dealer" in watch.markup() and "seed 6" in watch.markup()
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
    use(watch, "First")
    assert watch.markup() == opened(WatchView, setup).markup()


def test_auto_play_waits_for_late_frames_and_stops_at_the_end():
    replay, shown = ReplayControls(SerialRunner(), length=2), []
    replay.runner.redraw = lambda: shown.append(replay.index)
    replay.complete = False
    replay.receive("play")
    for _ in range(20):
        replay.runner.step()
    assert replay.index == 1 and "Pause" in Page(replay).controls
    replay.length, replay.complete = 4, True
    replay.runner.wait()
    assert list(dict.fromkeys(shown)) == [0, 1, 2, 3] and "Auto-play" in Page(replay).controls
    replay.receive("go", "1")
    assert replay.index == 1


def restored(view, **options):
    """Return a new view of the same kind, before any of its tasks has run."""
    copy = type(view)(SerialRunner(), GAME, RoundOptions(QUICK, **options))
    copy.restore(json.loads(json.dumps(view.saved_state())))
    return copy


def started(kind, seed, **fields):
    view = opened(kind)
    for label, value in {"Seed": str(seed), **fields}.items():
        use(view, label, value)
    use(view, "Start" if kind is PlayView else "Watch")
    return view


def test_play_says_you_and_the_dealer():
    play = started(PlayView, 6, Charges="2")
    use(play, "Hint")
    assert "Ranked moves" in Page(play).text
    while play.record is None:
        use(play, "Shoot the dealer")
        words = re.sub(r'<span class="bs-role">p\d</span>|<[^>]*>', " ", play.markup())
        assert not re.search(r"\bp[12]\b", words)
    assert "The dealer shoots " in words


def test_a_click_that_follows_a_refused_number_starts_nothing():
    play = opened(PlayView)
    use(play, "Charges", "3")
    display = Display(play, lambda _: None)
    for message in (["set", "charges", "99"], ["start"], ["start"]):
        display.receive(1, message)
    play.runner.wait()
    assert play.position is None and "charges" in play.errors[0]


def test_a_seat_that_the_table_lacks_is_refused():
    play = opened(PlayView, Setup(bs.Rules.game("mp"), seats=3, seat=bs.Seat.P3))
    use(play, "Seats", "2")
    use(play, "Start")
    assert play.errors == ("there is no p3 at a table of 2",)


def test_a_seat_that_is_out_can_review_at_once_or_skip_to_the_result(monkeypatch):
    reviewed, limits, search = [], [], session.advise_in_slices
    monkeypatch.setattr(
        session, "advise_in_slices", lambda *asked: limits.append(asked[1]) or search(*asked)
    )
    line = "p1=1/2 p2=2/2 p3=2/2 p4=2/2 tube=2L0B"
    play = resumed_at(line, "solver", pace=60, on_review=reviewed.append)
    click(play, "Shoot yourself")
    play.runner.wait_until(lambda: "You are out" in play.markup())
    click(play, "Review now")
    assert reviewed[0].winner is None and play.record is None

    click(play, "Skip to the result")
    play = restored(play, pace=60)
    play.runner.wait()
    assert "You lose" in Page(play).text and play.runner._now < 60
    assert max(limit.node_limit for limit in limits) < QUICK.node_limit
    assert saves.open_saved(play.save_name).record.resume().winner is play.record.winner


@pytest.mark.parametrize("opponent", ["dealer", "solver"])
def test_play_is_restored_at_every_point_of_a_round(opponent):
    play, drawn = opened(PlayView), set()
    for label, value in {"Seed": "6", "Charges": "2", "Opponent": opponent}.items():
        use(play, label, value)
    play.receive("tutor", True)
    assert restored(play).markup() == play.markup()
    click(play, "Start")
    while play.record is None:
        if play.runner.has_work:
            play.runner.step()
        elif "Play it anyway" in Page(play).controls:
            click(play, "Play it anyway")
        else:
            click(play, "Shoot the dealer" if opponent == "dealer" else "Shoot p2")
        if play.position and not re.search("Moving|checking|Careful", markup := play.markup()):
            copy = restored(play)
            copy._before = play._before  # Only the animation uses it, so it is not saved.
            assert copy.markup() == markup
            copy.close()
            drawn |= set(re.findall("Your move|is moving|bs-result", markup))
    assert len(drawn) == 3 and len(saves.round_files()) == 1


def test_watch_is_restored_at_its_frame_before_any_search():
    watch = started(WatchView, 6, Charges="2")
    use(watch, "Pace", "0.25")
    for frame in ("0", "3", "99"):
        use(watch, "Frame", frame)
        copy = restored(watch)
        assert (copy.position, copy.record) == (watch.position, watch.record)
        copy.runner.wait()
        assert copy.markup() == watch.markup()
    assert [saved.record for saved in saves.list_saved("watched").saves] == [watch.record]


def test_a_watched_round_that_was_cut_short_goes_on_to_the_same_end():
    whole, watch = started(WatchView, 6, Charges="2"), opened(WatchView)
    for label, value in {"Seed": "6", "Charges": "2"}.items():
        use(watch, label, value)
    click(watch, "Watch")
    watch.runner.wait_until(lambda: "0 / 2" in watch.markup())
    watch.close()
    copy = restored(watch)
    copy.runner.wait()
    use(whole, "First")
    assert copy.markup() == whole.markup() and len(saves.round_files()) == 2


@pytest.mark.parametrize(("kind", "label"), [(PlayView, "Shoot yourself"), (WatchView, "Step")])
def test_a_round_opened_from_python_is_saved_only_once_it_is_used(kind, label):
    view = opened(kind, Setup(bs.Rules.game(charges=2), seed=6))
    assert saves.round_files() == []
    use(view, label)
    assert [file.name for file in saves.round_files()] == [view.save_name]


@pytest.mark.parametrize("kind", [PlayView, WatchView])
def test_a_missing_file_or_a_damaged_state_is_reported(kind):
    state = started(kind, 6, Charges="1").saved_state()
    (saves.FOLDER.path / state["round"]).unlink()
    bad_form = state | {"form": state["form"] | {"seats": "x"}}
    for damaged in (state, bad_form, {}, *(state | {key: 1.5} for key in state)):
        view = opened(kind)
        view.try_restore(damaged)
        assert "was not restored" in Page(view).text and view.position is None


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", [PlayView, WatchView])
def test_random_input_shows_no_secret_and_only_the_saved_round(kind, seed, monkeypatch):
    monkeypatch.setattr(setup.secrets, "randbelow", lambda _: 987654321 + seed)
    options = RoundOptions(Limits(node_limit=300), on_review=lambda _: None)
    view, checked = kind(SerialRunner(), Setup(bs.Rules.game(charges=2)), options), set()

    def check():
        if view.position is None or (view.save_name, view.position) in checked:
            return
        checked.add((view.save_name, view.position))
        record = saves.open_saved(view.save_name).record
        if kind is PlayView:
            assert record.replay().view(record.seat) == view.position
            assert set(re.findall("private to ([^<]*)", view.markup())) <= {"you"}
            assert record.winner is not None or "98765432" not in view.markup()
        copy = kind(SerialRunner(), GAME, options)
        copy.restore(view.saved_state())
        assert copy.position == view.position
        copy.close()

    # Most settings chosen at random are refused, and then few rounds would be played.
    use_at_random(view, seed, 100, check, avoid=lambda message: message[0] == "set" and seed > 0)
    assert len(checked) > 5 or seed == 0

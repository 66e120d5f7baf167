import io

import pytest

import buckshot as bs
from buckshot.model.wording import event_line
from buckshot.play.saves import autosave, list_saved

TABLE = ("--seed", 6, "--charges", 2, "--node-limit", 20_000)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


@pytest.fixture
def play(buckshot, monkeypatch):
    def run(replies, *argv):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{reply}\n" for reply in replies)))
        return buckshot("play", *argv)

    return run


def test_a_round_is_played_from_the_menu_without_the_dealers_secrets(play):
    result = play(["2"] * 30, *TABLE)
    assert result.code == 0 and "  2) shoot the dealer" in result.out
    assert "The dealer uses Burner Phone." in result.out and "private to the" not in result.out
    assert result.out.endswith("The seed was 6.\n")


def test_a_hint_a_bad_reply_and_a_heeded_warning_make_no_move(play):
    out = play(["h", "99", "1", "n", "q"], "--tutor", "--seed", 7, "--opponent", "solver").out
    assert "chance of winning:" in out and "'99' is not on the menu" in out
    assert "Careful: if you shoot yourself" in out and "You shoot" not in out and "seed" not in out


def test_a_round_that_was_left_is_resumed(play):
    whole = play(["2"] * 30, *TABLE).out
    assert "--resume" in play(["2"], *TABLE).out
    [line] = play([], "--list").out.splitlines()
    assert play(["2"] * 30, "--resume", line.split()[0]).out[-120:] == whole[-120:]
    assert "nothing to resume" in play([], "--resume").err


def test_a_move_is_taken_by_either_of_its_names(play):
    assert play(["shoot p2"], *TABLE).out == play(["Shoot the dealer"], *TABLE).out


@pytest.mark.parametrize(("reply", "skips"), [("", True), ("w", False)])
def test_a_seat_that_is_out_can_review_and_then_skip_or_watch(play, reply, skips):
    table = bs.Table(start="p1=1/2 p2=1/2 p3=1/2 p4=1/2 tube=4L0B", opponent="solver")
    autosave("played").save(table.record())
    out = play(["1", "r", reply], "--resume").out
    assert out.index("You are out") < out.index("p1: lost; 1 decision") < out.index("You lose: ")
    assert ("Skipping" in out) is skips


@pytest.mark.parametrize(
    ("argv", "complaint"),
    [
        (("play", "--seats", 3, "--opponent", "dealer"), "only at a table of two"),
        (("play", "--seat", "p3"), "no p3"),
        (("play", "--charges", 0), "charges"),
        (("watch", "--reloads", 1), "--classic"),
        (("watch", "--pace", "fast"), "--pace"),
    ],
)
def test_bad_options_are_refused(buckshot, argv, complaint):
    result = buckshot(*argv)
    assert (result.code, result.out) == (2, "") and complaint in result.err


def test_watch_shows_weighings_and_rules_at_its_pace(buckshot, monkeypatch, tmp_path):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    out = buckshot("watch", *TABLE, "--pace", 800, "--save", tmp_path / "round.json").out
    record = bs.Record.load(tmp_path / "round.json")
    assert "p1 (solver) weighs" in out and "[private to the dealer: " in out
    assert all(event_line(event, record.names) in out for event in record.events)
    assert [saved.record for saved in list_saved().saves] == [record]
    assert out.count("estimated chance") > out.count("Estimated: ") == 1
    assert waits == [0.8] * sum(hasattr(event, "move") for event in record.events)

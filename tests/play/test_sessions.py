import itertools

import pytest

import buckshot as bs
from buckshot.model.limits import Limits
from buckshot.play.playing import PlaySession
from buckshot.play.saves import autosave, list_saved
from buckshot.play.setup import Setup
from buckshot.play.watching import WatchSession

LIMITS = Limits(node_limit=20_000)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


def session_at(line, opponent="dealer", seed=0):
    table = bs.Table(start=line, opponent=opponent, seed=seed)
    return PlaySession(table, bs.Seat.P1, autosave("played"), LIMITS, None)


def play_on(session, acts=500):
    for _ in range(acts):
        if session.others_to_move:
            session.advance()
        elif moves := session.observe().moves:
            session.play(moves[-1])
    return session.record()


@pytest.mark.parametrize(
    ("mode", "opponent", "seats", "seat"),
    [
        ("don", "dealer", 2, "p1"),
        ("story1", "dealer", 2, "p1"),
        ("story2", "solver", 2, "p2"),
        ("story3", "dealer", 2, "p1"),
        ("don", "solver", 3, "p1"),
        ("mp", "solver", 4, "p3"),
    ],
)
def test_a_resumed_round_ends_as_the_unbroken_one_does(mode, opponent, seats, seat):
    setup = Setup(bs.Rules.game(mode), opponent, seats, bs.Seat.parse(seat), seed=5)
    session = PlaySession.start(setup, LIMITS)
    session.keep()
    play_on(session, acts=2)
    resumed = PlaySession.resume(list_saved("played").saves[0], LIMITS)
    assert resumed.observe().position == session.observe().position
    assert resumed.observe().seed is None
    assert play_on(resumed) == play_on(session)
    assert resumed.observe().seed == 5


def test_the_tutor_warns_of_a_blunder_alone():
    session = session_at("p1=1/2 p2=1/2 tube=2L1B turn=p1")
    assert session.blunder("shoot p2") is None
    assert "if you shoot yourself, your chance" in str(session.blunder("shoot self"))


def test_neither_move_nor_hint_is_taken_on_another_seats_turn():
    session = session_at("p1=2/2 p2=2/2 tube=2L1B turn=p2", "solver")
    for attempt in (lambda: session.play("shoot self"), session.hint):
        with pytest.raises(ValueError, match="p2's turn"):
            attempt()


@pytest.mark.parametrize(
    ("seen", "quoted"),
    [("", True), ("known=p2:0?", False), ("phoned=p2@4", False), ("known=p1:0L known=p2:0L", True)],
)
def test_a_solver_quotes_its_chance_only_while_it_has_no_secret(seen, quoted):
    session = session_at(f"p1=3/3 p2=3/3 tube=2L2B turn=p2 {seen}", "solver")
    session.advance()
    assert bool(session.observe().remarks) is quoted


def test_a_watched_round_plays_each_first_move_and_explains_each_of_the_dealers():
    session = WatchSession.start(Setup(bs.Rules.game(charges=2), "dealer", seed=6), LIMITS)
    frames = list(session.frames())
    assert {frame.advice is None for frame in frames[:-1]} == {True, False}
    for frame, following in itertools.pairwise(frames):
        act = following.act
        if frame.advice:
            assert act.move == frame.top_moves[0].move and len(frame.top_moves) <= 3
        else:
            assert act.rule
    assert frames[-1].events == session.record().events
    assert session.record().winner is not None

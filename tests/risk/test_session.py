import json

import pytest

from buckshot import BuckshotError
from buckshot.risk import AGENTS, HIDDEN, Phase, Rules
from buckshot.risk.session import Session
from buckshot.risk.toolkit.starters import copy_starters

PEOPLE = {"Ann": "person", "Bo": "person"}
MIXED = {"Ann": "person", "Bo": "attacker", "Cy": "random"}


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))


def step(session):
    if session.agent_to_move:
        return session.play_for_agent(session.ask_agent()())
    if not session.snapshot().actions:
        session.reveal()
    return session.play(session.snapshot().actions[0])


def play_until(session, is_reached):
    while not is_reached(state := session.snapshot().state):
        step(session)
    return state


def test_set_up_troops_placed_at_once_go_down_in_rotation():
    session = Session(PEOPLE, seed=1)
    play_until(session, lambda state: state.phase is Phase.SET_UP)
    session.place(0, 10)
    session.place(1, 4)
    state = session.snapshot().state
    assert (state.troops[:2], state.mover) == ((6, 5), 1)
    assert [action.target for action in session.saved().actions[42:]] == [0, 1] * 4 + [0]


@pytest.mark.parametrize(("territory", "troops"), [(0, 99), (0, 0), (1, 2)])
def test_a_refused_placing_changes_nothing(territory, troops):
    session = Session(PEOPLE, seed=1)
    play_until(session, lambda state: state.phase is Phase.PLACE)
    before = session.saved()
    with pytest.raises(BuckshotError):
        session.place(territory, troops)
    assert session.saved() == before


def test_a_fight_ends_in_a_conquest_or_with_one_troop():
    endings = set()
    for seed in range(12):
        session = Session(PEOPLE, seed=seed)
        play_until(session, lambda state: state.phase is Phase.ATTACK)
        session.fight(0, 1)
        state = session.snapshot().state
        endings.add(conquered := state.owners[1] == 0)
        assert conquered or state.troops[0] == 1
    assert endings == {True, False}


@pytest.mark.parametrize("players", [PEOPLE, MIXED, {"Ann": "attacker", "Bo": "attacker"}])
def test_secret_hands_stay_secret(players):
    session = Session(players, Rules.board_game(), seed=2)
    state = play_until(session, lambda state: all(state.hands[:2]))
    shown = [seat for seat, hand in enumerate(state.hands) if set(hand) - {HIDDEN}]
    assert shown == ([0] if players is MIXED else [])
    assert session.snapshot().seed is None


def test_a_revealed_hand_is_covered_again_when_the_turn_passes():
    session = Session(PEOPLE, Rules.board_game(), seed=2)
    mover = play_until(session, lambda state: all(state.hands)).mover
    session.reveal()
    hands = session.snapshot().state.hands
    assert HIDDEN not in hands[mover] and set(hands[1 - mover]) == {HIDDEN}
    state = play_until(session, lambda state: state.mover != mover)
    assert {card for hand in state.hands for card in hand} == {HIDDEN}


def test_a_resumed_game_goes_on_as_it_would_have(tmp_path):
    session = Session(MIXED, Rules.board_game(), seed=(5, 1))
    play_until(session, lambda state: state.sets_traded)
    session.saved().save(tmp_path / "game.json")
    resumed = Session.resume(tmp_path / "game.json")
    assert resumed.snapshot() == session.snapshot()
    for _ in range(60):
        step(session), step(resumed)
    assert resumed.saved() == session.saved()


def test_a_function_has_to_be_given_again(tmp_path):
    Session({"Ann": "person", "Fn": AGENTS["random"]}).saved().save(tmp_path / "game.json")
    with pytest.raises(BuckshotError, match="Fn was played by a function"):
        Session.resume(tmp_path / "game.json").seat({})
    assert Session.resume(tmp_path / "game.json", {"Fn": "random"}).names == ("Ann", "Fn")


def test_an_agent_file_plays(tmp_path):
    session = Session({"File": copy_starters(tmp_path)[0], "Ann": "person"}, seed=1)
    try:
        step(session)
    finally:
        session.close()
    assert session.snapshot().state.owners.count(0) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"actions": ["claim 0", "claim 0"]}, "action 2 is illegal"),
        ({"actions": ["claim 0", 7]}, "action 2 cannot be read"),
        ({"actions": ["trade 1"]}, "action 1 is illegal"),
        ({"players": [{"name": "Ann"}]}, "has no 'played_by'"),
        ({"players": [{"name": "Ann", "played_by": "person"}] * 2}, "needs its own"),
        ({"rules": None}, "rules: expected an object"),
        ({"seed": "x"}, "seed"),
        ({"version": 99}, "upgrade"),
    ],
)
def test_a_damaged_save_names_the_cause(tmp_path, change, message):
    path = tmp_path / "game.json"
    Session(PEOPLE).saved().save(path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change), encoding="utf-8")
    with pytest.raises(BuckshotError, match=message):
        Session.resume(path)

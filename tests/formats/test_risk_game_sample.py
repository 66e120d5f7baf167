from pathlib import Path

from buckshot.risk.session import Session


def test_risk_game_version_1():
    session = Session.resume(Path(__file__).parent / "risk-game-v1.json")
    state = session.snapshot().state
    assert session.saved().players == {"Zoë": "person", "Bot": "attacker"}
    assert state.rules.hidden_hands and state.rules.map.name == "Ring"
    assert (state.owners, state.troops) == ((0, 0, 1, 1, 1, 0), (3, 4, 1, 1, 1, 1))
    assert (state.reserves, state.sets_traded) == ((7, 0), 1)


def test_risk_game_version_1_keeps_its_extra_trade(tmp_path):
    session = Session.resume(Path(__file__).parent / "risk-game-v1-extra-trade.json")
    state = session.snapshot().state
    assert state.troops == (1, 1, 15, 9, 11, 3, 8, 14, 4)
    assert state.hands == ((), (0, 6, 0, 2), (6,))
    session.saved().save(tmp_path / "again.json")
    assert Session.resume(tmp_path / "again.json").snapshot().state == state


def test_risk_game_version_2():
    state = Session.resume(Path(__file__).parent / "risk-game-v2.json").snapshot().state
    assert (state.phase.name, len(state.hands[2]), state.rules.extra_trade) == ("PLACE", 4, False)

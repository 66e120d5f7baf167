from pathlib import Path

from buckshot.risk.session import Session


def test_risk_game_version_1():
    session = Session.resume(Path(__file__).parent / "risk-game-v1.json")
    state = session.snapshot().state
    assert session.saved().players == {"Zoë": "person", "Bot": "attacker"}
    assert state.rules.hidden_hands and state.rules.map.name == "Ring"
    assert (state.owners, state.troops) == ((0, 0, 1, 1, 1, 0), (3, 4, 1, 1, 1, 1))
    assert (state.reserves, state.sets_traded) == ((7, 0), 1)

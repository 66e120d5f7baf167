import pytest

from buckshot import BuckshotError
from buckshot.widgets import RiskPlay, RiskReplay


def test_a_game_of_agents_is_played_saved_and_replayed(tmp_path):
    play = RiskPlay({"<A>": "attacker", "B": "attacker"}, seed=1, pace=0)
    play.wait()
    assert "conquered the world" in play.markup and repr(play) == "<RiskPlay: <A> v B>"
    assert "<A>" not in play._repr_mimebundle_()["text/html"]
    play.save(tmp_path / "game.json")
    assert RiskPlay.resume(tmp_path / "game.json").state == play.state

    replay = RiskReplay(play.log)
    replay.index = len(play.log.actions)
    assert replay.state == play.state and " is out" in replay.markup
    assert "bs-risk-map" in replay._repr_mimebundle_()["text/html"]
    with pytest.raises(BuckshotError, match="index"):
        replay.index = -1


def test_the_form_has_no_game_yet(tmp_path):
    play = RiskPlay()
    assert play.state is None and play.log is None
    with pytest.raises(BuckshotError, match="no game to save"):
        play.save(tmp_path / "game.json")
